package inertia_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
)

func randomVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

// randomBox returns the tensor of a box at any angle, whose sides differ by up to a factor of 1000.
func randomBox(r *rand.Rand) inertia.Tensor {
	x, y, z := math.Pow(1e6, -r.Float64()), math.Pow(1e6, -r.Float64()), math.Pow(1e6, -r.Float64())
	if r.IntN(3) == 0 {
		y = x
	}
	return (&inertia.Tensor{XX: y + z, YY: x + z, ZZ: x + y}).Turned(geom.AxisAngle(randomVec(r), 3*r.Float64()))
}

func TestAFreeBodyKeepsItsMomentumAndEnergy(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		tensor := randomBox(r)
		principal, rotation, spin := tensor.Principal(), geom.Identity(), randomVec(r).Scale(math.Pow(200, r.Float64()))
		momentum := tensor.Apply(spin)
		energy := momentum.Dot(spin)
		for range 200 {
			rotation, spin = principal.Rotate(rotation, spin, 1.0/60)
		}
		now := tensor.Turned(rotation)
		if off := now.Apply(spin).Sub(momentum).Len() / momentum.Len(); !(off < 1e-6) {
			t.Errorf("trial %d: the momentum is off by %g", trial, off)
		}
		if off := now.Apply(spin).Dot(spin)/energy - 1; !(math.Abs(off) < 1e-6) {
			t.Errorf("trial %d: the energy is off by %g", trial, off)
		}
	}
}

// The reference is the implicit midpoint rule on Euler's equations, in steps that are 500 times shorter.
func TestAFreeBodyFollowsEulersEquations(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for trial := range 100 {
		tensor, spin := randomBox(r), randomVec(r).Scale(10)
		principal, inverse := tensor.Principal(), tensor.Inverse()
		got, _ := principal.Rotate(geom.Identity(), spin, 0.1)
		want := geom.Identity()
		for range 5000 {
			want, spin = inertia.Tumble(&tensor, &inverse, want, spin, 0.1/5000)
		}
		if off := 2 * math.Acos(min(math.Abs(got.Dot(want)), 1)); !(off < 0.003) {
			t.Errorf("trial %d: the rotation is off by %g rad", trial, off)
		}
	}
}
