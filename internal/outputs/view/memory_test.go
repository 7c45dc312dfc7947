package view

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/state"
)

// However often the store has filled up, it holds the ticks that thinning all frames at once would have kept.
func TestFrameStoreThinsIncrementally(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, length := rapid.Int64Range(0, 50).Draw(t, "first"), rapid.Int64Range(1, 600).Draw(t, "length")
		gap, pin := rapid.Int64Range(1, 70).Draw(t, "gap"), first+rapid.Int64Range(0, length-1).Draw(t, "pin")
		store := newFrameStore(first, rapid.Int64Range(8_000, 60_000).Draw(t, "room"))
		for tick := first; tick < first+length; tick++ {
			cells := [2][]float64{make([]float64, blockCells+3)}
			cells[0][blockCells], cells[0][0] = float64(tick), float64(tick/9)
			if tick%gap == 0 {
				cells[1] = []float64{float64(-tick)}
			}
			if store.wants(tick, [2]bool{true, cells[1] != nil}, tick == pin) {
				store.add(tick, cells, tick == pin)
			}
			if held := cellBytes(store); held > store.budget {
				t.Fatalf("at tick %d the store holds %d bytes, with a budget of %d", tick, held, store.budget)
			}
		}
		var want, got []int64
		for tick := first; tick < first+length; tick++ {
			into := (tick - first) % store.stride
			if into == 0 || tick == pin || tick%gap == 0 && into < gap {
				want = append(want, tick)
			}
		}
		for _, m := range store.ticks {
			got = append(got, m.tick)
			if m.snapshots[0].cell(blockCells) != float64(m.tick) || m.snapshots[0].cell(0) != float64(m.tick/9) {
				t.Fatalf("tick %d has another tick's cells", m.tick)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("at a stride of %d the store has the ticks %v, expected %v", store.stride, got, want)
		}
	})
}

func cellBytes(t *frameStore) (bytes int64) {
	seen := map[*float64]bool{}
	for _, m := range t.ticks {
		for _, block := range slices.Concat(m.snapshots[0], m.snapshots[1]) {
			if !seen[&block[0]] {
				seen[&block[0]] = true
				bytes += int64(8 * len(block))
			}
		}
	}
	return bytes
}

func TestMergedMarkersKeepCountsAndExtremes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-9, 9), 1, 300).Draw(t, "values")
		ts := newTrackSet(0, rapid.IntRange(2*markerBytes, 200*markerBytes).Draw(t, "room"))
		for i, x := range values {
			ts.addInput(int64(3*i), state.Input{Samples: []state.Sample{{Action: "move", Value: x}}})
		}
		markers, next := ts.all[0].Markers, 0
		if len(markers)*markerBytes > ts.budget || ts.thinned != (len(values)*markerBytes > ts.budget) {
			t.Fatalf("%d values made %d markers in %d bytes; thinned is %v", len(values), len(markers), ts.budget, ts.thinned)
		}
		for _, m := range markers {
			own := values[next:][:m.Count]
			if m.Tick != int64(3*next) || m.Last != int64(3*(next+len(own)-1)) || m.Low != slices.Min(own) || m.High != slices.Max(own) || m.Value != own[len(own)-1] {
				t.Fatalf("the marker %+v stands for %v", m, own)
			}
			next += len(own)
		}
		if next != len(values) {
			t.Fatalf("the markers count %d values of %d", next, len(values))
		}
	})
}
