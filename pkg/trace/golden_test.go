package trace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zeebo/xxh3"
)

func goldenRecording(t *testing.T, detail Detail) *recording {
	return record(t, plan{header: fullHeader(t, detail), seed: 7, last: 21, flushPercent: 20, stepFails: detail == Checkpoints})
}

// These files are never regenerated: they check that the reader still reads format 1.
func TestFormat1StaysReadable(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		rec := goldenRecording(t, detail)
		var err error
		rec.data, err = os.ReadFile(filepath.Join("testdata", "format1-"+string(detail)+".lsdt"))
		must(t, err)
		checkRoundTrip(t, rec, seeded(1))
		r, err := openBytes(rec.data)
		must(t, err)
		rec.header.Settings.Imported = false // these files are older than that setting
		checkHeader(t, rec.header, r.Header())
	})
}

// These hashes may change with a new compressor, but must be the same on every platform.
func TestTheBytesAreTheSameEverywhere(t *testing.T) {
	for detail, want := range map[Detail]uint64{Hashes: 0x9b9cc125517d0335, Checkpoints: 0xad8f3ea3c18edc77, Frames: 0x9ea8840426e1566d} {
		if got := xxh3.Hash(record(t, plan{header: sampleHeader(t, detail, 3000), seed: 7, last: 21}).data); got != want {
			t.Errorf("the trace of %s has the hash %#016x, want %#016x", detail, got, want)
		}
	}
}
