package view

import (
	"math"
	"slices"
)

const (
	// blockCells is the number of cells in a block, the unit that snapshots share.
	blockCells = 64
	// sliceBytes is the size of a slice header, and storedTickBytes that of a storedTick.
	sliceBytes      = 24
	storedTickBytes = 2*sliceBytes + 16
)

// snapshot is the cells of one frame, in blocks. A block that has not changed is shared with the previous snapshot.
type snapshot [][]float64

func (s snapshot) cell(i int) float64 { return s[i/blockCells][i%blockCells] }

// storedTick is one tick of both runs. The snapshot is nil for a run that has no frame at that tick.
type storedTick struct {
	tick      int64
	snapshots [2]snapshot
	pinned    bool
}

// frameStore holds frames in bounded memory. It divides time into intervals of stride ticks,
// and keeps each run's first frame in each interval, plus the pinned ticks. When it is over
// budget, it doubles the stride and drops the frames that no longer qualify.
type frameStore struct {
	first, stride int64
	ticks         []storedTick
	used, budget  int64 // in bytes
	latest        [2]snapshot
	decimator     decimator
}

// decimator chooses the ticks to keep at one stride.
type decimator struct {
	first, stride int64
	next          [2]int64 // the first tick of each run's next interval
}

// keeps reports whether to keep a tick, given which runs have a frame of it. Ticks must come in rising order.
func (d *decimator) keeps(tick int64, has [2]bool, pinned bool) bool {
	keep := pinned && (has[0] || has[1])
	for i := range has {
		if has[i] && tick >= d.next[i] {
			keep = true
			d.next[i] = tick + d.stride - (tick-d.first)%d.stride
		}
	}
	return keep
}

func newFrameStore(first, budget int64) *frameStore {
	return &frameStore{first: first, stride: 1, budget: budget, decimator: decimator{first: first, stride: 1}}
}

// wants reports whether a tick should be added. Call it once for each tick, in order, with which runs have a frame of it.
func (fs *frameStore) wants(tick int64, has [2]bool, pinned bool) bool {
	return fs.decimator.keeps(tick, has, pinned)
}

// add copies the cells of a tick that wants has accepted.
func (fs *frameStore) add(tick int64, cells [2][]float64, pinned bool) {
	entry := storedTick{tick: tick, pinned: pinned}
	for i, before := range fs.latest {
		entry.snapshots[i] = slices.Grow(entry.snapshots[i], (len(cells[i])+blockCells-1)/blockCells)
		for block := range slices.Chunk(cells[i], blockCells) {
			if at := len(entry.snapshots[i]); before != nil && slices.EqualFunc(block, before[at], sameBits) {
				entry.snapshots[i] = append(entry.snapshots[i], before[at])
			} else {
				entry.snapshots[i] = append(entry.snapshots[i], slices.Clone(block))
			}
		}
	}
	fs.ticks = append(fs.ticks, entry)
	fs.countMemory(entry)
	for fs.used > fs.budget && fs.stride <= tick-fs.first {
		fs.stride *= 2
		fs.ticks, fs.decimator = fs.thinned(fs.stride)
		fs.used, fs.latest = 0, [2]snapshot{}
		for _, entry := range fs.ticks {
			fs.countMemory(entry)
		}
	}
}

// countMemory adds the newest tick's memory to fs.used. Blocks shared with the previous snapshot are not counted again.
func (fs *frameStore) countMemory(entry storedTick) {
	fs.used += storedTickBytes
	for i, s := range entry.snapshots {
		fs.used += int64(sliceBytes * cap(s))
		for at, block := range s {
			if fs.latest[i] == nil || &block[0] != &fs.latest[i][at][0] {
				fs.used += int64(8 * len(block))
			}
		}
		if s != nil {
			fs.latest[i] = s
		}
	}
}

// thinned returns the ticks that remain at a stride, which must be a multiple of the store's, and the decimator's state after them.
func (fs *frameStore) thinned(stride int64) (kept []storedTick, d decimator) {
	d = decimator{first: fs.first, stride: stride}
	for _, entry := range fs.ticks {
		if d.keeps(entry.tick, [2]bool{entry.snapshots[0] != nil, entry.snapshots[1] != nil}, entry.pinned) {
			kept = append(kept, entry)
		}
	}
	return kept, d
}

// pin protects a tick from further thinning, and reports whether the store has it.
func (fs *frameStore) pin(tick int64) bool {
	i := slices.IndexFunc(fs.ticks, func(entry storedTick) bool { return entry.tick == tick })
	if i >= 0 {
		fs.ticks[i].pinned = true
	}
	return i >= 0
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
