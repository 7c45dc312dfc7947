package bench

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/pkg/runtime"
)

// BenchmarkPhysicsChains reports what a joint costs in chains of three lengths, with limits and motors at work.
func BenchmarkPhysicsChains(b *testing.B) {
	lengths := [...]int{20, 200, 2000}
	var times [len(lengths)][]float64
	for b.Loop() {
		for i, links := range lengths {
			s := benchscenes.Chain(links)
			w := physicsWorld(b, buildEdition(b, s, 2), runtime.Options{Workers: 1})
			times[i] = append(times[i], 1000*hashedTicks(b, w, s.Ticks)/float64(links))
			must(b, w.Close())
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, links := range lengths {
		b.ReportMetric(median(times[i]), fmt.Sprint("µs/joint-", links))
	}
	b.ReportMetric(median(times[2])/median(times[0]), "chain-ratio")
}
