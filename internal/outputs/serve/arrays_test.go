package serve_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/internal/outputs/serve"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// A force pushes the sled along its rail, so its speed is force / mass × time. The stone falls.
const sled = `edition: 2
rate: 10
members:
  - {id: scene, objects: [{oid: sled}, {oid: post}, {oid: a.stone, position: [0, 9, 0]}]}
  - id: physics
    params: {sleep: false, gravity: 10}
    bodies: [{oid: sled, body: dynamic, mass: 2}, {oid: a.stone, body: dynamic}]
    joints: [{name: rail, joint: slider, a: sled, axis: [1, 0, 0], motor: force, max_force: 5, action: push}]
  - id: dice
    variables: [{name: luck, value: random()}, {name: fired}]
    kernels: [{set: fired, to: 'number(held("fire"))'}]
  - {id: task, readouts: [{name: reward, value: 'joint("rail").speed'}, {name: goal, value: '[1, 2, 3]'}]}
  - {id: checks, checks: [{name: ahead, require: 'joint("rail").position > -0.05'}]}`

type arraysReply struct {
	reply
	Trace  string
	Bytes  int
	Notes  []reply
	Layout struct {
		Actions     []state.Action
		Observation []string
		DT          float64
		Steps       int
	}
	values []float64
}

func arrays(values ...float64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return fmt.Sprintf("arrays %d\n%s", len(data), data)
}

func builderOf(manifest string) func(sets []string) (*scene.Project, error) {
	return func(sets []string) (*scene.Project, error) {
		files := fstest.MapFS{"scene.yaml": {Data: []byte(manifest)}}
		return scene.Build("scene.yaml", scene.Options{Roles: systems.Builtin().Roles(), FS: files, Sets: sets})
	}
}

// serveSled serves requests, of which none is a JSON array, and returns the replies.
func serveSled(t testing.TB, config serve.Config, requests ...string) (replies []arraysReply, traces []string) {
	t.Helper()
	config.Registry, config.Envs = systems.Builtin(), max(config.Envs, 1)
	if config.Build == nil {
		config.Build = builderOf(sled)
	}
	project, err := config.Build(nil)
	check(t, err)
	config.Bundle = project.Bundle
	s, err := serve.Open(t.Context(), config)
	check(t, err)
	var out bytes.Buffer
	check(t, s.Serve(strings.NewReader(strings.Join(requests, "\n")), &out))
	check(t, s.Close(true))
	for reader := bufio.NewReader(&out); ; {
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return replies, s.Traces()
		}
		var r arraysReply
		check(t, json.Unmarshal(line, &r))
		r.values = make([]float64, r.Bytes/8)
		check(t, binary.Read(reader, binary.LittleEndian, r.values))
		replies = append(replies, r)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestTheDefaultLayoutHasTheStateAndTheActionsRanges(t *testing.T) {
	replies, _ := serveSled(t, serve.Config{Length: scene.Tick(10)}, `{"op": "layout", "ticks": 3}`)
	l := replies[0].Layout
	want := "rail.position rail.speed " +
		"a.stone.position.x a.stone.position.y a.stone.position.z " +
		"a.stone.rotation.x a.stone.rotation.y a.stone.rotation.z a.stone.rotation.w " +
		"a.stone.velocity.x a.stone.velocity.y a.stone.velocity.z " +
		"a.stone.angular_velocity.x a.stone.angular_velocity.y a.stone.angular_velocity.z fired luck goal.x goal.y goal.z"
	expect(t, "the observation", l.Observation, strings.Fields(want))
	expect(t, "the actions", l.Actions, []state.Action{{Name: "fire", Kind: state.Button, High: 1}, {Name: "push", Kind: state.Axis, Low: -5, High: 5}})
	expect(t, "dt and steps", []float64{l.DT, float64(l.Steps)}, []float64{0.3, 4})
}

func TestOneBinaryRequestStepsEachWorldByItsOwnRow(t *testing.T) {
	replies, _ := serveSled(t, serve.Config{Envs: 4, Workers: 2},
		`{"op": "layout", "ticks": 4, "actions": ["push", "0/f*"],`+
			`"observation": ["joint(\"r*\").speed", "rail.motor_force", "*.stone.velocity.z", "kernels.fired", "goal.y"]}`,
		`{"op": "reset", "env": 1, "set": {"physics/sled.mass": 4}}`,
		arrays(1, 1, 0.4, 1, 1, 0.6, 0, 1, 1, 1, -4, 0))
	expect(t, "the rows", replies[2].values, []float64{
		0, 0.05 + 0.1 + 0.15 + 0.2, 0.2, 1, -4, 0, 2,
		0, 0.025 + 0.05 + 0.075 + 0.1, 0.1, 1, -4, 1, 2,
		0, 0, 0, 0, 0, 0, 2, // only observed
		1, -0.2 - 0.4 - 0.6, -0.6, -4, -3, 0, 2, // t² passes 0.05 in tick 3
	})
	if notes := replies[2].Notes; len(notes) != 1 || notes[0].Tick != 3 || notes[0].Check.Name != "ahead" {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestABadBinaryRequestOrLayoutChangesNothing(t *testing.T) {
	const layout = `{"op": "layout", "actions": "push", "observation": "rail.speed"}`
	for _, c := range [][2]string{
		{arrays(1, 1), "expected 32 bytes, found 16"},
		{arrays(), "expected 32 bytes, found 0"},
		{arrays(1, 1, 2, 1), "env 1: expected 1 to step"},
		{arrays(1, 1, 1, math.Inf(1)), "env 1: push of seat 0: expected a finite number"},
		{arrays(make([]float64, serve.MaxRequestBytes/8+1)...), "longer than"},
		{"arrays -8", "not a request"},
		{`{"op": "layout", "observation": "sled.speed"}`, "there is no readout, field or joint reading"},
		{`{"op": "layout", "observation": [` + strings.Repeat(`"goal",`, serve.MaxObservation/3) + `"goal"]}`, "more than 65536"},
		{`{"op": "layout", "observation": "post.velocity"}`, "post has no field velocity"},
		{`{"op": "layout", "actions": "` + strings.Repeat("?", 3_500_000) + `"}`, "longer than 4096 bytes"},
		{`{"op": "layout", "reward": "` + strings.Repeat(".", serve.MaxNameBytes+1) + `"}`, "longer than 4096 bytes"},
		{`{"op": "layout", "reward": "` + strings.Repeat("*.", serve.MaxNameBytes/2) + `"}`, "there is no readout"},
		{`{"op": "reset", "set": {"rate": 20}}`, "from 0.1 s to 0.05 s"},
		{`{"op": "reset", "set": {"physics/rail.motor": "speed"}}`, "the kind of motor that push drives"},
		{`{"op": "layout", "reward": "goal"}`, "expected one number"},
		{`{"op": "layout", "actions": ["push", "p*"]}`, "named twice"},
		{`{"op": "layout", "ticks": 0}`, "ticks: expected"},
		{`{"op": "step", "reward": "goal"}`, "takes no key of layout"},
		{`{"op": "step", "seed": 1}`, "takes no seed"},
		{`{"op": "reset", "seed": -1}`, "seed: expected"},
		{`{"op": "reset", "set": 3}`, "set: expected"},
		{`{"op": "reset", "set": {"physics.gravity": null}}`, "found null"},
		{`{"op": "reset", "set": {"physics/sled.mas": 3}}`, "no column"},
		{`{"op": "reset", "set": {"task/goal.value": "1 +"}}`, "value"},
		{`{"op": "reset", "set": "physics/rail.action=shove"}`, `nothing reads "push"`},
	} {
		replies, _ := serveSled(t, serve.Config{Envs: 2}, layout, arrays(1, 1, 1, 1), c[0], arrays(1, 1, 1, 1))
		if e := replies[2].Error; e == nil || !strings.Contains(e.Message, c[1]) || e.Hint == "" {
			t.Errorf("%.70q: got the error %+v, want %q and a hint", c[0], e, c[1])
		}
		expect(t, "the next step", replies[3].values, []float64{0, 0.1, 0.1, 0, 0.1, 0.1})
	}
	replies, _ := serveSled(t, serve.Config{}, arrays(1), `{"op": "layout"}`, `{"op": "reset", "set": ["dice/luck.value=[0, 0, 0]"]}`)
	expect(t, "with no layout", replies[0].Error.Message, "the arrays have no layout yet")
	expect(t, "with a wider variable", replies[2].Error.Message, "the overrides change which actions or observations there are")
}

func TestAResetWithASeedIsTheSameWhateverCameBefore(t *testing.T) {
	const step = `{"op": "step", "ticks": 3, "seats": {"0": {"push": 1}}}`
	const crash = `{"op": "step", "ticks": 30, "seats": {"0": {"push": -5}}}`
	seed := func(n int) string { return fmt.Sprintf(`{"op": "reset", "seed": %d}`, n) }
	replies, _ := serveSled(t, serve.Config{}, seed(1), step, crash, seed(1), step, seed(math.MaxInt64), step, seed(1), step, `{"op": "reset"}`)
	for _, i := range []int{3, 7} {
		expect(t, "the reset and the step", []reply{replies[i].reply, replies[i+1].reply}, []reply{replies[0].reply, replies[1].reply})
	}
	expect(t, "a plain reset", replies[9].State, replies[0].State)
	if replies[2].OK || !replies[5].OK || replies[5].State == replies[0].State {
		t.Errorf("the crash gave %+v, and another seed %+v", replies[2].reply, replies[5].reply)
	}
}

func TestEachResetWithOverridesHasATraceThatReplays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.lsdt")
	const step = `{"op": "step", "ticks": 3, "seats": {"0": {"push": 1}}}`
	replies, traces := serveSled(t, serve.Config{Trace: path},
		`{"op": "reset", "set": {"physics/sled.mass": 3, "physics/*.mass": 5}}`, step,
		`{"op": "reset", "seed": 7, "set": ["physics/sled.mass=4"]}`, step,
		`{"op": "reset", "seed": 8}`)
	expect(t, "the traces", traces, []string{path, strings.TrimSuffix(path, ".lsdt") + ".2.lsdt"})
	for i, sets := range [][]string{{"physics/sled.mass=3", "physics/*.mass=5"}, {"physics/*.mass=5", "dice.seed=7", "physics/sled.mass=4"}} {
		expect(t, "the reply's trace", replies[2*i].Trace, traces[i])
		r, err := trace.OpenFile(traces[i])
		check(t, err)
		expect(t, "the overrides", r.Header().Settings.Sets, sets)
		result, err := replay.Verify(t.Context(), r, replay.Check{}, replay.Options{Registry: systems.Builtin()})
		check(t, err)
		if !result.OK() || r.Ending().Tick != 3 {
			t.Errorf("%s ends at tick %d, and replays as %+v", traces[i], r.Ending().Tick, result)
		}
		check(t, r.Close())
	}
}

func TestAWorldIsDrawnWithItsOwnOverrides(t *testing.T) {
	draw := func(env int) string {
		return fmt.Sprintf(`{"op": "render", "env": %d, "size": "32x32", "aov": "depth"}`, env)
	}
	replies, _ := serveSled(t, serve.Config{Envs: 2}, draw(1), `{"op": "reset", "env": 1, "set": {"scene/*.mesh": "sphere"}}`, draw(1), draw(0))
	depth := func(i int) []byte { return replies[i].Images["depth"].Data }
	if depth(2) == nil || bytes.Equal(depth(0), depth(2)) || !bytes.Equal(depth(0), depth(3)) {
		t.Error("only the world that was reset should look different")
	}
}

func TestAResetWithOnlyAnotherSeedBuildsNothing(t *testing.T) {
	builds := 0
	counting := serve.Config{Build: func(sets []string) (*scene.Project, error) {
		builds++
		return builderOf(sled)(sets)
	}}
	reset := func(seed int, more string) string {
		return fmt.Sprintf(`{"op": "reset", "seed": %d, "set": ["physics/sled.mass=3"%s]}`, seed, more)
	}
	replies, _ := serveSled(t, counting, reset(1, ""), reset(2, ""), reset(1, ""), reset(3, `, "dice.SEED=2"`), reset(1, ""))
	expect(t, "the builds: at the start, for the mass, and for the seed in set", builds, 3)
	expect(t, "seed 2, copied and built", replies[1].State, replies[3].State)
	expect(t, "seed 1, copied and built", []string{replies[2].State, replies[4].State}, []string{replies[0].State, replies[0].State})
	if replies[0].State == replies[1].State {
		t.Error("the seed changes nothing")
	}
}

func TestAPartsMissingFieldIsPointedToItsBody(t *testing.T) {
	const leg = `edition: 2
members:
  - {id: scene, objects: [{oid: shin}, {oid: ankle}, {oid: left.toe}]}
  - {bodies: [{oid: shin, body: dynamic}]}
  - {parents: [{oid: ankle, parent: shin}, {oid: left.toe, parent: ankle}]}`
	for name, want := range map[string]string{"left.toe.velocity": "shin.velocity;", "*.toe.contact_force.z": "shin.contact_force.z;"} {
		replies, _ := serveSled(t, serve.Config{Build: builderOf(leg)}, `{"op": "layout", "observation": "`+name+`"}`)
		if e := replies[0].Error; e == nil || !strings.Contains(e.Message, "left.toe has no field") || !strings.Contains(e.Hint, want) {
			t.Errorf("%s: got %+v, want a hint of %s", name, e, want)
		}
	}
}
