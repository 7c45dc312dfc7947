package trace

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func smallRecording(t testing.TB, detail Detail) *recording {
	return record(t, plan{header: sampleHeader(t, detail, 2), seed: 1, last: 10, flushPercent: 30})
}

// traceFault returns the hint of err, which must be a trace fault with an offset.
func traceFault(t testing.TB, err error, what string, n int) (hint string) {
	t.Helper()
	var e *fault.Error
	if !errors.As(err, &e) || e.Code != fault.Trace || e.Hint == "" || !strings.Contains(e.Message, "byte ") {
		t.Fatalf("%s %d: got %#v, want a trace fault with an offset and a hint", what, n, err)
	}
	return e.Hint
}

func TestEveryTruncationIsRefused(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		data := smallRecording(t, detail).data
		for n := range data {
			if hint := traceFault(t, readThrough(data[:n], false), "cut at", n); !strings.Contains(hint, "cut short") {
				t.Fatalf("cut at %d: the hint is %q", n, hint)
			}
		}
	})
}

func TestEveryChangedByteIsRefused(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		f := forgeryOf(t, smallRecording(t, detail).data)
		for _, data := range [][]byte{smallRecording(t, detail).data, withOptional(f).bytes()} {
			must(t, readThrough(data, false))
			for i := range data {
				for _, flip := range []byte{1 << (i % 8), 0xff} {
					data[i] ^= flip
					traceFault(t, readThrough(data, false), "changed byte", i)
					data[i] ^= flip
				}
			}
		}
	})
}

// withOptional puts an unknown optional section before every other.
func withOptional(f *forgery) *forgery {
	for i := len(f.sections) - 1; i >= 0; i-- {
		f.sections = slices.Insert(f.sections, i, section{'n', []byte("new")})
	}
	return f
}

func TestAppendedBytesAreRefused(t *testing.T) {
	data := smallRecording(t, Checkpoints).data
	for n := range data {
		traceFault(t, readThrough(slices.Concat(data, data[n:]), false), "with its own end from", n)
	}
	traceFault(t, readThrough(append(data, 0), false), "with a", 0)
}

func TestMovedOrForeignChunksAreRefused(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		// The twin is another trace with chunks of the same lengths, so only checksums can tell
		// them apart.
		p := plan{header: sampleHeader(t, detail, 2), seed: 1, last: 10, flushPercent: 30}
		p.header.Labels = []Label{{"run", "a"}}
		chunks := chunksOf(forgeryOf(t, record(t, p).data).bytes())
		p.header.Labels[0].Value = "b"
		twin := chunksOf(forgeryOf(t, record(t, p).data).bytes())
		refused := func(what string, i int, parts ...[][]byte) {
			traceFault(t, readThrough(bytes.Join(slices.Concat(parts...), nil), false), what, i)
		}
		for i := 1; i < len(chunks); i++ {
			refused("dropped", i, chunks[:i], chunks[i+1:])
			refused("doubled", i, chunks[:i+1], chunks[i:])
			refused("spliced in", i, chunks[:i], twin[i:i+1], chunks[i+1:])
			if i > 1 {
				refused("swapped", i, chunks[:i-1], chunks[i:i+1], chunks[i-1:i], chunks[i+1:])
				_, err := openBytes(bytes.Join(slices.Concat(chunks[:i], twin[i:]), nil))
				traceFault(t, err, "opened with another trace's end from", i)
			}
		}
	})
}

func TestUnknownSectionsAndKeysAreSkipped(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		rec := smallRecording(t, detail)
		f := withOptional(forgeryOf(t, rec.data))
		f.replace(kindHeader, `{"detail"`, `{"later":[1,{}],"detail"`)
		f.replace(kindHeader, `{"owner"`, `{"later":"","owner"`)
		f.replace(kindEnding, `{`, `{"later":null,`)
		rec.data = f.bytes()
		checkRoundTrip(t, rec, seeded(1))
	})
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	data := smallRecording(t, Hashes).data
	data[len(magic)] = formatWithFirstTick + 1
	_, opened := openBytes(data)
	_, salvaged := salvageBytes(data)
	for _, err := range []error{opened, salvaged} {
		wantError(t, err, fault.Trace, "has format 3")
	}
	_, err := openBytes([]byte("oid,x,y,z\ncrate,0,0,0\nball,0,0,1\n"))
	wantError(t, err, fault.Trace, "not a trace")
}

func TestChunkLengthsAreCheckedBeforeAllocation(t *testing.T) {
	for name, header := range map[string][]byte{
		"stored":    appendVarint(nil, (maxChunkBytes+1)<<flagBits),
		"content":   appendVarint(appendVarint(nil, 2000<<flagBits|flagCompressed), maxChunkBytes+1),
		"expansion": appendVarint(appendVarint(nil, 10<<flagBits|flagCompressed), 10*maxExpansion+1),
		"file":      appendVarint(nil, 5000<<flagBits),
	} {
		size := map[bool]int{true: 4000, false: 2 * maxChunkBytes}[name == "file"]
		c := readerOf(slices.Concat(make([]byte, checksumBytes), []byte{'T'}, header, make([]byte, size)))
		if _, err := c.readHeader(); err == nil {
			t.Errorf("a head past the limit of %s was accepted", name)
		}
	}
}

func TestAWrongContentSizeIsRefused(t *testing.T) {
	var out bytes.Buffer
	w := chunkWriter{w: &out}
	w.start(Format)
	w.section(kindTicks, 0, make([]byte, 100))
	w.flush()
	for _, claimed := range []byte{20, 99, 101} {
		data := bytes.Clone(out.Bytes())
		data[checksumBytes+2] = claimed
		repairChecksums(data)
		c := readerOf(data)
		_, err := c.read(kindTicks, nil)
		wantError(t, err, fault.Trace, "does not decompress")
	}
}
