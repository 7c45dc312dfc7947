package view

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (w writtenPage) expectWarning(t *testing.T, text string) {
	t.Helper()
	inPage := slices.ContainsFunc(w.Notes, func(note string) bool { return strings.Contains(strings.ToLower(note), strings.ToLower(text)) })
	inSummary := slices.ContainsFunc(w.summary.Warnings, func(e *fault.Error) bool { return strings.Contains(e.Error(), text) })
	if !inPage || !inSummary {
		t.Errorf("expected %q in the page's notes %q and in the warnings %v", text, w.Notes, w.summary.Warnings)
	}
}

// swarm returns a scene of objects that jump about. Object b7 is disabled in the step that starts at the tick disable.
func swarm(objects, ticks, disable int) (manifest string, files []string) {
	table := "oid,x,y,z,scale\nfloor,0.123456789,0,0,100\n"
	for i := range objects {
		table += fmt.Sprintf("b%d,%d,0,0,1\n", i, i)
	}
	return fmt.Sprintf(`
ticks: %d
inputs: [{tick: %d, command: disable, payload: '{"object": "b7"}'}]
members:
- {id: scene, objects: objects.csv}
- {id: jumps, kernels: [{objects: "b*", set: position.z, to: "sin(1000 * time * time + position.x)"}]}`, ticks, disable), []string{"objects.csv", table}
}

func recordSwarm(t testing.TB, objects, ticks, disable int) Trace {
	manifest, files := swarm(objects, ticks, disable)
	return record(t, systems.Builtin(), "swarm", manifest, files...)
}

func TestThinningKeepsTheDivergenceAndTheEnds(t *testing.T) {
	w := writeBuiltin(t, 250_000, recordSwarm(t, 60, 9001, 1008), recordSwarm(t, 60, 7013, 5000))
	every := w.summary.Every
	if every < 2 || w.summary.Bytes < 190_000 {
		t.Fatalf("one tick in %d takes %d bytes", every, w.summary.Bytes)
	}
	for i, end := range []int64{9001, 7013} {
		var want []int64
		for tick := range end + 1 {
			if tick%every == 0 || slices.Contains([]int64{1008, 1009, 7013, 9001}, tick) {
				want = append(want, tick)
			}
		}
		expect(t, "ticks", w.Runs[i].Ticks, want)
	}
	expect(t, "divergence", w.Findings[0].Tick, 1009)
	expect(t, "lit", w.highlighted(), []string{"b7"})
	w.expectWarning(t, fmt.Sprintf("thinned to at most 250 kB: one tick in every %d", every))
}

func TestValuesAreRoundedBeforeTicksAreDropped(t *testing.T) {
	one := recordSwarm(t, 60, 600, 0)
	whole := writeBuiltin(t, DefaultSize, one)
	expect(t, "notes", whole.Notes, []string{})
	w := writeBuiltin(t, whole.summary.Bytes-1, one)
	expect(t, "rounded and frames", []any{whole.summary.Rounded, w.summary.Rounded, w.summary.Frames}, []any{false, true, 601})
	if len(w.Notes) != 1 || !strings.Contains(w.Notes[0], "rounded") {
		t.Errorf("the notes are %q", w.Notes)
	}
}

func TestTooManyObjects(t *testing.T) {
	w := writeBuiltin(t, MinSize, recordSwarm(t, 5000, 60, 10), recordSwarm(t, 5000, 60, 20))
	s := w.summary
	if s.Objects+s.LeftOut != 5001 || s.Objects != len(w.Objects) || s.Frames < minFrames || !slices.Contains(w.Objects, "floor") {
		t.Errorf("%d objects are shown and %d left out, at %d ticks: %v", s.Objects, s.LeftOut, s.Frames, w.Objects)
	}
	expect(t, "lit", w.highlighted(), []string{"b7"})
	w.expectWarning(t, fmt.Sprintf("%d of 5001 objects", s.Objects))
}

func TestMeshesThatCannotFit(t *testing.T) {
	var obj strings.Builder
	for i := range 9000 {
		fmt.Fprintln(&obj, "v", math.Sin(float64(i*i)), math.Cos(float64(i)), i)
		if i%3 == 2 {
			fmt.Fprintln(&obj, "f -1 -2 -3")
		}
	}
	rock := record(t, systems.Builtin(), "rock", "ticks: 3\nmembers: [{id: scene, objects: [{oid: rock, mesh: rock.obj}, {oid: box}]}]", "rock.obj", obj.String())
	req := Request{Traces: []Trace{rock}, Size: MinSize}
	var refusal *fault.Error
	if _, err := Write(t.Context(), io.Discard, req, replay.Options{Registry: systems.Builtin()}); !errors.As(err, &refusal) || refusal.Code != fault.Limit {
		t.Fatalf("expected a limit, found %v", err)
	}
	req.Object = "box"
	expect(t, "objects", write(t, systems.Builtin(), req).Objects, []string{"box"})
}

func TestObjectsAreMatchedByName(t *testing.T) {
	a := record(t, systems.Builtin(), "a", "ticks: 2\nmembers: [{id: scene, objects: [{oid: a}, {oid: m, position: [1, 0, 0]}, {oid: z, position: [2, 0, 0]}]}]")
	b := record(t, systems.Builtin(), "b", "ticks: 2\nmembers: [{id: scene, objects: [{oid: m, position: [1, 0, 0]}, {oid: n, mesh: sphere}]}, {id: more, objects: [{oid: z, position: [2, 0, 0]}, {oid: zz}]}]")
	w := writeBuiltin(t, 0, a, b)
	expect(t, "objects", w.Objects, []string{"a", "m", "z", "n", "zz"})
	expect(t, "slots", [][]int{w.Runs[0].Objects, w.Runs[1].Objects}, [][]int{{0, 1, 2}, {1, 2, 3, 4}})
	expect(t, "meshes", w.Runs[1].Meshes, []int{0, 0, 1, 0})
	if lit := w.highlighted(); slices.Contains(lit, "m") || !slices.Contains(lit, "a") || !slices.Contains(lit, "n") {
		t.Errorf("%v are lit", lit)
	}
}

type stove struct {
	Object scene.Row `lsd:"oid,key"`
}

// heating returns a registry with a user's system. Its field heat rises by 1 each tick until the tick from, and then at the rate by.
func heating(from int64, by float64) runtime.Registry {
	port := scene.Table[stove]("stoves")
	return systems.Builtin().With(runtime.System{Name: "heating", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		stoves := runtime.Objects(l, port)
		heat := runtime.PerObject(stoves, "heat", func(stove) float64 { return 0 })
		l.On(runtime.Step, func(t *runtime.Tick) error {
			if at := heat.At(t, stoves.Rows()[0].Object); t.Tick < from {
				*at++
			} else {
				*at += by
			}
			return nil
		})
		return nil
	}})
}

const kitchen = "ticks: 700\nmembers: [{id: scene, objects: [{oid: pot}, {oid: table}]}, {id: heat, stoves: [{oid: pot}]}]"

func ticksUpTo(last int64, more ...int64) (ticks []int64) {
	for tick := range last + 1 {
		ticks = append(ticks, tick)
	}
	return append(ticks, more...)
}

func TestATraceThatNoLongerReplays(t *testing.T) {
	req := Request{Traces: []Trace{record(t, heating(0, 1), "kitchen", kitchen)}}
	expect(t, "runs while it replays", write(t, heating(0, 1), req).summary.Runs, []string{"kitchen"})

	w := write(t, heating(40, 2), req)
	expect(t, "runs", w.summary.Runs, []string{"recorded", "now"})
	expect(t, "divergence", []any{w.summary.Divergence.Tick, w.summary.Divergence.Cause}, []any{int64(40), replay.BehaviourChanged})
	expect(t, "recorded ticks", w.Runs[0].Ticks, ticksUpTo(39, 300, 600, 700))
	expect(t, "today's ticks", w.Runs[1].Ticks, ticksUpTo(700))
	expect(t, "lit", w.highlighted(), []string{"pot"})
	w.expectWarning(t, "only where the trace stores it")

	w = write(t, heating(40, math.NaN()), req)
	expect(t, "the ticks of a run that now fails", w.Runs[1].Ticks, ticksUpTo(39))
	expect(t, "its failure", w.Findings[len(w.Findings)-1].Title, "now: Fails at tick 40")
}

func TestAProgramThatLacksASystem(t *testing.T) {
	w := writeBuiltin(t, 0, record(t, heating(0, 1), "kitchen", kitchen))
	expect(t, "ticks", w.Runs[0].Ticks, []int64{0, 300, 600, 700})
	if !slices.ContainsFunc(w.Runs[0].Fields, func(f field) bool { return f.Name == "heat" && f.Rows.Len() == 1 }) {
		t.Errorf("the fields are %v", w.Runs[0].Fields)
	}
	w.expectWarning(t, `lacks the system "heating"`)
}

func TestAFailedRun(t *testing.T) {
	registry := heating(40, math.NaN())
	w := write(t, registry, Request{Traces: []Trace{record(t, registry, "kitchen", kitchen)}})
	expect(t, "runs", w.summary.Runs, []string{"kitchen"})
	expect(t, "ticks", w.Runs[0].Ticks, ticksUpTo(39))
	expect(t, "failure", []any{w.Findings[0].Title, w.highlighted()}, []any{"Fails at tick 40", []string{"pot"}})
}

// The rerun fails at a tick that is unknown until it has been played, and that a full frame store would skip.
func TestThinningKeepsTheEndOfTodaysRun(t *testing.T) {
	manifest, files := swarm(150, 9001, 1008)
	today := strings.Replace(manifest, "1000 *", "1001 *", 1) + "\n- {id: checks, checks: [{name: early, require: time < 140.01}]}"
	w := write(t, systems.Builtin(), Request{
		Traces: []Trace{recordSwarm(t, 150, 9001, 1008)}, Size: 250_000,
		Scene: testscene.Build(t, systems.Builtin(), today, files...).Project,
	})
	now := w.Runs[1].Ticks
	expect(t, "today's last tick", now[len(now)-1], 8401)
	expect(t, "its failure", w.Findings[1].Title, "now: Fails at tick 8401")
}

func TestATickRangeStartsWithTheHeldInputs(t *testing.T) {
	walk := record(t, systems.Builtin(), "walk", `
ticks: 100
inputs: [{tick: 1, move_position: [1, 0, 0]}, {tick: 5, move_x: 0.5}, {tick: 30, move_x: -1}, {tick: 90, move_x: 0}]
members: [{id: scene, objects: [{oid: ball}]}, {id: player, actors: [{oid: ball}]}]`)
	w := write(t, systems.Builtin(), Request{Traces: []Trace{walk}, From: scene.Tick(20), To: scene.Tick(32)})
	expect(t, "ticks", w.Runs[0].Ticks, ticksUpTo(32)[20:])
	expect(t, "markers", w.Runs[0].Tracks[0].Markers, []marker{{5, 5, 1, 0.5, 0.5, 0.5, nil}, {30, 30, 1, -1, -1, -1, nil}})
}

func TestARestoreBringsBackWhatTheSeatsHeld(t *testing.T) {
	w := testscene.Build(t, systems.Builtin(), "members: [{objects: [{oid: ball}]}, {actors: [{oid: ball}]}]").Load(t, 1)
	recorder, err := replay.Create(w.World, filepath.Join(t.TempDir(), "a.lsdt"), trace.Header{})
	must(t, err)
	must(t, recorder.Step(state.Input{Samples: []state.Sample{{Action: "move_x", Value: 0.5}}}))
	moving := runtime.RestoreCommand(w.Frame())
	for _, commands := range [][]state.Command{{runtime.RestoreCommand(nil)}, nil, {moving}, nil} {
		must(t, recorder.Step(state.Input{Commands: commands}))
	}
	must(t, recorder.Close())
	reader, err := trace.OpenFile(recorder.Path())
	must(t, err)
	defer reader.Close()
	expect(t, "markers", writeBuiltin(t, 0, Trace{"a", reader}).Runs[0].Tracks[0].Markers,
		[]marker{{0, 0, 1, 0.5, 0.5, 0.5, nil}, {2, 2, 1, 0, 0, 0, nil}, {4, 4, 1, 0.5, 0.5, 0.5, nil}})
}
