package scene_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

func lone(t *testing.T, csv string) *scene.Bundle {
	t.Helper()
	return files{"a.csv": csv}.build(t, "a.csv").Bundle
}

func TestObjectDefaults(t *testing.T) {
	want := scene.Object{
		OID: "a", Rotation: geom.Quat{W: 1}, Scale: vec(1, 1, 1), Mesh: "box",
		Color: scene.Color{R: 0xb8 / 255.0, G: 0xbc / 255.0, B: 0xc4 / 255.0, A: 1}, Shader: "lsd-shader/standard", Enabled: true,
	}
	absent, empty := lone(t, "oid\na\n"), lone(t, "oid,name,position,rotation,scale,mesh,color,shader,enabled\na,,,,,,,,\n")
	same(t, want, absent.Object(0))
	same(t, absent, empty)
	same(t, want, scene.DefaultObject("a"))
	same(t, []scene.Object{want}, must(scene.ObjectsPort().Rows(absent.Members[0])))
}

func TestObjectSpellings(t *testing.T) {
	want := scene.Object{
		OID: "a", Name: "A", Position: vec(1, 2, 3), Rotation: geom.Quat{Z: 1}, Scale: vec(2, 2, 2), Mesh: "sphere",
		Color: scene.Color{R: 1, A: 1}, Shader: "mine",
	}
	same(t, want, lone(t, "oid,name,position,orientation,scale,mesh,colour,shader,enabled\na,A,1 2 3,0 0 1 0,2,Sphere,red,mine,no\n").Object(0))
	same(t, want, lone(t, "OID,name,x,y,z,qx,qy,qz,qw,scale,mesh,color,shader,enabled\na,A,1,2,3,0,0,1,0,2 2 2,sphere,#f00,mine,0\n").Object(0))
}

func TestRotations(t *testing.T) {
	b := lone(t, "oid,rotation,rotation_deg\na,0.1 0.2 0.3 0.93,\nb,0 0 0.6 0.8000000000000002,\nc,,90 0 90\nd,-0 -0 -0 -1,\n")
	// From Python: each part over the square root of the sum of squares.
	same(t, geom.Quat{X: 0.09975589671416267, Y: 0.19951179342832534, Z: 0.299267690142488, W: 0.9277298394417128}, b.Object(0).Rotation)
	same(t, geom.Quat{Z: 0.6, W: 0.8000000000000002}, b.Object(1).Rotation)
	// A quarter turn about x and then about z takes y to z and x to y.
	if q := b.Object(2).Rotation; math.Abs(q.Dot(geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5})-1) > 1e-15 {
		t.Errorf("got %v", q)
	}
	same(t, geom.Quat{W: -1}, b.Object(3).Rotation)

	_, err := files{"a.csv": "rotation,rotation_deg\n0 0 0 1,0 0 0\n0 0 90 1,\n1e200 0 0 0,\n"}.try("a.csv")
	wantFaults(t, err, "a.csv:2: both rotation and rotation_deg", "a.csv:3: rotation: expected a quaternion of length 1 | rotation_deg", "a.csv:4: rotation: expected a quaternion")
}

func TestRefusedColumns(t *testing.T) {
	for column, reason := range map[string]string{
		"shape": "an object's form is its mesh", "shape_kind": "an object's form is its mesh", "archetype": "a scene lists objects",
		"extent": "an object's size is its scale", "ex": "an object's size", "e0": "an object's size", "extent_x": "an object's size",
	} {
		_, err := files{"a.csv": "oid," + strings.ToUpper(column) + "\na,1\n"}.try("a.csv")
		wantFaults(t, err, "a.csv: the column "+column+" is refused: "+reason)
	}
}

func TestMintedOIDs(t *testing.T) {
	b := lone(t, "oid,name,x,y,z\n,,0,0,0\n,lamp,1,0,0\ncrate_10,ignored,2,0,0\n,,3,0,0\ncrate_2,,4,0,0\n")
	same(t, []string{"lamp", "crate_2", "crate_10", "object_0", "object_3"}, oids(b))
	same(t, 3, b.Object(4).Position.X)

	_, err := files{"a.csv": "name,mesh\nlamp,\nlamp,\nobject_3,\n,box\n"}.try("a.csv")
	wantFaults(t, err, `a.csv:3: oid "lamp" is repeated`, `a.csv:5: oid "object_3" is repeated; it is first at a.csv:4`)
}

func TestUnreadColumnsDrawWarnings(t *testing.T) {
	p := files{"a.csv": "oid,posittion,velocty,notes\na,1 2 3,1 0 0,x\n"}.build(t, "a.csv")
	var got []string
	for _, w := range p.Warnings {
		got = append(got, w.Error()+" "+w.Hint)
	}
	same(t, []string{
		`a.csv: nothing reads the column "posittion" did you mean "position"?`,
		`a.csv: nothing reads the column "velocty" did you mean "velocity"?`,
		`a.csv: nothing reads the column "notes" `,
	}, got)
}

func TestNegativeZero(t *testing.T) {
	const manifest = "members:\n- objects: [{oid: a, position: [Z, 1, Z], scale: Z, rotation_deg: [Z, Z, Z], color: [Z, 0, 0]}]\n" +
		"- {keys: [{oid: a, time: Z}, {oid: a, time: Zs}]}\n- {movers: [], params: {gravity: Z}}"
	with := func(zero string) *scene.Bundle {
		return files{"scene.yaml": strings.ReplaceAll(manifest, "Z", zero)}.build(t, ".", "move.wind.x="+zero).Bundle
	}
	same(t, with("0"), with("-0.0"))
}

func TestOrderAndFormatChangeNothing(t *testing.T) {
	names := rapid.OneOf(rapid.StringMatching(`[ab]{1,3}`), rapid.StringMatching(`crate_00000000[0-9]{1,9}`), rapid.StringMatching(`x{250}x{0,9}[ab]`))
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(names, 1, 12, rapid.ID).Draw(t, "oids")
		cells := map[string]map[string]string{}
		for _, oid := range ids {
			cells[oid] = map[string]string{
				"oid":      oid,
				"position": fmt.Sprintf("[%d, 0, %v]", rapid.IntRange(0, 1).Draw(t, "x"), rapid.Float64Range(-9, 9).Draw(t, "z")),
				"mesh":     rapid.SampledFrom([]string{"", "box", "plane"}).Draw(t, "mesh"),
				"velocity": rapid.SampledFrom([]string{"", "[1, 0, 0]", "[0, 2, 0]"}).Draw(t, "velocity"),
			}
		}
		columns := []string{"oid", "position", "mesh", "velocity"}
		csv, jsonl := strings.Join(columns, "\t")+"\n", ""
		for _, oid := range ids {
			c := cells[oid]
			csv += c["oid"] + "\t" + c["position"] + "\t" + c["mesh"] + "\t" + c["velocity"] + "\n"
		}
		columns = rapid.Permutation(columns).Draw(t, "columns")
		for _, oid := range rapid.Permutation(ids).Draw(t, "rows") {
			var pairs []string
			for _, c := range columns {
				pairs = append(pairs, fmt.Sprintf("%q: %q", c, cells[oid][c]))
			}
			jsonl += "{" + strings.Join(pairs, ", ") + "}\n"
		}
		f := files{"a.tsv": csv, "deep/a.jsonl": jsonl}
		a, b := must(f.try("a.tsv")).Bundle, must(f.try("deep/a.jsonl")).Bundle
		slices.Sort(ids)
		slices.SortStableFunc(ids, func(a, b string) int { return len(a) - len(b) })
		if diff := difference(a, b) + difference(ids, oids(a)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestLargeTablesAreReadAlike(t *testing.T) {
	const rows = 12_000
	var csv strings.Builder
	csv.WriteString("oid,x,y,z,vx,vy,vz\n")
	for i := range rows {
		n := i * 7 % rows
		fmt.Fprintf(&csv, "o%d,%d,0,0,0,%d,0\n", n, n, n)
	}
	b := lone(t, csv.String())
	got := must(movers().Rows(b.Member("move")))
	for row := range scene.Row(rows) {
		if o, m := b.Object(row), got[row]; o.OID != fmt.Sprint("o", row) || o.Position.X != float64(row) || m.Object != row || m.Velocity.Y != float64(row) {
			t.Fatalf("row %d is %v with %v", row, o, m)
		}
	}
}
