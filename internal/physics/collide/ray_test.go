package collide_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
)

func TestRaysAgreeWithMarching(t *testing.T) {
	for _, kind := range append(convexKinds(), collide.KindPlane) {
		hits := 0
		for i := range 3 * *cases {
			d := newGenerator(uint64(i))
			b := body{d.model(t, kind), geom.Pose{Position: d.within(1e5), Rotation: d.rotation()}}
			if kind == collide.KindPlane {
				b.model = model{Shape: collide.Plane(1), distance: func(p vec) float64 { return p.Y }}
			}
			from := d.within(2)
			direction := d.within(0.7).Sub(from).Unit()
			if i%4 == 0 {
				from, direction = d.within(0.8).Add(v3(0, 0, 1)), v3(0, 0, -1)
			}
			origin, limit := b.pose.Apply(from), d.between(1, 4)
			hit, ok := b.Ray(&b.pose, origin, b.pose.Rotation.Rotate(direction), limit)
			if b.distance(from) < 0 {
				if ok {
					t.Fatalf("%v %d: a ray from inside gave %+v", kind, i, hit)
				}
				continue
			}
			if ok {
				hits++
				p, n := from.AddScaled(direction, hit.Distance), b.pose.Rotation.Conj().Rotate(hit.Normal)
				if hit.Distance > limit || !near(b.distance(p), 0, 1e-3) || !near(b.distance(p.AddScaled(n, 0.1)), 0.1, 1e-3) || n.Dot(direction) > 0 {
					t.Fatalf("%v %d: %+v is not on the surface", kind, i, hit)
				}
				limit = hit.Distance
			}
			for s := 0.0; s < limit; s += 0.01 {
				if b.distance(from.AddScaled(direction, s)) < -1e-9 {
					t.Fatalf("%v %d: got %+v, %v, but the ray is inside at %v", kind, i, hit, ok, s)
				}
			}
		}
		if hits < *cases/5 {
			t.Errorf("only %d rays hit a %v", hits, kind)
		}
	}
}

func TestRaysFindTheNearestTriangle(t *testing.T) {
	d := newGenerator(1)
	terrain, triangles := d.floor(t, 12, 0.5, hills)
	pose := geom.Pose{Position: d.within(1e5), Rotation: d.rotation()}
	for i := range 3 * *cases {
		from, direction := d.within(2).Mul(v3(1, 1, 0.3)), d.direction()
		want := math.Inf(1)
		for _, c := range triangles {
			n := c[1].Sub(c[0]).Cross(c[2].Sub(c[0]))
			s := c[0].Sub(from).Dot(n) / direction.Dot(n)
			inside := s >= 0
			for k := range c {
				inside = inside && c[(k+1)%3].Sub(c[k]).Cross(from.AddScaled(direction, s).Sub(c[k])).Dot(n) >= 0
			}
			if inside {
				want = min(want, s)
			}
		}
		direction = pose.Rotation.Rotate(direction)
		hit, ok := terrain.Ray(&pose, pose.Apply(from), direction, math.Inf(1))
		if ok != (want < 100) || ok && (!near(hit.Distance, want, 1e-7) || hit.Normal.Dot(direction) > 0) {
			t.Fatalf("case %d: got %+v, %v, want %v", i, hit, ok, want)
		}
		// No ray slips through a vertex or an edge.
		c := triangles[d.IntN(len(triangles))]
		if aim := c[0].Lerp(c[2], float64(i%2)/2); max(math.Abs(aim.X), math.Abs(aim.Y)) < 2.9 {
			origin, down := at(0, 0, 0), v3(0, 0, -1).Add(d.within(0.3*float64(i%3))).Unit()
			if _, ok := terrain.Ray(&origin, aim.AddScaled(down, -5), down, 6); !ok && down.Z < -0.9 {
				t.Fatalf("case %d: a ray slipped through at %v", i, aim)
			}
		}
	}
}
