package physics

import (
	"math"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// energyRoundoff is the fraction of a kinetic energy that is uncertain, because the solver's velocities are float32.
const energyRoundoff = 1e-6

// restitutionLimiter is the [correctionStage] that keeps bounces from adding energy.
//
// The solver sends each contact point off at e times the speed at which it came.
// With several points, or with friction, that can give back more than e² of the
// energy that the impact took. So the restitution impulses are scaled down until
// it does not. All bodies that pushed each other form an impact group and get the
// same factor, which conserves their momentum.
type restitutionLimiter struct {
	bodies *bodySet
	active *activeSet
	joints *jointSet
	solver *solver.Solver

	nodes []impactNode // a union-find, by the solver's index of each body
}

// impactNode is one body. The root node of an impact group also holds the totals for the group.
type impactNode struct {
	parent       int32 // a lesser index in the same group, or its own if it is the root
	pushedBouncy bool  // a contact with restitution pushed this very body

	bounced     bool    // restitution changed a velocity in the group
	driven      bool    // a joint or a kinematic body may have done work on the group
	restitution float64 // the greatest of the group's contacts

	lost, tolerance float64 // energy: what was lost before restitution, and the roundoff
	// To apply a fraction α of the restitution impulses adds the energy α·linear + α²·quadratic.
	linear, quadratic float64
}

func newRestitutionLimiter(bodies *bodySet, active *activeSet, joints *jointSet, s *solver.Solver) *restitutionLimiter {
	return &restitutionLimiter{bodies: bodies, active: active, joints: joints, solver: s}
}

func (r *restitutionLimiter) correct(t *runtime.Tick, manifolds *manifoldSet) {
	bodies, s := r.bodies, r.solver
	if len(s.BeforeRestitution) == 0 {
		return
	}
	r.findGroups(manifolds)
	for _, i := range r.active.awake {
		b := &bodies.all[i]
		if group := r.root(b.solverIndex); group.bounced && !group.driven {
			group.addEnergy(b, t.Rotations()[b.row], bodies.motionOf(b), &s.BeforeRestitution[b.solverIndex], &s.Bodies[b.solverIndex])
		}
	}
	for _, i := range r.active.awake {
		b := &bodies.all[i]
		from, to := &s.BeforeRestitution[b.solverIndex], &s.Bodies[b.solverIndex]
		if fraction := r.root(b.solverIndex).allowedFraction(); fraction < 1 {
			blend := func(from, to geom.Vec3) simd.Quad { return simd.Narrow(from.AddScaled(to.Sub(from), fraction), 0) }
			to.Velocity, to.Spin = blend(from.Velocity.Vec(), to.Velocity.Vec()), blend(from.Spin.Vec(), to.Spin.Vec())
		}
		if b.anisotropic && r.nodes[b.solverIndex].pushedBouncy && !r.joints.jointed[i] {
			// The spin was solved with the inertia of the tick's start. It keeps that energy only if it is turned with the body.
			to.Spin = simd.Narrow(geom.Identity().Integrate(to.Turned.Vec(), 1).Rotate(to.Spin.Vec()), 0)
		}
	}
}

// findGroups merges the awake bodies that pushed each other into impact groups.
func (r *restitutionLimiter) findGroups(manifolds *manifoldSet) {
	s, end := r.solver, r.active.solverEnd()
	r.nodes = resized(r.nodes, int(end))
	for _, i := range r.active.awake {
		at := r.bodies.all[i].solverIndex
		r.nodes[at] = impactNode{parent: at, bounced: s.Bodies[at] != s.BeforeRestitution[at], driven: r.joints.jointed[i]}
	}
	for _, used := range manifolds.ranges {
		for at := used.Lo; at < used.Hi; at++ {
			edge := &s.Edges[at]
			if !edge.Pushed {
				continue
			}
			group := r.root(edge.A)
			group.restitution = max(group.restitution, float64(s.Manifolds[at].Offset.W))
			group.driven = group.driven || edge.B >= end
			r.nodes[edge.A].pushedBouncy = r.nodes[edge.A].pushedBouncy || edge.Flags&solver.Bouncy != 0
			if edge.B >= simd.FirstBody && edge.B < end {
				r.nodes[edge.B].pushedBouncy = r.nodes[edge.B].pushedBouncy || edge.Flags&solver.Bouncy != 0
				group.merge(r.root(edge.B))
			}
		}
	}
}

// root returns the root node of a body's impact group.
func (r *restitutionLimiter) root(at int32) *impactNode {
	n := &r.nodes[at]
	for n.parent != at {
		n.parent = r.nodes[n.parent].parent
		at = n.parent
		n = &r.nodes[at]
	}
	return n
}

// merge makes one group of those of two root nodes.
func (n *impactNode) merge(other *impactNode) {
	if other.parent < n.parent {
		n, other = other, n
	}
	other.parent = n.parent
	n.restitution = max(n.restitution, other.restitution)
	n.bounced = n.bounced || other.bounced
	n.driven = n.driven || other.driven
}

// addEnergy adds a body to its group's totals, given its motion at the start of the tick, and before and after restitution.
func (n *impactNode) addEnergy(b *body, rotation geom.Quat, initial motion, before, after *simd.Body) {
	inBodyAxes := func(velocity, spin geom.Vec3) motion { return motion{velocity, rotation.Conj().Rotate(spin)} }
	product := func(p, q motion) float64 { // twice the kinetic energy, if p is q
		return p.velocity.Dot(q.velocity)/b.inverseMass + p.spin.Dot(b.inertia.Apply(q.spin))
	}
	start, stopped := inBodyAxes(initial.velocity, initial.spin), inBodyAxes(before.Velocity.Vec(), before.Spin.Vec())
	bounce := inBodyAxes(after.Velocity.Vec().Sub(before.Velocity.Vec()), after.Spin.Vec().Sub(before.Spin.Vec()))
	kinetic := float64(product(start, start) / 2)
	n.lost += kinetic - float64(product(stopped, stopped)/2)
	// A slow body that rises is being pushed out of an overlap. The potential energy that it gains must not cost another body its bounce.
	fall := b.gravity.Dot(before.Moved.Vec())
	if fall > 0 || initial.velocity.Len()+float64(initial.spin.Len()*b.radius) > sleepSpeed {
		n.lost += fall / b.inverseMass
	}
	n.tolerance += float64(energyRoundoff * kinetic)
	n.linear += product(stopped, bounce)
	n.quadratic += float64(product(bounce, bounce) / 2)
}

// allowedFraction returns the greatest fraction of the restitution impulses, up to 1, that gives back no more than e² of the lost energy.
func (n *impactNode) allowedFraction() float64 {
	budget := float64(n.restitution*n.restitution*max(n.lost, 0)) + n.tolerance
	if n.quadratic == 0 || n.linear+n.quadratic <= budget {
		return 1
	}
	return (math.Sqrt(float64(n.linear*n.linear)+float64(4*n.quadratic*budget)) - n.linear) / (2 * n.quadratic)
}
