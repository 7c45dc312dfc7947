package bench

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// BenchmarkTick records a million objects at the detail hashes on two workers,
// in turns with a plain loop that moves all million. It reports the medians.
func BenchmarkTick(b *testing.B) {
	const ticks = 20 // in one turn
	for _, c := range []struct {
		name   string
		moving int
	}{{"all_move", million}, {"a_thousand_move", 1000}} {
		b.Run(c.name, func(b *testing.B) {
			crowd := newCrowd(million, c.moving)
			project, err := scene.Build(crowd.parquet(b, false), scene.Options{Roles: systems.Builtin().Roles()})
			must(b, err)
			w, err := runtime.Load(b.Context(), project.Bundle, systems.Builtin(), runtime.Options{Workers: 2})
			must(b, err)
			recorder, err := replay.NewRecorder(w, io.Discard, trace.Header{Detail: trace.Hashes})
			must(b, err)
			step := func() {
				if err := recorder.Step(state.Input{}); err != nil {
					b.Fatal(err)
				}
			}
			var plain, ours []float64
			for b.Loop() {
				plain = append(plain, millisEach(ticks, func() { crowd.step(1.0 / 60) }))
				ours = append(ours, millisEach(ticks, step))
			}
			positions, rotations := w.Frame().Positions(), w.Frame().Rotations()
			for i, moves := range crowd.moves {
				if moves && (positions[i] != crowd.position[i] || rotations[i] != crowd.rotation[i]) {
					b.Fatalf("the baseline does other arithmetic: object %d differs", i)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(plain), "ms/plain-tick")
			b.ReportMetric(median(ours), "ms/lsd-tick")
			b.ReportMetric(median(ours)/median(plain), "ratio")
			b.ReportMetric(testing.AllocsPerRun(ticks, step), "allocs/tick")
		})
	}
}

func millisEach(times int, do func()) float64 {
	start := time.Now()
	for range times {
		do()
	}
	return time.Since(start).Seconds() * 1000 / float64(times)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkAllocations counts those of a tick of the pile, once it has come down.
func BenchmarkAllocations(b *testing.B) {
	w := physicsWorld(b, physicsScene(b, benchscenes.Pile(16, 16), false), runtime.Options{Workers: 2})
	hashedTicks(b, w, standardTicks)
	var allocations float64
	for b.Loop() {
		allocations = max(allocations, testing.AllocsPerRun(50, func() { hashedTicks(b, w, 1) }))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(allocations, "allocs/tick")
}
