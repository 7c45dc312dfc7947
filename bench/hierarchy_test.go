package bench

import (
	"cmp"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/runtime"
)

// BenchmarkPhysicsHierarchy loads a chain of 1,000 colliders, each the parent of the next, and one ten times as deep.
func BenchmarkPhysicsHierarchy(b *testing.B) {
	for _, kind := range []string{"static", "kinematic", ""} {
		b.Run(cmp.Or(kind, "parts"), func(b *testing.B) {
			var times [2][]float64
			for b.Loop() {
				for i, depth := range [...]int{1000, 10_000} {
					s := buildEdition(b, benchscenes.DeepHierarchy(depth, kind), 2)
					load := func() { must(b, physicsWorld(b, s, runtime.Options{Workers: 1}).Close()) }
					times[i] = append(times[i], millisEach(1, load))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[0]), "ms/1000")
			b.ReportMetric(median(times[1]), "ms/10000")
			b.ReportMetric(median(times[1])/median(times[0]), "depth-ratio")
		})
	}
}
