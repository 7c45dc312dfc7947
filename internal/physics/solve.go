package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
)

// plainSolver is the [solverStage] that hands the manifolds to the solver as they are.
type plainSolver struct{ solver *solver.Solver }

func (s plainSolver) solve(t *runtime.Tick, manifolds *manifoldSet, joints awakeJoints) {
	s.solver.Solve(t, manifolds.ranges, joints.constraints)
}

// trackingSolver is the [solverStage] that also tells the solver which bodies spin fast and when
// each contact bounces, and finds the tracked contacts again when the solver asks.
type trackingSolver struct {
	bodies  *bodySet
	active  *activeSet
	joints  *jointSet
	solver  *solver.Solver
	testers *testerPool
	ghosts  ghostFilter

	manifolds   *manifoldSet // of the step that is running
	spinners    []int32
	bouncyPairs []bouncyPairs // by the solver's index
}

func newTrackingSolver(bodies *bodySet, active *activeSet, contacts *contactSet, joints *jointSet, sv *solver.Solver, testers *testerPool, options solver.Options) *trackingSolver {
	s := &trackingSolver{bodies: bodies, active: active, joints: joints, solver: sv, testers: testers, ghosts: ghostFilter{bodies, contacts}}
	options.Recollide = s.recollide
	sv.SetOptions(options)
	return s
}

func (s *trackingSolver) solve(t *runtime.Tick, manifolds *manifoldSet, joints awakeJoints) {
	s.manifolds = manifolds
	s.listSpinners(t)
	if manifolds.flags&solver.Bouncy != 0 {
		s.chooseRestitution(len(joints.groups) > 0)
	}
	s.solver.Solve(t, manifolds.ranges, joints.constraints)
}

// listSpinners lists the fast bodies that have a contact or a joint. The others fly freely, which the integrator sees to.
func (s *trackingSolver) listSpinners(t *runtime.Tick) {
	bodies := s.bodies.all
	s.spinners = s.spinners[:0]
	add := func(i int32) {
		if bodies[i].isSpinner() {
			s.spinners = append(s.spinners, i)
		}
	}
	for _, i := range s.active.spinners {
		if s.joints.held[i] {
			s.spinners = append(s.spinners, i)
		}
	}
	if s.manifolds.flags&solver.Tracked != 0 {
		for at := range s.manifolds.flagged(s.solver, solver.Tracked) {
			add(s.bodies.bodyAt[s.manifolds.contacts[at].A])
			add(s.bodies.bodyAt[s.manifolds.contacts[at].B])
		}
	}
	slices.Sort(s.spinners)
	s.solver.Spinners = s.solver.Spinners[:0]
	for _, i := range slices.Compact(s.spinners) {
		b := &bodies[i]
		s.solver.Spinners = append(s.solver.Spinners,
			solver.Spinner{Body: b.solverIndex, Rotation: t.Rotations()[b.row], Inertia: &b.principal, Inverse: &b.inverseInertia})
	}
}

// chooseRestitution makes the contacts bounce at their times of impact, except some of those with a jointed body.
//
// A hit between two dynamic bodies is solved together with their joints, if those are direct. But that
// cannot pass an impact on from one free body to the next, so where it may have to, all are taken as
// free. For any other lone hit on a jointed body, it is more accurate to let contact and joints stop the
// bodies together, and to add the bounce after the last substep. That cannot follow a tracked contact.
func (s *trackingSolver) chooseRestitution(anyJoints bool) {
	if anyJoints {
		s.countBouncyPairs()
	}
	for at := range s.manifolds.flagged(s.solver, solver.Bouncy) {
		e := &s.solver.Edges[at]
		if a, b := s.bodiesOf(at); anyJoints && s.joints.holdEither(a, b) {
			ofA, ofB := s.bouncyPairs[e.A], s.bouncyPairs[e.B]
			switch {
			case s.isDynamicPair(e) && s.joints.holdEitherDirectly(a, b) && !ofA.anyInexact && !ofB.anyInexact:
				s.solver.Extras[at].ThroughJoints = true
			case e.Flags&solver.Tracked == 0 && ofA.count < 2 && ofB.count < 2:
				continue
			}
		}
		e.Flags = e.Flags&^solver.Bouncy | solver.Impacts
		s.solver.Manifolds[at].Offset.W = simd.NoBounce // in place of its restitution, so that the kernels add no bounce
		s.manifolds.flags |= solver.Impacts
	}
}

// bouncyPairs describes the other dynamic bodies that a body may bounce off.
type bouncyPairs struct {
	count      uint8 // up to 2
	anyInexact bool  // in one of those pairs, neither body has a direct joint
}

func (s *trackingSolver) countBouncyPairs() {
	s.bouncyPairs = resized(s.bouncyPairs, len(s.solver.Bodies))
	clear(s.bouncyPairs)
	for at := range s.manifolds.flagged(s.solver, solver.Bouncy) {
		e := &s.solver.Edges[at]
		if !s.isDynamicPair(e) {
			continue
		}
		isExact := s.joints.holdEitherDirectly(s.bodiesOf(at))
		for _, body := range [...]int32{e.A, e.B} {
			pairs := &s.bouncyPairs[body]
			pairs.count, pairs.anyInexact = min(pairs.count+1, 2), pairs.anyInexact || !isExact
		}
	}
}

func (s *trackingSolver) isDynamicPair(e *solver.Edge) bool {
	return e.B >= simd.FirstBody && e.B < s.active.solverEnd()
}

// bodiesOf returns the indices of the bodies of the manifold at an index.
func (s *trackingSolver) bodiesOf(at int32) (a, b int32) {
	c := &s.manifolds.contacts[at]
	return s.bodies.bodyAt[c.A], s.bodies.bodyAt[c.B]
}
