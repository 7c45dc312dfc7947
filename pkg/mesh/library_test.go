package mesh_test

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

func TestLibrary(t *testing.T) {
	f := new(gltftest.File)
	files := map[string]string{
		"kit.glb": f.Binary("", `"meshes":[`+f.Box([3]float32{0, 0, -3}, [3]float32{1, 2, 0})+`],
			"nodes":[{"name":"root","translation":[0,10,0],"children":[1]},{"name":"lid#2","mesh":0,"scale":[2,1,1]}]`),
		"a.obj": "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n",
	}
	file := func(name string) ([]byte, bool) { return []byte(files[name]), files[name] != "" }
	for _, c := range []struct {
		name   string
		up     geom.Axis
		corner geom.Vec3
	}{
		{"kit.glb", geom.UpY, geom.Vec3{X: 2, Y: 12}}, {"kit.glb", geom.UpZ, geom.Vec3{X: 2, Y: 3, Z: 12}},
		{"kit.glb#lid#2", geom.UpY, geom.Vec3{X: 1, Y: 2}}, {"kit.glb#lid#2", geom.UpZ, geom.Vec3{X: 1, Y: 3, Z: 2}},
		{"a.obj", geom.UpZ, geom.Vec3{X: 1, Y: 2}}, {"plane", geom.UpY, geom.Vec3{X: 0.5, Z: 0.5}}, {mesh.None, geom.UpZ, geom.Vec3{}},
	} {
		m, err := mesh.NewLibrary(c.up, file).Mesh(c.name)
		if err != nil {
			t.Fatal(err)
		}
		var corner geom.Vec3
		for _, v := range m.Vertices {
			corner = corner.Max(v)
		}
		if corner != c.corner {
			t.Errorf("%s with axis %s up reaches %v, want %v", c.name, c.up, corner, c.corner)
		}
	}
	for name, want := range map[string]string{"kit.glb#root": "no triangles of its own", "kit.glb#lid": "no node", "a.obj#b": "only a glTF", "b.obj": "no such mesh"} {
		if _, err := mesh.NewLibrary(geom.UpZ, file).Mesh(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
