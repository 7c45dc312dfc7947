package scene_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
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

func meshYard() files {
	return files{
		"scene.yaml":    "members: [{objects: data/o.csv}]",
		"data/o.csv":    "oid,mesh\ne,kit#2/set#1.glb#Door#3\nd,c/Rock.obj\nc,copy/rock.obj#\nb,b/rock.obj\na,a/rock.obj\nf,car.gltf\n",
		"a/rock.obj":    "A",
		"b/rock.obj":    "B",
		"c/Rock.obj":    "C",
		"car.gltf":      `{"buffers": [{"uri": "bin/car%20body.bin", "byteLength": 3}], "asset": {"version": "2.0"}}`,
		"copy/rock.obj": "A", "kit#2/set#1.glb": "", "bin/car body.bin": "abc",
	}
}

func TestMeshesAreEmbedded(t *testing.T) {
	b := meshYard().build(t, ".").Bundle
	same(t, []string{"meshes/rock.obj", "meshes/2/rock.obj", "meshes/rock.obj", "meshes/3/Rock.obj", "meshes/set_1.glb#Door#3", "meshes/car.gltf"},
		b.Members[0].Objects.Column("mesh").Texts)
	same(t, files{
		"meshes/rock.obj": "A", "meshes/2/rock.obj": "B", "meshes/3/Rock.obj": "C", "meshes/set_1.glb": "",
		"meshes/car.gltf": `{"asset":{"version":"2.0"},"buffers":[{"byteLength":3,"uri":"data:application/octet-stream;base64,YWJj"}]}`,
	}, embedded(b))

	_, err := files{"a.csv": "mesh\nspere\ngone.stl\ncar.gltf\n", "car.gltf": `{"buffers": [{"uri": "car.bin"}]}`}.try("a.csv")
	wantFaults(t, err, `a.csv:2: mesh: expected a built-in mesh or an OBJ, STL or glTF file, found "spere" | "sphere"`,
		"a.csv:3: mesh: gone.stl: cannot read", "a.csv:4: mesh: car.bin: cannot read | car.gltf")
}

func TestMeshFingerprint(t *testing.T) {
	of := func(csv, rock string) string {
		return files{"a.csv": csv, "rock.obj": rock, "far/rock.obj": rock, "stone.obj": rock}.build(t, "a.csv").Bundle.MeshFingerprint()
	}
	// From Python's xxhash: each name in order, a NUL and the hash of its bytes.
	const want, rock = "2251a16d8cbad005", "v 0 0 0\n"
	same(t, want, of("mesh\nrock.obj\nbox\n", rock))
	same(t, want, of("mesh,scale\nbox,2\nfar/rock.obj,3\nbox,4\n", rock))
	for _, other := range []string{
		of("mesh\nrock.obj\nbox\n", "v 0 0 1\n"), of("mesh\nrock.obj\nplane\n", rock), of("mesh\nrock.obj#top\nbox\n", rock), of("mesh\nstone.obj\nbox\n", rock),
	} {
		if other == want {
			t.Error("other geometry has the same fingerprint")
		}
	}
}

func modelYard() files {
	return files{
		"scene.yaml":    "up_axis: y\nmembers:\n- movers: [{oid: wheel, spin: [1, 0, 0]}]\n- {id: car, model: art/car.txt}",
		"art/car.txt":   "add wheel wheel.obj\nadd body\nuse parts/a.bin\n",
		"art/wheel.obj": "W", "art/parts/a.bin": "A", "art/unused.bin": "U",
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
