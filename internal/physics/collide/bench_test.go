package collide_test

import (
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

type query struct {
	name string
	run  func()
}

func queries(tb testing.TB) []query {
	tb.Helper()
	s := new(collide.Scratch)
	origin := at(0, 0, 0)
	convex := func(name string, a, b model, pose geom.Pose) query {
		var cache collide.Cache
		var m collide.Manifold
		return query{name, func() { collide.Collide(a.Shape, &origin, b.Shape, &pose, margin, &cache, s, &m) }}
	}
	terrain, _ := newGenerator(1).floor(tb, 64, 1, hills)
	floor, _ := newGenerator(1).floor(tb, 64, 1, flat)
	against := func(name string, a *collide.Shape, b model, pose geom.Pose) query {
		var m [collide.MaxMeshManifolds]collide.Manifold
		return query{name, func() { collide.CollideMesh(a, &origin, b.Shape, &pose, margin, s, &m) }}
	}
	half := v3(0.5, 0.5, 0.5)
	cube, ball, ground, above := box(half), sphere(0.5), box(v3(100, 100, 0.5)), at(0, 0, 0.999)
	round, err := collide.Hull(mesh.Builtin("sphere", geom.UpZ).Vertices)
	if err != nil {
		tb.Fatal(err)
	}
	askew := geom.Pose{Position: v3(0.7, 0.6, 0.8), Rotation: geom.AxisAngle(v3(1, -1, 0.2), 1.4)}
	from := at(-3, 0, 5)
	return []query{
		convex("box-box/resting", cube, cube, above),
		convex("box-box/miss", cube, cube, at(1.1, 0, 0)),
		convex("box-box/brick", cube, cube, at(0.5, 0, 0.999)),
		convex("box-box/ground", ground, cube, above),
		convex("box-box/askew", cube, cube, askew),
		convex("sphere-sphere", ball, ball, above),
		convex("sphere-box", ball, ground, above),
		convex("capsule-box", ground, capsule(0.5, 0.5, 1), above),
		convex("cylinder-box/side", ground, cylinder(0.5, 0.5, 1), above),
		convex("cylinder-box/cap", ground, cylinder(0.5, 0.5, 2), above),
		convex("cylinder-cylinder/askew", cylinder(0.5, 0.5, 2), cylinder(0.5, 0.5, 2), askew),
		convex("hull-hull/resting", hull(tb, cornersOf(half)), hull(tb, cornersOf(half)), above),
		convex("hull-hull/64", model{Shape: round}, model{Shape: round}, at(0.55, 0.55, 0.55)),
		against("mesh-box/floor", floor, cube, at(0.3, 0.4, 0.499)),
		against("mesh-sphere/floor", floor, ball, at(0.3, 0.4, 0.499)),
		against("mesh-box/hills", terrain, cube, at(0.3, 0.4, 0.7)),
		{"ray/mesh", func() { terrain.Ray(&origin, from.Position, v3(0.6, 0, -0.8), 100) }},
		{"bounds/box", func() { cube.Bounds(askew) }},
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	for _, q := range queries(t) {
		if n := testing.AllocsPerRun(3, q.run); n > 0 {
			t.Errorf("%s allocates %v times", q.name, n)
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	for _, q := range queries(b) {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				q.run()
			}
		})
	}
}
