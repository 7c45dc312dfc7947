package view

import (
	"math"
	"slices"
)

const (
	// blockCells is how many cells are shared or copied together.
	blockCells = 64
	// sliceBytes is the memory of a slice itself, and momentBytes that of a moment.
	sliceBytes  = 24
	momentBytes = 2*sliceBytes + 16
)

// shot is the cells of one frame, in blocks. A block that has not changed is the one of the shot before.
type shot [][]float64

func (s shot) cell(i int) float64 { return s[i/blockCells][i%blockCells] }

// moment is one tick of both runs. A run that has no frame there has no shot.
type moment struct {
	tick   int64
	shots  [2]shot
	pinned bool
}

// tape holds frames in bounded memory. It cuts the ticks into stretches of
// every, and keeps each run's first frame in each, and the pinned ticks. When it
// is full, every doubles.
type tape struct {
	first, every int64
	moments      []moment
	held, room   int64 // in bytes
	latest       [2]shot
	sieve        sieve
}

// sieve lets through the moments that one value of every keeps.
type sieve struct {
	first, every int64
	next         [2]int64 // where each run's next stretch starts
}

func (s *sieve) passes(tick int64, has [2]bool, pinned bool) bool {
	passes := pinned && (has[0] || has[1])
	for i := range has {
		if has[i] && tick >= s.next[i] {
			passes, s.next[i] = true, tick+s.every-(tick-s.first)%s.every
		}
	}
	return passes
}

func newTape(first, room int64) *tape {
	return &tape{first: first, every: 1, room: room, sieve: sieve{first: first, every: 1}}
}

// wants is asked of each tick in turn, with which runs have a frame of it.
func (t *tape) wants(tick int64, has [2]bool, pinned bool) bool {
	return t.sieve.passes(tick, has, pinned)
}

// add copies the cells of a tick that the tape wants.
func (t *tape) add(tick int64, cells [2][]float64, pinned bool) {
	m := moment{tick: tick, pinned: pinned}
	for i, before := range t.latest {
		m.shots[i] = slices.Grow(m.shots[i], (len(cells[i])+blockCells-1)/blockCells)
		for block := range slices.Chunk(cells[i], blockCells) {
			if at := len(m.shots[i]); before != nil && slices.EqualFunc(block, before[at], sameBits) {
				m.shots[i] = append(m.shots[i], before[at])
			} else {
				m.shots[i] = append(m.shots[i], slices.Clone(block))
			}
		}
	}
	t.moments = append(t.moments, m)
	for t.weigh(m); t.held > t.room && t.every <= tick-t.first; {
		t.every *= 2
		t.moments, t.sieve = t.thinned(t.every)
		t.held, t.latest = 0, [2]shot{}
		for _, m := range t.moments {
			t.weigh(m)
		}
	}
}

// weigh counts the memory that the last moment adds.
func (t *tape) weigh(m moment) {
	t.held += momentBytes
	for i, s := range m.shots {
		t.held += int64(sliceBytes * cap(s))
		for at, block := range s {
			if t.latest[i] == nil || &block[0] != &t.latest[i][at][0] {
				t.held += int64(8 * len(block))
			}
		}
		if s != nil {
			t.latest[i] = s
		}
	}
}

// thinned returns the moments that a multiple of the tape's every keeps.
func (t *tape) thinned(every int64) (kept []moment, s sieve) {
	s = sieve{first: t.first, every: every}
	for _, m := range t.moments {
		if s.passes(m.tick, [2]bool{m.shots[0] != nil, m.shots[1] != nil}, m.pinned) {
			kept = append(kept, m)
		}
	}
	return kept, s
}

// pin keeps a tick from any further thinning, and reports whether the tape has it.
func (t *tape) pin(tick int64) bool {
	i := slices.IndexFunc(t.moments, func(m moment) bool { return m.tick == tick })
	if i >= 0 {
		t.moments[i].pinned = true
	}
	return i >= 0
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
