package solver

import (
	"math"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

// RollingResistance is a manifold's rolling resistance: a torque against the two bodies'
// relative spin, of at most Arm times the load.
type RollingResistance struct {
	Arm     float64   // in metres; 0 for none
	Impulse geom.Vec3 // angular, on B in a substep. Read and written
}

// resistRolling follows a batch's pass. It has the same bodies to itself as
// that had, and is no part of the kernels so that other scenes do not pay for it.
func (s *Solver) resistRolling(b *batch) {
	if s.pass != simd.Warm && s.pass != simd.Push && s.pass != simd.Relax {
		return
	}
	skipsIdle := s.options.SkipIdleRolling // most speculative contacts have neither a load nor an impulse
	resist := func(h *simd.Head, lane int, load float32) {
		r := &s.Rolling[h.Manifold[lane]]
		if r.Arm != 0 && (load != 0 || !skipsIdle || r.Impulse != geom.Vec3{}) {
			s.resist(r, h.A[lane], h.B[lane], load, b.oneWay == 1)
		}
	}
	for i := b.ones.lo; i < b.ones.hi; i++ {
		for lane := range simd.Width {
			resist(&s.ones[i].Head, lane, s.ones[i].NormalImpulse(lane))
		}
	}
	for i := b.fours.lo; i < b.fours.hi; i++ {
		for lane := range simd.Width {
			resist(&s.fours[i].Head, lane, s.fours[i].NormalImpulse(lane))
		}
	}
}

// resist takes a step against the relative spin, and cuts the impulse to its bound.
// The step is the same on every axis, so that a bounded impulse ends up right
// against the spin, and is short enough for the axis of least inertia.
func (s *Solver) resist(r *RollingResistance, bodyA, bodyB int32, load float32, oneWay bool) {
	a, b, massA, massB := &s.Bodies[bodyA], &s.Bodies[bodyB], &s.Masses[bodyA], &s.Masses[bodyB]
	change := r.Impulse
	if s.pass != simd.Warm {
		diagonal, products := massA.Diagonal.Vec().Add(massB.Diagonal.Vec()), massA.Products.Vec().Add(massB.Products.Vec())
		xy, xz, yz := math.Abs(products.X), math.Abs(products.Y), math.Abs(products.Z)
		invMass := -min(-(diagonal.X + xy + xz), -(diagonal.Y + xy + yz), -(diagonal.Z + xz + yz)) // no eigenvalue is greater
		if invMass == 0 {
			return
		}
		after := r.Impulse.AddScaled(b.Spin.Vec().Sub(a.Spin.Vec()), -1/invMass).ClampLen(r.Arm * float64(load))
		change, r.Impulse = after.Sub(r.Impulse), after
	}
	a.Spin = simd.Narrow(a.Spin.Vec().Sub(spinFrom(massA, change)), 0)
	if !oneWay {
		b.Spin = simd.Narrow(b.Spin.Vec().Add(spinFrom(massB, change)), 0)
	}
}

// spinFrom returns the change of spin that an angular impulse gives a body.
func spinFrom(m *simd.Mass, impulse geom.Vec3) geom.Vec3 {
	d, p := m.Diagonal.Vec(), m.Products.Vec()
	return geom.Vec3{
		X: geom.Vec3{X: d.X, Y: p.X, Z: p.Y}.Dot(impulse),
		Y: geom.Vec3{X: p.X, Y: d.Y, Z: p.Z}.Dot(impulse),
		Z: geom.Vec3{X: p.Y, Y: p.Z, Z: d.Z}.Dot(impulse),
	}
}

func inverseOf(m *simd.Mass) inertia.Tensor {
	d, p := m.Diagonal.Vec(), m.Products.Vec()
	return inertia.Tensor{XX: d.X, YY: d.Y, ZZ: d.Z, XY: p.X, XZ: p.Y, YZ: p.Z}
}
