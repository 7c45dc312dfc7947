package collide_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
)

func sweepMesh(shape *collide.Shape, pose geom.Pose, b body, sweep collide.Sweep, cache *collide.TriangleCache, s *collide.Scratch) []collide.Manifold {
	var m [collide.MaxMeshManifolds]collide.Manifold
	found := m[:collide.SweepMesh(shape, &pose, b.Shape, &b.pose, sweep, cache, s, &m)]
	for i := range found {
		clear(found[i].Points[found[i].Count:]) // so that manifolds can be compared
	}
	return found
}

// polyhedron returns a box, a small hull or a hull of many vertices.
func (d generator) polyhedron(t *testing.T) model {
	t.Helper()
	switch d.IntN(8) {
	case 0:
		points := make([]vec, 20+d.IntN(45))
		size := v3(d.size(), d.size(), d.size())
		for i := range points {
			points[i] = d.direction().Mul(size)
		}
		shape, err := collide.Hull(points)
		if err != nil {
			t.Fatal(err)
		}
		return model{Shape: shape, support: func(d vec) float64 { return supportOf(points, d) }}
	case 1, 2, 3:
		return d.model(t, collide.KindBox)
	}
	return d.model(t, collide.KindHull)
}

func swell(x, y float64) float64 { return 0.25 * geom.Sin(1.3*x) * geom.Cos(0.9*y) }

// A mesh that is smooth gets no GJK from SweepMesh, so GJK on its single triangles is an independent check.
func TestSweepMeshFindsTheClosestPointsOfASmoothSurface(t *testing.T) {
	var s collide.Scratch
	for seed, cell := range []float64{0.3, 0.9} {
		terrain, triangles := newGenerator(uint64(seed)).floor(t, 2*int(2.7/cell+1), cell, swell)
		var pieces []*collide.Shape
		for i := range triangles {
			pieces = append(pieces, meshOf(t, triangles[i:i+1]))
		}
		closest := func(b body) (gap float64) {
			gap = 0.1
			for _, piece := range pieces {
				gap = min(gap, deepest(collideWithMesh(piece, at(0, 0, 0), b, 0.1, &s)...))
			}
			return gap
		}
		for i := range *cases {
			d := newGenerator(uint64(i))
			b := lowered(body{d.polyhedron(t), geom.Pose{Position: d.within(0.7), Rotation: d.rotation()}}, 0.26)
			target, want := d.between(0.001, 0.015), closest(b)
			for want > target+0.002 {
				b.pose.Position.Z -= want - target
				want = closest(b)
			}
			got := sweepMesh(terrain, at(0, 0, 0), b, collide.Sweep{Margin: margin}, nil, &s)
			if !near(deepest(got...), want, 0.0015) {
				t.Errorf("cells of %v, case %d: got %s, want a separation of %v", cell, i, describe(got...), want)
			}
			for _, m := range got {
				// The surface is nowhere steeper than 0.33, and its triangles are not much steeper.
				if m.Normal.Z < 0.92 {
					t.Errorf("cells of %v, case %d: %s would catch", cell, i, describe(m))
				}
			}
		}
	}
}

func TestAFlatFaceRestsOnEveryCornerOfAPlateau(t *testing.T) {
	plateau, _ := newGenerator(1).floor(t, 12, 0.5, func(x, y float64) float64 { return -0.2 * max(math.Abs(x)-0.5, math.Abs(y)-0.5, 0) })
	var s collide.Scratch
	for i := range *cases {
		d := newGenerator(uint64(i))
		b := body{box(v3(1.2, 1.2, 0.3)), at(d.between(-0.2, 0.2), d.between(-0.2, 0.2), 0.299)}
		b.pose.Rotation = geom.AxisAngle(v3(0, 0, 1), d.between(0, 6)).Integrate(d.within(0.001), 1)
		got := sweepMesh(plateau, at(0, 0, 0), b, collide.Sweep{Margin: margin}, nil, &s)
		isCorner := func(p collide.Point) bool { return absolute(p.Offset).Sub(v3(0.5, 0.5, 0)).Len() < 0.01 }
		if len(got) != 1 || got[0].Count != 4 || got[0].Normal.Z < 0.99999 || slices.ContainsFunc(got[0].Points[:], func(p collide.Point) bool { return !isCorner(p) }) {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}

func TestATipThatReachesUnderASheetIsNotCaught(t *testing.T) {
	sheet, _ := newGenerator(1).floor(t, 16, 0.25, flat) // it ends at x = 2
	// The beam's centre is higher than the sheet, and its lower end is 0.8 m in from the rim, underneath.
	beam := body{box(v3(3, 0.1, 0.1)), geom.Pose{Position: v3(4.2, 0, 0.18), Rotation: geom.AxisAngle(v3(0, 1, 0), -0.16)}}
	if got := sweepMesh(sheet, at(0, 0, 0), beam, collide.Sweep{Margin: margin}, nil, new(collide.Scratch)); len(got) > 0 {
		t.Errorf("got %s", describe(got...))
	}
}

func TestASweepKeepsWhatItsPathReachesAndNoMore(t *testing.T) {
	var s collide.Scratch
	floor, _ := newGenerator(1).floor(t, 16, 1, flat)
	for i := range 5 * *cases {
		d := newGenerator(uint64(i))
		height, path := d.between(0.03, 1), d.within(1)
		b := lowered(body{d.model(t, convexKinds()[i%5]), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}, height)
		got := sweepMesh(floor, at(0, 0, 0), b, collide.Sweep{Path: path, Margin: margin}, nil, &s)
		if reaches := height+path.Z <= margin; reaches != (len(got) > 0) || reaches && !near(deepest(got...), height, 0.0015) {
			t.Errorf("case %d, %v high along %v: got %s", i, height, path, describe(got...))
		}
	}
}

func TestNeitherTheTriangleCacheNorSIMDChangesABit(t *testing.T) {
	terrain, _ := newGenerator(1).floor(t, 24, 0.4, swell)
	rough, _ := newGenerator(2).floor(t, 12, 0.5, hills)
	var cache collide.TriangleCache
	fast, plain := collide.Scratch{SIMD: simd.HasVectors()}, collide.Scratch{}
	touching := 0
	for i := range *cases / 2 {
		d := newGenerator(uint64(i))
		b := lowered(body{d.polyhedron(t), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}, 0)
		other := body{d.polyhedron(t), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}
		for range 20 {
			shape, sweep := []*collide.Shape{terrain, rough}[i%2], collide.Sweep{Path: d.within(0.04), Margin: margin}
			b.pose = geom.Pose{Position: b.pose.Position.Add(sweep.Path), Rotation: b.pose.Rotation.Integrate(d.within(0.03), 1)}
			got, want := sweepMesh(shape, at(0, 0, 0), b, sweep, &cache, &fast), sweepMesh(shape, at(0, 0, 0), b, sweep, new(collide.TriangleCache), &plain)
			touching += len(got)
			got = append(got, collideBodies(other, b, 1, new(collide.Cache), &fast))
			want = append(want, collideBodies(other, b, 1, new(collide.Cache), &plain))
			var bounds [2]collide.AABB
			bounds[0].SetBounds(b.Shape, &b.pose, fast.SIMD)
			bounds[1].SetBounds(b.Shape, &b.pose, false)
			if !slices.Equal(got, want) || bounds[0] != b.Bounds(b.pose) || bounds[1] != bounds[0] {
				t.Fatalf("case %d: got %v, want %v", i, got, want)
			}
		}
	}
	if touching < *cases {
		t.Errorf("there were only %d manifolds", touching)
	}
}

func TestMayTouchMissesNoTouchAndRejectsClearMisses(t *testing.T) {
	var s collide.Scratch
	misses, rejected := 0, 0
	for i := range 10 * *cases {
		d := newGenerator(uint64(i))
		a := body{d.model(t, convexKinds()[i%5]), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}
		b := body{d.model(t, convexKinds()[i/5%5]), geom.Pose{Position: d.within(2), Rotation: d.rotation()}}
		sweep, least := collide.Sweep{Path: d.within(1.5), Margin: margin}, math.Inf(1)
		for step := range 21 {
			moved := b
			moved.pose.Position = b.pose.Position.AddScaled(sweep.Path, float64(step)/20)
			least = min(least, deepest(collideBodies(a, moved, 10, new(collide.Cache), &s)))
		}
		mayTouch := collide.MayTouch(a.Shape, &a.pose, b.Shape, &b.pose, sweep, &s)
		if least < margin-0.002 && !mayTouch {
			t.Errorf("case %d comes within %v, and was rejected", i, least)
		}
		if least > 0.1 {
			misses++
			if !mayTouch {
				rejected++
			}
		}
	}
	if rejected < misses*98/100 || misses == 0 {
		t.Errorf("it rejected %d of %d clear misses", rejected, misses)
	}
}

func TestSpinMarginBoundsTheSurface(t *testing.T) {
	for i := range 10 * *cases {
		d := newGenerator(uint64(i))
		m, turn := d.model(t, convexKinds()[i%5]), d.direction().Scale(geom.Pow(10, d.between(-3, 0.7)))
		centroid, rotation := m.Mass().Center, geom.AxisAngle(turn.Unit(), turn.Len()*d.Float64())
		for range 20 {
			n := d.direction()
			back := rotation.Conj().Rotate(n)
			if grown := m.support(back) - centroid.Dot(back) - m.support(n) + centroid.Dot(n); grown > m.SpinMargin(turn)+1e-9 {
				t.Fatalf("%v %d grows by %v, and its margin is %v", m.Kind(), i, grown, m.SpinMargin(turn))
			}
		}
	}
}
