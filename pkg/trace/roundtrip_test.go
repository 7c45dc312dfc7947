package trace

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRoundTrip(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		for seed := range uint64(40) {
			random := seeded(seed)
			p := plan{
				header: sampleHeader(t, detail, []int{1, 3, 128, 300}[random.IntN(4)]),
				seed:   seed, last: random.Int64N(25), flushPercent: []int{0, 30, 100}[random.IntN(3)], stepFails: random.IntN(3) == 0,
			}
			p.header.CheckpointEvery = []int64{1, 4, 7, 1 << 62}[random.IntN(4)]
			if seed < 2 {
				p.header, p.last = sampleHeader(t, detail, 2), 2*batchTicks+9
				p.header.CheckpointEvery = batchTicks + 100
			}
			checkRoundTrip(t, record(t, p), random)
		}
	})
}

func checkRoundTrip(t *testing.T, rec *recording, random *rand.Rand) {
	r, err := openBytes(rec.data)
	must(t, err)
	if diff := cmp.Diff(rec.ending, r.Ending()); diff != "" {
		t.Fatalf("seed %d: ending (-written +read):\n%s", rec.seed, diff)
	}
	checkpoint := int64(-1)
	for tick := int64(-1); tick <= rec.last+9; tick++ {
		if tick >= 0 && tick <= rec.last && rec.isCheckpoint(tick) {
			checkpoint = tick
		}
		if got, ok := r.Checkpoint(tick); ok != (checkpoint >= 0) || ok && got != checkpoint {
			t.Fatalf("seed %d: Checkpoint(%d) = %d, %v, want %d", rec.seed, tick, got, ok, checkpoint)
		}
	}
	for _, from := range []int64{0, random.Int64N(rec.last + 1), random.Int64N(rec.last + 1), rec.last} {
		c, err := r.From(from)
		must(t, err)
		tick := from
		for ; c.Next(); tick++ {
			rec.checkRecord(t, c, tick)
			for n := random.IntN(3); n > 0 || from == 0 && n == 0; n-- {
				rec.checkFrame(t, c, rec.isCheckpoint(tick))
			}
		}
		must(t, c.Err())
		if tick != rec.last+1 {
			t.Fatalf("seed %d: from %d, the cursor stopped before %d of %d", rec.seed, from, tick, rec.last)
		}
	}
}
