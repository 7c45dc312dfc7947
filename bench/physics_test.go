package bench

import (
	"fmt"
	goruntime "runtime"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// standardTicks is the length of a standard run.
const standardTicks = 300

func physicsScene(b *testing.B, table string, sleep bool) testscene.Scene {
	b.Helper()
	return testscene.Build(b, systems.Builtin(), benchscenes.Manifest(sleep), benchscenes.Table, table)
}

func physicsWorld(b *testing.B, s testscene.Scene, opts runtime.Options) *runtime.World {
	b.Helper()
	w, err := runtime.Load(b.Context(), s.Bundle, s.Registry, opts)
	must(b, err)
	return w
}

// hashedTicks steps and hashes some ticks, and returns the mean milliseconds per tick.
func hashedTicks(b *testing.B, w *runtime.World, ticks int) float64 {
	b.Helper()
	return millisEach(ticks, func() {
		if err := w.Step(state.Input{}); err != nil {
			b.Fatal(err)
		}
		w.Hashes()
	})
}

// BenchmarkPhysics plays the standard scenes, and reports the median of the runs.
func BenchmarkPhysics(b *testing.B) {
	for _, c := range []struct{ name, table string }{
		{"pile", benchscenes.Pile(16, 16)}, {"spheres", benchscenes.Spheres(16, 16)}, {"pyramid", benchscenes.Pyramid(20, geom.Vec3{})},
	} {
		s := physicsScene(b, c.table, false)
		for _, opts := range []runtime.Options{{Workers: 1}, {Workers: 2}, {Workers: 1, Plain: true}} {
			name := fmt.Sprintf("%s/workers=%d", c.name, opts.Workers)
			if opts.Plain {
				name = c.name + "/plain"
			}
			b.Run(name, func(b *testing.B) {
				var times []float64
				for b.Loop() {
					times = append(times, hashedTicks(b, physicsWorld(b, s, opts), standardTicks))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(times), "ms/tick")
			})
		}
	}
}

// BenchmarkPhysicsScaling alternates between the standard pile and one with about ten times as many
// stacks. The ratios are scaled to exactly ten times the bodies.
func BenchmarkPhysicsScaling(b *testing.B) {
	const small, large = 16, 51
	const toTen = 10.0 * small * small / (large * large)
	scenes := []testscene.Scene{physicsScene(b, benchscenes.Pile(small, 16), false), physicsScene(b, benchscenes.Pile(large, 16), false)}
	var times [2][]float64
	var memory [2]float64
	for b.Loop() {
		for i, s := range scenes {
			before := liveBytes()
			w := physicsWorld(b, s, runtime.Options{Workers: 1})
			times[i] = append(times[i], hashedTicks(b, w, standardTicks))
			memory[i] = liveBytes() - before
			must(b, w.Close())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[1])/median(times[0])*toTen, "time-ratio")
	b.ReportMetric(memory[1]/memory[0]*toTen, "memory-ratio")
	b.ReportMetric(memory[1]/(large*large*16), "bytes/body")
}

func liveBytes() float64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkPhysicsAsleep compares a pile that has fallen asleep with the same pile with sleeping turned off.
func BenchmarkPhysicsAsleep(b *testing.B) {
	var worlds [2]*runtime.World
	for i, sleep := range []bool{false, true} {
		worlds[i] = physicsWorld(b, physicsScene(b, benchscenes.Pile(16, 16), sleep), runtime.Options{Workers: 1})
		hashedTicks(b, worlds[i], 2*standardTicks)
	}
	var waking, sleeping []float64
	for b.Loop() {
		waking = append(waking, hashedTicks(b, worlds[0], 20))
		sleeping = append(sleeping, hashedTicks(b, worlds[1], 20))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(sleeping), "µs/sleeping-tick")
	b.ReportMetric(100*median(sleeping)/median(waking), "%-of-waking")
}
