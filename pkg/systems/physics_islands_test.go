package systems_test

import (
	"testing"

	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// openIslands opens a trace that release 1 recorded, and that is never recorded
// again: 49 small stacks and three chains are kicked, teleported and disabled
// at staggered ticks. `lsd export testdata/islands.lsdt -o DIR/` writes its scene.
func openIslands(t *testing.T) *trace.Reader {
	r, err := trace.OpenFile("testdata/islands.lsdt")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func TestPhysicsIslandsReplayOnAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 5} {
		result, err := replay.Verify(t.Context(), openIslands(t), replay.Check{}, replay.Options{Registry: systems.Builtin(), Workers: workers})
		if err != nil || !result.OK() || result.Tick != 720 {
			t.Fatalf("on %d workers: %+v, %v", workers, result, err)
		}
	}
}

// The trace pins islands only if they really sleep, wake, merge and split in it.
func TestPhysicsIslandsTraceHasEveryTransition(t *testing.T) {
	player := replay.NewPlayer(t.Context(), openIslands(t), replay.Options{Registry: systems.Builtin()})
	defer player.Close()
	type rest struct {
		Still int32
		Next  scene.Row
	}
	var slept, woke, merged, split int
	asleep, lastSize := map[scene.Row]bool{}, map[scene.Row]int{}
	for tick := range int64(721) {
		frame, err := player.Frame(tick)
		if err != nil {
			t.Fatal(err)
		}
		rests, err := state.Read[rest](frame, "physics", "rest")
		if err != nil {
			t.Fatal(err)
		}
		for i, r := range rests {
			row := scene.Row(i)
			if frame.Bundle.OID(row) == "floor" || asleep[row] == (r.Next != scene.NoRow) {
				continue
			}
			asleep[row] = !asleep[row]
			if !asleep[row] {
				woke++
				continue
			}
			slept++
			size := 1
			for at := r.Next; at != row; at = rests[at].Next {
				size++
			}
			switch last := lastSize[row]; {
			case last > 0 && size > last:
				merged++
			case size < last:
				split++
			}
			lastSize[row] = size
		}
	}
	t.Logf("bodies slept %d times and woke %d; %d slept in a larger island than before, %d in a smaller", slept, woke, merged, split)
	if min(slept, woke) < 200 || min(merged, split) < 20 {
		t.Fatal("the trace exercises too little")
	}
}
