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

	// One pass a substep carries a load along a stack like a spring of about a
	// fifth of the substep rate. Contacts that are stiffer than that make it
	// ring, and much softer ones let a tall column buckle.
	substepsPerPeriod = 6
	maxHertz          = 240 // at which a body sinks by less than its shape is exact to
	dampingRatio      = 5

	arrivedGap   = 0.0002 // m within which a point that ends the tick without an impulse is still stopped
	maxPushSpeed = 3      // m/s at which an overlap is undone

	// RestitutionThreshold is the closing speed, in m/s, below which a Bouncy contact does not bounce.
	RestitutionThreshold = 1
)

// bodiesPerJob is the least number of bodies that are worth a job to accelerate or advance.
const bodiesPerJob = 512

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

	pass                                                        simd.Pass
	last                                                        int // 1 at the end of the tick
	batches                                                     []batch
	runBatch, integrateVelocities, integratePositions, runGroup func(int)
	runRecollide, runSection                                    func(int)
}

// New returns a solver for ticks of dt seconds. plain keeps it from using vector code.
func New(dt float64, substeps int, plain bool) *Solver {
	s := &Solver{dt: dt, substeps: substeps, substep: dt / float64(substeps), plain: plain}
	s.spring = DefaultSpring(s.substep)
	s.runGroup, s.runRecollide, s.runSection = s.solveGroup, s.recollideJob, s.assignSection
	s.makeStages()
	s.runBatch = func(job int) {
		b := &s.batches[job]
		s.stages[s.last][b.oneWay].Run(s.pass, s.ones[b.ones.lo:b.ones.hi], s.fours[b.fours.lo:b.fours.hi])
		if len(s.Rolling) > 0 {
			s.resistRolling(b)
		}
		if s.pass == simd.Prepare && s.options.ExtendedKernels {
			s.clearTotals(b)
		}
		if s.pass == simd.Store && s.options.ExtendedKernels {
			s.storeTotals(b)
		}
	}
	s.integrateVelocities = func(job int) {
		lo, hi := bodyRange(job, int(s.dynamic))
		if len(s.carries) > 0 {
			if s.pass == simd.Prepare { // this is the first substep
				simd.StartCarries(s.carries[lo:hi], s.Bodies[lo:hi], s.Forcings[lo:hi])
			}
			s.stages[0][0].AccelerateAndWarm(s.Bodies[lo:hi], s.carries[lo:hi])
		} else {
			s.stages[0][0].Accelerate(s.Bodies[lo:hi], s.Forcings[lo:hi])
		}
	}
	s.integratePositions = func(job int) {
		lo, hi := bodyRange(job, len(s.Bodies))
		s.stages[0][0].Advance(s.Bodies[lo:hi])
	}
	return s
}

// Spring is the damped spring that pushes overlapping bodies apart.
type Spring struct{ Hertz, DampingRatio float64 }

// DefaultSpring returns the spring that suits a substep, in seconds.
func DefaultSpring(substep float64) Spring {
	return Spring{Hertz: min(maxHertz, 1/(substepsPerPeriod*substep)), DampingRatio: dampingRatio}
}

// SetSpring replaces the default spring. Call it before the first tick.
func (s *Solver) SetSpring(spring Spring) {
	s.spring = spring
	s.makeStages()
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

// softness returns the constants of a damped spring that is stepped implicitly.
//
// With a mass m, a stiffness k = mω² and a damping c = 2mζω, the impulse of a
// substep h is λ = −h(k(x + hv) + cv), for the speed v after it. Putting
// v = v₀ + λ/m and a = hω(2ζ + hω) gives
//
//	λ = −a/(1 + a) · m(v₀ + x·ω/(2ζ + hω))
//
// which is a share of the rigid impulse, towards a speed that undoes x.
func (s Spring) softness(h float64) (biasRate, massScale float64) {
	omega := float64(2 * math.Pi * s.Hertz)
	lag := float64(2*s.DampingRatio) + float64(h*omega)
	a := float64(h * omega * lag)
	return omega / lag, a / (1 + a)
}

func bodyRange(job, end int) (lo, hi int32) {
	bodies := span{simd.FirstBody, int32(end)}.part(int32(job), int32(bodyJobs(end)))
	return bodies.lo, bodies.hi
}

func bodyJobs(end int) int { return int(evenOrOne(int32(end / bodiesPerJob))) }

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

// runSubsteps takes the arranged contacts through the tick.
func (s *Solver) runSubsteps(w Workers, joints Joints) {
	for _, pair := range s.stages {
		for _, stage := range pair {
			stage.Bodies, stage.Masses, stage.Manifolds = s.Bodies, s.Masses, s.Manifolds
		}
	}
	s.last, s.impacts.linked = 0, false
	for i := range s.Spinners {
		s.Spinners[i].now = s.Spinners[i].Rotation
	}
	s.carries = s.carries[:0]
	if s.options.CarryWarmStart && joints == nil && s.flags&(Impacts|Tracked) == 0 {
		s.carries = sized(s.carries, int(s.dynamic))
	}
	s.runUnordered(w, simd.Prepare)
	s.strain.begin(s, joints)
	for substep := range s.substeps {
		s.beforeSubstep(substep)
		w.Parallel(bodyJobs(int(s.dynamic)), s.integrateVelocities)
		if substep == 0 || len(s.carries) == 0 {
			s.runByColour(w, simd.Warm, joints)
		}
		if joints != nil && s.flags&Impacts != 0 {
			s.jointedImpacts.resolve(s, joints, substep)
		}
		s.strain.beforePush()
		s.runByColour(w, simd.Push, joints)
		s.strain.push(w)
		if joints != nil && s.flags&Jointed != 0 {
			s.stopJointed(joints)
		}
		w.Parallel(bodyJobs(len(s.Bodies)), s.integratePositions)
		s.afterMove(w)
		// A body that has yet to arrive keeps its speed for the next tick, which it may bounce with.
		if substep == s.substeps-1 {
			s.last = 1
		}
		s.runByColour(w, simd.Relax, joints)
	}
	s.BeforeRestitution = s.BeforeRestitution[:0]
	if s.flags&Bouncy != 0 {
		s.BeforeRestitution = append(s.BeforeRestitution, s.Bodies...)
		s.runByColour(w, simd.Bounce, nil)
	}
	s.runUnordered(w, simd.Store)
	s.reportHits()
}

// runUnordered runs a pass that changes no body.
func (s *Solver) runUnordered(w Workers, pass simd.Pass) {
	s.pass, s.batches = pass, s.allBatches
	if len(s.ones)+2*len(s.fours) < 2*batchCost {
		for job := range s.batches {
			s.runBatch(job)
		}
		return
	}
	w.Parallel(len(s.batches), s.runBatch)
}

// runByColour runs a pass on one colour after another.
func (s *Solver) runByColour(w Workers, pass simd.Pass, joints Joints) {
	if joints != nil {
		joints.Run(w, pass)
	}
	if pass == simd.Relax {
		s.strain.relax(w)
	}
	s.pass = pass
	for _, colour := range s.colourBatches {
		s.batches = s.allBatches[colour.Lo:colour.Hi]
		if len(s.batches) == 1 {
			s.runBatch(0)
		} else {
			w.Parallel(len(s.batches), s.runBatch)
		}
	}
	if joints != nil && pass == simd.Push { // see package joint for why they have the last word
		joints.Run(w, pass)
	}
}
