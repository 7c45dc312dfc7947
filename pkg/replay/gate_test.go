package replay_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// golden records the scene in golden/.
func (p *project) golden(name string, plan replay.Plan) {
	p.Helper()
	path := p.path("golden/" + name + ".lsdt")
	plan.Header.Settings.Scene = replay.ScenePath(path, p.path("scene.yaml"))
	_, err := p.load(plan).RecordFile(path)
	p.must(err)
}

func settings(s trace.Settings) replay.Plan { return replay.Plan{Header: trace.Header{Settings: s}} }

// gate returns each golden's verdict by its name.
func (p *project) gate(g replay.Gate) map[string]*replay.Verdict {
	p.Helper()
	g.Paths = []string{p.path("golden")}
	verdicts, err := g.Run(p.Context(), p.options())
	p.must(err)
	named := map[string]*replay.Verdict{}
	for _, v := range verdicts {
		named[strings.TrimSuffix(filepath.Base(v.Path), ".lsdt")] = v
	}
	return named
}

func (p *project) expectFailing(verdicts map[string]*replay.Verdict, names ...string) {
	p.Helper()
	for name, v := range verdicts {
		if v.OK == slices.Contains(names, name) {
			p.Errorf("%s: got %+v, %+v", name, v, v.Divergence)
		}
	}
}

func TestTheGateAppliesRecordedOverridesToTodaysFiles(t *testing.T) {
	p := sampleProject(t)
	p.write("other.csv", "tick,move_y\n5,1\n")
	other, err := scene.ReadInputs(p.path("other.csv"))
	p.must(err)
	p.golden("plain", replay.Plan{})
	p.golden("set", settings(trace.Settings{Sets: []string{"player/ball.speed=5"}}))
	p.golden("deep/short", settings(trace.Settings{Length: scene.Tick(8), Rate: 32}))
	p.golden("own", replay.Plan{Table: other})
	if verdicts := p.gate(replay.Gate{}); len(verdicts) != 4 {
		t.Fatalf("found %v", verdicts)
	}
	for _, c := range []struct {
		file, old, with string
		cause           replay.Cause
		failing         []string
	}{
		{"objects.csv", "red", "green", "", nil},
		{"scene.yaml", "speed: 2", "speed: 3", replay.SceneChanged, []string{"plain", "own"}},
		{"inputs.csv", "50,0,-1", "51,0,-1", replay.InputsChanged, []string{"plain", "set"}},
		{"inputs.csv", "[1, 1, 1]", "[1, 1, 2]", replay.InputsChanged, []string{"plain", "set"}},
		{"scene.yaml", "rate: 64", "rate: 65", replay.SceneChanged, []string{"plain", "set", "own"}},
		{"scene.yaml", "ticks: 400", "ticks: 401", replay.SceneChanged, []string{"plain", "set", "own"}},
		{"scene.yaml", "id: player", "id: hero", "", []string{"set"}}, // the override no longer resolves
	} {
		p.edit(c.file, c.old, c.with)
		verdicts := p.gate(replay.Gate{})
		p.expectFailing(verdicts, c.failing...)
		if v := verdicts["plain"]; c.cause != "" && v.Divergence.Cause != c.cause || v.OK && v.SceneChanged == 0 {
			t.Errorf("%s: got %+v, %+v", c.with, v, v.Divergence)
		}
		p.edit(c.file, c.with, c.old)
	}
}

func TestUnusableGoldensFailAndTheGateContinues(t *testing.T) {
	p := sampleProject(t)
	p.golden("good", replay.Plan{})
	p.golden("empty", settings(trace.Settings{Length: scene.Tick(0)}))
	whole := p.read("golden/good.lsdt")
	p.write("golden/cut.lsdt", string(whole[:len(whole)-9]))
	p.write("golden/moved/away.lsdt", string(whole))
	p.write("golden/sceneless.lsdt", string(p.record(trace.Header{})))
	var saved bytes.Buffer
	_, err := replay.Recover(t.Context(), bytes.NewReader(whole[:len(whole)-9]), int64(len(whole)-9), &saved, p.options())
	p.must(err)
	p.write("golden/recovered.lsdt", saved.String())
	verdicts := p.gate(replay.Gate{})
	p.expectFailing(verdicts, "empty", "cut", "away", "sceneless", "recovered")
	for name, v := range verdicts {
		if v.Trouble() != slices.Contains([]string{"cut", "away", "sceneless"}, name) {
			t.Errorf("%s: trouble is %v for %v", name, v.Trouble(), v.Err)
		}
	}
	p.expectFailing(p.gate(replay.Gate{Update: true}), "empty", "cut", "away", "sceneless")

	p.must(os.Mkdir(p.path("none"), 0o777))
	for _, path := range []string{"none", "missing"} {
		if _, err := (replay.Gate{Paths: []string{p.path("golden"), p.path(path)}}).Run(t.Context(), p.options()); err == nil {
			t.Errorf("%s has no trace, and the gate runs", path)
		}
	}
}

func TestUpdateRecordsOnlyTheFailingOnes(t *testing.T) {
	p := sampleProject(t)
	p.golden("long", replay.Plan{Header: trace.Header{Detail: trace.Frames, Labels: []trace.Label{{Key: "k", Value: "v"}}}})
	p.golden("short", settings(trace.Settings{Length: scene.Tick(8)}))
	long, short := p.read("golden/long.lsdt"), p.read("golden/short.lsdt")
	p.edit("scene.yaml", "speed: 2", "speed: 3")
	p.gate(replay.Gate{})
	if !bytes.Equal(long, p.read("golden/long.lsdt")) {
		t.Fatal("a golden was written without being asked for")
	}

	failing := p.with(system("strict", 1, func(l *runtime.Loader) {
		l.On(runtime.After, func(t *runtime.Tick) error {
			if t.Tick == 300 {
				t.FailCheck("late", scene.NoRow)
			}
			return nil
		})
	}))
	if v := failing.gate(replay.Gate{Update: true})["long"]; v.OK || v.Failure == nil || !bytes.Equal(long, p.read("golden/long.lsdt")) {
		t.Fatalf("a failing run was taken: %+v", v)
	}

	verdicts := p.gate(replay.Gate{Update: true})
	p.expectFailing(verdicts)
	// 1 m/s faster: 40 ticks along x, then 195 along y, with 5 paused, up to the reset.
	if v, want := verdicts["long"], (geom.Vec3{X: 40.0 / 64, Y: 195.0 / 64}).Len(); !v.Updated || v.Drift.Position != want || v.Drift.Tick != 250 {
		t.Errorf("got %+v, want a drift of %v", v.Drift, want)
	}
	if verdicts["short"].Updated || !bytes.Equal(short, p.read("golden/short.lsdt")) {
		t.Error("a passing golden was written")
	}
	updated := p.read("golden/long.lsdt")
	p.golden("long", replay.Plan{Header: trace.Header{Detail: trace.Frames, Labels: []trace.Label{{Key: "k", Value: "v"}}}})
	if left, _ := filepath.Glob(p.path("golden/*.partial")); !bytes.Equal(updated, p.read("golden/long.lsdt")) || left != nil {
		t.Errorf("the updated golden is not a fresh recording, or %v is left", left)
	}
}

func TestATraceFromElsewhereIsAdopted(t *testing.T) {
	p := sampleProject(t)
	p.write("bug.lsdt", string(p.record(trace.Header{Settings: trace.Settings{Length: scene.Tick(90)}})))
	p.write("inputs.csv", "tick,move_x\n") // the trace brings its own
	gate := replay.Gate{Paths: []string{p.path("golden")}}
	p.edit("scene.yaml", "speed: 2", "speed: 3")
	if v := gate.Adopt(t.Context(), p.path("bug.lsdt"), p.dir, p.options()); v.OK || v.Divergence == nil {
		t.Errorf("adopted though it differs: %+v", v)
	}
	p.edit("scene.yaml", "speed: 3", "speed: 2")
	if v := gate.Adopt(t.Context(), p.path("bug.lsdt"), p.dir, p.options()); !v.OK {
		t.Fatalf("got %+v", v)
	}
	if v := p.gate(replay.Gate{})["bug"]; !v.OK || v.Checked != 91 {
		t.Errorf("got %+v", v)
	}
	if v := gate.Adopt(t.Context(), p.path("bug.lsdt"), p.dir, p.options()); v.OK {
		t.Error("a golden was replaced without being asked for")
	}
}

func TestShardsShareTheGoldensByCost(t *testing.T) {
	p := sampleProject(t)
	for _, ticks := range []int64{399, 199, 99, 59, 39} {
		p.golden(strconv.FormatInt(ticks, 10), settings(trace.Settings{Length: scene.Tick(ticks)}))
	}
	seen := 0
	for _, text := range []string{"1/2", "2/2"} {
		shard, err := replay.ParseShard(text)
		p.must(err)
		checked := int64(0)
		for _, v := range p.gate(replay.Gate{Shard: shard}) {
			checked += v.Checked
			seen++
		}
		if checked != 400 {
			t.Errorf("shard %s checks %d of 800 ticks", text, checked)
		}
	}
	if seen != 5 {
		t.Errorf("%d goldens were checked", seen)
	}
}

func TestAGoldenWhoseSceneMovedGoesOnFollowingItsInputs(t *testing.T) {
	p := sampleProject(t)
	p.golden("a", replay.Plan{})
	for _, name := range []string{"scene.yaml", "objects.csv", "inputs.csv"} {
		p.write("sub/"+name, string(p.read(name)))
		p.must(os.Remove(p.path(name)))
	}
	path := p.path("golden/a.lsdt")
	if v := (replay.Gate{Paths: []string{path}}).Adopt(t.Context(), path, p.path("sub"), p.options()); !v.OK {
		t.Fatalf("got %+v", v)
	}
	p.expectFailing(p.gate(replay.Gate{}))
	p.edit("sub/inputs.csv", "10,1", "11,1")
	p.expectFailing(p.gate(replay.Gate{}), "a")

	t.Chdir(p.dir)
	if verdicts, err := (replay.Gate{Paths: []string{"golden", path}}).Run(t.Context(), p.options()); err != nil || len(verdicts) != 1 {
		t.Errorf("one golden by two paths gives %d verdicts, %v", len(verdicts), err)
	}
}

func TestTheGateFollowsLinksToFolders(t *testing.T) {
	p := sampleProject(t)
	p.golden("a", replay.Plan{})
	p.write("other/b.lsdt", "stale")
	if os.Symlink(p.path("other"), p.path("golden/more")) != nil || os.Symlink(p.path("golden"), p.path("other/back")) != nil {
		t.Skip("this system makes no links")
	}
	if verdicts := p.gate(replay.Gate{}); len(verdicts) != 2 || verdicts["b"].OK {
		t.Errorf("got %v", verdicts)
	}
}

func TestUpdateKeepsAGoldenThatTodaysRunCannotReplace(t *testing.T) {
	var global atomic.Int64
	nondeterministic := rockMover(1, func(t *runtime.Tick, p *geom.Vec3) {
		if t.Tick > 390 { // too late for the explanation to see it
			p.X = float64(global.Add(1))
		}
	})
	p := sampleProject(t).with(rockMover(1, noMove))
	p.golden("plain", replay.Plan{})
	w := p.load(replay.Plan{}).World
	recorder, err := replay.Create(w, p.path("golden/served.lsdt"), trace.Header{Settings: trace.Settings{Scene: "..", Live: true, OwnInputs: true}})
	p.must(err)
	p.must(recorder.Step(state.Input{Commands: []state.Command{runtime.RestoreCommand(w.Capture())}}))
	p.must(recorder.Close())
	plain, served := p.read("golden/plain.lsdt"), p.read("golden/served.lsdt")
	p.edit("objects.csv", "crate,1,", "crate,2,")
	p.expectFailing(p.with(nondeterministic).gate(replay.Gate{Update: true}), "plain", "served")
	if !bytes.Equal(plain, p.read("golden/plain.lsdt")) || !bytes.Equal(served, p.read("golden/served.lsdt")) {
		t.Error("a golden was replaced")
	}
}

// minLengthCheck returns a system that checks at the end that the run lasted at least this many
// ticks.
func minLengthCheck(ticks int64) runtime.System {
	return system("referee", 1, func(l *runtime.Loader) {
		l.OnEnd(func(v *runtime.View) (string, scene.Row) {
			return map[bool]string{true: "far_enough"}[v.Tick < ticks], scene.NoRow
		})
	})
}

func TestALongerRunIsNotJudgedWhereTheGoldenEnds(t *testing.T) {
	p := sampleProject(t).with(minLengthCheck(400))
	p.golden("a", replay.Plan{})
	p.edit("scene.yaml", "ticks: 400", "ticks: 500")
	if v := p.with(minLengthCheck(500)).gate(replay.Gate{Update: true})["a"]; !v.Updated || v.Failure != nil || v.Divergence.Scene[0].Column != "ticks" {
		t.Errorf("got %+v", v)
	}
}
