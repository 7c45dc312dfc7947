package joint

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// Field is the table that has a [Reading] for each joint, in the order of [Names].
const Field = "joints"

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
	bodies   Bodies
	filters  []collisionFilter // sorted by pair
	readings runtime.Table[Reading]
	states   runtime.Table[persistentState]
}

// collisionFilter is a joint that disables collision between its pair of bodies.
type collisionFilter struct {
	pair uint64
	*joint
}

// Groups returns the joints, split into groups that share no dynamic body.
func (s *Set) Groups() []*Group { return s.groups }

// Jointed reports whether an active joint disables collision between two bodies. Call it after
// [Set.Begin].
func (s *Set) Jointed(a, b int) bool {
	pair := pairKey(a, b)
	i, _ := slices.BinarySearchFunc(s.filters, pair, func(t collisionFilter, pair uint64) int { return cmp.Compare(t.pair, pair) })
	for ; i < len(s.filters) && s.filters[i].pair == pair; i++ {
		if s.filters[i].active {
			return true
		}
	}
	return false
}

func pairKey(a, b int) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }

func (s *Set) start(t *runtime.Tick) error {
	s.readings.Resize(t, len(s.joints))
	s.states.Resize(t, len(s.joints))
	readings := s.readings.Write(t, 0, len(s.joints))
	for i, j := range s.joints {
		readings[i].Position = j.initialPosition
	}
	return nil
}

// Begin reads the motors' targets, and finds the joints that are active in this tick.
func (s *Set) Begin(t *runtime.Tick) {
	for _, g := range s.groups {
		g.mustWake, g.finished = false, false
		for _, j := range g.joints {
			j.active = t.Active(j.member) && s.bodies.Present(t.View, j.A) && (!j.B.Set || s.bodies.Present(t.View, j.B.Value))
			was := s.states.Read()[j.index]
			var now persistentState
			if j.active {
				now = was
				now.Target, now.On = j.currentTarget(t), 1
			}
			j.externalLoad = now.Load
			if now != was {
				s.states.Write(t, j.index, j.index+1)[0] = now
				g.mustWake = true
			}
			if was.On == 1 && !j.active {
				r := &s.readings.Write(t, j.index, j.index+1)[0]
				r.Speed, r.Force = 0, 0
			}
			g.mustWake = g.mustWake || j.active && j.motorHasWork(now.Target, s.readings.Read()[j.index].Position)
		}
	}
}

// End stores the readings and the persistent state of the groups that were solved in this tick.
func (s *Set) End(t *runtime.Tick) {
	for _, g := range s.groups {
		if !g.finished {
			continue
		}
		for _, j := range g.joints {
			if !j.active {
				continue
			}
			r, m := &s.readings.Write(t, j.index, j.index+1)[0], &s.states.Write(t, j.index, j.index+1)[0]
			if j.isServo() && j.MaxForce.Set {
				m.Load = j.inertia*(j.reading.Speed-r.Speed)/t.Dt - j.reading.Force
			}
			*r, m.Piece = j.reading, j.curve.segment
			for i := range j.rows {
				m.Impulse[i] = j.rows[i].impulse
			}
		}
	}
}

// ZeroSpeeds zeroes the speed in the readings. Call it when the bodies of the group fall asleep.
func (g *Group) ZeroSpeeds(t *runtime.Tick) {
	for _, j := range g.joints {
		g.set.readings.Write(t, j.index, j.index+1)[0].Speed = 0
	}
}

// currentTarget returns the target of a joint's motor. Without a motor, it returns the rest
// position of the spring.
func (j *joint) currentTarget(t *runtime.Tick) float64 {
	switch {
	case j.Action != "":
		return j.action.Value(t)
	case j.Motor.Set && j.Motor.Value != positionMotor:
		return j.Target.Value
	}
	return valueOr(j.Target, j.initialPosition)
}

// motorHasWork reports whether a joint's motor is still trying to move its bodies, which must then
// stay awake.
func (j *joint) motorHasWork(target, position float64) bool {
	switch {
	case !j.Motor.Set || j.MaxForce.Set && j.MaxForce.Value == 0:
		return false
	case j.Motor.Value == positionMotor:
		return j.isServo() && math.Abs(j.clampToLimits(target)-position) > targetTolerance
	}
	return target > 0 && position < valueOr(j.Max, math.Inf(1))-targetTolerance ||
		target < 0 && position > valueOr(j.Min, math.Inf(-1))+targetTolerance
}
