package runtime_test

import (
	"sync"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

func nothing(*runtime.Tick) bool { return false }

func TestTheLatestScheduledValueWins(t *testing.T) {
	var loader *runtime.Loader
	var log []string
	note := func(text string) func(*runtime.Tick) bool {
		return func(*runtime.Tick) bool { log = append(log, text); return false }
	}
	w := testScene{}.load(t, system("ui_probe", func(l *runtime.Loader) {
		loader = l
		on(l, runtime.Before, func(*runtime.Tick) { log = append(log, "step") })
	}))
	w.Schedule("pointer", note("stale"))
	w.Schedule("wheel", func(*runtime.Tick) bool { return w.Schedule("wheel", note("next wake")) })
	loader.Schedule("pointer", note("the system's"))
	w.Schedule("pointer", note("latest"))
	ok(t, w.Wake(2, nil))
	ok(t, w.Wake(0, nil))
	ok(t, w.Wake(0, nil))
	equal(t, "calls", log, []string{"latest", "the system's", "step", "step", "next wake"})
}

func TestScheduledWorkIsPublishedOnceIfItChangesTheFrame(t *testing.T) {
	var cursor runtime.Value[int64]
	published := 0
	w := testScene{}.load(t, system("hud", func(l *runtime.Loader) {
		cursor = runtime.PerWorld(l, "cursor", int64(0), runtime.Derived())
		l.OnPublish(func(*runtime.Publishing) { published++ })
	}))
	w.Subscribe(func(runtime.Message) {})
	publication, before := w.Publication(), w.Hashes()
	point := func(t *runtime.Tick) bool { *cursor.Write(t)++; return true }

	w.Schedule("a", nothing)
	ok(t, w.Wake(0, nil))
	equal(t, "publications for no change", published, 0)
	w.Schedule("a", point)
	w.Schedule("b", nothing)
	ok(t, w.Wake(0, nil))
	equal(t, "hashes", w.Hashes(), before)
	publication.Read(func(f *state.Frame) { equal(t, "cursor", f.Column("hud", "cursor").Bytes()[0], 1) })
	w.Schedule("a", point)
	ok(t, w.Wake(3, nil))
	equal(t, "publications", published, 2)
}

func TestScheduleIsRefusedInASeekAfterAFailureAndOnceClosed(t *testing.T) {
	var taken []bool
	w := testScene{}.load(t, system("probe", func(l *runtime.Loader) {
		on(l, runtime.Step, func(t *runtime.Tick) {
			taken = append(taken, l.Schedule("k", nothing))
			if t.Play == 3 {
				panic("boom")
			}
		})
	}))
	capture := w.Capture()
	try := func() { taken = append(taken, w.Schedule("k", nothing)) }
	ok(t, w.SeekTo(2))
	try()
	wantError(t, w.Step(state.Input{}), "boom")
	try()
	ok(t, w.Restore(capture))
	try()
	ok(t, w.Close())
	try()
	equal(t, "taken", taken, []bool{false, false, true, true, false, true, false})
}

func TestAPanicInScheduledWorkDoesNotStopOtherWork(t *testing.T) {
	w := testScene{}.load(t)
	ran := false
	w.Schedule("a", func(*runtime.Tick) bool { panic("boom") })
	w.Schedule("b", func(*runtime.Tick) bool { ran = true; return false })
	err := w.Step(state.Input{})
	wantFault(t, err, fault.Run, "boom")
	noFailure(t, w, err)
	equal(t, "the rest ran, and the step", []any{ran, w.Tick()}, []any{true, int64(1)})
	ok(t, w.Step(state.Input{}))
}

func TestAnyGoroutineMaySchedule(t *testing.T) {
	w := testScene{}.load(t, bank(), player("p"))
	var last [3]int
	var group sync.WaitGroup
	for i, key := range []string{"a", "b", "c"} {
		group.Go(func() {
			for n := range 200 {
				w.Schedule(key, func(*runtime.Tick) bool { last[i] = n; return false })
				if w.CheckSample(samples("fire", 1).Samples[0]) != nil || w.CheckCommand(command("enable", `{"object": "o1"}`)) != nil {
					t.Error("a good input is refused")
				}
			}
		})
	}
	for range 200 {
		ok(t, w.Step(samples("fire", 1, 0)))
	}
	group.Wait()
	ok(t, w.Wake(0, nil))
	equal(t, "the last values", last, [3]int{199, 199, 199})
}
