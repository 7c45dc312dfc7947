package view

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/state"
)

// However often the tape has filled up, it holds what thinning all the frames at once would have kept.
func TestTapeThinsAsItGoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, length := rapid.Int64Range(0, 50).Draw(t, "first"), rapid.Int64Range(1, 600).Draw(t, "length")
		gap, pin := rapid.Int64Range(1, 70).Draw(t, "gap"), first+rapid.Int64Range(0, length-1).Draw(t, "pin")
		tape := newTape(first, rapid.Int64Range(8_000, 60_000).Draw(t, "room"))
		for tick := first; tick < first+length; tick++ {
			cells := [2][]float64{make([]float64, blockCells+3)}
			if cells[0][blockCells], cells[0][0] = float64(tick), float64(tick/9); tick%gap == 0 {
				cells[1] = []float64{float64(-tick)}
			}
			if tape.wants(tick, [2]bool{true, cells[1] != nil}, tick == pin) {
				tape.add(tick, cells, tick == pin)
			}
			if held := cellBytes(tape); held > tape.room {
				t.Fatalf("at tick %d the tape holds %d bytes, with room for %d", tick, held, tape.room)
			}
		}
		var want, got []int64
		for tick := first; tick < first+length; tick++ {
			into := (tick - first) % tape.every
			if into == 0 || tick == pin || tick%gap == 0 && into < gap {
				want = append(want, tick)
			}
		}
		for _, m := range tape.moments {
			if got = append(got, m.tick); m.shots[0].cell(blockCells) != float64(m.tick) || m.shots[0].cell(0) != float64(m.tick/9) {
				t.Fatalf("tick %d has another tick's cells", m.tick)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("with every %d the tape has the ticks %v, expected %v", tape.every, got, want)
		}
	})
}

func cellBytes(t *tape) (bytes int64) {
	seen := map[*float64]bool{}
	for _, m := range t.moments {
		for _, block := range slices.Concat(m.shots[0], m.shots[1]) {
			if !seen[&block[0]] {
				seen[&block[0]], bytes = true, bytes+int64(8*len(block))
			}
		}
	}
	return bytes
}

func TestLanesLoseNoCountAndNoExtreme(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-9, 9), 1, 300).Draw(t, "values")
		ls := newLanes(0, rapid.IntRange(2*markBytes, 200*markBytes).Draw(t, "room"))
		for i, x := range values {
			ls.addInput(int64(3*i), state.Input{Samples: []state.Sample{{Action: "move", Value: x}}})
		}
		marks, next := ls.all[0].Marks, 0
		if len(marks)*markBytes > ls.room || ls.thinned != (len(values)*markBytes > ls.room) {
			t.Fatalf("%d values made %d marks in %d bytes; thinned is %v", len(values), len(marks), ls.room, ls.thinned)
		}
		for _, m := range marks {
			own := values[next:][:m.Count]
			if m.Tick != int64(3*next) || m.Last != int64(3*(next+len(own)-1)) || m.Low != slices.Min(own) || m.High != slices.Max(own) || m.Value != own[len(own)-1] {
				t.Fatalf("the mark %+v stands for %v", m, own)
			}
			next += len(own)
		}
		if next != len(values) {
			t.Fatalf("the marks count %d values of %d", next, len(values))
		}
	})
}
