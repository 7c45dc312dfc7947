package joint

import (
	"slices"
	"strings"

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
