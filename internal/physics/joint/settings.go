package joint

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Setting is new values for some of a joint's columns.
type Setting struct{ Stiffness, Damping, Friction, MaxForce, MaxSpeed, MotorDamping scene.Opt[float64] }

// gains are the values of a joint that can be set during play. The names of the fields are stored in traces.
type gains struct {
	Joint                        int64 // its index
	Stiffness, Damping, Friction float64
	MaxForce                     float64 // notGiven if it has none
	MaxSpeed                     float64
	MotorDamping                 float64 // notGiven if it has none
}

const notGiven = -1

// gainTable keeps the joints' rows in line with the field set_joints, which has a row for each joint that has been set.
type gainTable struct {
	table    runtime.Table[gains] // sorted
	authored []gains              // of the joints that have ever been set
}

func (j *joint) gains() gains {
	return gains{int64(j.index), j.Stiffness, j.Damping, j.Friction, tables.ValueOr(j.MaxForce, notGiven), j.MaxSpeed, tables.ValueOr(j.MotorDamping, notGiven)}
}

func (r *Row) setGains(g gains) {
	r.Stiffness, r.Damping, r.Friction, r.MaxSpeed = g.Stiffness, g.Damping, g.Friction, g.MaxSpeed
	r.MaxForce = scene.Opt[float64]{Value: max(g.MaxForce, 0), Set: g.MaxForce != notGiven}
	r.MotorDamping = scene.Opt[float64]{Value: max(g.MotorDamping, 0), Set: g.MotorDamping != notGiven}
}

func findGains(list []gains, joint int64) (int, bool) {
	return slices.BinarySearchFunc(list, joint, func(g gains, joint int64) int { return cmp.Compare(g.Joint, joint) })
}

// DeclareSettings declares the field that [Set.PrepareSetting] needs.
func (s *Set) DeclareSettings(l *runtime.Loader) {
	s.gains.table = runtime.NewTable[gains](l, "set_joints")
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		stored := s.gains.table.Read()
		for _, authored := range s.gains.authored {
			if _, found := findGains(stored, authored.Joint); !found {
				s.applyGains(authored)
			}
		}
		for _, g := range stored {
			s.applyGains(g)
		}
		return nil
	})
}

// PrepareSetting checks new values for the joint with a name, by the rules for its row, and returns
// what sets them. That also wakes the joint's dynamic bodies.
func (s *Set) PrepareSetting(name string, to Setting, wake Waker) (runtime.Commit, error) {
	index, err := s.find(name)
	if err != nil {
		return nil, err
	}
	j := s.joints[index]
	g := j.gains()
	g.Stiffness, g.Damping, g.Friction = tables.ValueOr(to.Stiffness, g.Stiffness), tables.ValueOr(to.Damping, g.Damping), tables.ValueOr(to.Friction, g.Friction)
	g.MaxForce, g.MaxSpeed = tables.ValueOr(to.MaxForce, g.MaxForce), tables.ValueOr(to.MaxSpeed, g.MaxSpeed)
	g.MotorDamping = tables.ValueOr(to.MotorDamping, g.MotorDamping)

	errorf := func(format string, args ...any) *fault.Error {
		return fault.New(fault.Usage, "the joint %q cannot have these values: "+format, append([]any{name}, args...)...)
	}
	changed := *j
	changed.setGains(g)
	if problem := changed.check(errorf); problem != nil {
		return nil, problem
	}
	if changed.isRod() != j.isRod() {
		return nil, errorf("a distance joint cannot become a rod, nor cease to be one").Hintf("give it a limit in the scene, so that it is never a rod")
	}
	return func(t *runtime.Tick) error {
		if g == j.gains() {
			return nil
		}
		s.storeGains(t, j, g)
		j.wakeEnds(t, wake)
		return nil
	}, nil
}

func (s *Set) storeGains(t *runtime.Tick, j *joint, g gains) {
	table := s.gains.table
	at, found := findGains(table.Read(), g.Joint)
	tables.Put(t, table, at, found, g)
	s.applyGains(g)
	s.states.Write(t, j.index, j.index+1)[0].Piece = 0 // the new impulse curve has other segments
}

// resetGains gives a joint its authored values again.
func (s *Set) resetGains(t *runtime.Tick, j *joint) {
	at, isSet := findGains(s.gains.table.Read(), int64(j.index))
	if !isSet {
		return
	}
	authored, _ := findGains(s.gains.authored, int64(j.index))
	s.applyGains(s.gains.authored[authored])
	tables.Delete(t, s.gains.table, at)
}

// applyGains changes a joint's row. Which rows its solver needs depends on that, so its group must be laid out again.
func (s *Set) applyGains(g gains) {
	j := s.joints[g.Joint]
	if g == j.gains() {
		return
	}
	if at, found := findGains(s.gains.authored, g.Joint); !found {
		s.gains.authored = slices.Insert(s.gains.authored, at, j.gains())
	}
	j.setGains(g)
	j.group.upToDate, j.group.rowsChanged = false, true
}

// MassChanged tells the set that a dynamic body has a new mass, which may call for the other solver.
func (s *Set) MassChanged(body int) {
	if joints := s.jointsAt(body); len(joints) > 0 && joints[0].group.mayBeIterative() {
		joints[0].group.upToDate, joints[0].group.rowsChanged = false, true
	}
}

// layOutAgain lays the group out for its joints' present rows. A net or a ragdoll is solved directly
// while its masses are too uneven. Any other group keeps the solver that it was given at load.
func (g *Group) layOutAgain() {
	g.rowsChanged, g.directState = false, directState{}
	g.unevenMasses = g.mayBeIterative() && !g.hasEvenMasses()
	if !g.IsIterative() {
		g.useLinearTimeSolver()
		return
	}
	for _, p := range g.partitions {
		for i := range p.joints {
			p.joints[i].kind = p.joints[i].wideKind()
		}
	}
	g.set.revision++
}
