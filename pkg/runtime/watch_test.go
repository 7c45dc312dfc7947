package runtime_test

import (
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// threeBlocks returns a world of 300 objects, each with its row + 1000 as its oid.
func threeBlocks(t *testing.T, load func(*runtime.Loader) error) *testscene.World {
	t.Helper()
	table := "oid\n"
	for row := range 300 {
		table += string([]byte{'1', '0' + byte(row/100), '0' + byte(row/10%10), '0' + byte(row%10), '\n'})
	}
	registry := runtime.Registry{}.With(runtime.System{Name: "probe", Version: 1, Load: load})
	return testscene.Build(t, registry, "members: [{id: scene, objects: o.csv}]", "o.csv", table).Load(t, 2)
}

func TestAWatcherReportsWrittenBlocks(t *testing.T) {
	var written []scene.Row
	w := threeBlocks(t, func(l *runtime.Loader) error {
		var watcher runtime.Watcher
		runtime.Watch(l, &watcher, runtime.Position())
		runtime.Watch(l, &watcher, runtime.Alive())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			written = written[:0]
			for lo, hi := range watcher.Written(t) {
				written = append(written, lo, hi)
			}
			t.Teleport(200, geom.Pose{Rotation: geom.Identity()})
			watcher.Skip(t)
			return nil
		})
		return nil
	})
	w.Send(2, "disable", `{"object": "1299"}`)
	w.Send(2, "teleport", `{"object": "1005", "position": [1, 0, 0]}`)
	for tick, want := range [][]scene.Row{{0, 128, 128, 256, 256, 300}, {}, {0, 128, 256, 300}, {}} {
		w.To(int64(tick + 1))
		if !slices.Equal(written, want) {
			t.Errorf("tick %d: got %v, want %v", tick+1, written, want)
		}
	}
}

func TestScatterHashesWhatAtWould(t *testing.T) {
	play := func(write func(*runtime.Tick, *runtime.Column[geom.Vec3])) *testscene.World {
		return threeBlocks(t, func(l *runtime.Loader) error {
			set := runtime.Select(l, []scene.Row{5, 6, 290}, func(row scene.Row) scene.Row { return row })
			position := runtime.Claims(set, runtime.Position())
			l.On(runtime.Step, func(t *runtime.Tick) error {
				write(t, position)
				return nil
			})
			return nil
		})
	}
	scattered := play(func(t *runtime.Tick, c *runtime.Column[geom.Vec3]) {
		p := c.Scatter(t, state.Runs{{5, 7}, {290, 291}})
		t.Parallel(2, func(job int) { p[6+284*job].X++ })
	})
	single := play(func(t *runtime.Tick, c *runtime.Column[geom.Vec3]) {
		c.At(t, 6).X++
		c.At(t, 290).X++
	})
	for tick := range int64(3) {
		if scattered.To(tick).Hashes() != single.To(tick).Hashes() {
			t.Fatalf("the hashes differ at tick %d", tick)
		}
	}
	unclaimed := play(func(t *runtime.Tick, c *runtime.Column[geom.Vec3]) { c.Scatter(t, state.Runs{{5, 8}}) })
	testscene.ExpectMention(t, unclaimed.Step(state.Input{}), "without a claim")
}
