// Package solver finds the impulses at contacts, and moves bodies through a tick.
//
// It takes soft steps. In each substep it applies gravity and the impulses of
// the substep before, solves with overlaps as springs, moves the bodies, and
// solves again without the springs, which takes back the speed that they gave.
// Restitution comes last, or at the time of impact: extras.go lists what a
// contact can ask for beyond the kernels, and strained.go solves heavily loaded
// ones together with the joints behind them.
//
// Contacts are coloured so that no two of one colour share a dynamic body.
// Those of a colour can then be solved in any order, so the result is the same
// for any number of lanes and workers. Many small islands are shared out whole
// instead (islandgroups.go), with the same result.
//
// All of it is float32 and relative to where each body was when the tick began,
// so it makes no difference how far that is from the origin. A solver keeps
// nothing from one tick to the next but its memory.
package solver

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
)

const (
	// Slop is the gap within which two bodies touch, in metres.
	Slop = 0.005

	arrivedGap   = 0.0002 // m within which a point that ends the tick without an impulse is still stopped
	maxPushSpeed = 3      // m/s at which an overlap is undone

	// RestitutionThreshold is the closing speed, in m/s, below which a Bouncy contact does not bounce.
	RestitutionThreshold = 1
)

// Workers runs numbered jobs side by side.
type Workers interface{ Parallel(jobs int, job func(int)) }

// Joints are constraints that are solved before the contacts in each pass, and
// in Push again after them. They work on [Solver.Bodies].
type Joints interface {
	// Run does Warm, Push or Relax.
	Run(w Workers, pass simd.Pass)
	// Connects reports whether a body has a joint.
	Connects(body int32) bool
	// IsDirect reports whether a body has joints that are solved directly, and so exactly.
	IsDirect(body int32) bool
	// SolveAround repeats Push for the joints that are connected to a body, if they are solved exactly.
	SolveAround(body int32)
	// BreakAround breaks those of the same joints that bear too much, and reports whether any broke.
	BreakAround(body int32) bool
	// AppendAround appends a dynamic body to a list, and the others that SolveAround may change.
	AppendAround(list []int32, body int32) []int32
	// Mechanisms returns the groups of joints that strained contacts can be solved with.
	Mechanisms() []Mechanism
}

// Solver is the bodies and contacts of one tick. Size it, fill it, then call [Solver.Solve].
type Solver struct {
	Bodies   []simd.Body // from [simd.FirstBody] on, the dynamic ones first
	Masses   []simd.Mass
	Forcings []simd.Forcing

	BeforeRestitution []simd.Body // the dynamic Bodies before restitution; empty if no contact has any

	Manifolds []simd.Manifold     // from 1 on
	Edges     []Edge              // for each manifold
	Rolling   []RollingResistance // likewise, or empty if none can have any
	Extras    []Extra             // likewise, if flags are allowed; only those of flagged edges are read

	// Totals is an output of the extended kernels. For each manifold it has the impulse on B over the
	// whole tick, and in W the speed at which the bodies closed.
	Totals []simd.Quad

	Spinners []Spinner

	dt       float64
	plain    bool
	substeps int
	substep  float64 // in seconds
	spring   Spring
	dynamic  int32             // the end of the dynamic bodies
	stages   [2][2]*simd.Stage // by whether it is the end of the tick, and whether one way
	constraintGraph
	islandGroups
	options        Options
	carries        []simd.Carry // for each dynamic body, or empty if every substep needs the Warm pass
	impacts        impactSolver
	jointedImpacts jointedImpacts
	strain         strainSolver

	// These say what the running jobs are to do.
	pass    simd.Pass
	last    int // 1 at the end of the tick
	batches []batch

	// These are methods, bound once so that a step allocates nothing.
	runBatch, runGroup, runRecollide, runSection func(int)
	integrateVelocities, integratePositions      func(int)
}

// New returns a solver for ticks of dt seconds. plain keeps it from using vector code.
func New(dt float64, substeps int, plain bool) *Solver {
	s := &Solver{dt: dt, substeps: substeps, substep: dt / float64(substeps), plain: plain}
	s.spring = DefaultSpring(s.substep)
	s.runGroup, s.runRecollide, s.runSection = s.solveGroup, s.recollideJob, s.assignSection
	s.runBatch, s.integrateVelocities, s.integratePositions = s.batchJob, s.velocitiesJob, s.positionsJob
	s.makeStages()
	return s
}

func (s *Solver) makeStages() {
	h := s.substep
	biasRate, massScale := s.spring.softness(h)
	for last, release := range []float64{math.MaxFloat32, Slop} {
		idle := []float64{math.MaxFloat32, arrivedGap}[last]
		for oneWay := range 2 {
			s.stages[last][oneWay] = simd.NewStage(simd.Settings{
				Step: h, BiasRate: biasRate, MassScale: massScale, MaxPushSpeed: maxPushSpeed,
				RestitutionThreshold: RestitutionThreshold, ReleaseSeparation: release, IdleSeparation: idle,
				OneWay: oneWay == 1, Plain: s.plain, Extended: s.options.ExtendedKernels,
			})
		}
	}
}

// ResizeBodies makes room for bodies that forces move, and after them for ones that move by themselves.
func (s *Solver) ResizeBodies(dynamic, kinematic int) {
	n := simd.FirstBody + dynamic + kinematic
	s.dynamic = int32(simd.FirstBody + dynamic)
	s.Bodies, s.Masses, s.Forcings = sized(s.Bodies, n), sized(s.Masses, n), sized(s.Forcings, n)
}

// AddKinematic makes room for n more bodies that move by themselves. Set their Bodies and Masses.
func (s *Solver) AddKinematic(n int) {
	end := len(s.Bodies) + n
	s.Bodies, s.Masses = slices.Grow(s.Bodies, n)[:end], slices.Grow(s.Masses, n)[:end]
}

// ResizeManifolds makes room for the manifolds from 1 to below n.
func (s *Solver) ResizeManifolds(n int) {
	s.Manifolds, s.Edges = sized(s.Manifolds, n), sized(s.Edges, n)
	if s.options.Recollide != nil {
		s.Extras = sized(s.Extras, n)
	}
	if s.options.ExtendedKernels {
		s.Totals = sized(s.Totals, n)
	}
}

// sized returns s with a new length, and whatever it held there.
func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Solve runs all substeps of the tick with the manifolds in some ranges, and gives each edge its colour. joints may be nil.
func (s *Solver) Solve(w Workers, used []Range, joints Joints) {
	s.colour(used)
	grouped := joints == nil && s.dynamic >= 2*s.groupSize(used)
	s.solved = s.solved[:0]
	columns := s.options.SplitColumns && s.hasTallColumns(used)
	if columns || s.flags&Overloaded != 0 || s.hasFastSpinner(joints) {
		used = s.solveOverloaded(w, used, joints, columns)
		s.colour(used)
	}
	if grouped {
		grouped = s.findIslands(used, false, s.dynamic/minIslands)
	}
	s.solveColoured(w, used, joints, grouped)
	for _, solved := range s.solved {
		s.Bodies[solved.index] = solved.body
	}
}

// solveColoured solves edges that have their colours. If grouped is set, their islands have been found, and are all small.
func (s *Solver) solveColoured(w Workers, used []Range, joints Joints, grouped bool) {
	if !grouped {
		s.assignLanes(w)
		s.runSubsteps(w, joints)
		return
	}
	s.groupIslands(used)
	s.BeforeRestitution = s.BeforeRestitution[:0]
	if s.flags&Bouncy != 0 {
		s.BeforeRestitution = sized(s.BeforeRestitution, len(s.Bodies))
	}
	w.Parallel(len(s.groups), s.runGroup)
	for range s.substeps {
		s.stages[0][0].Advance(s.Bodies[s.dynamic:])
	}
}
