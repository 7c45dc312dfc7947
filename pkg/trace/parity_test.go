package trace

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// withParity returns a trace in which most ticks have random parity, and that parity by tick.
func withParity(t testing.TB, detail Detail, ticks int64) ([]byte, [][]state.Parity) {
	h, random := sampleHeader(t, detail, 3), seeded(14)
	h.CheckpointEvery = 7
	var out bytes.Buffer
	w, err := NewWriter(&out, h)
	must(t, err)
	frame, sizes := newFrame(h), paritySizes(h.Schema)
	written, now := make([][]state.Parity, ticks), make([]state.Parity, len(sizes))
	for frame.Tick = 0; ; frame.Tick++ {
		must(t, w.Tick(frame, make([]uint16, len(sizes))))
		now = slices.Clone(now)
		for mark, size := range sizes {
			if mark == 0 && now[0].XOR == nil || random.IntN(3) == 0 {
				now[mark] = state.Parity{XOR: bytes.Repeat([]byte{byte(random.Uint32())}, size), Check: random.Uint32()}
			} else if mark > 0 && random.IntN(40) == 0 {
				now[mark] = state.Parity{}
			}
		}
		if random.IntN(9) > 0 {
			written[frame.Tick] = now
			must(t, w.Parity(now))
			wantError(t, w.Parity(now), fault.Usage, "out of turn")
		}
		if frame.Tick == ticks-1 {
			break
		}
		must(t, w.Input(state.Input{}))
	}
	must(t, w.End(Complete, nil, frame))
	return out.Bytes(), written
}

func TestParitySurvivesFromAnyTick(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		data, written := withParity(t, detail, 40)
		r, err := openBytes(data)
		must(t, err)
		for from := range int64(len(written)) {
			c, err := r.From(from)
			must(t, err)
			for c.Next() {
				tick := c.Record().Tick
				if (tick+from)%3 == 2 { // a reader need not ask at every tick
					continue
				}
				got, err := c.Parity()
				must(t, err)
				if diff := cmp.Diff(written[tick], got, cmpopts.EquateEmpty()); diff != "" {
					t.Fatalf("tick %d, from %d:\n%s", tick, from, diff)
				}
			}
			must(t, c.Err())
		}
	})
}

func TestForgedParityIsDamageOrOtherValues(t *testing.T) {
	data, _ := withParity(t, Checkpoints, 6)
	random, refused := seeded(15), 0
	for range 300 {
		forged, at := slices.Clone(data), len(magic)+2
		for _, chunk := range chunksOf(data) {
			if kind(chunk[0]) == kindParity {
				forged[at+3+random.IntN(min(len(chunk)-3-checksumBytes, 12))] = byte(random.Uint32()) // past the chunk's own header
			}
			at += len(chunk)
		}
		repairChecksums(forged)
		r, err := openBytes(forged)
		must(t, err)
		c, err := r.From(0)
		must(t, err)
		for err == nil && c.Next() {
			_, err = c.Parity()
		}
		if err != nil {
			refused++
			wantError(t, err, fault.Trace, "a section of parity")
		}
	}
	if refused == 0 {
		t.Error("no forgery was refused")
	}
}
