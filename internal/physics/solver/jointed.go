package solver

import "github.com/lsd/lsd/internal/physics/simd"

const (
	// allowedOvershoot is how far, in metres, the joints may drive a point into a contact in one substep.
	allowedOvershoot = 0.001
	// leastYield is the share of a free body's response below which a joint counts as not giving way, as a motor of unlimited force does not.
	leastYield = 0.002
	stopRounds = 4
)

// stopJointed stops the jointed bodies that the joints are driving into a contact. It follows Push.
//
// The kernels take a contact's bodies as free, and the joints then undo much of its impulse. That
// converges over many substeps, which a fast door or propeller does not have. So the point gets a
// trial impulse, and the joints are solved again. What is left of its effect tells the true
// effective mass, with all that hangs on the joints, and a second impulse does the rest.
func (s *Solver) stopJointed(joints Joints) {
	for i := range s.refs {
		r := &s.refs[i]
		if r.Flags&Jointed == 0 || !joints.IsDirect(r.A) && !joints.IsDirect(r.B) {
			continue
		}
		for range stopRounds {
			k, excess := s.worstPoint(r)
			if excess*s.substep <= allowedOvershoot {
				break
			}
			trial := excess / s.freeResponse(r, k)
			yield := s.applyThroughJoints(joints, r, k, trial) / excess
			if yield < leastYield {
				break
			}
			s.applyThroughJoints(joints, r, k, trial*(1/min(yield, 1)-1))
		}
	}
}

// worstPoint returns the point of a contact that closes fastest beyond what its gap allows, and by how much, in m/s.
func (s *Solver) worstPoint(r *laneRef) (worst int, excess float64) {
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	for k, gap := range s.gaps(r) {
		if over := -separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin) - max(gap, 0)/s.substep; over > excess {
			worst, excess = k, over
		}
	}
	return worst, excess
}

// freeResponse returns the change of a point's speed for a unit impulse, if its bodies had no joints.
func (s *Solver) freeResponse(r *laneRef, k int) float64 {
	a, b := simd.Body{}, simd.Body{}
	s.applyImpulse(r, k, 1, &a, &b)
	return separating(&s.Manifolds[r.manifold], k, a.Velocity, a.Spin, b.Velocity, b.Spin)
}

// applyThroughJoints applies an impulse at a point, solves its bodies' joints, and returns the change of the point's speed.
func (s *Solver) applyThroughJoints(joints Joints, r *laneRef, k int, impulse float64) float64 {
	m, a, b := &s.Manifolds[r.manifold], &s.Bodies[r.A], &s.Bodies[r.B]
	before := separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin)
	s.applyImpulse(r, k, impulse, a, b)
	s.addToTotal(r, m.Normal.Vec().Scale(impulse))
	joints.SolveAround(r.A)
	joints.SolveAround(r.B)
	return separating(m, k, a.Velocity, a.Spin, b.Velocity, b.Spin) - before
}

// applyImpulse gives a and b the changes of velocity that a normal impulse at a point gives the contact's bodies.
func (s *Solver) applyImpulse(r *laneRef, k int, impulse float64, a, b *simd.Body) {
	m := &s.Manifolds[r.manifold]
	along, arm := m.Normal.Vec().Scale(impulse), m.Points[k].Vec()
	addImpulse(a, &s.Masses[r.A], arm, along.Neg())
	if s.isDynamic(r.B) {
		addImpulse(b, &s.Masses[r.B], arm.Sub(m.Offset.Vec()), along)
	}
}
