package geom_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func quat(x, y, z, w float64) geom.Quat { return geom.Quat{X: x, Y: y, Z: z, W: w} }

func partsOf(q geom.Quat) []float64 { return []float64{q.X, q.Y, q.Z, q.W} }

func sameQuat(a, b geom.Quat) bool {
	return sameVec(vec(a.X, a.Y, a.Z), vec(b.X, b.Y, b.Z)) && sameBits(a.W, b.W)
}

func nearQuat(t *testing.T, what string, got, want geom.Quat, tolerance float64) {
	t.Helper()
	if !(quat(got.X-want.X, got.Y-want.Y, got.Z-want.Z, got.W-want.W).Len() <= tolerance) {
		t.Fatalf("%s = %v, want %v within %v", what, got, want, tolerance)
	}
}

// closedForm is the closed form of a rotation about a unit axis, from package math.
func closedForm(axis geom.Vec3, radians float64) geom.Quat {
	sin, cos := math.Sincos(radians / 2)
	return quat(axis.X*sin, axis.Y*sin, axis.Z*sin, cos)
}

func TestQuatArithmetic(t *testing.T) {
	a, b := quat(2, 3, 4, 1), quat(6, 7, 8, 5)
	for _, c := range []struct {
		name      string
		got, want geom.Quat
	}{
		{"Mul", a.Mul(b), quat(12, 30, 24, -60)},
		{"Conj", a.Conj(), quat(-2, -3, -4, 1)},
		{"Neg", a.Neg(), quat(-2, -3, -4, -1)},
		{"Dot, Len", quat(a.Dot(b), quat(1, 2, 2, 4).Len(), 0, 0), quat(70, 5, 0, 0)},
		{"Unit", quat(1, 2, 2, -4).Unit(), quat(0.2, 0.4, 0.4, -0.8)},
		{"AxisAngle of no axis", geom.AxisAngle(geom.Vec3{}, 1), quat(0, 0, 0, 1)},
		{"Canonical of −0", quat(minusZero(), 0, 0, -3).Canonical(), quat(0, 0, 0, -1)},
		{"Canonical of zero", geom.Quat{}.Neg().Canonical(), geom.Quat{}},
		{"Canonical within tolerance", quat(0, 0, 0, 1+0x1p-49).Canonical(), quat(0, 0, 0, 1+0x1p-49)},
		{"Canonical past tolerance", quat(0, 0, 0, 1+0x1p-49+0x1p-52).Canonical(), quat(0, 0, 0, 1)},
	} {
		if !sameQuat(c.got, c.want) {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestCanonicalIsIdempotentAtAnyLength(t *testing.T) {
	var s sampler
	for range 20000 {
		q := s.quat().Mul(geom.Quat{W: s.binade(-1060, 1020)}).Canonical()
		if !sameQuat(q.Canonical(), q) || !(math.Abs(q.Dot(q)-1) <= 0x1p-50) {
			t.Fatalf("%v is not canonical", q)
		}
	}
}

func TestRotateFollowsRodrigues(t *testing.T) {
	var s sampler
	for range 2000 {
		axis, angle, v := s.vec(5), s.between(-7, 7), s.vec(1)
		k := axis.Unit()
		sin, cos := math.Sincos(angle)
		want := v.Scale(cos).AddScaled(k.Cross(v), sin).AddScaled(k, k.Dot(v)*(1-cos))
		nearVec(t, "Rotate", geom.AxisAngle(axis, angle).Rotate(v), want, 4e-15)
	}
}

func TestEulerDegreesTurnsAboutFixedAxesInOrder(t *testing.T) {
	var s sampler
	for range 2000 {
		degrees := s.vec(400)
		r := degrees.Scale(math.Pi / 180)
		want := closedForm(vec(0, 0, 1), r.Z).Mul(closedForm(vec(0, 1, 0), r.Y)).Mul(closedForm(vec(1, 0, 0), r.X))
		nearQuat(t, "EulerDegrees", geom.EulerDegrees(degrees), want, 2e-15)

		huge := s.signed(s.binade(30, 1023))
		nearQuat(t, "EulerDegrees of many turns", geom.EulerDegrees(vec(huge, 0, 0)),
			closedForm(vec(1, 0, 0), math.Mod(huge, 720)*math.Pi/180), 2e-15)
	}
	if q := geom.EulerDegrees(vec(0, math.Inf(1), 0)); !math.IsNaN(q.W) {
		t.Errorf("an infinite angle gave %v, want NaN", q)
	}
}

func TestEulerDegreesIsExactAtRightAngles(t *testing.T) {
	const steps = 17 // −720° to 720°.
	for i := range steps * steps * steps {
		degrees := vec(float64(i%steps-8), float64(i/steps%steps-8), float64(i/steps/steps-8)).Scale(90)
		got := geom.EulerDegrees(degrees)
		nearQuat(t, "EulerDegrees", got, geom.EulerDegrees(degrees.Add(vec(1e-9, 1e-9, 1e-9))), 1e-10)
		for _, part := range partsOf(got) {
			if a := math.Abs(part); !sameBits(part, 0) && a != 0.5 && a != 1 && a != math.Sqrt2/2 {
				t.Fatalf("EulerDegrees(%v) = %v", degrees, got)
			}
		}
	}
}

func TestSlerpTurnsEvenlyAlongTheShortestArc(t *testing.T) {
	var s sampler
	for i := range 2000 {
		a, axis := s.rotation(), s.vec(1).Unit()
		angle, f := s.between(0, 3.14), s.between(0, 1)
		b := closedForm(axis, angle).Mul(a)
		if i%2 == 0 {
			b = b.Neg()
		}
		nearQuat(t, "Slerp", a.Slerp(b, f), closedForm(axis, angle*f).Mul(a), 2e-15)
		if !sameQuat(a.Slerp(b, 0), a) || !sameQuat(a.Slerp(b, 1), b) || !sameQuat(a.Slerp(a, f), a) {
			t.Fatalf("Slerp is not exact for %v and %v", a, b)
		}
		if got := a.Angle(b); !(math.Abs(got-angle) <= 3e-15) {
			t.Fatalf("Angle = %v, want %v", got, angle)
		}
	}
}

func TestSlerpAndAngleKeepTheirDigitsAtTinyAngles(t *testing.T) {
	for angle := 0.1; angle > 1e-150; angle /= 10 {
		b := closedForm(vec(1, 0, 0), angle)
		if got := geom.Identity().Angle(b); !(math.Abs(got/angle-1) <= 1e-15) {
			t.Errorf("Angle = %v, want %v", got, angle)
		}
		if got, want := geom.Identity().Slerp(b, 0.25).X, math.Sin(angle/8); !(math.Abs(got/want-1) <= 1e-15) {
			t.Errorf("Slerp over %v has x = %v, want %v", angle, got, want)
		}
	}
}

func TestPose(t *testing.T) {
	quarter := geom.Pose{Position: vec(10, 0, 0), Rotation: closedForm(vec(0, 0, 1), math.Pi/2)}
	nearVec(t, "Apply", quarter.Apply(vec(1, 0, 3)), vec(10, 1, 3), 2e-15)
	var s sampler
	for range 2000 {
		parent, local, v := s.pose(), s.pose(), s.vec(10)
		nearVec(t, "Mul", parent.Mul(local).Apply(v), parent.Apply(local.Apply(v)), 1e-13)
		nearVec(t, "Inverse", parent.Inverse().Apply(parent.Apply(v)), v, 1e-13)
	}
}
