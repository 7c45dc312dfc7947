package gltf_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/pkg/geom"
)

func readMarked(t *testing.T, text string) *gltf.Model {
	t.Helper()
	return read(t, string(gltf.Mark([]byte(text))))
}

func TestAnExtensionThatMattersIsNamed(t *testing.T) {
	const matter = `KHR_draco_mesh_compression EXT_meshopt_compression KHR_meshopt_compression KHR_interactivity KHR_gaussian_splatting
		KHR_physics_rigid_bodies KHR_implicit_shapes EXT_mesh_primitive_restart AGI_articulations CESIUM_RTC MPEG_accessor_timed
		MPEG_animation_timing MPEG_mesh_linking MPEG_scene_dynamic OMI_physics_body VRMC_springBone ACME_unheard_of materials`
	const handled = `KHR_materials_variants KHR_materials_pbrSpecularGlossiness KHR_texture_basisu EXT_texture_webp KHR_lights_punctual
		EXT_lights_image_based KHR_xmp_json_ld KHR_xmp KHR_techniques_webgl ADOBE_materials_clearcoat_tint NV_materials_mdl
		MSFT_packing_normalRoughnessMetallic KHR_mesh_quantization EXT_mesh_gpu_instancing KHR_animation_pointer KHR_node_visibility`
	for _, name := range strings.Fields(matter) {
		warnings := gltf.Warnings("m.gltf", document(`"extensionsUsed":["`+name+`"]`), false)
		if len(warnings) != 1 || !strings.Contains(warnings[0].Message, name) {
			t.Errorf("%s: got %v", name, warnings)
		}
		refused(t, string(document(`"extensionsRequired":["`+name+`"]`)), "extensionsRequired[0]: the file requires the extension "+name)
	}
	for _, name := range strings.Fields(handled) {
		file := gltf.Mark(document(fmt.Sprintf(`"extensionsUsed":[%q],"extensionsRequired":[%[1]q]`, name)))
		if warnings := gltf.Warnings("m.gltf", file, true); warnings != nil {
			t.Errorf("%s: got %v", name, warnings)
		}
		read(t, string(file))
	}
}

func TestAPointerThatMattersIsNamed(t *testing.T) {
	for pointer, warns := range map[string]bool{
		"/nodes/0/scale": false, "/nodes/0/extensions/KHR_node_visibility/visible": false, "/cameras/0/perspective/yfov": false,
		"/materials/1/pbrMetallicRoughness/baseColorFactor": false, "/extensions/KHR_lights_punctual/lights/0/intensity": false,
		"/nodes/0/weights": true, "/nodes/0/matrix": true, "/nodes/x/scale": true, "/nodes/0/extensions/KHR_physics_rigid_bodies/motion/mass": true,
	} {
		file := document(`"animations":[{"channels":[{"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"` + pointer + `"}}}}]}]`)
		if got := gltf.Warnings("m.gltf", file, true); warns != strings.Contains(fmt.Sprint(got), pointer) || gltf.Warnings("m.gltf", file, false) != nil {
			t.Errorf("%s: got %v", pointer, got)
		}
	}
}

// fence has a triangle at (1, 0, 0), instanced twice by a node that is 100 m up.
func fence(more string) string {
	f := new(gltftest.File)
	return f.Binary("", fmt.Sprintf(`"meshes":[{"primitives":[{"attributes":{"POSITION":%d}}]}],"nodes":[{"name":"post_1"},
		{"name":"post","mesh":0,"translation":[0,100,0],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d,"ROTATION":%d,"SCALE":%d%s}}}}]`,
		f.Floats(3, 1, 0, 0, 0, 1, 0, 0, 0, 1), f.Floats(3, 10, 0, 0, 20, 0, 0), f.Floats(4, 0, 0, 0, 1, 0, 0, 1, 0), f.Floats(3, 1, 1, 1, 3, 3, 3), more))
}

func TestInstancesAreChildNodes(t *testing.T) {
	m := readMarked(t, fence(""))
	near(t, "post_0 post_1_1 post_0 -1", fmt.Sprint(m.Nodes[2].ID, " ", m.Nodes[3].ID, " ", m.Nodes[3].MeshID, " ", m.Nodes[1].Mesh))
	all, err := m.Merged()
	own, _, ownErr := m.NodeMesh("post")
	if err != nil || ownErr != nil {
		t.Fatal(err, ownErr)
	}
	// The second copy is three times as large, and turned half round z.
	near(t, []geom.Vec3{vec(11, 100, 0), vec(17, 100, 0), vec(17, 0, 0)}, []geom.Vec3{all.Vertices[0], all.Vertices[3], own.Vertices[3]})
	refused(t, string(gltf.Mark([]byte(fence(`,"SCALE":0`)))), "nodes[1].extensions.EXT_mesh_gpu_instancing.attributes.SCALE: expected 2 elements")
}

// Release 1's traces embed such files.
func TestAnUnmarkedFileIsReadWithoutExtensions(t *testing.T) {
	if m := read(t, fence("")); len(m.Nodes) != 2 || m.Nodes[1].Mesh != 0 {
		t.Errorf("got the nodes %v", m.Nodes)
	}
	f, properties := sample()
	for _, text := range []string{f.Embedded(properties), string(gltf.Mark([]byte(fence(""))))} {
		if string(gltf.Mark([]byte(text))) != text {
			t.Error("a file changed that needs no mark")
		}
	}
}

func TestAHiddenNodeHidesItsDescendants(t *testing.T) {
	m := readMarked(t, string(document(`"nodes":[{"children":[1]},{"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}},
		{"extensions":{"KHR_node_visibility":{"visible":true}}},{"extensions":{"KHR_node_visibility":{}}}]`)))
	near(t, []bool{true, false, false, true}, m.Shown())
}

func TestWhatIsNotUsedCannotFailARead(t *testing.T) {
	nan, f := float32(math.NaN()), new(gltftest.File)
	properties := fmt.Sprintf(`"nodes":[{"mesh":0}],"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,null]}}],"images":[{"uri":"gone.png"}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":77,"COLOR_0":%[1]d},"indices":%d,"material":0}]},{"primitives":[{"attributes":{"POSITION":77}}]}],
		"animations":[{"channels":[{"sampler":3}]}]`,
		f.Floats(3, 1, 0, 0, nan, nan, nan, 0, 1, 0, 0, 0, 1), f.Accessor(`"bufferView":%d,"componentType":5121,"type":"SCALAR","count":3`, f.View([]uint8{0, 2, 3})))
	text := strings.TrimSuffix(f.Embedded(properties), "]}") + `,{"uri":"images.bin","byteLength":9}]}`
	packed, err := gltf.Pack("m.gltf", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	m := read(t, string(packed))
	all, err := m.Merged()
	if err != nil || m.Clips[0].Err == nil {
		t.Fatal(err, m.Clips[0].Err)
	}
	near(t, []geom.Vec3{vec(1, 0, 0), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)}, all.Vertices)
	refused(t, strings.Replace(text, `,"indices":1`, `,"mode":5`, 1), "accessors[0]: element 1 is not a finite number")
}
