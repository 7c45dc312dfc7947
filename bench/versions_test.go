package bench

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

// largeScene is a scene that is generated only if its benchmark runs.
type largeScene struct {
	name     string
	generate func() benchscenes.Scene
}

func largeScenes() []largeScene {
	return []largeScene{
		{"net", func() benchscenes.Scene { return benchscenes.Net(100) }},
		{"ragdolls", func() benchscenes.Scene { return benchscenes.Ragdolls(10) }},
		{"trees", func() benchscenes.Scene { return benchscenes.Trees(50, 1) }},
		{"fine_trees", func() benchscenes.Scene { return benchscenes.Trees(50, 2) }},
		{"stones", func() benchscenes.Scene { return benchscenes.Stones(80) }},
		{"tall_pyramid", func() benchscenes.Scene { return benchscenes.TallPyramid(100) }},
		{"pile", func() benchscenes.Scene { return benchscenes.OfTable(benchscenes.Pile(16, 16)) }},
		{"spheres", func() benchscenes.Scene { return benchscenes.OfTable(benchscenes.Spheres(16, 16)) }},
	}
}

func buildEdition(b *testing.B, s benchscenes.Scene, edition int) testscene.Scene {
	b.Helper()
	return testscene.Build(b, systems.Builtin(), s.Manifest(edition), s.Files...)
}

// BenchmarkPhysicsVersions plays each large scene four ways: in both versions of physics, on one worker
// and on two. They take turns of a few ticks, so that a change in the machine's speed affects all alike.
func BenchmarkPhysicsVersions(b *testing.B) {
	const ticksPerTurn = 20
	for _, c := range largeScenes() {
		b.Run(c.name, func(b *testing.B) {
			s := c.generate()
			editions := [2]testscene.Scene{buildEdition(b, s, 1), buildEdition(b, s, 2)}
			var times [4][]float64 // version 1 on one worker and on two, and then version 2
			for b.Loop() {
				var worlds [4]*runtime.World
				var sums [4]float64
				for i := range worlds {
					worlds[i] = physicsWorld(b, editions[i/2], runtime.Options{Workers: 1 + i%2})
				}
				turns := s.Ticks / ticksPerTurn
				for range turns {
					for i, w := range worlds {
						sums[i] += hashedTicks(b, w, ticksPerTurn)
					}
				}
				for i, w := range worlds {
					times[i] = append(times[i], sums[i]/float64(turns))
					must(b, w.Close())
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, unit := range []string{"ms/v1", "ms/v1-two", "ms/v2", "ms/v2-two"} {
				b.ReportMetric(median(times[i]), unit)
			}
			b.ReportMetric(median(times[2])/median(times[0]), "ratio")
			b.ReportMetric(median(times[0])/median(times[1]), "v1-speed-up")
			b.ReportMetric(median(times[2])/median(times[3]), "speed-up")
		})
	}
}

// BenchmarkPhysicsLarge plays each large scene in the newest version alone, on one worker. It is for profiling.
func BenchmarkPhysicsLarge(b *testing.B) {
	for _, c := range largeScenes() {
		b.Run(c.name, func(b *testing.B) {
			s := c.generate()
			built := buildEdition(b, s, 2)
			var times []float64
			for b.Loop() {
				times = append(times, hashedTicks(b, physicsWorld(b, built, runtime.Options{Workers: 1}), s.Ticks))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "ms/tick")
		})
	}
}
