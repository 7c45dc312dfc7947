package trace

import (
	"bytes"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// salvaged salvages data, compares the result with what was recorded, and returns the number of
// Tick and Input calls that were recovered.
func salvaged(t *testing.T, rec *recording, data []byte) (calls int) {
	r, err := salvageBytes(data)
	if err != nil {
		wantError(t, err, fault.Trace, "")
		return 0
	}
	c, err := r.From(0)
	must(t, err)
	want := Ending{Outcome: Recovered}
	for tick := int64(0); c.Next(); tick++ {
		got, written := c.Record(), rec.records[tick]
		if got.Tick != tick || got.Hashes != written.Hashes || got.Stepped && len(got.Input.Samples) != len(written.Input.Samples) {
			t.Fatalf("salvaged %+v, wrote %+v", got, written)
		}
		checkpoint, ok := r.Checkpoint(tick)
		rec.checkFrame(t, c, ok && checkpoint == tick)
		calls++
		if got.Stepped {
			calls++
			want.Commands += int64(len(written.Input.Commands))
		}
		want.Tick, want.Hashes = tick, written.Hashes
	}
	must(t, c.Err())
	must(t, walk(r, want.Tick, true))
	if r.Ending() != want {
		t.Fatalf("the ending is %+v, want %+v", r.Ending(), want)
	}
	return calls
}

func TestSalvageKeepsAllThatWasFlushedBeforeTheDamage(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		rec := smallRecording(t, detail)
		if len(rec.flushed) < 4 {
			t.Fatal("the recording has too few flushes to show anything")
		}
		for n := range rec.data {
			flushed := 0
			for _, f := range rec.flushed {
				if f.size <= n {
					flushed = f.calls
				}
			}
			cut := salvaged(t, rec, rec.data[:n])
			if cut < flushed {
				t.Fatalf("cut at %d: salvaged %d calls of %d that were flushed", n, cut, flushed)
			}
			if n%5 == 0 {
				changed := bytes.Clone(rec.data)
				changed[n] ^= 0x10
				if got := salvaged(t, rec, changed); got != cut {
					t.Fatalf("byte %d changed: salvaged %d calls, and %d from a cut there", n, got, cut)
				}
			}
		}
		if calls := salvaged(t, rec, rec.data); calls != 21 {
			t.Errorf("salvaged %d calls from the whole trace, want 21", calls)
		}
	})
}

func TestSalvageCanBeWrittenAsAWholeTrace(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		rec := record(t, plan{header: sampleHeader(t, detail, 200), seed: 3, last: 10, flushPercent: 100, stepFails: true})
		r, err := salvageBytes(rec.data[:rec.flushed[len(rec.flushed)-1].size])
		must(t, err)
		var out bytes.Buffer
		w, err := NewWriter(&out, r.Header())
		must(t, err)
		c, err := r.From(0)
		must(t, err)
		for c.Next() {
			frame, err := c.Frame()
			must(t, err)
			if frame == nil {
				frame = &state.Frame{Tick: c.Record().Tick, Hashes: c.Record().Hashes}
			}
			must(t, w.Tick(frame, c.Record().Marks))
			must(t, w.Input(c.Record().Input))
		}
		must(t, w.End(Recovered, nil, nil))
		rec.data, rec.ending.Outcome, rec.ending.Failure = out.Bytes(), Recovered, nil
		checkRoundTrip(t, rec, seeded(1))
	})
}
