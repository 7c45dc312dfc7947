package runtime

import (
	"iter"
	"slices"

	"github.com/lsd/lsd/internal/base/flags"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// Work is measured in rows. A job is large enough to outweigh the cost of dispatching it, and small
// enough that the workers finish at about the same time.
const (
	jobCost   = 2048
	blockCost = 64 // of checking and hashing a block, however few of its rows were written
)

// Span is a range of a set's objects that are alive and have consecutive rows, so that each of
// their fields is one slice. It is valid only during the call that receives it.
type Span[T any] struct {
	*View
	Rows   []T           // the set's values
	First  scene.Row     // the object of Rows[0]
	Member *scene.Member // whose table has the values, or nil

	at extent
}

// extent is the rows of a span.
type extent struct {
	set    *rowSet
	lo, hi int
	_      [64]byte // padding against false sharing between workers
}

// Spanner is a [Span] of any type.
type Spanner interface{ extent() *extent }

func (s *Span[T]) extent() *extent { return &s.at }

// segment is the longest range of a set that one span can cover. It lies within one block and one
// member's table, and is either all redirected or not at all. Objects that are not alive split it
// into spans.
type segment struct {
	lo, hi int
	index  int // of its first value in the set
	member int32
}

func (s *rowSet) segments() []segment {
	joins := func(p segment, e entry) bool {
		for _, f := range s.l.w.redirected {
			if f.target(e.object) != f.target(e.object-1) {
				return false
			}
		}
		return p.hi == int(e.object) && p.hi%ecs.BlockRows != 0 && p.member == e.member
	}
	var segments []segment
	for i, e := range s.entries {
		if last := len(segments) - 1; last >= 0 && joins(segments[last], e) {
			segments[last].hi++
		} else {
			segments = append(segments, segment{lo: int(e.object), hi: int(e.object) + 1, index: i, member: e.member})
		}
	}
	return segments
}

// splitIntoRows splits segments into one segment for each row.
func splitIntoRows(segments []segment) []segment {
	var rows []segment
	for _, p := range segments {
		for row := p.lo; row < p.hi; row++ {
			rows = append(rows, segment{lo: row, hi: row + 1, index: p.index + row - p.lo, member: p.member})
		}
	}
	return rows
}

// gate returns a flag for each object, and the value that it has if the set's spans cover that
// object. The flags are nil if they cover all.
func (s *rowSet) gate() (byRow []bool, open bool) {
	switch w := s.l.w; {
	case !s.ungated:
		return w.core.alive.Read(), true
	case s.skipsFree && w.initial != nil:
		return w.prefabs.free.Read(), false
	}
	return nil, true
}

// visit calls fn for each span of a segment, until fn returns false.
func (s *Set[T]) visit(p segment, span *Span[T], fn func(*Span[T]) bool) bool {
	w := s.l.w
	span.Member = nil
	if p.member >= 0 {
		span.Member = w.bundle.Members[p.member]
		if !s.ungated && !w.windows.open[p.member] {
			return true
		}
	}
	gate, open := s.gate()
	for lo := p.lo; lo < p.hi; {
		hi := p.hi
		if gate != nil {
			if gate[lo] != open {
				lo += flags.Index(gate[lo:hi], open)
			}
			hi = lo + flags.Index(gate[lo:hi], !open)
		}
		if hi > lo {
			span.First = scene.Row(lo)
			span.Rows = s.rows[p.index+lo-p.lo:][:hi-lo]
			span.at.lo, span.at.hi = lo, hi
			if !fn(span) {
				return false
			}
		}
		lo = hi + 1
	}
	return true
}

// job is the list of segments that one worker takes at a time. No two jobs share a block.
type job[T any] struct {
	segments []segment
	span     Span[T]
	visited  int
	each     func(*Span[T]) bool
}

// Each registers fn to run in a phase for every span of the set, in parallel on all workers. fn may
// write its own span's rows, and may read anything that no span of this call writes.
func (s *Set[T]) Each(phase Phase, fn func(*Span[T])) {
	w := s.l.w
	var jobs []*job[T]
	var written []*field
	var busy []*job[T] // those of jobs that may have work in this call
	load := s.l.beginDeclaration()
	load.deferred = append(load.deferred, func() {
		jobs = s.jobs(fn)
		if len(jobs) > 1 { // with a single job, the blocks are still in the CPU cache when it ends
			written = s.l.earlyFields()
		}
	})
	work := func(i int) {
		j := busy[i]
		j.visited = 0
		for k, p := range j.segments {
			s.visit(p, &j.span, j.each)
			if block := p.lo / ecs.BlockRows; k+1 == len(j.segments) || j.segments[k+1].lo/ecs.BlockRows != block {
				w.hasher.processBlock(written, block)
			}
		}
	}
	s.l.add(&task{phase: phase, set: s.rowSet, run: func() (visited int, _ error) {
		if w.prefabs.all == nil {
			busy = jobs
		} else {
			busy = appendBusy(busy[:0], jobs, s.rowSet)
		}
		w.inParallel(len(busy), work)
		for _, j := range busy {
			visited += j.visited
		}
		return visited, nil
	}})
}

// appendBusy appends the jobs that have a span to visit, so that no worker is woken for free copies.
func appendBusy[T any](busy, jobs []*job[T], s *rowSet) []*job[T] {
	gate, open := s.gate()
	for _, j := range jobs {
		first, last := j.segments[0], j.segments[len(j.segments)-1]
		lo, hi := min(first.lo, last.lo), max(first.hi, last.hi)
		if gate == nil || lo+flags.Index(gate[lo:hi], open) < hi {
			busy = append(busy, j)
		}
	}
	return busy
}

func (s *Set[T]) jobs(fn func(*Span[T])) []*job[T] {
	var jobs []*job[T]
	segments := s.segments()
	if s.l.w.options.Backwards {
		segments = splitIntoRows(segments)
	}
	if len(segments) > 1 {
		s.l.w.seen.Spans.Store(true)
	}
	for start, end, cost := 0, 0, 0; end < len(segments); {
		cost += segments[end].hi - segments[end].lo
		end++
		if end < len(segments) && segments[end].lo/ecs.BlockRows == segments[end-1].lo/ecs.BlockRows {
			continue
		}
		cost += blockCost
		if cost < jobCost && end < len(segments) {
			continue
		}
		j := &job[T]{segments: segments[start:end], span: Span[T]{View: &s.l.w.view, at: extent{set: s.rowSet}}}
		j.each = func(span *Span[T]) bool {
			j.visited += len(span.Rows)
			fn(span)
			return true
		}
		if s.l.w.options.Backwards {
			j.segments = slices.Clone(j.segments)
			slices.Reverse(j.segments)
		}
		jobs = append(jobs, j)
		start, cost = end, 0
	}
	return jobs
}

// Spans yields the set's spans serially, for work that needs the Tick.
func (s *Set[T]) Spans(t *Tick) iter.Seq[*Span[T]] {
	return func(yield func(*Span[T]) bool) {
		if t.w.parallel {
			panic("lsd: Spans is called inside the parallel part; use Each")
		}
		t.w.observed.usedGatedSpans = t.w.observed.usedGatedSpans || !s.ungated
		if s.serial == nil {
			s.serial = &job[T]{segments: s.segments()}
		}
		span := &s.serial.span
		if s.serial.visited > 0 { // a nested loop over the same set needs a span of its own
			span = new(Span[T])
		}
		span.View, span.at.set = t.View, s.rowSet
		s.serial.visited++
		defer func() { s.serial.visited-- }()
		for _, p := range s.serial.segments {
			more := s.visit(p, span, func(span *Span[T]) bool {
				t.counted += len(span.Rows)
				return yield(span)
			})
			if !more {
				return
			}
		}
	}
}
