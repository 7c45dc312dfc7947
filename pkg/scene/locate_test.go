package scene_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

func TestLoneTables(t *testing.T) {
	for _, c := range []struct{ name, text, members string }{
		{"a.csv", "oid,x,y,z\na,0,0,0\n", "scene:1"},
		{"a.csv", "oid,vx,vy,vz\na,1,0,0\nb,,,\n", "scene:2 motion:1"},
		{"a.csv", "mesh,acceleration\nbox,0 0 -9\n", "scene:1 motion:1"},
		{"a.csv", "name,parent\na,\nb,a\n", "scene:2 scenegraph:1"},
		{"a.txt", "# timestamp tx ty tz qx qy qz qw\n1305031098.6659 1 2 3 0 0 0 1\n1305031098.6758 1 2 4 0 0 0 1\n", "scene:1 timeline:2"},
		{"a.json", `{"name": ["a", "b"], "mesh": ["box", "plane"]}`, "scene:2"},
		{"a.json", `{"objects": [{"name": "members"}]}`, "scene:1"},
		{"a.json", `{"oid": ["members", "b"], "rate": [1, 2]}`, "scene:2"},
		{"a.json", "{\"name\": \"a\"}\n{\"name\": \"b\"}\n", "scene:2"},
	} {
		p, err := scene.Build(c.name, scene.Options{FS: files{c.name: c.text}.fs(), Roles: systems.Builtin().Roles()})
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		var got []string
		for _, m := range p.Bundle.Members {
			d := append(m.Tables, m.Objects)[0]
			got = append(got, m.ID+":"+string(rune('0'+d.Rows)))
		}
		same(t, c.members, strings.Join(got, " "))
	}
}

func TestLoneTrajectory(t *testing.T) {
	b := lone(t, "timestamp,x,y,z\n1305031098.6758,1,2,4\n1305031098.6659,1,2,3\n")
	rows := must(keys().Rows(b.Member("track")))
	same(t, []string{"object_0"}, oids(b))
	same(t, []any{scene.Seconds(0), 3.0, scene.Seconds(0.0099), 4.0}, []any{rows[0].Time, rows[0].Position.Value.Z, rows[1].Time, rows[1].Position.Value.Z})
}

func TestLoneRuleKnowsEverySpelling(t *testing.T) {
	type row struct {
		Aim  geom.Quat   `lsd:"aim,lone"`
		Glow scene.Color `lsd:"glow,lone"`
	}
	for _, text := range []string{"oid,aim_deg\na,0 0 9\n", "oid,glow_r,glow_g,glow_b\na,1,1,1\n"} {
		p := must(scene.Build("a.csv", scene.Options{FS: files{"a.csv": text}.fs(), Roles: roleOf[row]()}))
		same(t, 2, len(p.Bundle.Members))
	}
}

const writers = "../../testdata/writers"

func TestEveryWriterGivesTheSameBundle(t *testing.T) {
	type object struct {
		OID, Mesh                 string
		Position, Scale, Velocity [3]float64
		Rotation                  [4]float64
		Enabled                   bool
	}
	var expected struct{ Objects []object }
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(writers, "expected.json"))), &expected); err != nil {
		t.Fatal(err)
	}
	paths := slices.Concat(must(filepath.Glob(writers+"/plain/*")), must(filepath.Glob(writers+"/varied/*")))
	if len(paths) < 22 {
		t.Fatalf("found only %d files", len(paths))
	}
	var first *scene.Bundle
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p, err := scene.Build(path, scene.Options{Roles: testRoles()})
			if err != nil {
				t.Fatal(err)
			}
			b, moving := p.Bundle, must(movers().Rows(p.Bundle.Member("move")))
			same(t, len(expected.Objects), b.Len())
			parts := func(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
			for _, want := range expected.Objects {
				row := must(b.Find(want.OID))
				o, q := b.Object(row), b.Object(row).Rotation
				same(t, want, object{o.OID, o.Mesh, parts(o.Position), parts(o.Scale), parts(moving[row].Velocity), [4]float64{q.X, q.Y, q.Z, q.W}, o.Enabled})
			}
			b.Name = ""
			if first == nil {
				first = b
			}
			same(t, first, b)
		})
	}
}

func TestRefusedWriters(t *testing.T) {
	paths := must(filepath.Glob(writers + "/refused/*"))
	same(t, 6, len(paths))
	for _, path := range paths {
		_, err := scene.Build(path, scene.Options{Roles: testRoles()})
		if err == nil {
			t.Errorf("%s was read", path)
			continue
		}
		e, column := fault.From(err, ""), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if e.Code != fault.Scene || e.Hint == "" || !strings.HasPrefix(e.Place, filepath.ToSlash(path)) || column != "cut" && !strings.Contains(e.Message, column) {
			t.Errorf("%s gave %#v", path, e)
		}
	}
}
