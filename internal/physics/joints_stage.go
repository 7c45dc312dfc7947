package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jointedBodiesPerJob is the least number of jointed bodies that is worth a job.
const jointedBodiesPerJob = 16

// awakeJoints describes the joints that take part in a tick.
type awakeJoints struct {
	constraints solver.Joints // nil if there are none
	groups      []jointGroup
}

// jointGroup is a set of bodies that joints connect. Its dynamic bodies sleep and wake together.
type jointGroup struct {
	bodies    []int
	keepAwake bool // it must not fall asleep in this tick
}

// jointSolver is the [jointStage]. In each pass of the contact solver it copies the bodies of
// each direct [joint.Group] out of that solver, solves the group, and copies the velocities back.
// The iterative groups are solved in place.
type jointSolver struct {
	bodies         *bodySet
	set            *joint.Set
	held           []bool           // that of the jointSet
	inverseInertia []inertia.Tensor // likewise
	sleepers       *sleeperSet
	solver         *solver.Solver
	substep        float64 // in seconds

	// appendHeld appends to a list the bodies that count as a group's in this tick. Any other is solved, sleeps and wakes as a free body.
	appendHeld func(g *joint.Group, list []int) []int
	// precess adds a substep's gyroscopic term to a direct group's bodies, unless they have had it for the whole tick.
	precess func(g *groupState, h float64)

	groups      []groupState
	inPlay      []*groupState // in order, all but those of free copies; see trackSpawns
	groupOf     []*groupState // for each body; meaningless unless it is dynamic
	awake       []*groupState
	awakeGroups []jointGroup // the same, as the other stages see them

	direct    []*groupState // those of awake that are solved directly
	jobStarts []int         // the index in direct at which each job starts, and then the end

	mechanisms []solver.Mechanism // those of direct that contacts can be solved with

	iterative       []*joint.Group // the others
	iterativeSolver *joint.IterativeSolver

	view     *runtime.View // of the step that is running
	pass     simd.Pass     // that is running
	repeated bool          // it is the second Push of a substep, which follows the contacts
	job      func(int)     // runJob, bound once so that a step allocates nothing
}

// groupState is a group of joints, with float64 copies of its bodies.
type groupState struct {
	joints        *joint.Group
	bodies        []joint.Body // is empty until the group is solved directly
	solverIndices []int32      // of those bodies, in this tick
	rows          []scene.Row  // of its dynamic bodies
	heldBodies    []int        // see [jointSolver.appendHeld]
	keepAwake     bool
	mechanism     mechanism
}

func newJointSolver(l *runtime.Loader, bodies *bodySet, joints *jointSet, sleepers *sleeperSet, s *solver.Solver,
	appendHeld func(*joint.Group, []int) []int, precess func(*groupState, float64),
) *jointSolver {
	j := &jointSolver{
		bodies: bodies, set: joints.set, held: joints.held, sleepers: sleepers, solver: s, appendHeld: appendHeld,
		inverseInertia: joints.inverseInertia, precess: precess, substep: bodies.dt / float64(l.Bundle().Substeps),
	}
	j.groupOf = make([]*groupState, len(bodies.all))
	j.makeGroupStates()
	j.set.OnRegroup(j.makeGroupStates)
	j.iterativeSolver = joint.NewIterativeSolver(j.set, s, j.locate, j.substep, plainOnly(l))
	j.job = j.runJob
	j.trackSpawns(l)
	return j
}

// makeGroupStates makes a state for each of the set's groups, and drops any older ones.
func (j *jointSolver) makeGroupStates() {
	j.groups = nil
	clear(j.groupOf)
	clear(j.held)
	for _, g := range j.set.Groups() {
		j.groups = append(j.groups, groupState{joints: g})
	}
	for k := range j.groups {
		for _, i := range j.groups[k].joints.Bodies() {
			j.groupOf[i] = &j.groups[k]
			if b := &j.bodies.all[i]; b.kind == dynamic {
				j.groups[k].rows = append(j.groups[k].rows, b.row)
			}
		}
		j.listHeldBodies(&j.groups[k])
	}
}

// begin wakes all bodies of a group if its joints have work to do, or if one of its bodies is awake or was changed.
func (j *jointSolver) begin(t *runtime.Tick) {
	bodies := j.bodies
	for _, g := range j.inPlay {
		awakeBesideSleeper, anyChanged := j.sleepStatus(g, g.joints.Bodies())
		switched := g.joints.Begin(t, anyChanged)
		if switched {
			j.listHeldBodies(g)
		}
		if len(g.heldBodies) < len(g.joints.Bodies()) {
			awakeBesideSleeper, anyChanged = j.sleepStatus(g, g.heldBodies)
		}
		g.keepAwake = g.joints.MustWake() || anyChanged
		mustWakeSome := g.keepAwake || awakeBesideSleeper
		if !mustWakeSome {
			continue
		}
		toWake := g.heldBodies
		if g.joints.HasReleased() { // a body that has lost its last joint is no longer held, and may have to fall
			toWake = g.joints.Bodies()
		}
		for _, i := range toWake {
			b := &bodies.all[i]
			if g.keepAwake && b.kind == dynamic || awakeBesideSleeper && bodies.isAsleep(b) {
				j.sleepers.wake(t, b)
			}
		}
	}
	j.dropFreeGroups()
}

// sleepStatus reports whether some of a group's bodies are partly awake and partly asleep, and whether any was changed since the last step.
func (j *jointSolver) sleepStatus(g *groupState, list []int) (awakeBesideSleeper, anyChanged bool) {
	sleep := j.bodies.sleep.All()
	isAsleep := func(row scene.Row) bool { return sleep[row].Next != scene.NoRow }
	if len(j.sleepers.active.changed) == 0 && !slices.ContainsFunc(g.rows, isAsleep) { // this reads far less memory
		return false, false
	}
	var anyAwake, anyAsleep bool
	for _, i := range list {
		b := &j.bodies.all[i]
		anyAwake = anyAwake || j.bodies.isAwake(b)
		anyAsleep = anyAsleep || j.bodies.isAsleep(b)
		anyChanged = anyChanged || b.changed
	}
	return anyAwake && anyAsleep, anyChanged
}

func (j *jointSolver) listHeldBodies(g *groupState) {
	for _, i := range g.heldBodies {
		j.held[i] = false
	}
	g.heldBodies = j.appendHeld(g.joints, g.heldBodies[:0])
	for _, i := range g.heldBodies {
		j.held[i] = j.bodies.all[i].kind == dynamic
	}
}

func (j *jointSolver) prepare(t *runtime.Tick) awakeJoints {
	j.view = t.View
	j.awake, j.awakeGroups, j.jobStarts = j.awake[:0], j.awakeGroups[:0], j.jobStarts[:0]
	j.direct, j.iterative = j.direct[:0], j.iterative[:0]
	isAwake := func(i int) bool { return j.bodies.isAwake(&j.bodies.all[i]) }
	bodiesInJob := jointedBodiesPerJob // as if a job were full, so that the first group starts one
	for _, g := range j.inPlay {
		if !slices.ContainsFunc(g.heldBodies, isAwake) {
			continue
		}
		j.awake = append(j.awake, g)
		j.awakeGroups = append(j.awakeGroups, jointGroup{bodies: g.heldBodies, keepAwake: g.keepAwake})
		if g.joints.IsIterative() {
			j.iterative = append(j.iterative, g.joints)
			continue
		}
		if bodiesInJob >= jointedBodiesPerJob {
			j.jobStarts = append(j.jobStarts, len(j.direct))
			bodiesInJob = 0
		}
		j.direct = append(j.direct, g)
		g.bodies = resized(g.bodies, len(g.joints.Bodies()))
		g.solverIndices = g.solverIndices[:0]
		for _, i := range g.joints.Bodies() {
			g.solverIndices = append(g.solverIndices, j.bodies.all[i].solverIndex)
		}
		bodiesInJob += len(g.bodies)
	}
	j.jobStarts = append(j.jobStarts, len(j.direct))
	j.iterativeSolver.Prepare(t, j.iterative)
	if len(j.awake) == 0 {
		return awakeJoints{}
	}
	j.runDirect(t, simd.Prepare)
	return awakeJoints{constraints: j, groups: j.awakeGroups}
}

func (j *jointSolver) finish(t *runtime.Tick) {
	j.runDirect(t, simd.Store)
	j.iterativeSolver.Finish(t)
	for _, g := range j.direct {
		g.joints.End(t)
	}
}

func (j *jointSolver) zeroSleepingSpeeds(t *runtime.Tick) {
	isAsleep := func(i int) bool { return j.bodies.isAsleep(&j.bodies.all[i]) }
	for _, g := range j.awake {
		if slices.ContainsFunc(g.heldBodies, isAsleep) {
			g.joints.ZeroSpeeds(t)
		}
	}
}
