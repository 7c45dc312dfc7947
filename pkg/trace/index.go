package trace

import (
	"encoding/binary"
	"errors"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// location is the tick of a key or a checkpoint, and the file offset of its section.
type location struct{ tick, offset int64 }

// index lists some of a trace's keys in ascending order, always including the first and the last.
// Each key links to the previous one, so the others can be reached too.
type index []location

// after returns the position of the first entry after a tick, or the length.
func (x index) after(tick int64) int {
	return sort.Search(len(x), func(i int) bool { return x[i].tick > tick })
}

// indexer builds an index in bounded memory. When the index is full, it drops every other entry and
// doubles the stride.
type indexer struct {
	index      index
	keys       int64
	strideLog2 uint // one key in every 2^strideLog2 is kept
}

func (x *indexer) add(key location) {
	if x.keys > 0 && (x.keys-1)%(1<<x.strideLog2) != 0 {
		x.index = x.index[:len(x.index)-1] // the previous key is off the stride, and was kept only as the last key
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

// appendIndex encodes an index. It includes the header's last checksum, so that a reader that skips
// the body can check that both ends belong to the same trace.
func appendIndex(b []byte, headerChecksum uint64, x index) []byte {
	b = appendVarint(binary.LittleEndian.AppendUint64(b, headerChecksum), len(x))
	var last location
	for _, key := range x {
		b = appendVarint(appendVarint(b, key.tick-last.tick), key.offset-last.offset)
		last = key
	}
	return b
}

// parseIndex reads an index whose keys lie between the start and the end of the body.
func parseIndex(content []byte, headerChecksum uint64, start location, end int64) (index, error) {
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
	if len(x) == 0 || x[0].tick != start.tick || x[0].offset < start.offset {
		p.fail("it does not start at tick %d", start.tick)
	}
	return x, p.finish()
}
