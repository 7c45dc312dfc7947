package gltf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/pkg/geom"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func read(t *testing.T, text string) *gltf.Model {
	t.Helper()
	m, err := gltf.Read("m.gltf", []byte(text), nil, false)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func near(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6), cmpopts.IgnoreUnexported(gltf.Model{}, gltf.Node{}, gltf.Mesh{})); diff != "" {
		t.Error(diff)
	}
}

// sample returns a file with a mesh, a material, a tree and a clip.
func sample() (*gltftest.File, string) {
	f := new(gltftest.File)
	return f, `"meshes":[` + f.Box([3]float32{}, [3]float32{1, 2, 3}) + `],"scenes":[{"nodes":[0]}],` +
		`"nodes":[{"name":"a","children":[1],"scale":[1,1,1]},{"name":"b","mesh":0}],"animations":[` +
		f.Clip("go", gltftest.Channel{Node: 1, Path: "rotation", Interpolation: "LINEAR", Times: []float32{0, 2}, Values: []float32{0, 0, 0, 1, 0, 1, 0, 0}}) + "]"
}

func TestEveryFormGivesTheSameModel(t *testing.T) {
	f, properties := sample()
	want := read(t, f.Embedded(properties))
	folder := fstest.MapFS{"bin/a b.bin": {Data: f.Buffer}, "100%.bin": {Data: f.Buffer}}
	for _, text := range []string{
		"\ufeff" + f.Embedded(properties), f.Binary("", properties), f.Binary("bin/a%20b.bin", properties),
		f.Linked("./bin/a%20b.bin", properties), f.Linked(`bin\a b.bin`, properties), f.Linked("100%.bin", properties),
		f.Embedded(properties + `,"scene":0.0,"extensionsRequired":["KHR_materials_unlit","KHR_texture_transform","KHR_mesh_quantization"]`),
	} {
		got, err := gltf.Read("m.gltf", []byte(text), folder, false)
		if err != nil {
			t.Fatal(err)
		}
		near(t, want, got)
		packed, err := gltf.Pack("m.gltf", []byte(text), folder)
		if err != nil {
			t.Fatal(err)
		}
		near(t, want, read(t, string(packed)))
		again, _ := gltf.Pack("m.gltf", packed, nil)
		near(t, packed, again)
	}
}

func TestAccessors(t *testing.T) {
	f := new(gltftest.File)
	const points = `"type":"VEC3","count":3,`
	patch := fmt.Sprintf(`"sparse":{"count":1,"indices":{"bufferView":%d,"byteOffset":2,"componentType":5123},"values":{"bufferView":%d,"byteOffset":2}}`,
		f.View([]uint16{0, 2}), f.View([]int16{9, 7, 8, -9}))
	for _, c := range []struct {
		accessor int
		want     []geom.Vec3
	}{
		{f.Accessor(points+`"componentType":5120,"normalized":true,"bufferView":%d`, f.View([]int8{127, -127, -128, 5, 0, 0, 0, 5, 1, 0, 0}, `"byteStride":4`)),
			[]geom.Vec3{vec(1, -1, -1), {}, vec(1.0/127, 0, 0)}},
		{f.Accessor(points+`"componentType":5121,"normalized":true,"bufferView":%d`, f.View([]uint8{255, 51, 8: 0})), []geom.Vec3{vec(1, 0.2, 0), {}, {}}},
		{f.Accessor(points+`"componentType":5122,"normalized":true,"bufferView":%d`, f.View([]int16{32767, -32768, 8: 0})), []geom.Vec3{vec(1, -1, 0), {}, {}}},
		{f.Accessor(points+`"componentType":5123,"normalized":true,"bufferView":%d`, f.View([]uint16{65535, 13107, 8: 0})), []geom.Vec3{vec(1, 0.2, 0), {}, {}}},
		{f.Accessor(points+`"componentType":5126,"byteOffset":4,"bufferView":%d`, f.View([]float32{0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9}, `"byteStride":16`)),
			[]geom.Vec3{vec(1, 2, 3), vec(4, 5, 6), vec(7, 8, 9)}},
		{f.Accessor(points+`"componentType":5122,%s`, patch), []geom.Vec3{{}, {}, vec(7, 8, -9)}},
		{f.Accessor(points+`"componentType":5122,"bufferView":%d,%s`, f.View([]int16{1, 2, 3, 4, 5, 6, 1, 1, 1}), patch), []geom.Vec3{vec(1, 2, 3), vec(4, 5, 6), vec(7, 8, -9)}},
	} {
		near(t, c.want, read(t, f.Embedded(fmt.Sprintf(`"meshes":[{"primitives":[{"attributes":{"POSITION":%d}}]}]`, c.accessor))).Meshes[0].Vertices)
	}
}

func TestModesAndColours(t *testing.T) {
	f := new(gltftest.File)
	f.Floats(3, make([]float32, 15)...)
	m := read(t, f.Embedded(`"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5,"material":0}]},
		{"primitives":[{"attributes":{"POSITION":0},"mode":1,"material":0},{"attributes":{"POSITION":0},"mode":6,"material":1}]},
		{"primitives":[{"attributes":{"POSITION":0},"mode":0}]}],"nodes":[{"mesh":1},{"mesh":2}],
		"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[0.5,0.001,0.2158605,0.5]}},{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorFactor":[1,0,1,0.5]}}]`))
	near(t, [][3]int32{{0, 1, 2}, {1, 3, 2}, {2, 3, 4}}, m.Meshes[0].Triangles)
	near(t, [][3]int32{{1, 2, 0}, {2, 3, 0}, {3, 4, 0}}, m.Meshes[1].Triangles)
	near(t, &[4]float32{0.735357, 0.01292, 128.0 / 255, 1}, m.Meshes[0].Color)
	near(t, &[4]float32{1, 0, 1, 0.5}, m.Meshes[1].Color)
	near(t, []int{1, -1}, []int{m.Nodes[0].Mesh, m.Nodes[1].Mesh})
}

func TestIDsAreUnique(t *testing.T) {
	var ids []string
	for _, n := range read(t, new(gltftest.File).Embedded(`"nodes":[{"name":"a"},{"name":" a "},{},{"name":"a_1"},{"name":"node_2"},{}]`)).Nodes {
		ids = append(ids, n.ID)
	}
	near(t, []string{"a", "a_1_1", "node_2_2", "a_1", "node_2", "node_5"}, ids)
}

func apply(t gltf.Transform, v geom.Vec3) geom.Vec3 {
	return t.Rotation.Rotate(v.Mul(t.Scale)).Add(t.Translation)
}

// randomTransform has a scale whose parts are each one of some sizes, of either sign.
func randomTransform(random *rand.Rand, sizes ...float64) gltf.Transform {
	n := random.NormFloat64
	size := func() float64 { return math.Copysign(sizes[random.IntN(len(sizes))], n()) }
	return gltf.Transform{Translation: vec(n(), n(), n()), Rotation: geom.Quat{X: n(), Y: n(), Z: n(), W: n()}.Unit(), Scale: vec(size(), size(), size())}
}

func TestAMatrixMovesPointsAsItsPartsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		want, matrix := randomTransform(random, 0, 0.5, 3), ""
		for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			c := want.Rotation.Rotate(axis.Mul(want.Scale))
			matrix += fmt.Sprintf("%v,%v,%v,0,", c.X, c.Y, c.Z)
		}
		p := want.Translation
		got := read(t, new(gltftest.File).Embedded(fmt.Sprintf(`"nodes":[{"matrix":[%s%v,%v,%v,1]}]`, matrix, p.X, p.Y, p.Z))).Nodes[0].Local
		near(t, apply(want, vec(1, 2, 3)), apply(got, vec(1, 2, 3)))
	}
}

func TestAPlacementIsTheProductOfTransforms(t *testing.T) {
	random, point := rand.New(rand.NewPCG(3, 4)), vec(1, 2, 3)
	for i := range 300 {
		a, b, c := randomTransform(random, 2), randomTransform(random, 0.7), randomTransform(random, 1, 2, 3)
		sheared := i%3 == 2
		if i%3 > 0 {
			b.Scale = b.Scale.Mul(vec(1, 2, 5))
		}
		if i%3 == 1 {
			c.Rotation = geom.EulerDegrees(vec(float64(random.IntN(4)), float64(random.IntN(4)), float64(random.IntN(4))).Scale(90))
		}
		p := gltf.Origin()
		for _, local := range []gltf.Transform{a, b, c} {
			p = p.Child(local)
		}
		want := apply(a, apply(b, apply(c, point)))
		near(t, want, p.Apply(point))
		if !sheared {
			near(t, want, apply(p.Transform, point))
		}
	}
}

func TestMergedKeepsWindingAndSkipsOtherScenes(t *testing.T) {
	f := new(gltftest.File)
	text := f.Embedded(`"meshes":[` + f.Box([3]float32{}, [3]float32{1, 2, 3}) + `],"scene":1,"scenes":[{"nodes":[2]},{"nodes":[0]}],
		"nodes":[{"mesh":0,"children":[1],"translation":[0,10,0]},{"mesh":0,"scale":[-2,1,1]},{"mesh":0,"scale":[9,9,9]}]`)
	for zUp, want := range map[bool][]geom.Vec3{false: {vec(-2, 10, 0), vec(1, 12, 3)}, true: {vec(-2, -3, 10), vec(1, 0, 12)}} {
		m, _ := gltf.Read("m.gltf", []byte(text), nil, zUp)
		all, err := m.Merged()
		if err != nil {
			t.Fatal(err)
		}
		volume, lo, hi := 0.0, all.Vertices[0], all.Vertices[0]
		for _, c := range all.Triangles {
			v := all.Vertices[c[0]]
			volume += v.Dot(all.Vertices[c[1]].Cross(all.Vertices[c[2]])) / 6
			lo = lo.Min(v)
			hi = hi.Max(all.Vertices[c[1]])
		}
		near(t, 6.0+12, volume)
		near(t, want, []geom.Vec3{lo, hi})
	}
}

func TestALongEntryIsDecodedOnce(t *testing.T) {
	const references = 10000 // each decoding it would scan 10 GB for every kind of entry
	long := `"extras":"` + strings.Repeat("x", 1<<20) + `"`
	many := func(entry string) string { return strings.Repeat(entry+",", references-1) + entry }
	var meshes []string
	for i := range references {
		meshes = append(meshes, fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":%d},"material":0}]}`, i+1))
	}
	began := time.Now()
	m := read(t, `{"asset":{"version":"2.0"},"buffers":[{"byteLength":36,"uri":"data:;base64,`+strings.Repeat("A", 48)+`"}],
		"bufferViews":[{"buffer":0,"byteLength":36,`+long+`}],"materials":[{`+long+`}],"meshes":[`+strings.Join(meshes, ",")+`],
		"accessors":[{"componentType":5126,"type":"SCALAR","count":1,`+long+`},`+many(`{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}`)+`],
		"animations":[{"samplers":[{"input":0,`+long+`}],"channels":[`+many(`{"sampler":0}`)+`]}]}`)
	if took := time.Since(began); took > 10*time.Second || len(m.Meshes) != references {
		t.Errorf("reading %d meshes took %v", len(m.Meshes), took)
	}
}
