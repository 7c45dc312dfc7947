package runtime_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// busy uses each part of a step that is meant for every tick.
func busy(l *runtime.Loader) {
	set := setWhere(l, func(row scene.Row) bool { return row%50 != 0 })
	heat := runtime.PerObject[float64](set, "heat", nil)
	contacts, event := runtime.NewTable[hit](l, "contacts"), runtime.NewEvent[hit](l, "hit")
	random, job := runtime.PerWorld(l, "random", runtime.NewRandom(1)), func(int) {}
	on(l, runtime.Step, func(t *runtime.Tick) {
		contacts.Resize(t, 0)
		for s := range set.Spans(t) {
			heat.Write(s)[0]++
			contacts.Append(t, hit{random.Write(t).Float64()})
			event.Emit(t, s.First, scene.NoRow, hit{1})
		}
		for o := range event.Now(t) {
			*heat.At(t, o.A) += o.Data.Force
		}
		for o := range event.Last(t) {
			*heat.At(t, o.A) -= o.Data.Force
		}
		for a := range t.Seat(1) {
			*heat.At(t, 1) += a.Value
		}
		t.Disable(0)
		t.Enable(0)
		t.Parallel(8, job)
	})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for name, s := range map[string]testScene{
		"one worker":  {options: runtime.Options{Workers: 1}},
		"two workers": {objects: 20_000, options: runtime.Options{Workers: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			w := s.load(t, lift(), system("busy", busy), player("p"))
			w.Publication()
			w.Subscribe(func(runtime.Message) {})
			tap := samples("fire", 1, 0)
			tick := func() {
				ok(t, w.Step(tap))
				ok(t, w.Wake(0, nil))
				ok(t, w.Wake(2, func(int64) state.Input { return state.Input{} }))
				w.Frame()
			}
			for range 3 {
				tick()
			}
			equal(t, "allocations", testing.AllocsPerRun(20, tick), 0)
		})
	}
}
