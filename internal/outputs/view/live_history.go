package view

import (
	"encoding/json"
	"slices"
)

const (
	// A live run keeps at most maxLiveFrames frames, in at most maxLiveFrameBytes. Its pages hold the same.
	maxLiveFrames     = 8192
	maxLiveFrameBytes = 32 << 20
	// fewestLiveFrames are kept however large they are.
	fewestLiveFrames = 8
)

// liveFrame is one tick's cells. It never changes, so it can be read without a lock.
type liveFrame struct {
	serial   int64 // unlike a tick, it is not used again after going back
	tick     int64
	cells    snapshot
	contacts json.RawMessage // nil if they are not known
}

// bytesAfter returns the memory that a frame takes beyond what it shares with the one before, which may be nil.
func (f *liveFrame) bytesAfter(before *liveFrame) int {
	bytes := sliceBytes*len(f.cells) + len(f.contacts)
	for i, block := range f.cells {
		if !f.shares(i, before) {
			bytes += 8 * len(block)
		}
	}
	return bytes
}

func (f *liveFrame) shares(block int, other *liveFrame) bool {
	return other != nil && &f.cells[block][0] == &other.cells[block][0]
}

// history holds the frames of a live run in bounded memory: all of the latest, and of the older
// ones those whose tick is a multiple of a stride. The stride doubles as the run grows.
type history struct {
	frames []*liveFrame
	bytes  int
	stride int64
	added  int64 // the frames so far
}

func (h *history) add(tick int64, cells []float64, contacts json.RawMessage) {
	before := lastOf(h.frames)
	h.added++
	f := &liveFrame{serial: h.added, tick: tick, contacts: contacts, cells: make(snapshot, 0, (len(cells)+blockCells-1)/blockCells)}
	for block := range slices.Chunk(cells, blockCells) {
		if at := len(f.cells); before != nil && slices.EqualFunc(block, before.cells[at], sameBits) {
			f.cells = append(f.cells, before.cells[at])
		} else {
			f.cells = append(f.cells, slices.Clone(block))
		}
	}
	h.frames = append(h.frames, f)
	h.bytes += f.bytesAfter(before)
	if len(h.frames) > maxLiveFrames || h.bytes > maxLiveFrameBytes && len(h.frames) > fewestLiveFrames {
		h.thin()
	}
}

// replaceContacts replaces the last frame by one with other contacts, which the pages are then sent.
func (h *history) replaceContacts(contacts json.RawMessage) {
	last := lastOf(h.frames)
	h.added++
	h.frames[len(h.frames)-1] = &liveFrame{serial: h.added, tick: last.tick, cells: last.cells, contacts: contacts}
	h.bytes += len(contacts) - len(last.contacts)
}

// thin keeps the latest third of the frames, and as many of the older ones at most.
func (h *history) thin() {
	third := len(h.frames) / 3
	older, latest := h.frames[:len(h.frames)-third], h.frames[len(h.frames)-third:]
	for h.stride = max(h.stride, 2); ; h.stride *= 2 {
		older = slices.DeleteFunc(older, func(f *liveFrame) bool { return f.tick%h.stride != 0 })
		if len(older) <= third {
			break
		}
	}
	h.frames = slices.Concat(older, latest)
	h.recount()
}

// cutBack drops the frames after a tick.
func (h *history) cutBack(tick int64) {
	h.frames = slices.DeleteFunc(h.frames, func(f *liveFrame) bool { return f.tick > tick })
	h.stride = 0
	h.recount()
}

func (h *history) recount() {
	h.bytes = 0
	for i, f := range h.frames {
		h.bytes += f.bytesAfter(lastOf(h.frames[:i]))
	}
}

func lastOf(frames []*liveFrame) *liveFrame {
	if len(frames) == 0 {
		return nil
	}
	return frames[len(frames)-1]
}
