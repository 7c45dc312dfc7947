package scene_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

type oldSolid struct {
	Object scene.Row `lsd:"oid,key"`
	Mass   float64
}

type solid struct {
	Diagonal scene.Opt[geom.Vec3] `lsd:"inertia,tensor"`
	Products geom.Vec3            `lsd:"inertia_products,hidden"`
	oldSolid
}

type solidParams struct {
	Pull scene.NumberOrVector `default:"7"`
}

// readSolid builds a scene with one solid, and then its built folder. It returns what the second holds.
func readSolid(params, table string, sets ...string) (solid, scene.NumberOrVector, error) {
	port, settings := scene.Table[solid]("solids"), scene.Params[solidParams]()
	roles := []scene.Role{{Name: "solids", Ports: []scene.Port{port}, Params: settings}}
	p, err := scene.Build("scene.yaml", scene.Options{Roles: roles, Sets: sets, FS: fstest.MapFS{
		"scene.yaml": {Data: []byte("members: [{id: scene, objects: [{oid: a}]}, {id: m, solids: s.csv, params: {" + params + "}}]")},
		"s.csv":      {Data: []byte(table)},
	}})
	if err != nil {
		return solid{}, scene.NumberOrVector{}, err
	}
	folder := fstest.MapFS{}
	for _, f := range must(p.Files()) {
		folder[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	members := must(scene.Build("scene.yaml", scene.Options{Roles: roles, FS: folder})).Bundle.Members
	m := members[len(members)-1]
	return must(port.Rows(m))[0], must(settings.Of(m)).Pull, nil
}

func TestATensorHasThreeOrSixEntries(t *testing.T) {
	const six = "oid,mass,inertia\na,9,\"[1, 2, 3, 4, 5, 6]\"\n"
	for _, c := range []struct {
		table string
		sets  []string
		want  [6]float64
	}{
		{six, nil, [6]float64{1, 2, 3, 4, 5, 6}},
		{"oid,mass,inertia\na,9,1 2 3\n", nil, [6]float64{1, 2, 3}},
		{"oid,mass,inertia_xx,inertia_yy,inertia_zz,inertia_xz\na,9,1,2,3,5\n", nil, [6]float64{1, 2, 3, 0, 5}},
		{six, []string{"m/a.inertia=[7, 8, 9]"}, [6]float64{7, 8, 9}},
		{six, []string{"m/a.inertia.yy=7"}, [6]float64{1, 7, 3, 4, 5, 6}},
		{"oid,mass\na,9\n", []string{"m/a.inertia=[6, 5, 4, 3, 2, 1]"}, [6]float64{6, 5, 4, 3, 2, 1}},
	} {
		row, _, err := readSolid("", c.table, c.sets...)
		d, p := row.Diagonal.Value, row.Products
		if got := [6]float64{d.X, d.Y, d.Z, p.X, p.Y, p.Z}; err != nil || got != c.want || row.Mass != 9 {
			t.Errorf("%+v gives %+v, %v", c, row, err)
		}
	}
	_, _, err := readSolid("", six, "m/a.inertia=[1, 2, 3, 4]")
	if err == nil || strings.Count(err.Error(), "expected") != 1 {
		t.Errorf("four entries give %v, want one fault", err)
	}
}

func TestAParameterMayBeANumberOrAVector(t *testing.T) {
	vector := func(x, y, z float64) scene.NumberOrVector {
		return scene.NumberOrVector{Vector: scene.Opt[geom.Vec3]{Value: geom.Vec3{X: x, Y: y, Z: z}, Set: true}}
	}
	for _, c := range []struct {
		params string
		sets   []string
		want   scene.NumberOrVector
	}{
		{"", nil, scene.NumberOrVector{Number: 7}},
		{"pull: [1, 1, 1]", nil, vector(1, 1, 1)},
		{"pull: {x: 1, y: 2, z: 3}", []string{"m.pull.y=5"}, vector(1, 5, 3)},
		{"pull: [1, 2, 3]", []string{"m.pull=2"}, scene.NumberOrVector{Number: 2}},
		{"pull: 2", []string{"m.pull=[0, 0, -3]"}, vector(0, 0, -3)},
		{"", []string{"m.pull=0,0,3"}, vector(0, 0, 3)},
	} {
		if _, got, err := readSolid(c.params, "oid\na\n", c.sets...); err != nil || got != c.want {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
	for _, bad := range []string{"[1, 2]", "down", "[1, 2, .nan]"} {
		_, _, authored := readSolid("pull: "+bad, "oid\na\n")
		_, _, set := readSolid("", "oid\na\n", "m.pull="+bad)
		if authored == nil || set == nil {
			t.Errorf("%s gives %v and, by --set, %v", bad, authored, set)
		}
	}
}
