package inertia_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

func TestRotatingAndInverting(t *testing.T) {
	tensor := inertia.Tensor{XX: 3, YY: 4, ZZ: 5}.AddScaled(inertia.OfPoint(geom.Vec3{X: 1, Y: -2, Z: 0.5}), 0.7)
	q, v := geom.AxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 1.1), geom.Vec3{X: -1, Y: 0.3, Z: 2}
	turned, inverse := tensor.Turned(q), tensor.Inverse()
	if off := turned.Apply(q.Rotate(v)).Sub(q.Rotate(tensor.Apply(v))).Len(); off > 1e-13 {
		t.Errorf("the turned tensor is off by %g", off)
	}
	if off := inverse.Apply(tensor.Apply(v)).Sub(v).Len(); off > 1e-14 {
		t.Errorf("the inverse is off by %g", off)
	}
}

// The axis of a free symmetric top precesses about its angular momentum L at the rate |L|/I, where
// I is the transverse moment.
func TestAFreeTopPrecessesAndKeepsItsEnergy(t *testing.T) {
	const ticks, dt = 600, 1.0 / 60
	for _, axial := range []float64{1.8, 0.4, 1e-4} {
		tensor := inertia.Tensor{XX: 1, YY: 1, ZZ: axial}
		inverse, rotation, spin := tensor.Inverse(), geom.Identity(), geom.Vec3{X: 1, Z: 2}
		momentum := tensor.Apply(spin)
		energy := momentum.Dot(spin)
		for range ticks {
			rotation, spin = inertia.Tumble(&tensor, &inverse, rotation, spin, dt)
		}
		want := geom.AxisAngle(momentum, momentum.Len()*ticks*dt).Rotate(geom.Vec3{Z: 1})
		now := tensor.Turned(rotation)
		if off := rotation.Rotate(geom.Vec3{Z: 1}).Sub(want).Len(); off > 0.01 {
			t.Errorf("axial moment %g: the axis is off by %g", axial, off)
		}
		if off := now.Apply(spin).Sub(momentum).Len(); off > 1e-3 || math.Abs(now.Apply(spin).Dot(spin)-energy) > 1e-11 {
			t.Errorf("axial moment %g: momentum is off by %g, and the energy went from %v to %v", axial, off, energy, now.Apply(spin).Dot(spin))
		}
	}
}
