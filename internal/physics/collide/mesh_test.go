package collide_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

func collideWithMesh(shape *collide.Shape, pose geom.Pose, b body, margin float64, s *collide.Scratch) []collide.Manifold {
	var m [collide.MaxMeshManifolds]collide.Manifold
	return m[:collide.CollideMesh(shape, &pose, b.Shape, &b.pose, margin, s, &m)]
}

// meshMethod is one of the two ways to collide a shape with a mesh.
type meshMethod struct {
	swept   bool
	scratch collide.Scratch
}

func eachMeshMethod(t *testing.T, test func(*testing.T, *meshMethod)) {
	t.Helper()
	t.Run("CollideMesh", func(t *testing.T) { test(t, &meshMethod{}) })
	t.Run("SweepMesh", func(t *testing.T) { test(t, &meshMethod{swept: true}) })
}

func (m *meshMethod) collide(shape *collide.Shape, pose geom.Pose, b body, margin float64) []collide.Manifold {
	if m.swept {
		return sweepMesh(shape, pose, b, collide.Sweep{Margin: margin}, nil, &m.scratch)
	}
	return collideWithMesh(shape, pose, b, margin, &m.scratch)
}

// lowered returns b moved along z until its lowest point is at the given height.
func lowered(b body, height float64) body {
	b.pose.Position.Z += height + b.extent(v3(0, 0, -1), vec{})
	return b
}

func TestAFlatFloorHasNoSeams(t *testing.T) { eachMeshMethod(t, testAFlatFloorHasNoSeams) }

func testAFlatFloorHasNoSeams(t *testing.T, method *meshMethod) {
	coarse, _ := newGenerator(1).floor(t, 2, 8, flat)
	medium, _ := newGenerator(2).floor(t, 16, 1, flat)
	fine, _ := newGenerator(3).floor(t, 64, 0.25, flat)
	for _, kind := range convexKinds() {
		for i := range 3 * *cases {
			d := newGenerator(uint64(i))
			b := body{d.model(t, kind), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}
			if d.IntN(2) == 0 {
				b.pose.Position.X = d.between(-0.004, 0.004) + []float64{0, b.extent(v3(-1, 0, 0), b.pose.Position)}[d.IntN(2)]
			}
			margin := []float64{margin, 2}[d.IntN(2)]
			height := []float64{0, -0.002, d.between(-0.8, 0) * b.InnerRadius(), d.between(0, 0.9) * margin}[d.IntN(4)]
			b = lowered(b, height)
			got := method.collide([]*collide.Shape{coarse, medium, fine}[i%3], at(0, 0, 0), b, margin)
			// The tip of a slanting hull may lie under a triangle that it does not cross.
			allowed := 0.0015
			if kind == collide.KindHull && height < -0.01 {
				allowed -= height / 2
			}
			if len(got) != 1 || got[0].Normal != v3(0, 0, 1) || !near(deepest(got...), height, allowed) {
				t.Errorf("%v %d at a height of %v: got %s", kind, i, height, describe(got...))
				continue
			}
			if kind == collide.KindSphere && got[0].Count != 1 {
				t.Errorf("sphere %d: got %s", i, describe(got...))
			}
		}
	}
}

func TestASlidingBoxKeepsItsCorners(t *testing.T) { eachMeshMethod(t, testASlidingBoxKeepsItsCorners) }

func testASlidingBoxKeepsItsCorners(t *testing.T, method *meshMethod) {
	for _, cell := range []float64{0.11, 0.7, 3} {
		floor, _ := newGenerator(1).floor(t, 2*int(4/cell+1), cell, flat)
		place := geom.Pose{Position: v3(1e5, -1e5, 30), Rotation: geom.AxisAngle(v3(1, 2, 3), 1)}
		var ids []uint32
		changes := 0
		for i := range 300 {
			local := geom.Pose{Position: v3(float64(i)*0.0071, 0.3, 0.499), Rotation: geom.AxisAngle(v3(0, 0, 1), 0.2)}
			b := body{box(v3(0.5, 0.5, 0.5)), place.Mul(local)}
			got := method.collide(floor, place, b, margin)
			if len(got) != 1 || got[0].Count != 4 || got[0].Normal.Sub(place.Rotation.Rotate(v3(0, 0, 1))).Len() > 1e-15 {
				t.Fatalf("cells of %v, tick %d: got %s", cell, i, describe(got...))
			}
			for _, p := range got[0].Points {
				if corner := b.pose.Inverse().Apply(place.Position.Add(p.Offset)); absolute(corner).Sub(v3(0.5, 0.5, 0.5)).Len() > 0.005 {
					t.Fatalf("cells of %v, tick %d: a point is at %v on the box", cell, i, corner)
				}
			}
			if i > 0 && !slices.Equal(ids, idsOf(got[0])) {
				changes++
			}
			ids = idsOf(got[0])
		}
		if changes > 0 {
			t.Errorf("cells of %v: the ids changed %d times", cell, changes)
		}
	}
}

func cubeMesh(tb testing.TB, half float64) *collide.Shape {
	tb.Helper()
	m := mesh.Builtin("box", geom.UpZ)
	for i, v := range m.Vertices {
		m.Vertices[i] = v.Scale(2 * half)
	}
	shape, err := collide.Mesh(m.Vertices, m.Triangles)
	if err != nil {
		tb.Fatal(err)
	}
	return shape
}

// At its edges and corners, a cube of triangles must behave like a solid box.
func TestAClosedMeshActsAsItsSolid(t *testing.T) { eachMeshMethod(t, testAClosedMeshActsAsItsSolid) }

func testAClosedMeshActsAsItsSolid(t *testing.T, method *meshMethod) {
	table, solid := cubeMesh(t, 1), body{box(v3(1, 1, 1)), at(0, 0, 0)}
	for _, kind := range convexKinds() {
		for i := range 2 * *cases {
			d := newGenerator(uint64(i))
			b := body{d.model(t, kind), geom.Pose{Position: d.direction().Scale(3), Rotation: d.rotation()}}
			n, gap := d.searchSeparation(solid, b)
			b.pose.Position = b.pose.Position.AddScaled(n, d.between(-0.02, 0.01)-gap)
			want := deepest(collideBodies(solid, b, 1, new(collide.Cache), &method.scratch))
			got := method.collide(table, solid.pose, b, margin)
			// Deep in a corner, every triangle's own normal may be blocked by another triangle. The
			// shallowest face is then used instead.
			shallow := want > -0.005
			if least := deepest(got...); want < 0.015 && (least > want+0.006 && least > want/2 || shallow && least < want-0.006) {
				t.Errorf("%v %d: got %s, want a separation of %v", kind, i, describe(got...), want)
			}
			var ids []uint32
			for _, m := range got {
				ids = append(ids, idsOf(m)...)
				if shallow && deepest(m) < -0.006 && separationAlong(solid, b, m.Normal) < want-0.1 {
					t.Errorf("%v %d: %s pushes into the solid, whose separation is %v", kind, i, describe(m), want)
				}
			}
			slices.Sort(ids)
			if len(slices.Compact(slices.Clone(ids))) != len(ids) {
				t.Errorf("%v %d: an id repeats in %s", kind, i, describe(got...))
			}
		}
	}
}

// A rim that has sunk into a corner crosses several triangles and lies over none.
func TestARimInACornerIsPushedOut(t *testing.T) { eachMeshMethod(t, testARimInACornerIsPushedOut) }

func testARimInACornerIsPushedOut(t *testing.T, method *meshMethod) {
	table, solid := cubeMesh(t, 1), body{box(v3(1, 1, 1)), at(0, 0, 0)}
	for i := range 5 * *cases {
		d := newGenerator(uint64(i))
		b := body{cylinder(0.5, 0.5, 2), geom.Pose{Position: v3(2, 2, 2).Add(d.within(0.5)), Rotation: d.rotation()}}
		apart := collideBodies(solid, b, 10, new(collide.Cache), &method.scratch)
		b.pose.Position = b.pose.Position.AddScaled(apart.Normal, -0.015-deepest(apart))
		want := deepest(collideBodies(solid, b, margin, new(collide.Cache), &method.scratch))
		if got := method.collide(table, solid.pose, b, margin); deepest(got...) > want/5 {
			t.Errorf("case %d: got %s, want a separation of %v", i, describe(got...), want)
		}
	}
}

func TestAnOverhangingBoxIsNotPushedSideways(t *testing.T) {
	eachMeshMethod(t, testAnOverhangingBoxIsNotPushedSideways)
}

func testAnOverhangingBoxIsNotPushedSideways(t *testing.T, method *meshMethod) {
	table := cubeMesh(t, 1)
	for i := range 5 * *cases {
		d := newGenerator(uint64(i))
		b := body{box(v3(0.5, 0.5, 0.5)), at(d.between(0.5, 1.3), d.between(0, 1.3), 1.5-d.between(0, 0.02))}
		b.pose.Rotation = geom.AxisAngle(v3(0, 0, 1), d.between(0, 2)).Integrate(d.within(0.003), 1)
		for _, m := range method.collide(table, at(0, 0, 0), b, margin) {
			if m.Normal.Z < 0.999 {
				t.Errorf("case %d: got %s", i, describe(m))
			}
		}
	}
}

func TestARoomsCornerHoldsFromThreeSides(t *testing.T) {
	eachMeshMethod(t, testARoomsCornerHoldsFromThreeSides)
}

func testARoomsCornerHoldsFromThreeSides(t *testing.T, method *meshMethod) {
	for _, b := range []model{sphere(0.5), box(v3(0.5, 0.5, 0.5)), cylinder(0.5, 0.5, 2), capsule(0.5, 0, 2)} {
		got := method.collide(cubeMesh(t, 3), at(0, 0, 0), body{b, at(-2.501, -2.501, -2.501)}, margin)
		var sum vec
		for _, m := range got {
			sum = sum.Add(m.Normal)
		}
		if len(got) != 3 || sum != v3(1, 1, 1) || !near(deepest(got...), -0.001, 1e-9) {
			t.Errorf("%v: got %s", b.Kind(), describe(got...))
		}
	}
}

// The expected separation comes from colliding each triangle as a mesh of its own.
func TestTerrainContactsMatchThoseOfSingleTriangles(t *testing.T) {
	eachMeshMethod(t, testTerrainContactsMatchThoseOfSingleTriangles)
}

func testTerrainContactsMatchThoseOfSingleTriangles(t *testing.T, method *meshMethod) {
	terrain, triangles := newGenerator(1).floor(t, 12, 0.5, hills)
	var pieces []*collide.Shape
	for i := range triangles {
		pieces = append(pieces, meshOf(t, triangles[i:i+1]))
	}
	for _, kind := range convexKinds() {
		for i := range *cases / 4 {
			d := newGenerator(uint64(i))
			b := lowered(body{d.model(t, kind), geom.Pose{Position: d.within(1), Rotation: d.rotation()}}, 0.31)
			want := math.Inf(1)
			for want > 0.01 {
				b.pose.Position.Z -= min(want, 0.1) + 0.005*float64(i%3)
				want = 0.1
				for _, piece := range pieces {
					want = min(want, deepest(method.collide(piece, at(0, 0, 0), b, 0.1)...))
				}
			}
			got := method.collide(terrain, at(0, 0, 0), b, margin)
			if !near(deepest(got...), want, 0.003+max(-want, 0)/2) || slices.ContainsFunc(got, func(m collide.Manifold) bool { return m.Normal.Z < 0.7 }) {
				t.Errorf("%v %d: got %s, want a separation of %v", kind, i, describe(got...), want)
			}
		}
	}
}

func TestMeshErrors(t *testing.T) {
	line := []vec{{}, {X: 1}, {X: 2}}
	for want, c := range map[string]mesh.Mesh{
		"no triangle with any area, of 0": {},
		"no triangle with any area, of 2": {Vertices: line, Triangles: [][3]int32{{0, 1, 2}, {0, 0, 1}}},
		"triangle 0 uses vertex 3":        {Vertices: line, Triangles: [][3]int32{{0, 1, 3}}},
		"vertex 0 is at (NaN":             {Vertices: []vec{{X: math.NaN()}}},
	} {
		if _, err := collide.Mesh(c.Vertices, c.Triangles); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
