package bench

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
)

// BenchmarkTerrain loads a scene with a terrain of 960,000 triangles, and then more worlds of it.
func BenchmarkTerrain(b *testing.B) {
	const moreWorlds = 200
	s := benchscenes.Trees(1, 4)
	var building, loading, loadingMore []float64
	var firstBytes, moreBytes float64
	for b.Loop() {
		var built testscene.Scene
		var worlds []*runtime.World
		load := func() { worlds = append(worlds, physicsWorld(b, built, runtime.Options{Workers: 1})) }

		liveBytes() // frees the last round's shapes, so that this round cannot share them
		buildMillis := millisEach(1, func() { built = buildEdition(b, s, 2) })
		withNone := liveBytes()
		loadMillis := millisEach(1, load)
		withOne := liveBytes()
		loadingMore = append(loadingMore, millisEach(moreWorlds, load))
		firstBytes, moreBytes = withOne-withNone, (liveBytes()-withOne)/moreWorlds
		building, loading = append(building, buildMillis), append(loading, buildMillis+loadMillis)
		for _, w := range worlds {
			must(b, w.Close())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(loading)/1000, "s")
	b.ReportMetric(median(building)/1000, "s/build")
	b.ReportMetric(median(loadingMore), "ms/world")
	b.ReportMetric(firstBytes/1e6, "MB/first")
	b.ReportMetric(moreBytes/1e6, "MB/world")
}
