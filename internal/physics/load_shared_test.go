package physics_test

import (
	"fmt"
	"math"
	goruntime "runtime"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func liveBytes() float64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestWorldsShareATerrainUntilTheLastIsGone(t *testing.T) {
	const leastTerrain = 60_000 * 3 * 4 // the bytes of its triangles' indices alone
	trees := benchscenes.Trees(1, 1)
	for edition := 1; edition <= 2; edition++ {
		s := testscene.Build(t, systems.Builtin(), trees.Manifest(edition), trees.Files...)
		before := liveBytes()
		var worlds [2]*runtime.World
		var cost [2]float64
		for i := range worlds {
			w, err := runtime.Load(t.Context(), s.Bundle, s.Registry, runtime.Options{Workers: 1})
			if err != nil {
				t.Fatal(err)
			}
			worlds[i], cost[i] = w, liveBytes()-before-cost[0]
		}
		goruntime.KeepAlive(worlds)
		if left := liveBytes() - before; cost[0] < leastTerrain || cost[1] > leastTerrain/2 || left > leastTerrain/2 {
			t.Errorf("edition %d: the worlds take %v bytes, and leave %v", edition, cost, left)
		}
		goruntime.KeepAlive(s)
	}
}

func TestScenesShareNoMeshThatOnlyHasTheSameName(t *testing.T) {
	const manifest = `members: [{id: scene, objects: &all [
  {oid: floor, mesh: floor.obj, body: static}, {oid: ball, mesh: sphere, position: [0, 0, 2], body: dynamic}]}, {id: physics, bodies: *all}]`
	for _, height := range []float64{0, 1, 0} {
		floor := fmt.Sprintf("v -9 -9 %g\nv 9 -9 %[1]g\nv 0 9 %[1]g\nf 1 2 3\n", height)
		w := testscene.Build(t, systems.Builtin(), manifest, "floor.obj", floor).Load(t, 1).To(90)
		if got := w.Position("ball").Z; math.Abs(got-height-0.5) > 0.01 {
			t.Errorf("on a floor at %v, the ball's centre is at %v", height, got)
		}
	}
}
