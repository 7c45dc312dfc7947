package replay_test

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

func expectJSON[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text, err := json.Marshal(got); err != nil || string(text) != want {
		t.Errorf("got  %s (%v)\nwant %s", text, err, want)
	}
}

func TestAChangedSceneIsNamedWithBothValuesAtTheFirstTick(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Hashes) // stores no state, so both runs have to be played
	p.edit("scene.yaml", "speed: 2", "speed: 3")
	d := p.expectDivergence(r, p.againstToday(), 11, replay.SceneChanged)
	expectJSON(t, d.Scene, `[{"member":"player","port":"actors","oid":"ball","column":"speed","expected":2,"actual":3}]`)
	expectJSON(t, d.Differences, `[{"member":"scene","oid":"ball","field":"position","system":"actors",`+
		`"expected":[0.03125,0,0],"actual":[0.046875,0,0],"delta":0.015625,"unit":"m","ulps":2251799813685248}]`)
	expectJSON(t, d.Inputs, `[{"tick":10,"samples":[{"seat":0,"action":"move_x","value":1}]}]`)
	if *d.ValuesTick != 11 {
		t.Errorf("values are from tick %d", *d.ValuesTick)
	}
}

func TestSystemsAreListedInRunOrder(t *testing.T) {
	p := sampleProject(t)
	p.write("objects.csv", "oid,acceleration,parent\nball,,\ncrate,\"[1,0,0]\",\ndoor,,\nlid,,crate\nrock,,\n")
	r := p.trace(trace.Checkpoints)
	p.edit("objects.csv", "[1,0,0]", "[2,0,0]")
	d := p.expectDivergence(r, p.againstToday(), 1, replay.SceneChanged)
	// scenegraph has the lower rank, and yet acts after motion.
	if !slices.Equal(d.Systems, []string{"motion", "scenegraph"}) || d.Differences[0].OID != "crate" || d.Differing != 3 {
		t.Errorf("got %+v", d)
	}
}

func TestObjectsAreMatchedByIdentity(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Checkpoints)
	p.edit("objects.csv", "ball,", "a,7,7,7,,,,,\nball,") // sorts first, and moves every row
	p.edit("scene.yaml", "oid: guest", "oid: visitor")
	d := p.expectDivergence(r, p.againstToday(), 0, replay.SceneChanged)
	var got []string
	for _, diff := range d.Differences {
		sides, _ := json.Marshal([]any{diff.Expected, diff.Actual})
		got = append(got, diff.Member+"/"+diff.OID+" "+string(sides))
	}
	expectJSON(t, got, `["guests/guest [[0,0,0],null]","scene/a [null,[7,7,7]]","guests/visitor [null,[0,0,0]]"]`)
	if d.SceneChanged != 3 {
		t.Errorf("the scene's changes are %+v", d.Scene)
	}
}

func TestAnEditThatChangesNoStatePasses(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Frames)
	p.edit("scene.yaml", "rate:", "name: other\nrate:")
	for range 3 {
		p.edit("scene.yaml", "objects.csv", "objects.jsonl")
	}
	p.write("objects.jsonl", `{"oid": "rock", "position": [9, 9, 0], "name": "Rock"}
{"oid": "lid", "position": [0, 0, 1], "parent": "crate"}
{"oid": "door", "position": [0, 5, 1]}
{"oid": "crate", "position": [1, 2, 3], "velocity": [1, 0, 0], "color": "green"}
{"oid": "ball"}
`)
	if got := p.verify(r, p.againstToday()); !got.OK() {
		t.Errorf("got %+v", got.Divergence)
	}
}

func TestAChangedVersionIsNamed(t *testing.T) {
	p := sampleProject(t)
	r := p.with(rockMover(1, noMove)).trace(trace.Checkpoints)
	d := p.with(rockMover(2, nudgeAt(20))).expectDivergence(r, replay.Check{}, 20, replay.VersionChanged)
	expectJSON(t, d.Version, `[{"system":"roller","expected":1,"actual":2}]`)
	if !p.with(rockMover(1, noMove), rockMover(2, nudgeAt(20))).verify(r, replay.Check{}).OK() {
		t.Error("the recorded version was not the one played")
	}
}

func TestTheCauseIsFoundByExperimentWhereSeveralThingsChanged(t *testing.T) {
	versioned := func(version int, move func(*runtime.Tick, *geom.Vec3)) runtime.System {
		s := rockMover(version, move)
		s.Ports = []scene.Port{scene.Table[struct{ Speed float64 }]("rolls")}
		return s
	}
	for nudge, want := range map[int64]replay.Cause{5: replay.VersionChanged, 20: replay.SceneChanged} {
		p := sampleProject(t).with(versioned(1, noMove), versioned(2, nudgeAt(nudge)))
		p.edit("scene.yaml", "members:", "members:\n  - {rolls: [], version: 1}")
		r := p.trace(trace.Hashes)
		p.edit("scene.yaml", "version: 1", "version: 2")
		p.edit("scene.yaml", "speed: 2", "speed: 3") // shows at tick 11
		p.expectDivergence(r, p.againstToday(), min(nudge, 11), want)
	}
}

func TestNondeterminismIsNotReportedAsChangedBehaviour(t *testing.T) {
	var global atomic.Int64
	p := sampleProject(t).with(rockMover(1, func(t *runtime.Tick, p *geom.Vec3) {
		if t.Tick >= 30 {
			p.X = float64(global.Add(1))
		}
	}))
	p.expectDivergence(p.trace(trace.Checkpoints), replay.Check{}, 30, replay.NotRepeatable)
}

// unsavedCounter returns a system that counts its steps in a variable that checkpoints do not save.
func unsavedCounter() runtime.System {
	return system("forgetful", 1, func(l *runtime.Loader) {
		total, steps := runtime.PerWorld(l, "total", int64(0)), int64(0)
		l.On(runtime.Step, func(t *runtime.Tick) error {
			steps++
			*total.Write(t) += steps
			return nil
		})
	})
}

func TestUnsavedStateShowsAfterARestore(t *testing.T) {
	p := sampleProject(t).with(unsavedCounter())
	r := p.trace(trace.Checkpoints)
	if !p.verify(r, replay.Check{}).OK() {
		t.Fatal("a straight replay cannot see it")
	}
	p.expectDivergence(r, replay.Check{Split: true}, 61, replay.UnsavedState)
	d := p.expectDivergence(r, replay.Check{Seek: scene.Tick(70)}, 61, replay.UnsavedState)
	// 1 + … + 61, against 1 + … + 60 and then 1.
	expectJSON(t, d.Differences, `[{"member":"forgetful","oid":"","field":"total","system":"forgetful","expected":1891,"actual":1831,"delta":60,"ulps":0}]`)
}

func TestSharedFieldsDecideWhereTheFieldsDiffer(t *testing.T) {
	scorer := func(field string, skip int64) runtime.System {
		return system("scorer", 1, func(l *runtime.Loader) {
			runtime.PerWorld(l, field, int64(7))
			score := runtime.PerWorld(l, "score", int64(0))
			l.On(runtime.Step, func(t *runtime.Tick) error {
				if t.Tick != skip {
					*score.Write(t)++
				}
				return nil
			})
		})
	}
	p := sampleProject(t)
	r := p.with(scorer("old", -1)).trace(trace.Checkpoints)
	got := p.with(scorer("new", -1)).verify(r, replay.Check{Seek: scene.Tick(400)})
	if !got.OK() || got.Checked != 401 || !slices.Equal(got.FieldsAdded, []string{"scorer.new"}) || !slices.Equal(got.FieldsRemoved, []string{"scorer.old"}) {
		t.Errorf("got %+v", got)
	}
	if d := p.with(scorer("new", 33)).expectDivergence(r, replay.Check{}, 33, replay.BehaviourChanged); !slices.Equal(d.Fields, []string{"score"}) {
		t.Errorf("names %v", d.Fields)
	}
}

func TestAnEntityIsNamedByItsWorldAndIndex(t *testing.T) {
	swarm := func(size float64) runtime.System {
		return system("hive", 1, func(l *runtime.Loader) {
			w := ecs.NewWorld()
			sizes, err := ecs.Register[float64](w, "size")
			l.Fail(err)
			l.Attach("bees", ecs.NewScheduler(w))
			l.On(runtime.Step, func(t *runtime.Tick) error {
				if t.Tick == 3 {
					sizes.Add(w.Create(), size)
				} else if t.Tick < 3 {
					sizes.Add(w.Create(), 1)
				}
				return nil
			})
		})
	}
	p := sampleProject(t)
	d := p.with(swarm(1.5)).expectDivergence(p.with(swarm(1)).trace(trace.Frames), replay.Check{}, 3, replay.BehaviourChanged)
	expectJSON(t, d.Differences, `[{"member":"bees","oid":"#2","field":"size","system":"hive","expected":1,"actual":1.5,"delta":0.5,"ulps":2251799813685248}]`)
}

func (p *project) diff(a, b *trace.Reader) *replay.Comparison {
	p.Helper()
	c, err := replay.Diff(p.Context(), a, b, p.options())
	p.must(err)
	return c
}

func TestDiffNamesInputsAndMeasuresDrift(t *testing.T) {
	p := sampleProject(t)
	a := p.trace(trace.Hashes)
	p.edit("inputs.csv", "10,1,", "10,0.5,")
	p.edit("objects.csv", "red", "green")
	c := p.diff(a, p.trace(trace.Checkpoints))
	if d := c.Divergence; c.OK() || d.Tick != 11 || d.Cause != replay.InputsChanged || *d.ValuesTick != 11 || d.Systems[0] != "actors" {
		t.Fatalf("got %+v", d)
	}
	expectJSON(t, c.Input, `[{"tick":10,"seat":0,"action":"move_x","expected":1,"actual":0.5}]`)
	// For 40 ticks, 1 m/s slower.
	if d := c.Drift; d.Position != 40.0/64 || d.Tick != 50 || d.OID != "ball" || d.Rotation != 0 || d.Compared != 390 || d.Points[len(d.Points)-1].Position != 0 {
		t.Errorf("got %+v", d)
	}
}

func TestDiffOfRunsWithTheSameState(t *testing.T) {
	p := sampleProject(t)
	a := p.trace(trace.Frames)
	p.edit("objects.csv", "red", "green")
	if c := p.diff(a, p.trace(trace.Hashes)); !c.OK() || c.SceneChanged != 1 || c.Scene[0].Column != "color" {
		t.Errorf("got %+v", c)
	}
	p.edit("scene.yaml", "ticks: 400", "ticks: 300")
	if c := p.diff(a, p.trace(trace.Hashes)); c.OK() || c.Divergence.Tick != 301 || c.Ticks != [2]int64{400, 300} {
		t.Errorf("a shorter run gives %+v", c)
	}
}

func TestDiffUsesStoredStateWithoutTheSystems(t *testing.T) {
	p := sampleProject(t)
	a, b := p.with(rockMover(1, noMove)).trace(trace.Checkpoints), p.with(rockMover(2, nudgeAt(137))).trace(trace.Frames)
	c := p.diff(a, b)
	if d := c.Divergence; d.Tick != 137 || d.Cause != replay.VersionChanged || *d.ValuesTick != 137 || d.Differences[0].ULPs != 1 || c.Drift.Compared != 5 {
		t.Errorf("got %+v and %+v", d, c.Drift)
	}
}

func TestDiffBlamesNeitherAColourNorATickThatOneRunLacks(t *testing.T) {
	p := sampleProject(t).with(rockMover(1, noMove))
	a := p.trace(trace.Hashes)
	p.edit("objects.csv", "red", "green")
	b := p.with(rockMover(1, nudgeAt(30))).trace(trace.Hashes)
	for _, c := range []*replay.Comparison{p.diff(a, b), p.diff(b, a)} {
		if c.Divergence.Cause != replay.BehaviourChanged {
			t.Errorf("the cause is %s", c.Divergence.Cause)
		}
	}

	p = sampleProject(t).with(rockMover(1, func(t *runtime.Tick, _ *geom.Vec3) {
		if t.Tick == 121 {
			t.FailCheck("calm", scene.NoRow)
		}
	}))
	long := p.trace(trace.Hashes)
	p.edit("scene.yaml", "ticks: 400", "ticks: 50")
	if d := p.diff(p.trace(trace.Hashes), long).Divergence; d.Tick != 51 || d.Unmet != nil {
		t.Errorf("got %+v", d)
	}
}

func TestARenameHidesNoRealChange(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Checkpoints)
	p.edit("scene.yaml", "id: scene", "id: world")
	p.edit("scene.yaml", "id: player", "id: hero")
	p.edit("objects.csv", "door,", "dorm,")
	p.edit("scene.yaml", "oid: door", "oid: dorm")
	p.edit("scene.yaml", "oid: door", "oid: dorm")
	p.edit("scene.yaml", "speed: 2", "speed: 3")
	d := p.expectDivergence(r, p.againstToday(), 11, replay.SceneChanged)
	if !slices.Equal(d.Systems, []string{"actors"}) || d.Differing != 1 || d.Scene[0].Column != "speed" || d.SceneChanged != 4 {
		t.Errorf("got %+v", d)
	}
}

func TestAnInsertedKeyIsOneChange(t *testing.T) {
	p := sampleProject(t)
	r := p.trace(trace.Hashes)
	p.edit("scene.yaml", "{time: 2,", "{time: 1, oid: door, x: 0, y: 5, z: 1}, {time: 2,")
	if d := p.expectDivergence(r, p.againstToday(), 33, replay.SceneChanged); d.SceneChanged != 1 || d.Scene[0].Expected != nil || d.Scene[0].Row != 2 {
		t.Errorf("got %+v", d.Scene)
	}
}

func TestAVersionChangeDoesNotExplainAnotherSystemsDivergence(t *testing.T) {
	other := func(version int) runtime.System { return system("other", version, func(*runtime.Loader) {}) }
	p := sampleProject(t)
	p.with(other(2), rockMover(1, nudgeAt(20))).expectDivergence(p.with(other(1), rockMover(1, noMove)).trace(trace.Hashes), replay.Check{}, 20, replay.BehaviourChanged)
}

func TestASystemThatNoLongerPlaysIsADivergence(t *testing.T) {
	scorer := unsavedCounter()
	scorer.Ports = []scene.Port{scene.Table[struct{ Points int }]("scores")}
	p := sampleProject(t).with(scorer)
	p.edit("scene.yaml", "members:", "members:\n  - {scores: []}")
	r := p.trace(trace.Hashes)
	p.edit("scene.yaml", "\n  - {scores: []}", "")
	if d := p.expectDivergence(r, p.againstToday(), 0, replay.SceneChanged); !slices.Equal(d.Systems, []string{"forgetful"}) {
		t.Errorf("names %v", d.Systems)
	}
}

func TestDriftIsUnknownWithoutStateAfterTheDivergence(t *testing.T) {
	p := sampleProject(t)
	p.with(rockMover(1, noMove)).golden("a", replay.Plan{Header: trace.Header{Detail: trace.Hashes}})
	if v := p.with(rockMover(1, nudgeAt(100))).gate(replay.Gate{})["a"]; v.Divergence == nil || v.Drift != nil {
		t.Errorf("got %+v", v.Drift)
	}
}
