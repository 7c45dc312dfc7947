package solver

import (
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// moveSurfaces sets the surface velocities for a substep.
//
// A contact's anchors are fixed for the tick, so on a turning floor a rider would go straight on
// along the tangent, and spiral outwards. Once the rider has moved by Δ relative to the floor's
// centre, the floor under it is faster by ω × Δ than at the anchor. That is given to the surface,
// with Δ as it will be in the middle of the substep. So the rider moves along the chord of its arc.
func (s *Solver) moveSurfaces(substep int) {
	for i := range s.refs {
		r := &s.refs[i]
		if r.Flags&(RidesA|RidesB) == 0 && (r.Flags&Conveyor == 0 || substep > 0) {
			continue
		}
		opening := float32(s.setSurfaceVelocity(r, s.substep/2) * s.substep)
		if wide, lane := r.lane/simd.Width, int(r.lane%simd.Width); r.class() == 0 {
			s.ones[wide].Separate(lane, opening)
		} else {
			s.fours[wide].Separate(lane, opening)
		}
	}
}

// setSurfaceVelocity gives a contact the surface velocity that it has some seconds from now, and returns its normal component.
func (s *Solver) setSurfaceVelocity(r *laneRef, ahead float64) float64 {
	a, b, normal := &s.Bodies[r.A], &s.Bodies[r.B], s.Manifolds[r.manifold].Normal.Vec()
	var turning geom.Vec3
	if r.Flags&(RidesA|RidesB) != 0 {
		travel, floor := a.Velocity.Vec().Sub(b.Velocity.Vec()).Scale(ahead), b
		if r.Flags&Tracked == 0 { // a tracked contact's anchors are up to date
			travel = travel.Add(a.Moved.Vec().Sub(b.Moved.Vec()))
		}
		if r.Flags&RidesA != 0 {
			floor = a
		}
		turning = floor.Spin.Vec().Cross(travel)
	}
	s.headOf(r).SetSurfaceVelocity(int(r.lane%simd.Width), s.beltVelocity(r).Add(turning))
	return turning.Dot(normal)
}

// beltVelocity returns the part of a contact's own surface velocity that lies in its plane.
func (s *Solver) beltVelocity(r *laneRef) geom.Vec3 {
	if r.Flags&Conveyor == 0 {
		return geom.Vec3{}
	}
	belt, normal := s.Extras[r.manifold].Surface.Vec(), s.Manifolds[r.manifold].Normal.Vec()
	return belt.AddScaled(normal, -belt.Dot(normal))
}
