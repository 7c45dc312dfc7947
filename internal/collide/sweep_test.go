package collide_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/collide"
	"github.com/lsd/lsd/pkg/geom"
)

func between(from, to geom.Pose, t float64) geom.Pose {
	return geom.Pose{Position: from.Position.Lerp(to.Position, t), Rotation: from.Rotation.Slerp(to.Rotation, t)}
}

func TestSweepsAgreeWithSampling(t *testing.T) {
	var s collide.Scratch
	cube := box(v3(0.5, 0.5, 0.5))
	for _, ka := range append(convexKinds(), collide.KindPlane, collide.KindMesh) {
		hits := 0
		for i := range *cases {
			d := roll(uint64(i)<<4 | uint64(ka))
			a := body{d.model(t, ka), geom.Pose{Position: d.within(1e5), Rotation: d.rotation()}}
			fixed := a.Shape
			switch ka {
			case collide.KindPlane:
				a.Shape = collide.Plane(2)
				fixed = a.Shape
			case collide.KindMesh:
				a.model, fixed = cube, cubeMesh(t, 0.5)
			}
			b := d.model(t, convexKinds()[i%5])
			from := a.pose.Mul(geom.Pose{Position: d.within(2).Add(v3(0, 0, 6)), Rotation: d.rotation()})
			to := a.pose.Mul(geom.Pose{Position: d.within(2).Add(v3(0, 0, -1)), Rotation: d.rotation()})
			gap := func(t float64) float64 {
				return deepest(touch(a, body{b, between(from, to, t)}, 1, new(collide.Cache), &s))
			}
			fraction, hit := collide.Sweep(fixed, &a.pose, b.Shape, &from, &to, &s)
			if hit {
				hits++
			}
			if hit && !near(gap(fraction), 0.0055, 0.0026) || !hit && fraction != 1 {
				t.Errorf("%v %d: got %v, %v, where the gap is %v", ka, i, fraction, hit, gap(fraction))
			}
			for k := range 50 {
				if before := fraction * float64(k) / 50; gap(before) < 0.003 {
					t.Errorf("%v %d: got %v, %v, but the gap is %v at %v", ka, i, fraction, hit, gap(before), before)
					break
				}
			}
		}
		if hits < *cases/10 {
			t.Errorf("only %d sweeps hit a %v", hits, ka)
		}
	}
}

func TestWhatTouchesMaySlideButNotPassThrough(t *testing.T) {
	var s collide.Scratch
	sheet, _ := roll(1).floor(t, 16, 1, level)
	for _, floor := range []body{
		{model{Shape: sheet}, at(0, 0, 0)}, {model{Shape: collide.Plane(2)}, at(0, 0, 0)}, {box(v3(8, 8, 0.0005)), at(0, 0, -0.0005)},
	} {
		for i := range *cases {
			d := roll(uint64(i))
			b := body{d.model(t, convexKinds()[i%5]), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}
			if i%7 == 0 {
				b.model = sphere(0.002)
			}
			b = lowered(b, d.between(-0.2*b.InnerRadius(), 0.007))
			along := body{b.model, geom.Pose{Position: b.pose.Position.Add(v3(5, 1, 0)), Rotation: b.pose.Rotation.Integrate(d.within(0.1), 1)}}
			if fraction, hit := collide.Sweep(floor.Shape, &floor.pose, b.Shape, &b.pose, &along.pose, &s); hit {
				t.Errorf("a %v sliding on a %v was stopped at %v", b.Kind(), floor.Kind(), fraction)
			}
			along.pose.Position.Z -= 20
			fraction, hit := collide.Sweep(floor.Shape, &floor.pose, b.Shape, &b.pose, &along.pose, &s)
			if center := between(b.pose, along.pose, fraction).Apply(b.Mass().Center); !hit || !(center.Z > 0) || math.IsNaN(fraction) {
				t.Errorf("a %v went through a %v, to %v", b.Kind(), floor.Kind(), center)
			}
		}
	}
}
