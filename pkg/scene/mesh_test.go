package scene_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func embedded(b *scene.Bundle) files {
	f := files{}
	for _, file := range b.Files {
		f[file.Name] = string(file.Data)
	}
	return f
}

const (
	rock = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	// corners is a triangle of bytes, and kit a glTF file of two nodes that reads it from a URI.
	corners = "\x00\x00\x00\x01\x00\x00\x00\x01\x00"
	kit     = `{"accessors":[{"bufferView":0,"componentType":5121,"count":3,"type":"VEC3"}],"asset":{"version":"2.0"},` +
		`"bufferViews":[{"buffer":0,"byteLength":9}],"buffers":[{"uri":"URI","byteLength":9}],` +
		`"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"name":"Door#3","mesh":0},{"name":"Lid","mesh":0}]}`
	cornersURI = "data:application/octet-stream;base64,AAAAAQAAAAEA"
)

func kitWith(uri string) string { return strings.Replace(kit, "URI", uri, 1) }

func meshYard() files {
	return files{
		"scene.yaml":    "members: [{objects: data/o.csv}]",
		"data/o.csv":    "oid,mesh\ne,kit#2/set#1.gltf#Door#3\nd,c/Rock.obj\nc,copy/rock.obj#\nb,b/rock.obj\na,a/rock.obj\nf,car.gltf\ng,None\n",
		"a/rock.obj":    rock + "# A",
		"b/rock.obj":    rock + "# B",
		"c/Rock.obj":    rock + "# C",
		"car.gltf":      kitWith("bin/car%20body.bin"),
		"copy/rock.obj": rock + "# A", "kit#2/set#1.gltf": kitWith(cornersURI), "bin/car body.bin": corners,
	}
}

func TestMeshesAreEmbedded(t *testing.T) {
	b := meshYard().build(t, ".").Bundle
	same(t, []string{"meshes/rock.obj", "meshes/2/rock.obj", "meshes/rock.obj", "meshes/3/Rock.obj", "meshes/set_1.gltf#Door#3", "meshes/car.gltf", "none"},
		b.Members[0].Objects.Column("mesh").Texts)
	same(t, files{
		"meshes/rock.obj": rock + "# A", "meshes/2/rock.obj": rock + "# B", "meshes/3/Rock.obj": rock + "# C",
		"meshes/set_1.gltf": kitWith(cornersURI), "meshes/car.gltf": kitWith(cornersURI),
	}, embedded(b))
}

func TestAMeshThatCannotBeReadIsRefusedAtItsRow(t *testing.T) {
	_, err := files{
		"a.csv":    "mesh\nspere\ngone.stl\ncar.gltf\nart/bad.obj\nart/kit.gltf#Lit\nrock.obj#top\nart/far.gltf\n",
		"car.gltf": kitWith("car.bin"), "art/bad.obj": rock + "f 1 2 9\n", "art/kit.gltf": kitWith(cornersURI), "rock.obj": rock,
		"art/far.gltf": kitWith("../far.bin"), "far.bin": corners,
	}.try("a.csv")
	wantFaults(t, err, `a.csv:2: mesh: expected a built-in mesh or an OBJ, STL, glTF or COLLADA file, found "spere" | "sphere"`,
		"a.csv:3: mesh: gone.stl: cannot read", "a.csv:4: mesh: car.gltf: buffers[0].uri: car.bin: cannot read", "a.csv:5: mesh: art/bad.obj:5: ",
		`a.csv:6: mesh: art/kit.gltf: there is no node "Lit" | "Lid"`, "a.csv:7: mesh: rock.obj: only a glTF file has nodes",
		"a.csv:8: mesh: art/far.gltf: buffers[0].uri: expected a file in the model's own folder")
}

func TestMeshFingerprint(t *testing.T) {
	of := func(csv, rock string) string {
		return files{"a.csv": csv, "rock.obj": rock, "far/rock.obj": rock, "stone.obj": rock, "kit.gltf": kitWith(cornersURI)}.build(t, "a.csv").Bundle.MeshFingerprint()
	}
	// From libxxhash: each name in order, a NUL and the hash of its bytes.
	const want = "47edc84523eadf31"
	same(t, want, of("mesh\nrock.obj\nbox\n", rock))
	same(t, want, of("mesh,scale\nbox,2\nfar/rock.obj,3\nbox,4\n", rock))
	for _, other := range []string{of("mesh\nrock.obj\nbox\n", rock+"f 3 2 1\n"), of("mesh\nrock.obj\nplane\n", rock), of("mesh\nstone.obj\nbox\n", rock)} {
		if other == want {
			t.Error("other geometry has the same fingerprint")
		}
	}
	if of("mesh\nkit.gltf\n", rock) == of("mesh\nkit.gltf#Lid\n", rock) {
		t.Error("a node has the fingerprint of its file")
	}
}

func modelYard() files {
	return files{
		"scene.yaml":    "up_axis: y\nmembers:\n- movers: [{oid: wheel, spin: [1, 0, 0]}]\n- {id: car, model: art/car.txt}",
		"art/car.txt":   "add wheel wheel.obj\nadd body\nuse parts/a.bin\n",
		"art/wheel.obj": rock, "art/parts/a.bin": "A", "art/unused.bin": "U",
	}
}

func TestPathPort(t *testing.T) {
	b := modelYard().build(t, ".").Bundle
	wheel := b.Object(1)
	same(t, []any{"wheel", "meshes/wheel.obj", vec(0, -1, 0), geom.Quat{W: 1}}, []any{wheel.OID, wheel.Mesh, wheel.Position, wheel.Rotation})
	same(t, []scene.Row{1}, must(movers().Objects(b.Member("move"))))
	same(t, []string{"files/car/model/car.txt", "files/car/model/parts/a.bin", "files/car/model/wheel.obj", "meshes/wheel.obj"}, slices.Sorted(maps.Keys(embedded(b))))

	folder, name, ok := model().Open(b.Member("car"))
	same(t, []any{"car.txt", true, "A"}, []any{name, ok, string(must(fs.ReadFile(folder, "parts/a.bin")))})
	for name, want := range map[string]error{"unused.bin": fs.ErrNotExist, "../../../meshes/wheel.obj": fs.ErrInvalid} {
		if _, err := folder.Open(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	if _, _, ok := model().Open(b.Member("move")); ok {
		t.Error("a member without the port has its file")
	}
}

func TestPathPortFaults(t *testing.T) {
	for _, c := range []struct {
		member, text string
		want         []string
	}{
		{"model: m.txt", "one\ntwo\nuse gone.bin\n", []string{"m.txt: bad word one", "m.txt: bad word two", "gone.bin: cannot read"}},
		{"model: m.txt", "add a\nadd a\n", []string{`scene.yaml:3: the objects that model adds: oid "a" is repeated`}},
		{"model: m.txt", "add a cube\nbare b\n", []string{"m.txt: mesh: expected a built-in mesh", `m.txt: the object "b" has a rotation of length 0`}},
		{"model: gone.txt", "", []string{"gone.txt: cannot read | scene.yaml:3"}},
		{"model: a:b.txt", "", []string{"scene.yaml:3: model: expected a file name that every system allows"}},
		{"model: [{oid: a}]", "", []string{"scene.yaml:3: model: expected the path of a file, found a list"}},
		{"{model: m.txt, params: {clip: 1}}", "", []string{`scene.yaml:3: unknown key "clip" | nothing is expected`}},
	} {
		f := withCrate("  - " + c.member)
		f["m.txt"] = c.text
		_, err := f.try(".")
		wantFaults(t, err, c.want...)
	}
}
