package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// shapesOfAField declares the field score in each way that a field can be. All of them hold zeros, and
// the scene has one object, so that some even have the same bytes.
func shapesOfAField() map[string]func(*runtime.Loader) {
	return map[string]func(*runtime.Loader){
		"absent":   func(*runtime.Loader) {},
		"derived":  func(l *runtime.Loader) { runtime.PerWorld(l, "score", 0.0, runtime.Derived()) },
		"unhashed": func(l *runtime.Loader) { runtime.PerWorld(l, "score", 0.0, runtime.Unhashed()) },
		"world":    func(l *runtime.Loader) { runtime.PerWorld(l, "score", 0.0) },
		"integer":  func(l *runtime.Loader) { runtime.PerWorld(l, "score", int64(0)) },
		"wider":    func(l *runtime.Loader) { runtime.PerWorld(l, "score", [2]float64{}) },
		"a, b":     func(l *runtime.Loader) { runtime.PerWorld(l, "score", struct{ A, B int32 }{}) },
		"b, a":     func(l *runtime.Loader) { runtime.PerWorld(l, "score", struct{ B, A int32 }{}) },
		"object":   func(l *runtime.Loader) { runtime.PerObject[float64](rockOf(l), "score", nil) },
		"table":    func(l *runtime.Loader) { runtime.NewTable[float64](l, "score") },
		"event":    func(l *runtime.Loader) { runtime.NewEvent[float64](l, "score") },
	}
}

func TestEveryChangeOfAFieldsShapeFailsAndCanBeUpdated(t *testing.T) {
	hashed := func(shape string) bool { return !slices.Contains([]string{"absent", "derived", "unhashed"}, shape) }
	for _, objects := range []string{"[{oid: rock}]", "[{oid: a}, {oid: rock}]"} {
		p := newProject(t, "scene.yaml", "ticks: 3\nmembers: [{objects: "+objects+"}]")
		for was, declareOld := range shapesOfAField() {
			for now, declareNew := range shapesOfAField() {
				old, today := p.with(system("rules", 1, declareOld)), p.with(system("rules", 1, declareNew))
				old.golden("a", replay.Plan{})
				a, b := old.trace(trace.Checkpoints), today.trace(trace.Hashes)
				lost := was != now && hashed(was)
				v := today.gate(replay.Gate{})["a"]
				if v.OK == lost || v.Err != nil || today.verify(a, today.againstToday()).OK() == lost {
					t.Fatalf("%s to %s: got %+v", was, now, v)
				}
				if lost && (v.Divergence.Tick != 0 || !slices.Equal(v.Divergence.Fields, []string{"score"})) {
					t.Fatalf("%s to %s: got %+v", was, now, v.Divergence)
				}
				if differs := was != now && (hashed(was) || hashed(now)); today.diff(a, b).OK() == differs {
					t.Fatalf("%s to %s: diff is wrong", was, now)
				}
				if lost && (!today.gate(replay.Gate{Update: true})["a"].Updated || !today.gate(replay.Gate{Strict: true})["a"].OK) {
					t.Fatalf("%s to %s: the update does not mend it", was, now)
				}
			}
		}
	}
}

// counters returns a system with a field for each name, which counts up by its step from tick 5 on.
func counters(steps map[string]int64) runtime.System {
	return system("rules", 1, func(l *runtime.Loader) {
		for name, step := range steps {
			value := runtime.PerWorld(l, name, int64(0))
			l.On(runtime.Step, func(t *runtime.Tick) error {
				*value.Write(t) = step * max(t.Tick-4, 0)
				return nil
			})
		}
	})
}

func TestRenamedFieldsAreFoundByTheirValues(t *testing.T) {
	p := newProject(t, "scene.yaml", "ticks: 9\nmembers: [{objects: [{oid: a}]}]")
	r := p.with(counters(map[string]int64{"a": 1, "b": 2, "c": 2, "m": 7})).trace(trace.Hashes)
	for name, c := range map[string]struct {
		today    map[string]int64
		diverges int64
	}{
		"in another order, with a new one": {map[string]int64{"m": 7, "w": 2, "x": 9, "y": 2, "z": 1}, -1},
		"one with other values":            {map[string]int64{"m": 7, "x": 2, "y": 2, "z": 3}, 5},
		"two merged into one":              {map[string]int64{"m": 7, "x": 2, "z": 1}, 0},
		"two that were alike, one no more": {map[string]int64{"m": 7, "x": 2, "y": 4, "z": 1}, 5},
	} {
		got := p.with(counters(c.today)).verify(r, replay.Check{})
		if got.OK() != (c.diverges < 0) || !got.OK() && got.Divergence.Tick != c.diverges || len(got.FieldsRemoved) != 3 {
			t.Errorf("%s: got %+v, %+v", name, got, got.Divergence)
		}
	}
}

// The two runs differ for one tick, in a value that was searched for to have the same 16-bit mark.
func TestAnAddedFieldDoesNotWeakenTheComparisonToMarks(t *testing.T) {
	blip := func(value int64, extra bool) runtime.System {
		return system("rules", 1, func(l *runtime.Loader) {
			score := runtime.PerWorld(l, "score", int64(0))
			if extra {
				runtime.PerWorld(l, "extra", false)
			}
			l.On(runtime.Step, func(t *runtime.Tick) error {
				*score.Write(t) = map[int64]int64{2: value}[t.Tick]
				return nil
			})
		})
	}
	markOf := func(value int64) uint16 {
		column := ecs.NewColumn(ecs.Layout{{Kind: ecs.Int64}}, 1)
		*ecs.Dense[int64]{Column: column}.At(0) = value
		return uint16(state.HashColumn(column))
	}
	twin := int64(1)
	for want := markOf(0); markOf(twin) != want; {
		twin++
	}
	p := newProject(t, "scene.yaml", "ticks: 4\nmembers: [{objects: [{oid: a}]}]")
	p.with(blip(twin, true)).expectDivergence(p.with(blip(0, false)).trace(trace.Checkpoints), replay.Check{}, 2, replay.BehaviourChanged)
}

func TestATraceStillOpensWhenAFieldIsGone(t *testing.T) {
	p := newProject(t, "scene.yaml", "ticks: 9\nmembers: [{objects: [{oid: a}]}]")
	r := p.with(counters(map[string]int64{"a": 1, "b": 2})).trace(trace.Hashes)
	player := replay.NewPlayer(t.Context(), r, p.with(counters(map[string]int64{"a": 1})).options())
	defer player.Close()
	frame, err := player.Frame(7)
	p.must(err)
	if got, err := state.Read[int64](frame, "rules", "a"); err != nil || got[0] != 3 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestANewDefaultIsAChangeOfVersionAndNotOfTheScene(t *testing.T) {
	type row1 struct {
		Object scene.Row `lsd:"oid,key"`
		Gain   float64   `lsd:"gain" default:"1"`
	}
	type row2 struct {
		Object scene.Row `lsd:"oid,key"`
		Gain   float64   `lsd:"gain" default:"2"`
		Bias   float64   `lsd:"bias"`
	}
	ports := [2]scene.Port{scene.Table[row1]("amps"), scene.Table[row2]("amps")}
	load := func(l *runtime.Loader) error {
		runtime.PerObject(runtime.Objects(l, scene.Table[row1]("amps")), "gain", func(r row1) float64 { return r.Gain })
		return nil
	}
	first := runtime.System{Name: "amp", Version: 1, Ports: ports[:1], Load: load}
	second := runtime.System{Name: "amp", Version: 2, Ports: ports[1:], Params: scene.Params[struct{ K float64 }](), Load: load}
	p := newProject(t, "scene.yaml", "ticks: 2\nmembers: [{objects: [{oid: a}]}, {version: 1, amps: [{oid: a}]}]")
	p.with(first).golden("a", replay.Plan{})
	p = p.with(first, second)
	if v := p.gate(replay.Gate{})["a"]; !v.OK || v.SceneChanged != 0 {
		t.Errorf("a second version changes the first: %+v", v)
	}
	p.edit("scene.yaml", "version: 1", "version: 2")
	for _, program := range []*project{p, p.with(second)} { // the second has dropped the old version
		if v := program.gate(replay.Gate{})["a"]; v.OK || v.Divergence.Cause != replay.VersionChanged {
			t.Errorf("got %+v", v.Divergence)
		}
	}
}

// swapped returns a comparison's JSON with its two sides exchanged.
func swapped(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = swapped(v[i])
		}
	case map[string]any:
		other := map[string]string{"expected": "actual", "actual": "expected", "fields_added": "fields_removed", "fields_removed": "fields_added"}
		result := map[string]any{}
		for key, value := range v {
			if to, found := other[key]; found {
				result[to] = value
			} else {
				result[key] = swapped(value)
			}
		}
		if ticks, found := result["last_ticks"].([]any); found {
			slices.Reverse(ticks)
		}
		return result
	}
	return v
}

func TestSwappingTwoTracesOnlySwapsTheSides(t *testing.T) {
	edits := [][3]string{
		{"scene.yaml", "speed: 2", "speed: 3"},
		{"scene.yaml", "ticks: 100", "ticks: 60"},
		{"scene.yaml", "members:", "members:\n  - {variables: [{name: score}]}"},
		{"scene.yaml", "end: 200}", "end: 200}\n  - {checks: [{name: early, require: time < 0.5}]}"},
		{"objects.csv", "rock,9,9,0,,,,,\n", "rock,9,9,0,,,,,\nzebra,1,1,1,,,,,\n"},
		{"objects.csv", "ball,0,0,0,,,,,red", "ball,0,0,0,,,,,green"},
		{"inputs.csv", "10,1,", "12,1,"},
	}
	random, base := rand.New(rand.NewPCG(14, 2)), sampleProject(t)
	movers := []runtime.System{rockMover(1, noMove), rockMover(1, noMove), rockMover(1, nudgeAt(20)), rockMover(2, nudgeAt(40))}
	variant := func() (*trace.Reader, string) {
		p, chosen := sampleProject(t), []string{}
		p.edit("scene.yaml", "ticks: 400", "ticks: 100")
		for _, e := range edits {
			if random.IntN(6) == 0 {
				p.edit(e[0], e[1], e[2])
				chosen = append(chosen, e[2])
			}
		}
		mover := random.IntN(len(movers))
		return p.with(movers[mover]).trace(details()[random.IntN(3)]), fmt.Sprint(mover, chosen)
	}
	causes := map[replay.Cause]bool{}
	for trial := range 40 {
		a, first := variant()
		b, second := variant()
		p := base.with(movers[0])
		if trial%4 == 0 { // a program that lacks the system
			p = base
		}
		var sides [2]any
		for i, c := range []*replay.Comparison{p.diff(a, b), p.diff(b, a)} {
			text, err := json.Marshal(c)
			p.must(err)
			p.must(json.Unmarshal(text, &sides[i]))
			if !c.OK() {
				causes[c.Divergence.Cause] = true
			}
		}
		if diff := cmp.Diff(sides[0], swapped(sides[1])); diff != "" {
			t.Fatalf("%s against %s:\n%s", first, second, diff)
		}
		if strings.Contains(first, "score") != strings.Contains(second, "score") && p.diff(a, b).OK() {
			t.Fatalf("%s against %s: a variable that one side lacks is no difference", first, second)
		}
	}
	if len(causes) < 4 {
		t.Errorf("the pairs cover only %v", causes)
	}
}

func TestDiffListsNoInputThatNeitherRunWasGiven(t *testing.T) {
	p := sampleProject(t)
	lasting := func(ticks int64) *trace.Reader {
		return p.open(p.record(trace.Header{Settings: trace.Settings{Length: scene.Tick(ticks)}}))
	}
	if c := p.diff(lasting(10), lasting(20)); c.OK() || c.Input != nil || c.Divergence.Input != nil {
		t.Errorf("got %+v", c)
	}
}

func TestTheGateShowsBothADivergenceAndALaterFailure(t *testing.T) {
	p := newProject(t, "scene.yaml", "ticks: 60\nmembers: [{objects: [{oid: a, position: [0, 0, 0]}]}, {motion: [{oid: a, velocity: [1, 0, 0]}]},"+
		" {checks: [{name: inside, objects: a, require: position.x < 1.24}]}]")
	p.golden("a", replay.Plan{})
	p.edit("scene.yaml", "[0, 0, 0]", "[0.5, 0, 0]")
	if v := p.gate(replay.Gate{})["a"]; v.Divergence == nil || v.Divergence.Tick != 0 || v.Failure == nil || v.Failure.Tick != 45 || v.Trouble() {
		t.Errorf("got %+v", v)
	}
}
