package checks_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// race has a at x = tick, b at x = 2·tick, and c, which is disabled.
const race = `rate: 4
members:
  - {id: scene, objects: [{oid: a}, {oid: b}, {oid: c, enabled: false}, {oid: d}]}
  - {id: motion, motion: [{oid: a, velocity: [4, 0, 0]}, {oid: b, velocity: [8, 0, 0]}]}
  - {id: player, actors: [{oid: d}]}
`

func raceWith(member string) string { return race + "  - {id: checks, " + member + "}" }

// verdict plays 8 ticks, and returns the check, tick and object of the failure.
func verdict(t *testing.T, w *testscene.World) string {
	t.Helper()
	var failure *state.Failure
	switch err := cmp.Or(w.Wake(8, nil), w.End()); {
	case err == nil:
		return "pass"
	case !errors.As(err, &failure) || failure.Kind != state.FailedCheck:
		t.Fatal(err)
	}
	return strings.TrimSpace(fmt.Sprint(failure.Name, " ", failure.Tick, " ", failure.OID))
}

func TestVerdicts(t *testing.T) {
	for _, c := range [][2]string{
		{`checks: [{name: n, objects: "*", require: position.x < 17}]`, "pass"},
		{`checks: [{name: n, objects: "*", require: position.x < 5}]`, "n 3 b"},
		{`checks: [{name: n, objects: "*", require: position.x > 0}]`, "n 0 a"},
		{`checks: [{name: z, require: tick < 2}, {name: n, require: tick < 2}]`, "z 2"},
		{`checks: [{require: 0/0 < 1}]`, "0/0 < 1 0"},
		{`checks: [{name: n, require: tick < 2, for: 750ms}]`, "n 5"},
		{`checks: [{name: n, require: tick % 3 == 0, for: 0.5}]`, "pass"},
		{`checks: [{name: n, objects: c, require: false}]`, "pass"},
		{`checks: [{name: n, objects: "*", require: enabled}]`, "n 0 c"},
		{`checks: [{name: n, objects: a, require: position.x == 8, at: end}]`, "pass"},
		{`checks: [{name: n, objects: "*", require: position.x < 16, at: end}]`, "n 8 b"},
		{`checks: [{name: n, require: tick < 7, at: end, for: 0.5}]`, "pass"},
		{`checks: [{name: n, require: tick < 6, at: end, for: 0.5}]`, "n 8"},
		{`checks: [{name: n, objects: a, require: position.x == 3, at: ever}, {require: tick == 0, at: ever}]`, "pass"},
		{`checks: [{name: n, objects: "*", require: position.x == 3, at: ever}]`, "n 8 b"},
		{`window: {start: 20}, checks: [{name: n, require: true, at: end}]`, "n 8"},
		{`checks: [{name: n, objects: c, require: true, at: end}]`, "n 8 c"},
		{`checks: [{name: n, require: false, at: end, for: 60}]`, "n 8"},
		{`checks: [{name: n, objects: "*", require: index != 1, at: end, for: 60}]`, "n 8 b"},
		{`checks: [{name: n, objects: "*", require: tick == 0, at: end, for: 60}]`, "pass"},
		{`checks: [{name: n, objects: "*", require: position.x == 0, at: ever}]`, "pass"},
		{`checks: [{name: n, objects: c, require: true, at: ever}]`, "n 8 c"},
		{`window: {start: 2, end: 5}, checks: [{require: 2 <= tick < 5}, {require: tick == 4, at: end}]`, "pass"},
	} {
		if got := verdict(t, testscene.Build(t, systems.Builtin(), raceWith(c[0])).Load(t, 1)); got != c[1] {
			t.Errorf("%s: the verdict is %q, want %q", c[0], got, c[1])
		}
	}
}

func TestTheLowestRowFailsWithAnyWorkerCount(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), `members:
  - {id: scene, objects: objects.csv}
  - {id: checks, checks: [{name: n, objects: "*", require: index < 4321 or tick < 2, for: 1ms}]}`, "objects.csv", "scale\n"+strings.Repeat("1\n", 9000))
	for _, workers := range []int{1, 5} {
		if got := verdict(t, s.Load(t, workers)); got != "n 3 object_4321" {
			t.Errorf("on %d workers the verdict is %q", workers, got)
		}
	}
}

func TestChecksAreRestoredAndChangeNoHash(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), raceWith(`checks: [{objects: "*", require: random() < 0.5, for: 60},
      {require: 'action("move_x") > 0 and not pressed("reset")', at: ever}, {objects: a, require: color.r > 0, at: end}]`))
	with, without := s.Load(t, 1), testscene.Build(t, systems.Builtin(), race).Load(t, 1)
	with.Set(2, 0, "move_x", 1)
	without.Inputs = with.Inputs
	for tick := range int64(8) {
		if with.To(tick).Hashes() != without.To(tick).Hashes() {
			t.Fatalf("the checks change the hashes of tick %d", tick)
		}
	}
	with.ExpectNoAllocations()
	s.ExpectRestorable(t, s.Load(t, 1), 8, 3)
}

func TestBadChecksAreRejected(t *testing.T) {
	for _, c := range [][2]string{
		{`{objects: z, require: true}`, `no object matches "z"`},
		{`{require: time}`, "require: expected a bool"},
		{`{require: pressed("fire")}`, `no system declares "fire"`},
		{`{require: true, at: ever, for: 1}`, "for has no meaning"},
		{`{name: n, require: true}, {name: n, require: true}`, "two checks"},
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), raceWith("checks: ["+c[0]+"]")), "scene.yaml:6", c[1])
	}
}
