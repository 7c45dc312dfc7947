package joint

import (
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
)

// Field is the table that has a [Reading] for each joint, in the order of [Names].
const Field = "joints"

// HasRowForEachJoint reports whether a field of physics has the same rows as [Field].
func HasRowForEachJoint(field string) bool {
	return field == Field || strings.HasPrefix(field, "joint_") && field != physics.JointBreak
}

// Reading is a joint's measured state. A hinge's is in radians and newton metres. A slider's and a
// distance joint's is in metres and newtons.
type Reading struct {
	Position float64
	Speed    float64
	// Force is the total that the motor, spring and limits exert on a, averaged over the tick. It
	// is positive towards a greater position. For a fixed or a ball joint it is the magnitude of
	// the force that holds the anchors together.
	Force float64
}

// persistentState is what a joint carries from one tick to the next, besides its Reading. Its field
// names are stored in traces.
type persistentState struct {
	Impulse [dofs]float64 // of the last substep, for warm starting
	Target  float64
	Load    float64 // the external load on a position motor with a max_force, positive towards a greater position
	Piece   segment // of the impulse curve, where the next active-set search starts
	On      uint32  // 1 if both ends were present and its member was inside its window
}

// targetTolerance is how close to its target a position motor must be before its bodies may sleep,
// in radians or metres.
const targetTolerance = 1e-3

// Set holds all the joints of a world.
type Set struct {
	joints   []*joint
	groups   []*Group
	names    []string // these two are filled when a command first needs them
	byName   map[string]*joint
	atBody   map[int][]*joint // is filled when a command first needs it
	gains    gainTable
	moved    movedJoints
	bodies   Bodies
	filters  collisionFilters
	readings runtime.Table[Reading]
	states   runtime.Table[persistentState]
	impulses runtime.Table[wideImpulses] // is declared only if a group is iterative
	revision uint64                      // changes when a joint becomes active or inactive

	// The [Port] chooses these.
	extension   extension
	pollsJoints bool

	extras *extraFields // the extension, for the columns and commands that only exist along with it
}

// Groups returns the joints, split into groups that share no dynamic body.
func (s *Set) Groups() []*Group { return s.groups }

func (s *Set) hasIterative() bool { return slices.ContainsFunc(s.groups, (*Group).mayBeIterative) }

func (s *Set) start(t *runtime.Tick) error {
	s.readings.Resize(t, len(s.joints))
	s.states.Resize(t, len(s.joints))
	if s.hasIterative() {
		s.impulses.Resize(t, len(s.joints))
	}
	readings := s.readings.Write(t, 0, len(s.joints))
	for i, j := range s.joints {
		readings[i].Position, readings[i].Speed = j.initialPosition, j.InitialSpeed
	}
	return nil
}

// reconstruct makes the next Begin look at every joint.
func (s *Set) reconstruct(*runtime.Tick) error {
	for _, g := range s.groups {
		g.upToDate = false
	}
	s.revision++
	return nil
}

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

func (s *Set) setActive(j *joint, active bool) {
	j.active, s.filters.active[j.index], j.group.switched = active, active, true
}

// isActive reports whether the fields let a joint act.
func (s *Set) isActive(v *runtime.View, j *joint) bool {
	return v.Active(j.member) && s.hasBothEnds(v, j) && s.extension.isEnabled(j)
}

func (s *Set) hasBothEnds(v *runtime.View, j *joint) bool {
	return s.bodies.Present(v, j.A) && (!j.B.Set || s.bodies.Present(v, j.B.Value))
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
