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
	for i := b.ones.lo; i < b.ones.hi; i++ {
		for lane := range simd.Width {
			s.resist(&s.ones[i].Head, lane, s.ones[i].NormalImpulse(lane), b.oneWay == 1)
		}
	}
	for i := b.fours.lo; i < b.fours.hi; i++ {
		for lane := range simd.Width {
			s.resist(&s.fours[i].Head, lane, s.fours[i].NormalImpulse(lane), b.oneWay == 1)
		}
	}
}

// resist takes a step against the relative spin, and cuts the impulse to its bound.
// The step is the same on every axis, so that a bounded impulse ends up right
// against the spin, and is short enough for the axis of least inertia.
func (s *Solver) resist(h *simd.Head, lane int, load float32, oneWay bool) {
	r := &s.Rolling[h.Manifold[lane]]
	if r.Arm == 0 {
		return
	}
	a, b := &s.Bodies[h.A[lane]], &s.Bodies[h.B[lane]]
	inverseA, inverseB := inverseOf(&s.Masses[h.A[lane]]), inverseOf(&s.Masses[h.B[lane]])
	change := r.Impulse
	if s.pass != simd.Warm {
		k := inverseA.AddScaled(inverseB, 1)
		xy, xz, yz := math.Abs(k.XY), math.Abs(k.XZ), math.Abs(k.YZ)
		invMass := max(k.XX+xy+xz, k.YY+xy+yz, k.ZZ+xz+yz) // no eigenvalue is greater
		if invMass == 0 {
			return
		}
		after := r.Impulse.AddScaled(b.Spin.Vec().Sub(a.Spin.Vec()), -1/invMass).ClampLen(r.Arm * float64(load))
		change, r.Impulse = after.Sub(r.Impulse), after
	}
	a.Spin = simd.Narrow(a.Spin.Vec().Sub(inverseA.Apply(change)), 0)
	if !oneWay {
		b.Spin = simd.Narrow(b.Spin.Vec().Add(inverseB.Apply(change)), 0)
	}
}

func inverseOf(m *simd.Mass) inertia.Tensor {
	d, p := m.Diagonal.Vec(), m.Products.Vec()
	return inertia.Tensor{XX: d.X, YY: d.Y, ZZ: d.Z, XY: p.X, XZ: p.Y, YZ: p.Z}
}
