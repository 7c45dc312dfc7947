package scene_test

import (
	"flag"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// TestMain seeds the property tests; -rapid.seed=0 draws new cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type mover struct {
	Object   scene.Row `lsd:"oid,key"`
	Body     string    `lsd:"body,skip"`
	Velocity geom.Vec3 `lsd:"velocity,any,lone" parts:"vx vy vz"`
	Spin     geom.Vec3 `lsd:"spin,any,lone"`
	Drag     float64   `lsd:"drag" default:"0.5" min:"0" max:"1" unit:"1/s"`
	Serial   int       `lsd:"serial,readonly"`
	Secret   int       `lsd:"secret,hidden"`
}

type moverParams struct {
	Gravity float64   `default:"9.81" min:"0"`
	Wind    geom.Vec3 `lsd:"wind"`
	Label   string
	Leader  scene.Opt[scene.Row]
	Model   string `lsd:"model,readonly" default:"a"`
	Debug   bool   `lsd:"debug,hidden"`
	Steps   int64  `lsd:"steps,runtime"`
}

type key struct {
	Object   scene.Row            `lsd:"oid,order" param:"object"`
	Time     scene.Seconds        `lsd:"time,order,required" since:"timestamp"`
	Position scene.Opt[geom.Vec3] `lsd:"position" parts:"x y z"`
	Rotation scene.Opt[geom.Quat] `lsd:"rotation"`
	Ease     string               `default:"linear" choices:"linear step"`
	LookAt   scene.Opt[scene.Row]
}

type keyParams struct{ Object scene.Opt[scene.Row] }

func movers() scene.TablePort[mover] { return scene.Table[mover]("movers") }
func keys() scene.TablePort[key]     { return scene.Table[key]("keys") }

// model is a path port whose file has lines "add OID [MESH]" and "use FILE".
func model() scene.PathPort {
	return scene.Path("model", func(src *scene.Source) error {
		text, err := fs.ReadFile(src.FS, src.Name)
		var faults fault.List
		faults.Add(err)
		for line := range strings.Lines(string(text)) {
			switch words := append(strings.Fields(line), "box"); words[0] {
			case "use":
				_, err := fs.ReadFile(src.FS, words[1])
				faults.Add(err)
			case "add":
				o := scene.DefaultObject(words[1])
				o.Mesh = words[2]
				o.Position = src.Up.Vector().Scale(-1)
				o.Rotation = geom.Quat{W: 2}
				src.Add(o)
			case "bare":
				src.Add(scene.Object{OID: words[1]})
			default:
				faults.Add(fault.New(fault.Scene, "bad word %s", words[0]).Hintf("use add"))
			}
		}
		return faults.Err()
	})
}

func testRoles() []scene.Role {
	return []scene.Role{
		{Name: "move", Ports: []scene.Port{movers()}, Params: scene.Params[moverParams]()},
		{Name: "track", Ports: []scene.Port{keys(), scene.Trips("route")}, Params: scene.Params[keyParams](), Trajectories: true},
		{Name: "model", Ports: []scene.Port{model()}},
	}
}

// files is the content of each file of a project, by path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range f {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func (f files) try(path string, sets ...string) (*scene.Project, error) {
	return scene.Build(path, scene.Options{FS: f.fs(), Roles: testRoles(), Sets: sets})
}

func (f files) build(t *testing.T, path string, sets ...string) *scene.Project {
	t.Helper()
	p, err := f.try(path, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// withCrate is a manifest of two objects, which goes on at line 3 with further members.
func withCrate(members string) files {
	return files{"scene.yaml": "members:\n  - objects: [{oid: crate}, {oid: ball}]\n" + members}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// difference compares bit for bit, so that −0 is not +0.
func difference(want, got any) string {
	return cmp.Diff(want, got,
		cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }),
		cmpopts.IgnoreUnexported(scene.Bundle{}, scene.Member{}, scene.Data{}), cmpopts.EquateComparable(scene.Moment{}))
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := difference(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func oids(b *scene.Bundle) []string {
	var all []string
	for row := range scene.Row(b.Len()) {
		all = append(all, b.OID(row))
	}
	return all
}

// wantFaults checks that err is exactly the given faults, in any order, and that
// each has a hint. A fault is written as the start of "place: message", then
// optionally " | " and a part of the hint.
func wantFaults(t *testing.T, err error, want ...string) {
	t.Helper()
	var list fault.List
	list.Add(err)
	var got []string
	for _, e := range list.Faults {
		got = append(got, e.Error()+" | "+e.Hint)
		if e.Hint == "" {
			t.Errorf("no hint with %q", e)
		}
	}
	ok := len(got) == len(want)
	for _, w := range want {
		start, hint, _ := strings.Cut(w, " | ")
		found := false
		for _, e := range list.Faults {
			found = found || strings.HasPrefix(e.Error(), start) && strings.Contains(e.Hint, hint)
		}
		ok = ok && found
	}
	if !ok {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func warnings(list []*fault.Error) error { return (&fault.List{Faults: list}).Err() }

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func some[T any](value T) scene.Opt[T] { return scene.Opt[T]{Value: value, Set: true} }
