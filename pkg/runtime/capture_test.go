package runtime_test

import (
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestAResetStartsPlayOverWhileTheTickGoesOn(t *testing.T) {
	again := system("again", func(l *runtime.Loader) {
		on(l, runtime.Start, func(t *runtime.Tick) { t.Disable(1) })
		on(l, runtime.Before, func(t *runtime.Tick) {
			t.Enable(1)
			if t.Play == 3 {
				t.RequestReset()
			}
		})
	})
	s := testScene{members: []string{"{id: brief, objects: [{oid: spark}], window: {end: 2}}"}}
	load := func() *runtime.World { return s.load(t, again, lift(), counting("c")) }
	w := load()
	var hashes []state.Hashes
	for tick := range int64(10) {
		equal(t, "clocks", []int64{w.Tick(), w.Frame().Play()}, []int64{tick, tick % 3})
		hashes = append(hashes, w.Hashes())
		equal(t, "hashes", w.Hashes(), hashes[tick%3])
		ok(t, w.Step(state.Input{}))
	}
	checkRestorable(t, load, 7, nil)
}

func TestACaptureSharesNothingWithItsWorld(t *testing.T) {
	w := testScene{}.load(t, lift())
	capture := w.Capture()
	ok(t, w.Wake(2, nil))
	ok(t, w.Restore(capture))
	ok(t, w.Wake(3, nil))
	equal(t, "capture", capture.Rehash(), capture.Hashes)
	equal(t, "heights", heights(w), []float64{3, 3, 3, 3})
}

func TestACaptureThatDoesNotFitChangesNothing(t *testing.T) {
	w := testScene{}.load(t, lift(), counting("c"))
	ok(t, w.Wake(2, nil))
	before, early := w.Hashes(), w.Capture()
	*ecs.Dense[int64]{Column: early.Column("runtime", "clock")}.At(0) = -2
	for words, capture := range map[string]*state.Frame{
		"lacks the field c.count":       testScene{}.load(t).Capture(),
		"scene.alive has another shape": testScene{objects: 5}.load(t, counting("c")).Capture(),
		"c.count has another shape":     testScene{}.load(t, system("c", func(l *runtime.Loader) { runtime.PerWorld(l, "count", 0.0) })).Capture(),
		"play time of -2":               early,
	} {
		wantFault(t, w.Restore(capture), fault.Trace, words)
		equal(t, "hashes", w.Frame().Rehash(), before)
	}
	ok(t, w.Step(state.Input{}))
}

func TestADamagedCaptureStopsTheWorldUntilAGoodOne(t *testing.T) {
	held := testScene{}.load(t, player("p"))
	ok(t, held.Step(samples("fire", 1)))
	w := testScene{}.load(t)
	good, poisoned := w.Capture(), w.Capture()
	poisoned.Positions()[2].Y = math.NaN()
	for words, capture := range map[string]*state.Frame{"action of seat 1": held.Capture(), `position NaN for "scene/o2"`: poisoned} {
		wantError(t, w.Restore(capture), words)
		wantError(t, w.Step(state.Input{}), words)
		ok(t, w.Restore(good))
		equal(t, "hashes", w.Hashes(), good.Hashes)
	}
}

func TestARestoreAfterAnAbortedStepDropsCachedHashes(t *testing.T) {
	w := testScene{objects: 2 * ecs.BlockRows}.load(t, system("brittle", func(l *runtime.Loader) {
		set := allObjects(l)
		position := runtime.Claims(set, runtime.Position())
		set.Each(runtime.Step, func(s *runtime.Span[scene.Row]) {
			position.Write(s)[0].Z++
			if s.First > 0 {
				panic("after the first block was hashed")
			}
		})
	}))
	capture, poisoned := w.Capture(), w.Capture()
	poisoned.Positions()[0].Z = math.Inf(1)
	wantError(t, w.Step(state.Input{}), "panicked")
	ok(t, w.Restore(capture))
	equal(t, "hashes", w.Hashes(), capture.Rehash())
	wantError(t, w.Step(state.Input{}), "panicked")
	wantError(t, w.Restore(poisoned), "infinite")
}
