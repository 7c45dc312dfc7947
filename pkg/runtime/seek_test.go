package runtime_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// track is a pure system that puts its objects at the height of the play time.
func track(name string, phase runtime.Phase, calls *int) runtime.System {
	return systemWithPort(name, func(l *runtime.Loader, set *runtime.Set[item]) {
		l.Pure()
		position := runtime.Claims(set, runtime.Position())
		set.Each(phase, func(s *runtime.Span[item]) {
			*calls++
			for i := range s.Rows {
				position.Write(s)[i].Z = float64(s.Play)
			}
		})
	})
}

// seeksLikeTheStraightRun seeks to every tick up to last, in several orders.
func seeksLikeTheStraightRun(t *testing.T, load func() *runtime.World, last int) {
	t.Helper()
	straight, w := load(), load()
	want := []state.Hashes{straight.Hashes()}
	for range last {
		ok(t, straight.Step(state.Input{}))
		want = append(want, straight.Hashes())
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		for _, tick := range random.Perm(last + 1) {
			from := w.Tick()
			ok(t, w.SeekTo(int64(tick)))
			equal(t, fmt.Sprintf("from tick %d to %d", from, tick), []any{w.Tick(), w.Hashes()}, []any{int64(tick), want[tick]})
		}
	}
}

func windowed() testScene {
	return testScene{members: []string{
		"{id: guest, objects: [{oid: ghost}], window: {start: 7, end: 22}}",
		"{id: a, early: [{oid: o0}], window: {start: 3, end: 12}}",
		"{id: b, early: [{oid: o1}, {oid: ghost}]}",
		"{id: c, late: [{oid: o2}], window: {start: 12, end: 13}}",
		"{id: d, late: [{oid: o3}], window: {end: 17}}",
	}}
}

func TestSeeksCrossWindowEdges(t *testing.T) {
	tracks := []runtime.System{track("early", runtime.Before, new(int)), track("late", runtime.After, new(int))}
	for pure, systems := range map[bool][]runtime.System{true: tracks, false: append(tracks, counting("c"))} {
		load := func() *runtime.World { return windowed().load(t, systems...) }
		equal(t, "pure", load().Pure(), pure)
		seeksLikeTheStraightRun(t, load, 30)
	}
}

func TestAPureSeekCostsTheSameHoweverFar(t *testing.T) {
	cost := func(tick int64) (calls int) {
		w := windowed().load(t, track("early", runtime.Before, &calls), track("late", runtime.After, &calls))
		ok(t, w.SeekTo(tick))
		equal(t, "heights", heights(w), []float64{12, float64(tick), 12, 16, 22})
		return calls
	}
	equal(t, "calls", cost(1<<40), cost(100))
}

func TestWhatMakesAWorldImpure(t *testing.T) {
	for name, declare := range map[string]func(*runtime.Loader){
		"a seat":   declarations()["action"],
		"an event": declarations()["event"],
		"gated spans under a switch": func(l *runtime.Loader) {
			runtime.Claims(setOf(l, 0), runtime.Enabled())
			declarations()["each"](l)
		},
	} {
		equal(t, name, testScene{}.load(t, system("s", func(l *runtime.Loader) { l.Pure(); declare(l) })).Pure(), false)
	}
	equal(t, "no promise", testScene{}.load(t, system("s", func(*runtime.Loader) {})).Pure(), false)
	equal(t, "nothing to load", testScene{}.load(t, bare("s", 1)).Pure(), true)
}

func TestAnObjectThatWasSwitchedOffKeepsItsPoseAcrossASeek(t *testing.T) {
	lit := func(play int64) bool { return play%10 < 4 }
	claiming := func(l *runtime.Loader) {
		enabled := runtime.Claims(setOf(l, 1), runtime.Enabled())
		on(l, runtime.Before, func(t *runtime.Tick) { *enabled.At(t, 1) = lit(t.Play) })
	}
	calling := func(l *runtime.Loader) {
		on(l, runtime.Before, func(t *runtime.Tick) { map[bool]func(scene.Row){true: t.Enable, false: t.Disable}[lit(t.Play)](1) })
	}
	for _, blink := range []func(*runtime.Loader){claiming, calling} {
		for _, serial := range []bool{false, true} {
			blinker := system("blinker", func(l *runtime.Loader) {
				l.Pure()
				blink(l)
				set := setOf(l, 1)
				position := runtime.Claims(set, runtime.Position())
				pose := func(s *runtime.Span[scene.Row]) { position.Write(s)[0].Z = float64(s.Play) }
				if !serial {
					set.Each(runtime.Step, pose)
					return
				}
				on(l, runtime.Step, func(t *runtime.Tick) {
					for s := range set.Spans(t) {
						pose(s)
					}
				})
			})
			seeksLikeTheStraightRun(t, func() *runtime.World { return testScene{}.load(t, blinker) }, 25)
		}
	}
}

func TestASeekFailsAtTheTickThatTheRunDoes(t *testing.T) {
	w := testScene{}.load(t, system("growth", func(l *runtime.Loader) {
		l.Pure()
		size := runtime.PerWorld(l, "size", 1.0)
		on(l, runtime.Step, func(t *runtime.Tick) { *size.Write(t) = math.Ldexp(1, int(t.Play)) })
	}))
	wantFailure(t, w.SeekTo(5000), state.Failure{Kind: state.NotFinite, Tick: 1024, System: "growth", Name: "size"})
	ok(t, w.SeekTo(1023))
}

func TestASeekForgetsInputsAndRestores(t *testing.T) {
	w := testScene{}.load(t, lift())
	authored := w.Hashes()
	send(t, w, "disable", `{"object": "o1"}`)
	capture := w.Capture()
	ok(t, w.SeekTo(3))
	equal(t, "after a command", heights(w), []float64{3, 3, 3, 3})
	ok(t, w.Restore(capture))
	ok(t, w.SeekTo(2))
	equal(t, "after a restore", heights(w), []float64{2, 2, 2, 2})
	ok(t, w.SeekTo(0))
	equal(t, "the authored state", w.Hashes(), authored)
	wantFault(t, w.SeekTo(-1), fault.Usage, "no tick -1")
	wantFault(t, w.SeekTo(scene.MaxTicks+1), fault.Usage, "no tick")
}
