package view

import (
	"math"
	"slices"
)

const (
	// blockCells is how many cells are shared or copied together.
	blockCells = 64
	// sliceBytes is the memory of a slice itself, and momentBytes that of a moment.
	sliceBytes      = 24
	storedTickBytes = 2*sliceBytes + 16
)

// shot is the cells of one frame, in blocks. A block that has not changed is the one of the shot before.
type snapshot [][]float64

func (s snapshot) cell(i int) float64 { return s[i/blockCells][i%blockCells] }

// moment is one tick of both runs. A run that has no frame there has no shot.
type storedTick struct {
	tick      int64
	snapshots [2]snapshot
	pinned    bool
}

// tape holds frames in bounded memory. It cuts the ticks into stretches of
// every, and keeps each run's first frame in each, and the pinned ticks. When it
// is full, every doubles.
type frameStore struct {
	first, stride int64
	ticks         []storedTick
	used, budget  int64 // in bytes
	latest        [2]snapshot
	decimator     decimator
}

// sieve lets through the moments that one value of every keeps.
type decimator struct {
	first, stride int64
	next          [2]int64 // where each run's next stretch starts
}

func (d *decimator) keeps(tick int64, has [2]bool, pinned bool) bool {
	keep := pinned && (has[0] || has[1])
	for i := range has {
		if has[i] && tick >= d.next[i] {
			keep, d.next[i] = true, tick+d.stride-(tick-d.first)%d.stride
		}
	}
	return keep
}

func newFrameStore(first, budget int64) *frameStore {
	return &frameStore{first: first, stride: 1, budget: budget, decimator: decimator{first: first, stride: 1}}
}

// wants is asked of each tick in turn, with which runs have a frame of it.
func (fs *frameStore) wants(tick int64, has [2]bool, pinned bool) bool {
	return fs.decimator.keeps(tick, has, pinned)
}

// add copies the cells of a tick that the tape wants.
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
	for fs.countMemory(entry); fs.used > fs.budget && fs.stride <= tick-fs.first; {
		fs.stride *= 2
		fs.ticks, fs.decimator = fs.thinned(fs.stride)
		fs.used, fs.latest = 0, [2]snapshot{}
		for _, entry := range fs.ticks {
			fs.countMemory(entry)
		}
	}
}

// weigh counts the memory that the last moment adds.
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

// thinned returns the moments that a multiple of the tape's every keeps.
func (fs *frameStore) thinned(stride int64) (kept []storedTick, d decimator) {
	d = decimator{first: fs.first, stride: stride}
	for _, entry := range fs.ticks {
		if d.keeps(entry.tick, [2]bool{entry.snapshots[0] != nil, entry.snapshots[1] != nil}, entry.pinned) {
			kept = append(kept, entry)
		}
	}
	return kept, d
}

// pin keeps a tick from any further thinning, and reports whether the tape has it.
func (fs *frameStore) pin(tick int64) bool {
	i := slices.IndexFunc(fs.ticks, func(entry storedTick) bool { return entry.tick == tick })
	if i >= 0 {
		fs.ticks[i].pinned = true
	}
	return i >= 0
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
