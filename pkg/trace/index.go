package trace

import (
	"encoding/binary"
	"errors"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// place is a key's tick and where its section starts.
type location struct{ tick, offset int64 }

// index lists some of a trace's keys in rising order, always with the first and
// the last. Each key points to the one before it, which leads to the others.
type index []location

// after returns the position of the first entry after a tick, or the length.
func (x index) after(tick int64) int {
	return sort.Search(len(x), func(i int) bool { return x[i].tick > tick })
}

// indexer builds an index in bounded memory: when that is full, it drops every
// other entry and goes on at half the density.
type indexer struct {
	index      index
	keys       int64
	strideLog2 uint // every 2^halving-th key is kept
}

func (x *indexer) add(key location) {
	if x.keys > 0 && (x.keys-1)%(1<<x.strideLog2) != 0 {
		x.index = x.index[:len(x.index)-1] // it was there only for being the last
	}
	if len(x.index) == maxIndexEntries {
		for i := range maxIndexEntries / 2 {
			x.index[i] = x.index[2*i]
		}
		x.index = x.index[:maxIndexEntries/2]
		x.strideLog2++
	}
	x.index = append(x.index, key)
	x.keys++
}

// appendIndex also stores the header's last checksum, which ties the two ends
// of a file together for a reader that skips the middle.
func appendIndex(b []byte, headerChecksum uint64, x index) []byte {
	b = appendVarint(binary.LittleEndian.AppendUint64(b, headerChecksum), len(x))
	var last location
	for _, key := range x {
		b = appendVarint(appendVarint(b, key.tick-last.tick), key.offset-last.offset)
		last = key
	}
	return b
}

// parseIndex reads an index whose keys lie in [start, end).
func parseIndex(content []byte, headerChecksum uint64, start, end int64) (index, error) {
	p := parser{rest: content}
	if p.uint64() != headerChecksum {
		return nil, errors.New("it belongs to another trace")
	}
	x := make(index, p.varintInt(maxIndexEntries))
	var last location
	for i := range x {
		x[i] = location{last.tick + p.varint(scene.MaxTicks-last.tick), last.offset + p.varint(end-1-last.offset)}
		if i > 0 && (x[i].tick == last.tick || x[i].offset == last.offset) {
			p.fail("an entry is repeated")
		}
		last = x[i]
	}
	if len(x) == 0 || x[0].tick != 0 || x[0].offset < start {
		p.fail("it does not start at tick 0")
	}
	return x, p.finish()
}
