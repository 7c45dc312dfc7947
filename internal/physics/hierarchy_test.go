package physics_test

import (
	"cmp"
	"fmt"
	"math"
	goruntime "runtime"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

func TestLoadingADeepHierarchyAllocatesInProportionToItsDepth(t *testing.T) {
	for _, kind := range []string{"kinematic", ""} {
		allocated := func(depth int) float64 {
			chain := benchscenes.DeepHierarchy(depth, kind)
			s := testscene.Build(t, systems.Builtin(), chain.Manifest(2), chain.Files...)
			var before, after goruntime.MemStats
			goruntime.ReadMemStats(&before)
			s.Load(t, 1)
			goruntime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := allocated(4000) / allocated(1000); ratio > 6 {
			t.Errorf("with bodies of the kind %q, four times the depth takes %.1f times the memory", kind, ratio)
		}
	}
}

// A system moves every link of a chain of kinematic bodies, and says that one of them jumps at tick 3.
func TestAJumpInADeepHierarchyTakesItsDescendantsAndReadsEachCounterOnce(t *testing.T) {
	const depth, jumper, jumpTick = 50, 20, 3
	reads := 0
	var links []scene.Row // from the root down
	slider := runtime.System{Name: "slider", Version: 1, Load: func(l *runtime.Loader) error {
		all := runtime.Select(l, l.Bundle().Match("*"), func(row scene.Row) scene.Row { return row })
		links = slices.SortedFunc(slices.Values(all.Rows()), func(a, b scene.Row) int {
			nameA, nameB := l.Bundle().OID(a), l.Bundle().OID(b)
			return cmp.Or(cmp.Compare(len(nameA), len(nameB)), cmp.Compare(nameA, nameB))
		})
		position := runtime.Claims(all, runtime.Position())
		all.Each(runtime.Before, func(s *runtime.Span[scene.Row]) {
			for i := range s.Rows {
				position.Write(s)[i].Y++
			}
		})
		runtime.Offer[api.Jumps](l, api.JumpsName, func(object scene.Row) api.Take {
			return func(v *runtime.View) int64 {
				reads++
				if object == links[jumper] && v.Tick >= jumpTick {
					return 1
				}
				return 0
			}
		})
		return nil
	}}
	chain := benchscenes.DeepHierarchy(depth, "kinematic")
	w := testscene.Build(t, systems.Builtin().With(slider), chain.Manifest(2), chain.Files...).Load(t, 1)
	for tick := int64(1); tick <= 2*jumpTick; tick++ {
		reads = 0
		velocities := testscene.Field[geom.Vec3](w.To(tick), api.System, "velocity")
		for i, row := range links {
			if jumped := velocities[row] == (geom.Vec3{}); jumped != (tick == jumpTick && i >= jumper) {
				t.Fatalf("at tick %d, link %d has the velocity %v", tick, i, velocities[row])
			}
		}
		if reads != depth {
			t.Fatalf("tick %d read the %d counters %d times", tick, depth, reads)
		}
	}
}

// Each part is 1 m ahead of its parent and turned a little, so the parts are the corners of a regular polygon.
func TestThePartsOfADeepChainAreWhereTheyWereAuthored(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const corners = 200
		table := "oid,parent,body,collider,scale,position,rotation_deg\np0,,static,sphere,0.2,,\n"
		for i := 1; i < corners; i++ {
			table += fmt.Sprintf("p%d,p%d,,sphere,0.2,\"[1,0,0]\",\"[0,0,%v]\"\n", i, i-1, 360.0/corners)
		}
		w := testscene.Build(t, systems.Builtin(), "members: [{objects: o.csv}, {bodies: o.csv}, {parents: o.csv}]", "o.csv", table).Load(t, 1)
		var corner geom.Vec3
		for i := range int64(corners) {
			w.Send(i, api.RayName, fmt.Sprintf(`{"origin": [%v, %v, 1], "direction": [0, 0, -1]}`, corner.X, corner.Y))
			hit := scene.NoRow
			for e := range w.To(i + 1).Frame().Events() {
				hit = e.A
			}
			if hit != w.Row(fmt.Sprint("p", i)) {
				t.Fatalf("a ray at corner %d hits the row %d", i, hit)
			}
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
			corner = corner.Add(geom.Vec3{X: cos, Y: sin})
		}
	})
}
