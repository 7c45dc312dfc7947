package trace

import (
	"bytes"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

// FuzzChunks changes the stored bytes of a trace and repairs its checksums.
func FuzzChunks(f *testing.F) {
	for _, detail := range []Detail{Hashes, Checkpoints, Frames} {
		f.Add(smallRecording(f, detail).data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		repairChecksums(data)
		readEveryWay(t, data)
	})
}

// FuzzSections changes the content of one section, and repairs the lengths, offsets and checksums.
func FuzzSections(f *testing.F) {
	var traces [][]section
	for i, detail := range []Detail{Hashes, Checkpoints, Frames} {
		traces = append(traces, forgeryOf(f, smallRecording(f, detail).data).sections)
		for j, s := range traces[i] {
			f.Add(uint8(i), uint8(j), byte(s.kind), s.content)
		}
	}
	f.Fuzz(func(t *testing.T, trace, at uint8, k byte, content []byte) {
		forged := forgery{sections: append([]section(nil), traces[int(trace)%len(traces)]...)}
		forged.sections[int(at)%len(forged.sections)] = section{kind(k), content}
		readEveryWay(t, forged.bytes())
	})
}

func readEveryWay(t *testing.T, data []byte) {
	check := func(err error) bool {
		if err != nil && !slices.Contains([]fault.Code{fault.Trace, fault.Limit}, fault.From(err, fault.IO).Code) {
			t.Fatalf("not a trace fault: %v", err)
		}
		return err == nil
	}
	if r, err := openBytes(data); check(err) {
		last := r.Ending().Tick
		clean := check(walk(r, 0, true))
		for _, from := range []int64{last / 2, last} {
			if err := walk(r, from, true); !check(err) && clean {
				t.Fatalf("a trace that reads clean from tick 0 fails from %d: %v", from, err)
			}
		}
	}
	if r, err := salvageBytes(data); check(err) {
		must(t, walk(r, 0, false))
		check(walk(r, r.Ending().Tick, true))
	}
}
