package gltf_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/pkg/fault"
)

func refused(t *testing.T, text, want string) {
	t.Helper()
	m, err := gltf.Read("m.gltf", []byte(text), fstest.MapFS{"short.bin": {Data: []byte("abc")}}, false)
	if err == nil && len(m.Clips) > 0 {
		err = m.Clips[0].Err
	}
	var problem *fault.Error
	if !errors.As(err, &problem) || !strings.HasPrefix(err.Error(), "m.gltf: "+want) || problem.Hint == "" {
		t.Errorf("got %v, want %q and a hint", err, want)
	}
}

func TestAnEditIsRefusedAtItsPath(t *testing.T) {
	f, properties := sample()
	text := f.Embedded(properties)
	for _, c := range [][3]string{
		{`"2.0"`, `"1.0"`, "asset.version: expected glTF 2.0"},
		{`"asset"`, `"other"`, "asset.version: expected the version"},
		{`"meshes"`, "\n\nmeshes", "line 3: the JSON is broken"},
		{`"meshes"`, `"extensionsRequired":["KHR_draco_mesh_compression"],"meshes"`, "extensionsRequired[0]: the file requires the extension KHR_draco_mesh_compression"},
		{`"scenes":[{"nodes":[0]}]`, `"scenes":{}`, "scenes: expected a list"},
		{`"nodes":[0]`, `"nodes":[2]`, "scenes[0].nodes[0]: there is no nodes[2]"},
		{`"mesh":0`, `"mesh":1`, "nodes[1].mesh: there is no meshes[1]"},
		{`"mesh":0`, `"mesh":-1`, "nodes[1].mesh: expected a whole number"},
		{`"mesh":0`, `"children":[0]`, `nodes[0].children: the nodes form a cycle: "a"`},
		{`"mesh":0`, `"children":[1]`, "nodes[1].children[0]: nodes[1] is already a child of nodes[0]"},
		{`"mesh":0`, `"rotation":[0,0,0,0]`, "nodes[1].rotation: the rotation has length 0"},
		{`"mesh":0`, `"matrix":[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]`, "nodes[1].matrix: the matrix is not"},
		{`"mesh":0`, `"matrix":[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]`, "nodes[1].matrix: the matrix is not"},
		{`"mesh":0`, `"scale":[2,2,2],"matrix":[2,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]`, "nodes[1]: the node has both"},
		{`[1,1,1]`, `[1,1]`, "nodes[0].scale: expected 3 numbers, found 2"},
		{`[1,1,1]`, `[1,1,1e300]`, "nodes[0].scale[2]: 1e+300 is too large"},
		{`[1,1,1]`, `[1,null,1]`, "nodes[0].scale: expected a number, found null"},
		{`"count":8`, `"count":9`, "accessors[0]: its 9 elements end at byte 108"},
		{`"count":8`, `"count":7`, "meshes[0].primitives[0].indices: element 8 is vertex 7"},
		{`"count":36`, `"count":35`, "meshes[0].primitives[0]: 35 corners"},
		{`"count":8`, `"count":8,"bufferView":null,"count":2000000000`, "accessors[0].count: the elements of an accessor with no buffer view are past the limit"},
		{`"count":8`, `"count":8,"sparse":{"count":3,"indices":{"bufferView":1,"byteOffset":1,"componentType":5121},"values":{"bufferView":0}}`, "accessors[0].sparse.indices: expected rising"},
		{`"byteLength":96`, `"byteLength":960`, "bufferViews[0]: it ends at byte 960"},
		{`"byteLength":96`, `"byteLength":96,"byteStride":8`, "bufferViews[0].byteStride: a stride of 8"},
		{`5121`, `5120`, "accessors[1].componentType: expected plain unsigned"},
		{`5126`, `5124`, "accessors[0].componentType: expected 5120"},
		{`"indices":1`, `"indices":0`, "accessors[0].type: expected SCALAR"},
		{`"indices":1`, `"mode":7`, "meshes[0].primitives[0].mode: expected 0 to 6"},
		{`"node":1`, `"node":2`, "animations[0].channels[0].target.node: there is no nodes[2]"},
		{`"rotation"`, `"colour"`, "animations[0].channels[0].target.path: expected translation"},
		{`"sampler":0,`, ``, "animations[0].channels[0].sampler: expected an index"},
		{`"channels":[`, `"channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}},`, "animations[0].channels[1].target: the rotation of nodes[1] has an earlier channel"},
		{`LINEAR`, `SMOOTH`, "animations[0].samplers[0].interpolation: expected STEP"},
		{`LINEAR`, `CUBICSPLINE`, "animations[0].samplers[0].output: expected 6 values"},
		{`base64,`, `base64,*`, "buffers[0].uri: the data URI is damaged"},
	} {
		refused(t, strings.Replace(text, c[0], c[1], 1), c[2])
	}
}

func TestBadKeys(t *testing.T) {
	for want, numbers := range map[string][]float32{
		"animations[0].samplers[0].input: expected rising times":  {2, 1, 0, 0, 0, 1, 0, 0, 0, 1},
		"animations[0].samplers[0].output: the rotation of key 1": {1, 2, 0, 0, 0, 1, 0, 0, 0, 0},
		"accessors[0]: element 1 is not a finite number":          {1, float32(math.NaN()), 0, 0, 0, 1, 0, 0, 0, 1},
	} {
		f := new(gltftest.File)
		clip := f.Clip("", gltftest.Channel{Path: "rotation", Interpolation: "STEP", Times: numbers[:2], Values: numbers[2:]})
		refused(t, f.Embedded(`"nodes":[{}],"animations":[`+clip+"]"), want)
	}
}

func TestBuffersStayInTheFolder(t *testing.T) {
	f, properties := sample()
	for _, uri := range []string{"../a.bin", "%2e%2e/a.bin", `..\a.bin`, "b/../../a.bin", "/a.bin", "C:/a.bin", "file:a.bin", "scheme://a.bin"} {
		refused(t, f.Linked(uri, properties), "buffers[0].uri: expected a file in the model's own folder")
	}
	refused(t, f.Linked("gone.bin", properties), "buffers[0].uri: gone.bin: cannot read")
	refused(t, f.Linked("short.bin", properties), "buffers[0].byteLength: expected 172 bytes, and the buffer has 3")
	refused(t, f.Linked("", properties), "buffers[0].uri: the buffer has no URI")
}

func TestEveryTruncationIsRefused(t *testing.T) {
	f, properties := sample()
	for _, text := range []string{f.Binary("", properties), f.Embedded(properties)} {
		for n := range len(text) {
			refused(t, text[:n], "")
		}
	}
}

func FuzzRead(f *testing.F) {
	file, properties := sample()
	f.Add([]byte(file.Binary("", properties)))
	f.Add([]byte(file.Embedded(properties)))
	f.Add([]byte(file.Linked("a.bin", strings.Replace(properties, `"scale":[1,1,1]`, `"matrix":[0,0,0,0,0,2,0,0,0,0,1,0,1,2,3,1]`, 1))))
	f.Add([]byte(strings.Replace(file.Linked("a.bin", properties), `"count":8`,
		`"count":8,"sparse":{"count":3,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}`, 1)))
	folder := fstest.MapFS{"a.bin": {Data: file.Buffer}}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := gltf.Read("m", data, folder, len(data)%2 == 0)
		if err != nil {
			if problem := fault.From(err, fault.Run); problem.Place == "" || problem.Hint == "" {
				t.Fatalf("%v lacks a place or a hint", err)
			}
			return
		}
		if len(m.Order) != len(m.Nodes) {
			t.Fatalf("%d of %d nodes are in order", len(m.Order), len(m.Nodes))
		}
		all, _ := m.Merged()
		for _, c := range all.Triangles {
			if min(c[0], c[1], c[2]) < 0 || int(max(c[0], c[1], c[2])) >= len(all.Vertices) {
				t.Fatalf("the triangle %v is out of range", c)
			}
		}
		if _, err := gltf.Pack("m", data, folder); err != nil {
			t.Fatal(err)
		}
	})
}
