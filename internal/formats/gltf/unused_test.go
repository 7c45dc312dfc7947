package gltf_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
)

// withBadNode has a good node A, and a node B with the given properties. The second mesh has a NaN.
func withBadNode(properties, roots string) []byte {
	f := new(gltftest.File)
	return gltf.Mark([]byte(f.Binary("", fmt.Sprintf(`"scenes":[{"nodes":[%s]}],"nodes":[{"name":"A","mesh":0},{"name":"B",%s}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":%d}}]},{"primitives":[{"attributes":{"POSITION":%d}}]}]`,
		roots, properties, f.Floats(3, 1, 0, 0, 0, 1, 0, 0, 0, 1), f.Floats(3, float32(math.NaN()), 0, 0, 0, 1, 0, 0, 0, 1)))))
}

func TestABadNodeStopsOnlyWhatUsesIt(t *testing.T) {
	const shear = `"matrix":[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]`
	for _, c := range []struct{ properties, roots, place, stops string }{
		{`"mesh":1`, "0", "accessors[1]", "B"},
		{`"mesh":1`, "0,1", "accessors[1]", "whole B"},
		{`"mesh":7`, "0", "nodes[1].mesh", "B"},
		{`"mesh":0,` + shear, "0", "nodes[1].matrix", ""},
		{`"mesh":0,` + shear, "0,1", "nodes[1].matrix", "whole"},
		{`"mesh":0,"children":[0],"rotation":[0,0,0,0]`, "0", "nodes[1].rotation", "whole"},
		{`"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":9}}}`, "0", "TRANSLATION", "B"},
		{`"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":9}}}`, "0,1", "TRANSLATION", "whole B"},
	} {
		file := withBadNode(c.properties, c.roots)
		if _, err := gltf.Read("m.glb", file, nil, true); !strings.Contains(fmt.Sprint(err), c.place) {
			t.Errorf("%v: reading every node gives %v", c, err)
		}
		m, err := gltf.ReadMeshes("m.glb", file, nil, true)
		if err != nil {
			t.Fatalf("%v: %v", c, err)
		}
		for _, use := range []string{"whole", "A", "B"} {
			mesh, _, err := m.NodeMesh(use)
			if use == "whole" {
				mesh, err = m.Merged()
			}
			if stops := strings.Contains(c.stops, use); stops != strings.Contains(fmt.Sprint(err), c.place) || !stops && len(mesh.Triangles) != 1 {
				t.Errorf("%v: %s has %d triangles, and the error %v", c, use, len(mesh.Triangles), err)
			}
		}
	}
}

func TestAnApplicationsOwnInstanceAttributeIsNotRead(t *testing.T) {
	if got, want := len(readMarked(t, fence(`,"_X":99`)).Nodes), len(readMarked(t, fence("")).Nodes); got != want {
		t.Errorf("got %d nodes, want %d", got, want)
	}
}

func TestAMeshThatIsAllHiddenSaysSo(t *testing.T) {
	_, err := read(t, string(withBadNode(`"children":[0],"extensions":{"KHR_node_visibility":{"visible":false}}`, "1"))).Merged()
	if !strings.Contains(fmt.Sprint(err), "KHR_node_visibility hides") {
		t.Errorf("got %v", err)
	}
}
