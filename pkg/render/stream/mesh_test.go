package stream

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

func (m *Mesh) triangles(c Cluster) (triangles [][3]geom.Vec3) {
	for t := range slices.Chunk(m.indices[c.Indices.Lo:c.Indices.Hi], 3) {
		at := func(k int) geom.Vec3 { return toVec3(m.vertices[c.Vertices.Lo+int(t[k])].Position) }
		triangles = append(triangles, [3]geom.Vec3{at(0), at(1), at(2)})
	}
	return triangles
}

func expectValidClusters(t *testing.T, source *mesh.Mesh) (levels map[float64][][3]geom.Vec3) {
	t.Helper()
	m, random, away := mustNewMesh(t, source), rand.New(rand.NewPCG(1, 2)), 0
	levels = map[float64][][3]geom.Vec3{}
	for _, c := range m.clusters {
		levels[c.Error] = append(levels[c.Error], m.triangles(c)...)
		if !(c.Error < c.ParentError) || len(m.triangles(c)) > ClusterTriangles {
			t.Fatalf("got %+v", c)
		}
		for try := range 40 {
			eye, weight := geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(2), float64(try%2)
			for _, p := range m.triangles(c) {
				if max(p[0].Sub(c.Bounds.Center).Len(), p[1].Sub(c.Bounds.Center).Len(), p[2].Sub(c.Bounds.Center).Len()) > c.Bounds.Radius+1e-12 {
					t.Fatalf("%v is outside %v", p, c.Bounds)
				}
				if c.FacesAway(eye, weight) {
					away++
					if p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Dot(eye.Sub(p[0].Scale(weight))) > 0 {
						t.Fatalf("%v faces %v, and its cone says not", p, eye)
					}
				}
			}
		}
	}
	if away == 0 || len(levels) < 3 || len(levels[0]) != len(source.Triangles) || !m.shape.Closed {
		t.Errorf("%d faced away; %d levels, the finest of %d triangles; %+v", away, len(levels), len(levels[0]), m.shape)
	}
	for own, triangles := range levels {
		edges := map[[2]geom.Vec3]int{}
		for _, p := range triangles {
			for k := range p {
				edges[[2]geom.Vec3{p[k], p[(k+1)%3]}]++
			}
		}
		for e, n := range edges {
			if edges[[2]geom.Vec3{e[1], e[0]}] != n {
				t.Fatalf("the level with the error %v has a crack at %v", own, e)
			}
		}
	}
	return levels
}

func TestTheClustersOfASphere(t *testing.T) {
	sphere := mesh.Builtin("sphere", geom.UpZ)
	for own, triangles := range expectValidClusters(t, sphere) {
		// A vertex is at least as far from a convex surface as from any plane that all of it is behind.
		least := 0.0
		for _, v := range sphere.Vertices {
			reach := 0.0
			for _, p := range triangles {
				reach = max(reach, p[0].Dot(v.Unit()), p[1].Dot(v.Unit()), p[2].Dot(v.Unit()))
			}
			least = max(least, 0.5-reach)
		}
		if own+1e-7 < least || own > 3*least {
			t.Errorf("the level of %d triangles has the error %v, and a vertex is at least %v off", len(triangles), own, least)
		}
	}
}

func TestTheClustersOfSpot(t *testing.T) {
	data, err := os.ReadFile("../../../../shared/data/public/spot_triangulated.obj")
	if err != nil {
		t.Skip("the public data is not here")
	}
	spot, err := mesh.Read("spot.obj", data)
	if err != nil {
		t.Fatal(err)
	}
	expectValidClusters(t, spot)
}

func TestOnlyAWholeOutwardSurfaceIsClosed(t *testing.T) {
	holed, inverted := mesh.Builtin("box", geom.UpZ), mesh.Builtin("box", geom.UpZ)
	holed.Triangles = holed.Triangles[1:]
	for i := range inverted.Triangles {
		slices.Reverse(inverted.Triangles[i][:])
	}
	for i, m := range []*mesh.Mesh{mesh.Builtin("box", geom.UpZ), holed, inverted} {
		if s := mustNewMesh(t, m).shape; s.Closed != (i == 0) || s.Convex != (i < 2) {
			t.Errorf("mesh %d: got %+v", i, s)
		}
	}
}

func TestABadMeshIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		x         float64
		normals   int
		triangles [][3]int32
	}{
		"empty": {1, 3, nil}, "few normals": {1, 2, [][3]int32{{0, 1, 2}}}, "index": {1, 3, [][3]int32{{0, 1, 3}}},
		"NaN": {math.NaN(), 3, [][3]int32{{0, 1, 2}}}, "huge": {1e300, 3, [][3]int32{{0, 1, 2}}},
	} {
		for _, normals := range [][]geom.Vec3{make([]geom.Vec3, c.normals), nil} {
			m, err := NewMesh(Surface{[]geom.Vec3{{}, {X: c.x}, {Y: 1}}, normals, c.triangles})
			if sound := name == "few normals" && normals == nil; errors.As(err, new(*fault.Error)) == sound {
				t.Errorf("%s, with the normals %v: got the error %v", name, normals, err)
			}
			if _, added := NewScene(Capacity{9, 9, 9, 9}).Add(m, Matrix{}, Material{}); added != (err == nil) {
				t.Errorf("%s: added is %v after the error %v", name, added, err)
			}
		}
	}
}

func TestGivenNormalsAreKept(t *testing.T) {
	m, err := NewMesh(Surface{[]geom.Vec3{{}, {X: 1}, {Y: 1}}, slices.Repeat([]geom.Vec3{{X: 1}}, 3), [][3]int32{{0, 1, 2}}})
	if err != nil || m.vertices[0].Normal != [3]float32{1, 0, 0} {
		t.Errorf("got %+v, %v", m, err)
	}
}
