package play_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/playclient"
	"github.com/lsd/lsd/internal/testing/testprogram"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "balls" {
		os.Args = os.Args[:1]
		testprogram.Main()
	}
	if len(os.Args) > 1 && os.Args[1] == "relay" {
		relay()
	}
	os.Exit(m.Run())
}

// walk is a scene whose ball moves a tenth of a metre in each tick in which move_x is 1. Its own
// inputs and duration are not those that are played.
const walk = `edition: 2
name: walk
rate: 50
ticks: 4
inputs: [{tick: 1, move_y: 1}]
members:
  - {id: scene, objects: objects.csv}
  - {id: player, actors: [{oid: ball, speed: 5}]}
`

const objects = "oid,mesh,x,y,z\nball,sphere,0,0,0\npost,box,3,3,0\n"

// inProject makes a new working folder that holds a manifest and objects.csv.
func inProject(t *testing.T, manifest string) {
	t.Chdir(t.TempDir())
	write(t, "scene.yaml", manifest)
	write(t, "objects.csv", objects)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// save replaces a file by renaming another over it, as many editors do.
func save(t *testing.T, path, text string) {
	t.Helper()
	write(t, path+"~", text)
	must(t, os.Rename(path+"~", path))
}

// edit saves a file, and waits for the page to get the new scene.
func edit(t *testing.T, p *playclient.Page, path, text string) {
	t.Helper()
	scenes := p.Scenes
	save(t, path, text)
	p.Until(func() bool { return p.Scenes > scenes && p.Status.Busy == "" })
}

func with(text string, oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(text)
}

// walkRight holds move_x for some steps, and lets go.
func walkRight(p *playclient.Page, steps int64) {
	p.Send(`{"op": "hold", "values": {"move_x": 1}}`)
	p.Step(steps)
	p.Send(`{"op": "hold", "values": {"move_x": 0}}`)
}

// playOnFrom takes one step from an earlier tick.
func playOnFrom(p *playclient.Page, tick int64) {
	p.Send(`{"op": "step", "tick": %d}`, tick)
	p.Until(func() bool { return p.Last() == tick+1 })
}

func expectAt(t *testing.T, p *playclient.Page, run int, object string, tick int64, x, y float64) {
	t.Helper()
	if got, _ := p.Position(run, object, tick); math.Abs(got[0]-x) > 1e-9 || math.Abs(got[1]-y) > 1e-9 {
		t.Errorf("in run %d at tick %d, %s is at %v, expected %v, %v", run, tick, object, got, x, y)
	}
}

// expectOK runs a command, which must succeed.
func expectOK(t *testing.T, args ...string) playclient.Result {
	t.Helper()
	r := playclient.Run(t, args...)
	if !r.OK || r.Status != 0 {
		t.Errorf("lsd %v exits with %d: %s", args, r.Status, r.Text)
	}
	return r
}

// expectTrace ends a session, which must leave played.lsdt of some ticks and no partial file.
func expectTrace(t *testing.T, s *playclient.Session, ticks int64) playclient.Result {
	t.Helper()
	r := s.Stop()
	if !r.OK || r.Status != 0 || r.Ticks != ticks || len(r.Warnings) > 0 {
		t.Errorf("expected %d ticks, and lsd play exits with %d: %s", ticks, r.Status, r.Text)
	}
	if left, _ := filepath.Glob("*.partial"); left != nil {
		t.Errorf("%v are left", left)
	}
	expectOK(t, "replay", "played.lsdt", "--scene", ".")
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
