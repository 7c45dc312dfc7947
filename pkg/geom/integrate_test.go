package geom_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestIntegrateIsTheExponentialMapAboutWorldAxes(t *testing.T) {
	var s sampler
	for range 20000 {
		q, axis := s.rotation(), s.vec(1).Unit()
		speed, dt := s.binade(-10, 7), s.signed(1.0/60)
		nearQuat(t, "Integrate", q.Integrate(axis.Scale(speed), dt), closedForm(axis, speed*dt).Mul(q), 1.5e-15)
	}
}

func TestIntegratePolynomialsAreGoodToTheLastPlace(t *testing.T) {
	ref := newReference()
	var s sampler
	for range 2000 {
		half := s.between(0, 0.3)
		q := geom.Identity().Integrate(vec(half, 0, 0), 2)
		if sin, cos := ulps(q.X, ref.sin(half)), ulps(q.W, ref.cos(half)); sin > 1.7 || cos > 0.85 {
			t.Fatalf("at the half-angle %v the parts are off by %.2f and %.2f ULP", half, sin, cos)
		}
	}
}

func TestIntegrateLeavesAStillRotationAlone(t *testing.T) {
	q := quat(minusZero(), 0.6, 0, 0.8+1e-12)
	if !sameQuat(q.Integrate(geom.Vec3{}, 0.1), q) || !sameQuat(q.Integrate(vec(1, 2, 3), 0), q) {
		t.Error("a step through no angle changed the rotation")
	}
}

func TestIntegrateDoesNotDrift(t *testing.T) {
	const steps, dt = 2_000_000, 1.0 / 64
	axis := vec(2, -3, 6).Unit()
	for _, speed := range []float64{0x1p-20, 3, 100} {
		q := geom.Identity()
		for i := range steps {
			q = q.Integrate(axis.Scale(speed), dt)
			if e := math.Abs(q.Dot(q) - 1); !(e <= 0x1p-49) {
				t.Fatalf("at %v rad/s, q·q is %g from 1 after %d steps", speed, e, i+1)
			}
		}
		angle := speed * dt * steps
		nearQuat(t, "the last step", q, closedForm(axis, angle), 1e-12+angle*1e-15)
	}
}

func BenchmarkIntegrate(b *testing.B) {
	for _, c := range []struct {
		name  string
		speed float64
	}{{"small", 5}, {"large", 500}} {
		b.Run(c.name, func(b *testing.B) {
			const n = 1024
			var s sampler
			rotations, omegas := make([]geom.Quat, n), make([]geom.Vec3, n)
			for i := range n {
				rotations[i], omegas[i] = s.rotation(), s.vec(c.speed)
			}
			for b.Loop() {
				for i, omega := range omegas {
					rotations[i] = rotations[i].Integrate(omega, 1.0/60)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/step")
		})
	}
}
