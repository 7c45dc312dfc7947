package runtime_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// consistent reports whether all values in a frame of the lift system belong to the same tick.
func consistent(f *state.Frame) bool {
	return f.Play() == f.Tick && f.Rehash() == f.Hashes &&
		!slices.ContainsFunc(f.Positions(), func(p geom.Vec3) bool { return p.Z != float64(f.Tick) })
}

func TestReadersNeverSeeATornFrame(t *testing.T) {
	w := testScene{objects: 600}.load(t, lift())
	publication := w.Publication()
	var reads atomic.Int64
	var done atomic.Bool
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for last := int64(0); !done.Load(); reads.Add(1) {
				publication.Read(func(f *state.Frame) {
					if !consistent(f) || f.Tick < last {
						t.Errorf("the frame of tick %d, after that of tick %d, is torn or old", f.Tick, last)
					}
					last = f.Tick
				})
			}
		})
	}
	var err error
	for err == nil && (w.Tick() < 500 || reads.Load() < 500) {
		err = w.Step(state.Input{})
	}
	done.Store(true)
	group.Wait()
	ok(t, err)
}

func TestAStalledReaderNeverBlocksTheStep(t *testing.T) {
	w := testScene{objects: 300}.load(t, lift())
	publication := w.Publication()
	var group sync.WaitGroup
	release := make(chan struct{})
	for tick := int64(0); tick < 30; tick += 10 {
		reading := make(chan struct{})
		group.Go(func() {
			publication.Read(func(f *state.Frame) {
				close(reading)
				<-release
				if f.Tick != tick || !consistent(f) {
					t.Errorf("the frame of tick %d changed under its reader", tick)
				}
			})
		})
		<-reading
		for range 10 {
			ok(t, w.Step(state.Input{}))
		}
	}
	publication.Read(func(f *state.Frame) { equal(t, "the latest", f.Tick == 30 && consistent(f), true) })
	close(release)
	group.Wait()
}

func TestPublicationFieldsAndPresentations(t *testing.T) {
	w := testScene{}.load(t, lift(), system("hud", func(l *runtime.Loader) {
		set := setOf(l, 1, 3)
		glow := runtime.PerObject[float64](set, "glow", nil, runtime.Derived())
		trail := runtime.NewTable[int64](l, "trail", runtime.Derived())
		position := runtime.Reads(l, runtime.Position())
		set.Each(runtime.Render, func(s *runtime.Span[scene.Row]) { glow.Write(s)[0] = position.Read(s)[0].Z })
		on(l, runtime.Render, func(t *runtime.Tick) { trail.Resize(t, int(t.Play)) })
	}))
	publication := w.Publication()
	shows := func(tick int) {
		t.Helper()
		publication.Read(func(f *state.Frame) {
			glow, err := state.Read[float64](f, "hud", "glow")
			ok(t, err)
			equal(t, "glow", glow, []float64{0, float64(tick), 0, float64(tick)})
			equal(t, "trail", f.Column("hud", "trail").Len(), tick)
		})
	}
	ok(t, w.Wake(2, nil))
	capture := w.Capture()
	shows(2)
	ok(t, w.SeekTo(7))
	shows(7)
	ok(t, w.Restore(capture))
	shows(2)
}

func TestAnAbortedStepIsNeverPublished(t *testing.T) {
	bomb := system("bomb", func(l *runtime.Loader) {
		on(l, runtime.After, func(t *runtime.Tick) {
			if t.Play == 2 {
				panic("boom")
			}
		})
	})
	for want, asksEarly := range []bool{false, true} {
		w := testScene{}.load(t, lift(), bomb)
		if asksEarly {
			w.Publication()
		}
		ok(t, w.Step(state.Input{}))
		wantError(t, w.Step(state.Input{}), "boom")
		w.Publication().Read(func(f *state.Frame) { equal(t, "frame", []any{f.Tick, consistent(f)}, []any{int64(want), true}) })
	}
}
