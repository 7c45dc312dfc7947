package actors_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/systems/actors"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
)

func registry() runtime.Registry { return runtime.Registry{}.With(actors.System()) }

func manifest(up, member string) string {
	return fmt.Sprintf(`
rate: 4
up_axis: %s
members:
  - {id: scene, objects: [{oid: a}, {oid: b}, {oid: c}]}
  - {id: players, %s}
`, up, member)
}

// play loads a scene in which the default speed is one metre per tick.
func play(t *testing.T, up, member string) *testscene.World {
	t.Helper()
	return testscene.Build(t, registry(), manifest(up, member)).Load(t, 1)
}

func TestHeading(t *testing.T) {
	const diagonal = math.Sqrt2 / 2
	for _, c := range []struct{ x, y, right, forward float64 }{
		{1, 0, 1, 0},
		{0, 1, 0, 1},
		{-0.3, 0.4, -0.3, 0.4},
		{1, -1, diagonal, -diagonal},
		{3, 4, 0.6, 0.8},
		{math.MaxFloat64, math.MaxFloat64, diagonal, diagonal},
	} {
		zUp, yUp := play(t, "z", "actors: [{oid: a}]"), play(t, "y", "actors: [{oid: a}]")
		for _, w := range []*testscene.World{zUp, yUp} {
			w.Set(0, 0, "move_x", c.x)
			w.Set(0, 0, "move_y", c.y)
		}
		zUp.To(3).ExpectAt("a", 3*c.right, 3*c.forward, 0)
		yUp.To(3).ExpectAt("a", 3*c.right, 0, -3*c.forward)
	}
}

func TestSeatsAndSpeeds(t *testing.T) {
	w := play(t, "z", "actors: [{oid: a}, {oid: b, seat: 7, speed: 2}, {oid: c, speed: 8}]")
	w.Set(1, 0, "move_x", 1)
	w.Set(3, 0, "move_x", 0)
	w.Set(0, 7, "move_y", -1)
	for tick, x := range []float64{0, 0, 1, 2, 2} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
		w.ExpectAt("b", 0, -float64(tick)/2, 0)
		w.ExpectAt("c", 2*x, 0, 0)
	}
}

func TestResetCountsOncePerPressAndKeepsHeldValues(t *testing.T) {
	w := play(t, "z", "actors: [{oid: a}]")
	w.Set(0, 0, "move_x", 1)
	w.Set(2, 0, "reset", 1)
	w.Set(5, 0, "reset", 0)
	w.Set(6, 0, "reset", 1)
	w.Set(6, 0, "reset", 0)
	for tick, play := range []int64{0, 1, 2, 0, 1, 2, 3, 0, 1} {
		w.To(int64(tick)).ExpectAt("a", float64(play), 0, 0)
		if got := w.Frame().Play(); got != play {
			t.Fatalf("tick %d: play time is %d, want %d", tick, got, play)
		}
	}
}

func TestADisabledActorCanResetButNotWalk(t *testing.T) {
	w := play(t, "z", "actors: [{oid: a}]")
	w.Set(0, 0, "move_x", 1)
	w.Send(1, "disable", `{"object": "a"}`)
	w.Set(3, 0, "reset", 1)
	for tick, x := range []float64{0, 1, 1, 1, 0, 1} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestOutsideItsWindowASeatDoesNothing(t *testing.T) {
	w := play(t, "z", "actors: [{oid: a}], window: {start: 2, end: 4}}\n  - {id: others, actors: [{oid: b, seat: 1}]")
	w.Set(0, 0, "move_x", 1)
	w.Set(4, 0, "reset", 1)
	for tick, x := range []float64{0, 0, 0, 1, 2, 2, 2} {
		w.To(int64(tick)).ExpectAt("a", x, 0, 0)
	}
}

func TestBadRowsAreRejectedWithTheirLocation(t *testing.T) {
	for rows, part := range map[string]string{
		"{oid: a, seat: -1}":          "seat",
		"{oid: a, seat: 3000000000}":  "seat",
		"{oid: a, speed: -1}":         "speed",
		"{oid: a}, {oid: a, seat: 1}": `"a"`,
	} {
		testscene.ExpectMention(t, testscene.Refusal(t, registry(), manifest("z", "actors: ["+rows+"]")), "scene.yaml:6", part)
	}
}
