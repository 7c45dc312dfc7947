package joint

import (
	"math"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// Begin reads the motors' targets, and finds the joints that are active in this tick.
// bodiesChanged must be true if one of the group's bodies has become present or absent.
// It reports whether other joints are active than after its last call.
func (g *Group) Begin(t *runtime.Tick, bodiesChanged bool) (switched bool) {
	g.mustWake, g.released = false, false
	if g.rowsChanged {
		g.layOutAgain()
	}
	windowsChanged := g.updateWindows(t.View)
	unchanged := g.upToDate && !bodiesChanged && !windowsChanged
	if g.IsIterative() && unchanged {
		return false // it has no targets to read
	}
	g.upToDate = true
	s := g.set
	for _, j := range g.joints {
		if !unchanged || s.pollsJoints {
			if active := s.isActive(t.View, j); active != j.active {
				s.setActive(j, active)
				s.revision++
			}
		}
		was := &s.states.Read()[j.index]
		if !j.active {
			wasOn := was.On == 1
			if *was != (persistentState{}) {
				clear(s.states.Write(t, j.index, j.index+1))
				g.mustWake = true
			}
			if wasOn {
				g.release(t, j)
			}
			continue
		}
		target := j.currentTarget(t)
		if target != was.Target || was.On != 1 {
			now := &s.states.Write(t, j.index, j.index+1)[0]
			now.Target, now.On, g.mustWake = target, 1, true
		}
		g.mustWake = g.mustWake || j.Motor.Set && s.motorHasWork(j, target)
	}
	switched, g.switched = g.switched, false
	return switched
}

// release clears the speed, the forces and the impulses of a joint that has become inactive.
func (g *Group) release(t *runtime.Tick, j *joint) {
	g.released = true
	r := &g.set.readings.Write(t, j.index, j.index+1)[0]
	r.Speed, r.Force = 0, 0
	g.set.extension.release(t, j)
	if g.mayBeIterative() {
		clear(g.set.impulses.Write(t, j.index, j.index+1))
	}
}

// End stores the readings and the persistent state of a group that was solved directly in this tick.
func (g *Group) End(t *runtime.Tick) {
	s := g.set
	for _, j := range g.constraints {
		if j.breakingForce > 0 {
			s.breakJoint(t, j.joint, j.breakingForce)
		}
		if !j.active {
			continue
		}
		if j.hasExtras {
			s.extras.store(t, j)
		}
		r, m := &s.readings.Write(t, j.index, j.index+1)[0], &s.states.Write(t, j.index, j.index+1)[0]
		if j.isServo() && j.MaxForce.Set && j.Kind != ball {
			m.Load = j.inertia*(j.reading.Speed-r.Speed)/t.Dt - j.reading.Force
		}
		*r, m.Piece = j.reading, j.curve.segment
		for i := range j.rows {
			m.Impulse[i] = j.rows[i].impulse
		}
	}
}

// ZeroSpeeds zeroes the speed in the readings. Call it when the bodies of the group fall asleep.
func (g *Group) ZeroSpeeds(t *runtime.Tick) {
	for _, j := range g.joints {
		g.set.readings.Write(t, j.index, j.index+1)[0].Speed = 0
		if j.Armature > 0 {
			g.set.extras.memory.Write(t, j.index, j.index+1)[0].Rotor = geom.Vec3{}
		}
	}
}

// currentTarget returns the target of a joint's motor. Without a motor, it returns the rest
// position of the spring.
func (j *joint) currentTarget(t *runtime.Tick) float64 {
	switch {
	case j.CapsSpeed && j.Action != "" && j.Motor.Value == speedMotor:
		return geom.ClampAbs(j.action.Value(t), j.MaxSpeed)
	case j.Action != "":
		return j.action.Value(t)
	case j.Motor.Set && j.Motor.Value != positionMotor:
		return j.Target.Value
	}
	return tables.ValueOr(j.Target, j.initialPosition)
}

// motorHasWork reports whether a joint's motor is still trying to move its bodies, which must then
// stay awake.
func (s *Set) motorHasWork(j *joint, target float64) bool {
	position, lower, upper := s.readings.Read()[j.index].Position, j.Min, j.Max
	swing := 0.0
	if j.Kind == ball {
		swing, position, lower, upper = position, s.extras.readings.Read()[j.index].Twist, j.TwistMin, j.TwistMax
	}
	switch {
	case j.MaxForce.Set && j.MaxForce.Value == 0:
		return false
	case j.Motor.Value == positionMotor && j.Kind == ball:
		return j.isServo() && max(swing, math.Abs(math.Remainder(j.clampTwist(target)-position, 2*math.Pi))) > targetTolerance
	case j.Motor.Value == positionMotor:
		return j.isServo() && math.Abs(j.clampToLimits(target)-position) > targetTolerance
	}
	return target > 0 && position < tables.ValueOr(upper, math.Inf(1))-targetTolerance ||
		target < 0 && position > tables.ValueOr(lower, math.Inf(-1))+targetTolerance
}
