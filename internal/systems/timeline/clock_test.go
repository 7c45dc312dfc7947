package timeline_test

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
)

// ramp is a track in which the x of a equals the track's time.
const ramp = "oid,y,z,time,x\na,0,0,0,0\na,0,0,4,4\n"

func TestAnExpressionDrivesTheClock(t *testing.T) {
	for member, want := range map[string][]float64{
		`params: {time: 5 - 2*tick}`:                             {4, 3, 1, 0},
		`params: {time: 5 - 2*tick, loop: true}`:                 {1, 3, 1, 3},
		`params: {time: 1/(tick - 1 + 1e-300)}`:                  {0, 4, 1, 0.5},
		`params: {time: tick/2 + 1}, window: {start: 2, end: 4}`: {-1, -1, 2, 2.5, 2.5},
	} {
		w := play(t, 4, member, ramp)
		for tick, x := range want {
			w.To(int64(tick)).ExpectAt("a", x, 0, 0)
		}
		if w.Pure() || w.Lasts() != 0 {
			t.Errorf("%s: the world is pure, or lasts %d ticks", member, w.Lasts())
		}
	}
}

func TestADrivenClockIsRestored(t *testing.T) {
	s := testscene.Build(t, registry(), manifest(4, `window: {start: 2}, params: {time: 'object("a").position.x + 1.5', loop: true}`), "keys.csv", ramp)
	w := s.Load(t, 1)
	s.ExpectRestorable(t, w, 8, 3)
	w.ExpectNoAllocations()
}

func TestABadClock(t *testing.T) {
	err := testscene.Refusal(t, registry(), manifest(4, `params: {time: tim}`), "keys.csv", ramp)
	testscene.ExpectMention(t, err, "scene.yaml:5", `params.time: there is no "tim"`)
	testscene.ExpectMention(t, play(t, 4, `params: {time: sqrt(1 - tick)}`, ramp).Wake(3, nil), "tick 2", "params.time of anim is not a finite number")
	testscene.ExpectMention(t, play(t, 4, `params: {time: 1/(2 - tick)}`, ramp).Wake(3, nil), "tick 2", "params.time of anim is not a finite number")
}

func TestEachClockHasItsOwnRandomNumbers(t *testing.T) {
	w := testscene.Build(t, registry(), `members:
  - {id: scene, objects: [{oid: a}, {oid: b}]}
  - {id: one, params: {object: a, time: random()}, timeline: &keys [{time: 0, position: [0, 0, 0]}, {time: 1, position: [1, 0, 0]}]}
  - {id: two, params: {object: b, time: random()}, timeline: *keys}`).Load(t, 1)
	if w.Position("a") == w.Position("b") {
		t.Errorf("both are at %v", w.Position("a"))
	}
}
