package kernels_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// manifest has a at [1, 2, 3], b at [10, 0, 0] and the disabled c. The member with the rules is on line 5.
func manifest(rules string, others ...string) string {
	return `rate: 4
members:
  - id: scene
    objects: [{oid: a, position: [1, 2, 3]}, {oid: b, position: [10, 0, 0]}, {oid: c, enabled: false}]
  - {id: rules, ` + rules + "}\n" + strings.Join(append([]string{""}, others...), "\n  - ")
}

func play(t *testing.T, rules string, others ...string) *testscene.World {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), manifest(rules, others...)).Load(t, 1)
}

func expectField[T comparable](t *testing.T, w *testscene.World, name string, want ...T) {
	t.Helper()
	owner, field, _ := strings.Cut(name, ".")
	if got := testscene.Field[T](w, owner, field); !slices.Equal(got, want) {
		t.Fatalf("tick %d: %s is %v, want %v", w.Tick(), name, got, want)
	}
}

func TestARowReadsTheStateFromBeforeItRuns(t *testing.T) {
	w := play(t, `kernels: [{objects: "*", set: position, to: '[position.y, position.x, object("a").position.x]'},
      {objects: b, set: position.x, to: 'object("a").position.x + time'}]`)
	w.ExpectAt("a", 1, 2, 3)
	w.To(1).ExpectAt("a", 2, 1, 1)
	w.ExpectAt("b", 2.25, 10, 1)
	w.ExpectAt("c", 0, 0, 0)
}

func TestEveryPropertyAndPart(t *testing.T) {
	w := play(t, `kernels: [{objects: a, set: rotation.z, to: 1}, {objects: b, set: rotation, to: "euler_deg(180, 0, 0)"},
      {objects: a, set: scale, to: "[2, 3, 4]"}, {objects: "*", set: scale.y, to: 9, when: position.x > 5},
      {objects: a, set: color, to: "#ff0000"}, {objects: b, set: color, to: "[0, 7, -1]"}, {objects: a, set: color.a, to: color.r/2},
      {objects: "*", set: enabled, to: not enabled}, {objects: "*", set: position.y, to: 5}]`).To(1)
	w.ExpectTurned("a", geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2))
	w.ExpectTurned("b", geom.Quat{X: 1})
	expectField(t, w, "scene.scale", geom.Vec3{X: 2, Y: 3, Z: 4}, geom.Vec3{X: 1, Y: 9, Z: 1}, geom.Vec3{X: 1, Y: 1, Z: 1})
	expectField(t, w, "scene.color", scene.Color{R: 1, A: 0.5}, scene.Color{G: 1, A: 1}, scene.DefaultObject("c").Color)
	expectField(t, w, "scene.alive", false, false, true)
	w.ExpectAt("a", 1, 2, 3)
	w.ExpectAt("c", 0, 5, 0)
}

func TestVariablesAndWindows(t *testing.T) {
	w := play(t, `window: {start: 2, end: 5}, variables: [{name: total, value: 100}, {name: home, objects: "*", value: position*total/100}],
      kernels: [{set: total, to: total + tick}, {objects: b, set: home.z, to: total}, {objects: c, set: total, to: 0}]`).To(8)
	expectField(t, w, "kernels.total", 100.0+3+4+5)
	expectField(t, w, "kernels.home", geom.Vec3{X: 1, Y: 2, Z: 3}, geom.Vec3{X: 10, Z: 112}, geom.Vec3{})
}

func TestAChildIsSetInLocalSpace(t *testing.T) {
	w := play(t, `kernels: [{objects: b, set: position.x, to: local_position.x + 1}]`, `{id: tree, parents: [{oid: b, parent: a}]}`)
	w.To(2).ExpectAt("b", 13, 2, 3)
}

func TestAnActionTakesTheKindThatOthersGiveIt(t *testing.T) {
	w := play(t, `kernels: [{objects: a, set: position, to: '[action("fire"), action("reset"), seat(1).move_x]', when: not released("fire")}]`,
		`{id: player, actors: [{oid: b}]}`)
	if got, want := fmt.Sprint(w.Schema().Actions), "[{0 fire button 0 0 0} {0 move_x axis 0 0 0} {0 move_y axis 0 0 0} {0 reset button 0 0 0} {1 move_x axis 0 0 0}]"; got != want {
		t.Errorf("the actions are %s, want %s", got, want)
	}
}

func TestImpulsesPushBodies(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), manifest(`kernels: [{objects: a, set: impulse.x, to: 6, when: tick == 10 or tick == 12},
      {objects: b, set: angular_impulse, to: up, when: tick == 10}]`,
		`{id: physics, params: {gravity: 0}, bodies: [{oid: a, body: dynamic, mass: 2}, {oid: b, body: dynamic, mass: 6}]}`))
	w := s.Load(t, 1)
	s.ExpectRestorable(t, w, 16, 4)
	velocity, spin := testscene.Field[geom.Vec3](w, "physics", "velocity")[0], testscene.Field[geom.Vec3](w, "physics", "angular_velocity")[1]
	if math.Abs(velocity.X-6) > 1e-6 || math.Abs(spin.Z-1) > 1e-6 { // a unit cube's inertia is m/6
		t.Errorf("the velocity is %v and the spin %v", velocity, spin)
	}
	w.ExpectNoAllocations()
}

func TestNonFiniteResultsFailTheRun(t *testing.T) {
	for _, kernel := range []string{`set: position.z, to: 1/(tick - 1)`, `set: rotation.w, to: 0`, `set: color.r, to: 0/0`} {
		var failure *state.Failure
		err := play(t, `kernels: [{objects: b, `+kernel+`}]`).Step(state.Input{})
		if !errors.As(err, &failure) || failure.Kind != state.NotFinite || failure.OID != "b" || failure.System != "kernels" {
			t.Errorf("%s: the error is %v", kernel, err)
		}
	}
}

// swarm has enough objects for several parallel jobs. They move at random, and some are enabled and
// disabled at random.
func swarm(t *testing.T, objects int, member string, seed int) testscene.Scene {
	t.Helper()
	return testscene.Build(t, systems.Builtin(), fmt.Sprintf(`members:
  - {id: %s, objects: objects.csv}
  - id: rules
    params: {seed: %d}
    variables: [{name: pace, objects: "*", value: "random(1, 2)"}, {name: centre, value: "[0, 0, 0]"}]
    kernels:
      - {objects: "*", set: position, to: '[random(), random(), 0]*pace + centre - object("object_0").position', when: random() < 0.7}
      - {objects: "*7", set: enabled, to: random() < 0.5}
      - {set: centre, to: 'sum("*", position)/count("*")/2'}`, member, seed), "objects.csv", "scale\n"+strings.Repeat("1\n", objects))
}

func TestRandomDependsOnlyOnTheSeed(t *testing.T) {
	s := swarm(t, 9000, "scene", 1)
	want := s.Load(t, 1).To(5).Capture()
	s.Load(t, 9).To(5).ExpectState(want)
	swarm(t, 9000, "other_eids", 1).Load(t, 2).To(5).ExpectState(want)
	backwards, err := runtime.Load(t.Context(), s.Bundle, s.Registry, runtime.Options{Backwards: true})
	if err != nil {
		t.Fatal(err)
	}
	defer backwards.Close()
	if err := backwards.SeekTo(5); err != nil || backwards.Hashes() != want.Hashes {
		t.Errorf("backwards, the hashes differ; the error is %v", err)
	}
	if swarm(t, 9000, "scene", 2).Load(t, 1).To(5).Hashes().Pose == want.Hashes.Pose {
		t.Error("another seed gives the same poses")
	}
}

func TestRestoreResetAndAllocation(t *testing.T) {
	s := swarm(t, 200, "scene", 1)
	w := s.Load(t, 2)
	s.ExpectRestorable(t, w, 6, 3)
	want := w.Hashes()
	w.Send(6, "reset", "")
	if w.To(13).Hashes() != want {
		t.Error("play after a reset differs")
	}
	w.ExpectNoAllocations()
}

func TestBadRowsAreRejected(t *testing.T) {
	const body = `{id: physics, bodies: [{oid: a, body: dynamic}]}`
	for _, c := range [][]string{
		{`kernels: [{objects: "z*", set: position, to: up}]`, `no object matches "z*"`, "glob"},
		{`kernels: [{objects: a, set: posizion.x, to: 1}]`, `cannot set "posizion"`, `"position"`},
		{`kernels: [{objects: a, set: position.w, to: 1}]`, `no part "w"`, "x, y, z"},
		{`kernels: [{set: position, to: up}]`, "names none", "glob"},
		{`kernels: [{objects: a, set: position, to: 1}]`, "to: expected a vector, found a number", "[x, y, z]"},
		{`kernels: [{objects: a, set: position, to: up, when: 1}]`, "when: expected a bool", "compare"},
		{`kernels: [{objects: a, set: position, to: up, when: color.r > 0}]`, "in no hash", "only checks"},
		{`kernels: [{objects: a, set: velocity.z, to: 1}]`, `cannot set "velocity"`, "set: impulse", body},
		{`kernels: [{objects: "*", set: position.z, to: 1}]`, `position of "a" is claimed by both physics and kernels`, "kinematic", body},
		{`kernels: [{objects: b, set: impulse, to: up}]`, `"b" is no dynamic body`, "body: dynamic", body},
		{`kernels: [{objects: b, set: impulse, to: up}]`, `"b" is no dynamic body`, "body: dynamic"},
		{`variables: [{name: n}], kernels: [{objects: "*", set: n, to: n + 1}]`, "3 objects would each write it", "count("},
		{`variables: [{name: n, objects: a}], kernels: [{objects: b, set: n, to: 1}]`, `"b" has no n`, "widen"},
		{`variables: [{name: n}, {name: n}]`, "two variables", "once"},
		{`variables: [{name: time}]`, "has a meaning", "another name"},
		{`variables: [{name: Big}]`, "cannot be named", "lower-case"},
	} {
		err := testscene.Refusal(t, systems.Builtin(), manifest(c[0], c[3:]...))
		testscene.ExpectMention(t, err, "scene.yaml:5", c[1])
		if hint := fault.From(err, fault.Run).Hint; !strings.Contains(hint, c[2]) {
			t.Errorf("%s: the hint is %q, want %q", c[0], hint, c[2])
		}
	}
}

func TestTickZeroRunsParentsThenVariablesThenClocks(t *testing.T) {
	w := play(t, `variables: [{name: home, value: 'object("a").position.x'}]`,
		`{id: more, objects: [{oid: door}, {oid: knob, position: [0, 1, 0]}, {oid: gate}]}`,
		`{id: tree, parents: [{oid: a, parent: b}, {oid: knob, parent: door}]}`,
		`{id: door, params: {object: door, time: home}, timeline: &rise [{time: 0, position: [0, 0, 0]}, {time: 16, position: [0, 0, 16]}]}`,
		`{id: gate, params: {object: gate, time: 'object("a").position.x'}, timeline: *rise}`,
		`{id: checks, checks: [{objects: knob, require: position.z == 11}]}`)
	for tick := range int64(2) {
		expectField(t, w.To(tick), "kernels.home", 11.0)
		w.ExpectAt("knob", 0, 1, 11)
		w.ExpectAt("gate", 0, 0, 11)
	}
}

func TestAnInfiniteColorFailsTheRun(t *testing.T) {
	for _, set := range []string{`color.r, to: 1/0`, `color, to: '[0, -1/0, 0]'`, `color, to: 'rgb(1/0, 0, 0)'`} {
		testscene.ExpectMention(t, play(t, `kernels: [{objects: a, set: `+set+`}]`).Wake(1, nil), "color", "infinite")
	}
}
