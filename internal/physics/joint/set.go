package joint

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
)

// Field is the table that has a [Reading] for each joint, in the order of [Names].
const Field = "joints"

// Reading is what can be measured at a joint: in radians and newton metres at a
// hinge, in metres and newtons at a slider and a distance joint.
type Reading struct {
	Position float64
	Speed    float64
	// Force is what motor, spring and limits together exert on a, towards a
	// greater position, as a mean over the tick. For a fixed or a ball joint it
	// is the size of the force that holds the anchors together.
	Force float64
}

// memory is the rest of what a joint takes from one tick to the next.
type persistentState struct {
	Impulse [dofs]float64 // of the last substep
	Target  float64
	Load    float64 // on a position motor with a max_force, towards a greater position
	Piece   segment
	On      uint32 // 1 if both ends were here and its member was inside its window
}

// reached is how near to its target a position motor lets its bodies sleep, in
// radians or metres.
const targetTolerance = 1e-3

// Set is the joints of a world.
type Set struct {
	joints   []*joint
	groups   []*Group
	bodies   Bodies
	filters  []collisionFilter // sorted
	readings runtime.Table[Reading]
	states   runtime.Table[persistentState]
}

// tie is a joint that stops a pair of bodies colliding.
type collisionFilter struct {
	pair uint64
	*joint
}

// Groups returns the joints, split into groups that share no dynamic body.
func (s *Set) Groups() []*Group { return s.groups }

// Jointed reports, after [Set.Begin], whether a joint at work stops two bodies colliding.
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

// Begin reads the motors' targets and finds which joints are at work in this tick.
func (s *Set) Begin(t *runtime.Tick) {
	for _, g := range s.groups {
		g.mustWake, g.finished = false, false
		for _, j := range g.joints {
			j.active = t.Active(j.member) && s.bodies.Here(t.View, j.A) && (!j.B.Set || s.bodies.Here(t.View, j.B.Value))
			was := s.states.Read()[j.index]
			var now persistentState
			if j.active {
				now = was
				now.Target, now.On = j.currentTarget(t), 1
			}
			if j.externalLoad = now.Load; now != was {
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

// End stores what the groups that finished this tick have found.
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

// Rest notes that the group's bodies have fallen asleep.
func (g *Group) Rest(t *runtime.Tick) {
	for _, j := range g.joints {
		g.set.readings.Write(t, j.index, j.index+1)[0].Speed = 0
	}
}

// aim returns the target of a joint's motor, or else where its spring rests.
func (j *joint) currentTarget(t *runtime.Tick) float64 {
	switch {
	case j.Action != "":
		return j.action.Value(t)
	case j.Motor.Set && j.Motor.Value != positionMotor:
		return j.Target.Value
	}
	return valueOr(j.Target, j.initialPosition)
}

// strives reports whether a joint's motor has work left to do.
func (j *joint) motorHasWork(target, position float64) bool {
	switch {
	case !j.Motor.Set || j.MaxForce.Set && j.MaxForce.Value == 0:
		return false
	case j.Motor.Value == positionMotor:
		return j.isServo() && math.Abs(j.clampToLimits(target)-position) > targetTolerance
	}
	return target > 0 && position < valueOr(j.Max, math.Inf(1))-targetTolerance || target < 0 && position > valueOr(j.Min, math.Inf(-1))+targetTolerance
}
