package appearance_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// triangleSoup gives each triangle vertices of its own, as an STL file does.
func triangleSoup(m *mesh.Mesh) *mesh.Mesh {
	out := &mesh.Mesh{}
	for _, t := range m.Triangles {
		n := int32(len(out.Vertices))
		out.Vertices = append(out.Vertices, m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]])
		out.Triangles = append(out.Triangles, [3]int32{n, n + 1, n + 2})
	}
	return out
}

func TestNormalsAreThoseOfTheTrueSurface(t *testing.T) {
	for name, c := range map[string]struct {
		vertices int
		normal   func(at, face geom.Vec3) geom.Vec3
	}{
		"box":    {24, func(_, face geom.Vec3) geom.Vec3 { return face }},
		"sphere": {32*15 + 2, func(at, _ geom.Vec3) geom.Vec3 { return at.Unit() }},
		"cylinder": {32*4 + 2, func(at, face geom.Vec3) geom.Vec3 {
			if math.Abs(face.Z) > 0.5 {
				return face
			}
			return geom.Vec3{X: at.X, Y: at.Y}.Unit()
		}},
	} {
		m := mesh.Builtin(name, geom.UpZ)
		s := appearance.Smooth(triangleSoup(m))
		if len(s.Vertices) != c.vertices || len(s.Triangles) != len(m.Triangles) {
			t.Errorf("%s: %d vertices and %d triangles, want %d and %d", name, len(s.Vertices), len(s.Triangles), c.vertices, len(m.Triangles))
		}
		for _, corners := range s.Triangles {
			a := s.Vertices[corners[0]]
			face := s.Vertices[corners[1]].Sub(a).Cross(s.Vertices[corners[2]].Sub(a)).Unit()
			for _, v := range corners {
				if want := c.normal(s.Vertices[v], face); s.Normals[v].Sub(want).Len() > 0.02 {
					t.Fatalf("%s: the normal at %v is %v, want %v", name, s.Vertices[v], s.Normals[v], want)
				}
			}
		}
	}
}

func TestLinearFollowsTheSRGBCurve(t *testing.T) {
	for channel, want := range map[float32]float64{-1: 0, 0.02: 0.001548, 0.5: 0.214041, 1: 1, 7: 1} {
		if got := appearance.Linear(channel); math.Abs(got-want) > 1e-6 {
			t.Errorf("Linear(%v) = %v, want %v", channel, got, want)
		}
	}
}

func TestAScenesShapesCamerasAndDaylight(t *testing.T) {
	for _, up := range []scene.Axis{scene.UpY, scene.UpZ} {
		f := testscene.Build(t, systems.Builtin(), "up_axis: "+string(up)+`
members:
  - {id: scene, objects: [{oid: a, mesh: plane}, {oid: b, mesh: none}, {oid: c}, {oid: d, mesh: plane}]}
  - {id: eyes, cameras: [{name: Top View, position: [1, 2, 3], fov_deg: 30}]}`).Load(t, 1).Frame()
		model, err := appearance.NewModel(f.Bundle)
		shapes, of := model.Meshes, model.MeshOf
		if err != nil || len(shapes) != 2 || [4]int32(of) != [4]int32{0, appearance.NoMesh, 1, 0} || shapes[0].Mesh.Vertices[0].Dot(up.Vector()) != 0 {
			t.Errorf("shapes %v of %v: %v", shapes, of, err)
		}
		if c := appearance.Cameras(f); len(c) != 1 || c[0].Name != "Top View" || c[0].FovDeg != 30 || c[0].Position != (geom.Vec3{X: 1, Y: 2, Z: 3}) {
			t.Errorf("cameras: %v", c)
		}
		if sun := appearance.Lights(f)[0]; sun.Kind != appearance.Sun || sun.Direction.Dot(up.Vector()) >= 0 || appearance.DefaultEyeDirection(up).Dot(up.Vector()) <= 0 {
			t.Errorf("with %s up, the sun or the eye is below the ground", up)
		}
	}
}
