package view

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

const walkAndCook = `
edition: 1
ticks: 60
inputs: [{tick: 10, move_x: 1}, {tick: 30, move_x: 0}]
members:
- {id: scene, objects: [{oid: ball}, {oid: pot}, {oid: stone, position: [0, 5, 1], rotation: [0.6, 0, 0, 0.8]}]}
- {id: player, actors: [{oid: ball, speed: 2}]}
- {id: heat, stoves: [{oid: pot}]}
- {id: physics, bodies: [{oid: stone, body: dynamic}, {oid: pot, body: static, collider: plane}]}
- {id: checks, checks: [{objects: ball, require: position.x < 100}]}
`

// erratic returns a registry whose stove heats at another rate each time that it is loaded.
func erratic() runtime.Registry {
	loads := 0.0
	s, _ := heating(0, 1).Find("heating", 1)
	s.Load = func(l *runtime.Loader) error {
		loads++
		next, _ := heating(20, loads+1).Find("heating", 1)
		return next.Load(l)
	}
	return systems.Builtin().With(s)
}

// cardText returns all the rows of a page's cards.
func (w writtenPage) cardText() (text string) {
	for _, f := range w.Findings {
		text += f.Title + "\n"
		for _, s := range f.Sections {
			text += s.Title + "\n"
			for _, row := range s.Rows {
				text += strings.Join(row, ": ") + "\n"
			}
		}
	}
	return text
}

func (w writtenPage) expectOnCards(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(w.cardText(), text) {
			t.Errorf("expected %q on the cards:\n%s", text, w.cardText())
		}
	}
}

// The page is compared with a gate that finds the golden and its scene on the disk.
func TestThePageHasTheGatesVerdict(t *testing.T) {
	const tolerant = "ticks: 60\ncompare: {tolerance: 0.1}"
	seed := uint64(1)
	for name, c := range map[string]struct {
		before, edits []string // pairs of old and new text, before and after the recording
		plan          replay.Plan
		today         runtime.Registry
		cause         replay.Cause
		passes        bool
		lastTick      int64 // of today's run, if there is a second run
		card          string
	}{
		"nothing":          {passes: true, card: "passed: 61 ticks checked"},
		"a harmless edit":  {edits: []string{"< 100", "< 99"}, passes: true, card: "Changed, with the same state"},
		"a colour":         {edits: []string{"{oid: ball}", "{oid: ball, color: red}"}, passes: true, card: "picture: the scene as it was recorded"},
		"a parameter":      {edits: []string{"speed: 2", "speed: 3"}, cause: replay.SceneChanged, lastTick: 60, card: "player/ball speed: 2 → 3"},
		"the inputs":       {edits: []string{"tick: 30", "tick: 40"}, cause: replay.InputsChanged, lastTick: 60, card: "tick 30 seat 0 move_x: 0 → 1"},
		"both":             {edits: []string{"tick: 10", "tick: 5", "speed: 2", "speed: 3"}, cause: replay.InputsChanged, lastTick: 60, card: "Diverges at tick 6"},
		"a longer run":     {edits: []string{"ticks: 60", "ticks: 90"}, cause: replay.SceneChanged, lastTick: 90, card: "ticks: 60 → 90"},
		"a shorter run":    {edits: []string{"ticks: 60", "ticks: 45"}, cause: replay.SceneChanged, lastTick: 45, card: "ticks: 60 → 45"},
		"a version":        {edits: []string{"edition: 1", "edition: 2"}, cause: replay.VersionChanged, lastTick: 60, card: "physics version: 1 → 2"},
		"the code":         {today: heating(20, 2), cause: replay.BehaviourChanged, lastTick: 60, card: "the code of heating has changed"},
		"no repeatability": {today: erratic(), cause: replay.NotRepeatable, lastTick: 60, card: "map order"},
		"a new failure":    {edits: []string{"< 100", "< 0.49"}, lastTick: 25, card: "now: Fails at tick 2"},
		"an old failure":   {before: []string{"< 100", "< 0.5"}, card: "Fails at tick 2"},
		"bad inputs":       {edits: []string{"move_x: 0", "command: warp"}, card: "The gate fails this trace"},
		"within tolerance": {before: []string{"ticks: 60", tolerant}, edits: []string{"speed: 2", "speed: 2.01"}, passes: true, card: "within tolerance"},
		"past tolerance":   {before: []string{"ticks: 60", tolerant}, edits: []string{"speed: 2", "speed: 3"}, cause: replay.SceneChanged, lastTick: 60, card: "past 0.1"},
		"inputs of a flag": {plan: replay.Plan{Seed: &seed}, edits: []string{"tick: 30", "tick: 40"}, passes: true},
		"length of a flag": {plan: replay.Plan{Header: trace.Header{Settings: trace.Settings{Length: scene.Tick(50)}}}, edits: []string{"ticks: 60", "ticks: 90"}, passes: true},
		"a set of a flag":  {plan: replay.Plan{Header: trace.Header{Settings: trace.Settings{Sets: []string{"player/ball.speed=5"}}}}, edits: []string{"speed: 2", "speed: 3"}, passes: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, opts := t.TempDir(), replay.Options{Registry: heating(0, 1), Workers: 1}
			t.Setenv("TMPDIR", t.TempDir())
			path, goldenPath, manifest := filepath.Join(dir, "scene.yaml"), filepath.Join(dir, "a.lsdt"), walkAndCook
			build := func(edits []string) *scene.Project {
				manifest = strings.NewReplacer(edits...).Replace(manifest)
				must(t, os.WriteFile(path, []byte(manifest), 0o600))
				project, err := scene.Build(path, scene.Options{Roles: opts.Registry.Roles(), Sets: c.plan.Header.Settings.Sets})
				must(t, err)
				return project
			}
			c.plan.Project, c.plan.Header.Settings.Scene = build(c.before), "scene.yaml"
			run, err := c.plan.Load(t.Context(), opts)
			must(t, err)
			if _, err := run.RecordFile(goldenPath); run.World.Failure() == nil {
				must(t, err)
			}
			must(t, run.World.Close())

			today := build(c.edits)
			if c.today.Systems() != nil {
				opts.Registry = c.today
			}
			verdicts, err := replay.Gate{Paths: []string{goldenPath}}.Run(t.Context(), opts)
			must(t, err)
			golden, err := trace.OpenFile(goldenPath)
			must(t, err)
			defer golden.Close()
			v, w := verdicts[0], write(t, opts.Registry, Request{Traces: []Trace{{"a", golden}}, Scene: today})

			expect(t, "the gate passes, and the page is green", []bool{v.OK, w.Findings[0].Kind == "agreement"}, []bool{c.passes, c.passes})
			expect(t, "the gate's result", []bool{w.summary.Gate.OK, w.summary.Gate.Error != nil}, []bool{v.OK, v.Err != nil})
			if v.Failure != nil && v.Divergence == nil { // the card says it once
				w.expectOnCards(t, c.card, "gate: failed\n")
				expect(t, "mentions of the failure", strings.Count(w.cardText(), strings.SplitN(v.Failure.Error(), ": ", 2)[1]), 1)
			} else {
				w.expectOnCards(t, c.card, "gate: "+report.StatusOf(v).String()+": "+report.Headline(v))
			}
			if c.cause != "" {
				expect(t, "cause", w.summary.Divergence.Cause, c.cause)
			}
			if c.cause != replay.NotRepeatable {
				want, _ := json.Marshal([]any{v.Divergence, v.Drift})
				got, _ := json.Marshal([]any{w.summary.Divergence, w.summary.Drift})
				expect(t, "divergence and drift", string(got), string(want))
			}
			if now := w.Runs[len(w.Runs)-1].Ticks; c.lastTick > 0 {
				expect(t, "runs, and today's last tick", []int64{int64(len(w.Runs)), now[len(now)-1]}, []int64{2, c.lastTick})
			}
			if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "lsd-view-*")); left != nil {
				t.Errorf("%v was left behind", left)
			}
		})
	}
}

func TestTodaysRunHasItsOwnInputs(t *testing.T) {
	registry := heating(0, 1)
	today := testscene.Build(t, registry, strings.Replace(walkAndCook, "tick: 30", "tick: 40", 1)).Project
	w := write(t, registry, Request{Traces: []Trace{record(t, registry, "a", walkAndCook)}, Scene: today})
	for i, stop := range []int64{30, 40} {
		expect(t, "the tick at which the ball is stopped", w.Runs[i].Tracks[0].Markers[1].Tick, stop)
	}
	w.expectOnCards(t, "Inputs just before: recorded\ntick 10: seat 0 move_x=1\ntick 30: seat 0 move_x=0\nInputs just before: now\ntick 10: seat 0 move_x=1\n")
}

func TestTodaysRunIsRecordedOnlyAsFarAsItIsShown(t *testing.T) {
	registry := heating(0, 1)
	manifest := strings.NewReplacer("ticks: 60", "ticks: 600", "require: position.x < 100", "require: time > 9, at: end").Replace(walkAndCook)
	today := testscene.Build(t, registry, strings.Replace(manifest, "speed: 2", "speed: 3", 1)).Project
	req := Request{Traces: []Trace{record(t, registry, "a", manifest)}, Scene: today, To: scene.Tick(20), Size: DefaultSize}
	j, err := newJob(t.Context(), req, replay.Options{Registry: registry, Workers: 1})
	must(t, err)
	defer j.close()
	pl, err := j.run()
	must(t, err)
	expect(t, "ticks recorded and shown", []int64{j.sides[1].reader.Ending().Tick, pl.summary.Last}, []int64{21, 20})
	expect(t, "failures", pl.summary.Failures, nil)
	expect(t, "findings", len(write(t, registry, req).Findings), 1)
}

// At 16 Hz and 2 m/s, the ball is at x = (tick − 8)/8 from tick 8 on.
const walkIntoACheck = `
rate: 16
ticks: 32
inputs: [{tick: 8, move_x: 1}]
members:
- {id: scene, objects: [{oid: ball}, {oid: post, position: [3, 0, 0]}]}
- {id: player, actors: [{oid: ball, speed: 2}]}
- {id: checks, checks: [{name: rule, CHECK}]}`

func TestAFailedCheckShowsItsConditionAndValues(t *testing.T) {
	for check, want := range map[string]string{
		`objects: ball, require: position.x < 1`:                    "Condition\nposition.x < 1\nmust hold: at every tick\nIts values at tick 16\nposition.x: 1\nInputs just before\ntick 8: seat 0 move_x=1\n",
		`objects: "*", require: position.x < 2`:                     "Its values at tick 0\nposition.x: 3\n",
		`objects: ball, require: position.x < 1, for: 0.25`:         "it may be false for 0.25 s\nIts values at tick 20\nposition.x: 1.5\n",
		`objects: ball, require: position.x > 9, at: end`:           "at the end of the run\nIts values at tick 32\nposition.x: 3\n",
		`objects: ball, require: not enabled, at: ever`:             "it never did\nIts values at tick 32\nenabled: true\n",
		`objects: ball, require: 'let d = 2 * position.x; d < 1'`:   "at tick 12\nd: 1\nposition.x: 0.5\nInputs",
		`objects: ball, require: 'length(position) < 1 && time>=0'`: "length(position) < 1: false\nlength(position): 1\nposition: [1, 0, 0]\ntime >= 0: true\ntime: 1\n",
		`objects: ball, require: 'sum("*", position.x) < 4'`:        "at tick 16\nsum(\"*\", position.x): 4\nInputs",
		`require: 'random() + time < 1 || time < 0.5'`:              "\ntime: ",
	} {
		w := writeBuiltin(t, 0, record(t, systems.Builtin(), "a", strings.Replace(walkIntoACheck, "CHECK", check, 1)))
		w.expectOnCards(t, want)
		if strings.Contains(w.cardText(), "\nrandom():") {
			t.Errorf("a random number is shown, which is not the one that the check drew:\n%s", w.cardText())
		}
	}
}

func TestACheckHasNoValuesFromARunThatHasChanged(t *testing.T) {
	golden := record(t, heating(0, 1), "a", strings.Replace(walkAndCook, "objects: ball, require: position.x < 100", "objects: pot, require: heat < 30", 1))
	write(t, heating(0, 1), Request{Traces: []Trace{golden}}).expectOnCards(t, "heat: 30\n")
	write(t, heating(20, 0.5), Request{Traces: []Trace{golden}}).expectOnCards(t, "heat < 30", "tick 30 no longer plays as it was recorded")
	writeBuiltin(t, 0, golden).expectOnCards(t, "heat < 30", "They cannot be had")
}

func TestADivergenceListsThePartsThatDifferAndBothRunsEvents(t *testing.T) {
	const drop = `
edition: 2
ticks: 5
members:
- {id: scene, objects: [{oid: floor, mesh: plane}, {oid: box, position: [0, 0, 0.5]}]}
- {id: physics, bodies: [{oid: floor, body: static}, {oid: box, body: dynamic}]}`
	lifted := strings.Replace(drop, "members:", "inputs: [{tick: 2, command: teleport, payload: {object: box, position: [0, 7, 9]}}]\nmembers:", 1)
	w := writeBuiltin(t, 0, record(t, systems.Builtin(), "still", drop), record(t, systems.Builtin(), "lifted", lifted))
	w.expectOnCards(t, "Inputs just before: still\nnone\nInputs just before: lifted\ntick 2: teleport", "Events at tick 3: still\nnone\nEvents at tick 3: lifted\ncontact_end: ")
	sections := w.Findings[0].Sections
	values := sections[slices.IndexFunc(sections, func(s section) bool { return s.Values != nil })].Values
	position := values[slices.IndexFunc(values, func(c comparison) bool { return c.Name == "scene/box position" })]
	y := position.Parts[slices.IndexFunc(position.Parts, func(part [3]string) bool { return part[0] == "y" })]
	for run, want := range []float64{0, 7} {
		got, err := strconv.ParseFloat(y[1+run], 64)
		must(t, err)
		expectNear(t, "y", got, want, 1e-3)
	}
}
