package joint

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// Location is where a body is at the start of a tick, and its index in the contact solver.
type Location struct {
	Center      geom.Vec3 // of mass
	Rotation    geom.Quat
	SolverIndex int32
}

// IterativeSolver solves the iterative groups as soft constraints, eight joints at a time, on the
// contact solver's own bodies.
//
// It keeps its batches until another set of joints is awake. That changes no result, because
// each tick loads all that is not constant from the fields.
type IterativeSolver struct {
	set     *Set
	solver  *solver.Solver
	locate  func(body int, to *Location)
	stage   *simd.Stage
	substep float64 // in seconds

	groups      []*Group     // that the batches are for
	revision    uint64       // of the set, likewise
	partitions  []*partition // of those groups, by round
	batches     []batch
	roundStarts []int // the index in batches at which each round starts, and then the end

	// These are for the jobs that are running.
	pass       simd.Pass
	repeated   bool
	round      []batch
	mustLayOut bool
	dt         float64

	loadJob, prepareJob, passJob, finishJob func(int) // bound once so that a step allocates nothing
}

// NewIterativeSolver returns a solver for substeps of the given length. locate may be called from
// several goroutines. plain keeps the solver from using vector code.
func NewIterativeSolver(set *Set, contacts *solver.Solver, locate func(int, *Location), substep float64, plain bool) *IterativeSolver {
	s := &IterativeSolver{set: set, solver: contacts, locate: locate, substep: substep}
	s.stage = simd.NewStage(simd.Settings{Step: substep, Plain: plain})
	s.loadJob = func(job int) {
		b := &s.round[job]
		if s.mustLayOut {
			b.layOut(s.substep)
		}
		s.load(b)
		for _, r := range b.runs {
			s.stage.StabiliseJoints(r.kind, b.wide[r.lo:r.hi])
		}
	}
	s.prepareJob = func(job int) { s.batches[job].run(s.stage, simd.Prepare) }
	s.passJob = func(job int) {
		if b := &s.round[job]; b.pushTwice || !s.repeated {
			b.run(s.stage, s.pass)
		}
	}
	s.finishJob = func(job int) {
		b := &s.batches[job]
		b.run(s.stage, simd.Store)
		b.store(s.dt)
	}
	return s
}

// Prepare starts a tick for the groups that are awake. The contact solver must have its bodies.
func (s *IterativeSolver) Prepare(t *runtime.Tick, awake []*Group) {
	s.mustLayOut = s.revision != s.set.revision || !slices.Equal(s.groups, awake)
	if s.mustLayOut {
		s.groups, s.revision = append(s.groups[:0], awake...), s.set.revision
		s.splitIntoBatches()
	}
	// An end that is not dynamic gets a copy of its body, because the kernels write to both ends.
	end := len(s.solver.Bodies)
	for i := range s.batches {
		s.batches[i].firstCopy = int32(end)
		end += s.batches[i].copies
	}
	s.solver.AddKinematic(end - len(s.solver.Bodies))
	s.stage.Bodies, s.stage.Masses = s.solver.Bodies, s.solver.Masses
	s.runInRounds(t, s.loadJob)
	t.Parallel(len(s.batches), s.prepareJob)
}

// splitIntoBatches gives each partition to a batch. Small partitions of one round share one.
func (s *IterativeSolver) splitIntoBatches() {
	s.partitions, s.batches, s.roundStarts = s.partitions[:0], s.batches[:0], s.roundStarts[:0]
	for _, g := range s.groups {
		for i := range g.partitions {
			s.partitions = append(s.partitions, &g.partitions[i])
		}
	}
	slices.SortStableFunc(s.partitions, func(a, b *partition) int { return a.round - b.round })
	for i, p := range s.partitions {
		newRound := i == 0 || p.round != s.partitions[i-1].round
		if newRound {
			s.roundStarts = append(s.roundStarts, len(s.batches))
		}
		if newRound || p.pushTwice != s.partitions[i-1].pushTwice || len(s.batches[len(s.batches)-1].joints) >= partitionSize/2 {
			s.batches = extended(s.batches)
			s.batches[len(s.batches)-1].reset()
		}
		s.batches[len(s.batches)-1].add(p)
	}
	s.roundStarts = append(s.roundStarts, len(s.batches))
}

// extended returns a list with one more element, which keeps what it held earlier, such as its buffers.
func extended[T any](list []T) []T { return slices.Grow(list, 1)[:len(list)+1] }

// Run does the pass Warm, Push or Relax. repeated marks the Push that follows the contacts.
func (s *IterativeSolver) Run(workers solver.Workers, pass simd.Pass, repeated bool) {
	s.pass, s.repeated = pass, repeated
	s.runInRounds(workers, s.passJob)
}

func (s *IterativeSolver) runInRounds(workers solver.Workers, job func(int)) {
	for i := 1; i < len(s.roundStarts); i++ {
		s.round = s.batches[s.roundStarts[i-1]:s.roundStarts[i]]
		workers.Parallel(len(s.round), job)
	}
}

// Finish ends the tick, and stores the joints' readings and impulses.
func (s *IterativeSolver) Finish(t *runtime.Tick) {
	s.dt = t.Dt
	for i := range s.batches {
		b := &s.batches[i]
		for _, block := range b.blocks {
			s.set.readings.Write(t, block, block+1) // this lets the job write the whole block
			s.set.impulses.Write(t, block, block+1)
			s.set.extras.readings.Write(t, block, block+1)
		}
		b.readings, b.impulses, b.extras = s.set.readings.Read(), s.set.impulses.Read(), s.set.extras.readings.Read()
	}
	t.Parallel(len(s.batches), s.finishJob)
	for i := range s.batches {
		for _, o := range s.batches[i].overloaded {
			s.set.breakJoint(t, o.joint, o.force)
		}
	}
}

// load writes the poses and the last tick's impulses into a batch's lanes.
func (s *IterativeSolver) load(b *batch) {
	readings, impulses := s.set.readings.Read(), s.set.impulses.Read()
	onA, onB := &b.locations[0], &b.locations[1]
	nextCopy := b.firstCopy
	copyBody := func(at *Location) {
		s.solver.Bodies[nextCopy], s.solver.Masses[nextCopy] = s.solver.Bodies[at.SolverIndex], simd.Mass{}
		at.SolverIndex = nextCopy
		nextCopy++
	}
	for i := range b.lanes {
		l := &b.lanes[i]
		w, k := &b.wide[l.slot/simd.Width], l.slot%simd.Width
		s.locate(int(l.a), onA)
		if l.b == World {
			ground := &b.joints[i].ground
			*onB = Location{Center: ground.Center, Rotation: ground.Rotation, SolverIndex: simd.FixedBody}
		} else {
			s.locate(int(l.b), onB)
		}
		if l.copyA {
			copyBody(onA)
		}
		if l.copyB {
			copyBody(onB)
		}
		w.A[k], w.B[k] = onA.SolverIndex, onB.SolverIndex
		setQuat(&w.RotationA, k, &onA.Rotation)
		setQuat(&w.RotationB, k, &onB.Rotation)
		setVec(&w.Offset, k, onA.Center.Sub(onB.Center))
		for row, impulse := range impulses[l.index][:l.impulses] {
			w.Impulses[row][k] = impulse
		}
		if l.impulses == simd.JointImpulses {
			w.Twist[k] = float32(readings[l.index].Position)
		}
	}
}
