package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestANaNNamesItsObjectFieldAndSystem(t *testing.T) {
	spoiler := system("spoiler", func(l *runtime.Loader) {
		set := allObjects(l)
		rotation := runtime.Claims(set, runtime.Rotation())
		set.Each(runtime.Before, func(s *runtime.Span[scene.Row]) {
			q := rotation.Write(s)
			for i, row := range s.Rows {
				if s.Play == 2 && row >= 2500 && row%1250 == 0 {
					q[i].W = map[bool]float64{true: math.NaN(), false: math.Inf(1)}[row == 2500]
				}
			}
		})
	})
	for _, workers := range []int{1, 2, 7} {
		w := testScene{objects: 9000, options: runtime.Options{Workers: workers}}.load(t, lift(), spoiler)
		err := w.Wake(5, nil)
		wantFailure(t, err, state.Failure{Kind: state.NotFinite, Tick: 2, System: "spoiler", Name: "rotation", Member: "scene", OID: "o2500"})
		wantError(t, err, `tick 2: system spoiler made rotation NaN for "scene/o2500"`)
		equal(t, "the last whole tick", w.Tick(), 1)
	}
}

func TestEverySavedFieldMustStayFinite(t *testing.T) {
	type mixed struct {
		Count int32
		Heat  float32
	}
	inf := mixed{-1, float32(math.Inf(-1))}
	writing := func(opts ...runtime.Option) func(*runtime.Loader) {
		return func(l *runtime.Loader) {
			f := runtime.PerWorld(l, "f", mixed{Count: -1}, opts...)
			on(l, runtime.Step, func(t *runtime.Tick) { *f.Write(t) = inf })
		}
	}
	for name, load := range map[string]func(*runtime.Loader){
		"value":    writing(),
		"unhashed": writing(runtime.Unhashed()),
		"table": func(l *runtime.Loader) {
			f := runtime.NewTable[mixed](l, "f")
			on(l, runtime.Step, func(t *runtime.Tick) { f.Resize(t, 200); f.Append(t, inf) })
		},
		"event": func(l *runtime.Loader) {
			f := runtime.NewEvent[mixed](l, "f")
			on(l, runtime.Step, func(t *runtime.Tick) { f.Emit(t, 0, 1, inf) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			err := testScene{}.load(t, system("odd", load), lift()).Step(state.Input{})
			wantError(t, new(wantFailure(t, err, state.Failure{Kind: state.NotFinite, Tick: 1, System: "odd", Name: "f"})), "infinite")
		})
	}
	ok(t, testScene{}.load(t, system("odd", writing(runtime.Derived()))).Step(state.Input{}))

	_, err := testScene{}.try(t, system("odd", func(l *runtime.Loader) { runtime.PerWorld(l, "f", inf) }))
	wantFault(t, err, fault.Run, "tick 0: system odd made f infinite")
}

func explode(row scene.Row) { panic(fmt.Sprint("row ", row)) }

func TestThePanicOfTheLowestSpanIsReported(t *testing.T) {
	bomb := system("bomb", func(l *runtime.Loader) {
		allObjects(l).Each(runtime.Step, func(s *runtime.Span[scene.Row]) {
			if s.Play == 3 && s.First >= 2560 {
				explode(s.First)
			}
		})
	})
	for _, workers := range []int{1, 2, 7} {
		w := testScene{objects: 9000, options: runtime.Options{Workers: workers}}.load(t, bomb)
		capture := w.Capture()
		for range 5 {
			failure := wantFailure(t, w.Wake(9, nil), state.Failure{Kind: state.Panicked, Tick: 3, System: "bomb"})
			equal(t, "message", failure.Message, "row 2560")
			equal(t, "the stack shows where", strings.Contains(failure.Stack, "explode"), true)
			ok(t, w.Restore(capture))
		}
	}
}

func TestAnErrorEndsTheRunUntilARestore(t *testing.T) {
	w := testScene{}.load(t, counting("early"), system("odd", func(l *runtime.Loader) {
		l.On(runtime.Step, func(t *runtime.Tick) error { return map[int64]error{2: errors.New("stalled")}[t.Play] })
	}), counting("late"))
	capture := w.Capture()
	want := state.Failure{Kind: state.Errored, Tick: 2, System: "odd"}
	wantError(t, new(wantFailure(t, w.Wake(5, nil), want)), "tick 2: system odd failed: stalled")
	wantFailure(t, w.Step(state.Input{}), want)
	wantFailure(t, w.Failure(), want)
	equal(t, "nothing runs after it", read[int64](t, w, "late", "count"), []int64{1})
	equal(t, "whole", w.Whole(), false)
	ok(t, w.Restore(capture))
	equal(t, "whole again", w.Whole() && w.Failure() == nil, true)
	ok(t, w.Step(state.Input{}))
}

func TestParallelDoesNotNest(t *testing.T) {
	w := testScene{}.load(t, system("odd", func(l *runtime.Loader) {
		on(l, runtime.Step, func(t *runtime.Tick) { t.Parallel(2, func(int) { t.Parallel(2, func(int) {}) }) })
	}))
	wantError(t, w.Step(state.Input{}), "Parallel is called inside the parallel part")
}

func checkAt(play int64, phase runtime.Phase) runtime.System {
	return system("judge", func(l *runtime.Loader) {
		on(l, phase, func(t *runtime.Tick) {
			if t.Play == play {
				t.RequestReset()
				t.FailCheck("low", 2)
				t.FailCheck("later", scene.NoRow)
			}
		})
	})
}

func TestAFailedCheckCompletesItsTick(t *testing.T) {
	w := testScene{}.load(t, checkAt(3, runtime.Before), lift())
	publication := w.Publication()
	want := state.Failure{Kind: state.FailedCheck, Tick: 3, System: "judge", Name: "low", Member: "scene", OID: "o2"}
	wantFailure(t, w.Wake(9, nil), want)
	wantFailure(t, w.Step(state.Input{}), want)
	equal(t, "whole", w.Whole(), true)
	equal(t, "the state that failed, and no reset", heights(w), []float64{3, 3, 3, 3})
	publication.Read(func(f *state.Frame) { equal(t, "published", f.Tick, 3) })
	ok(t, w.SeekTo(2))
	wantFailure(t, w.SeekTo(9), want)
}

func TestACheckCanFailAtTheStart(t *testing.T) {
	w := testScene{}.load(t, checkAt(0, runtime.Start))
	want := state.Failure{Kind: state.FailedCheck, System: "judge", Name: "low", Member: "scene", OID: "o2"}
	wantFailure(t, w.Failure(), want)
	equal(t, "scheduled", w.Schedule("k", func(*runtime.Tick) bool { return false }), false)
	wantFailure(t, w.Step(state.Input{}), want)
	wantFailure(t, w.SeekTo(4), want)
}

func TestCancellationIsNoFailure(t *testing.T) {
	for name, c := range map[string]struct {
		play  func(*runtime.World) error
		heeds bool
		whole bool
		tick  int64
	}{
		"between ticks": {func(w *runtime.World) error { return w.Wake(9, nil) }, false, true, 3},
		"in a seek":     {func(w *runtime.World) error { return w.SeekTo(9) }, false, true, 3},
		"in a step":     {func(w *runtime.World) error { return w.Wake(9, nil) }, true, false, 2},
		"in a command":  {func(w *runtime.World) error { return w.Step(state.Input{Commands: []state.Command{{Name: "slow.c"}}}) }, true, false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			registry := runtime.Registry{}.With(system("slow", func(l *runtime.Loader) {
				runtime.Command(l, "c", func(v *runtime.View, _ struct{}) (runtime.Commit, error) { cancel(); return nil, v.Context().Err() })
				l.On(runtime.Step, func(t *runtime.Tick) error {
					if t.Play < 3 {
						return nil
					}
					cancel()
					return map[bool]error{true: t.Context().Err()}[c.heeds]
				})
			}))
			w, err := runtime.Load(ctx, testScene{}.build(t, registry), registry, runtime.Options{})
			ok(t, err)
			publication := w.Publication()
			err = c.play(w)
			equal(t, "cancelled", errors.Is(err, context.Canceled), true)
			noFailure(t, w, err)
			equal(t, "tick and wholeness", []any{w.Tick(), w.Whole()}, []any{c.tick, c.whole})
			if c.whole {
				publication.Read(func(f *state.Frame) { equal(t, "published", f.Tick, c.tick) })
			}
			ok(t, w.Close())
		})
	}
}
