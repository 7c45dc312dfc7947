package geom_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func minusZero() float64 { return math.Copysign(0, -1) }

func sameVec(a, b geom.Vec3) bool {
	return sameBits(a.X, b.X) && sameBits(a.Y, b.Y) && sameBits(a.Z, b.Z)
}

func nearVec(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Fatalf("%s = %v, want %v within %v", what, got, want, tolerance)
	}
}

func TestVec3Arithmetic(t *testing.T) {
	a, b := vec(2, -3, 6), vec(5, 7, -1)
	zeros, flipped := vec(0, minusZero(), 0), vec(minusZero(), 0, 0)
	for _, c := range []struct {
		name      string
		got, want geom.Vec3
	}{
		{"Add", a.Add(b), vec(7, 4, 5)},
		{"Sub", a.Sub(b), vec(-3, -10, 7)},
		{"Neg", a.Neg(), vec(-2, 3, -6)},
		{"Scale", a.Scale(2), vec(4, -6, 12)},
		{"AddScaled", a.AddScaled(b, 2), vec(12, 11, 4)},
		{"Mul", a.Mul(b), vec(10, -21, -6)},
		{"Cross", a.Cross(b), vec(-39, 32, 29)},
		{"Dot, LenSq, Len", vec(a.Dot(b), a.LenSq(), a.Len()), vec(-17, 49, 7)},
		{"Unit", a.Unit(), vec(2.0/7, -3.0/7, 6.0/7)},
		{"Unit of a huge vector", a.Scale(0x1p1020).Unit(), vec(2.0/7, -3.0/7, 6.0/7)},
		{"Unit of a subnormal vector", a.Scale(0x1p-1074).Unit(), vec(2.0/7, -3.0/7, 6.0/7)},
		{"Unit of zero", geom.Vec3{}.Unit(), geom.Vec3{}},
		{"Lerp", a.Lerp(b, 0.25), vec(2.75, -0.5, 4.25)},
		{"ClampLen at the limit", a.ClampLen(7), a},
		{"ClampLen over the limit", a.ClampLen(3.5), vec(1, -1.5, 3)},
		{"ClampLen to less than nothing", a.ClampLen(-1), geom.Vec3{}},
		{"Min", a.Min(b), vec(2, -3, -1)},
		{"Max", a.Max(b), vec(5, 7, 6)},
		{"Min of zeros", zeros.Min(flipped), vec(minusZero(), minusZero(), 0)},
		{"Max of zeros", zeros.Max(flipped), geom.Vec3{}},
	} {
		if !sameVec(c.got, c.want) {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestLerpIsExactAtItsEndsAndWhenStill(t *testing.T) {
	var s sampler
	for range 2000 {
		a, b := s.vec(1e3), s.vec(1e-3)
		a.Z = minusZero()
		if !sameVec(a.Lerp(b, 0), a) || !sameVec(a.Lerp(b, 1), b) || !sameVec(a.Lerp(a, s.between(0, 1)), a) {
			t.Fatalf("Lerp is not exact for %v and %v", a, b)
		}
	}
}

// A fused sum would keep the 2⁻⁶⁰ that rounding the square drops. This can fail
// only where Go fuses: on arm64 and under GOAMD64=v3.
func TestChainedCallsDoNotFuse(t *testing.T) {
	for _, x := range []float64{1 + 0x1p-30, -1 - 0x1p-30} {
		v, square := vec(x, x, x), vec(1, 1, 1).Scale(1+0x1p-29)
		for i, got := range []geom.Vec3{
			v.Scale(x).Sub(square),
			v.Mul(v).Add(square.Neg()),
			square.AddScaled(v, -x),
			{X: v.Scale(x).X - square.X},
		} {
			if got != (geom.Vec3{}) {
				t.Errorf("chain %d = %v, want zero", i, got)
			}
		}
	}
}
