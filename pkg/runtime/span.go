package runtime

import (
	"bytes"
	"iter"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
)

// The cost of a job, in rows. Enough to dwarf the cost of handing it out, and
// few enough that two workers end together.
const (
	jobCost   = 2048
	blockCost = 64 // of checking and hashing a block, however few of its rows were written
)

// Span is a run of a set's objects that are alive and next to each other in the
// scene, so that each field of theirs is one slice. It holds for one call.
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
	_      [64]byte // keeps two workers' spans off one cache line
}

// Spanner is a [Span] of any type.
type Spanner interface{ extent() *extent }

func (s *Span[T]) extent() *extent { return &s.at }

// piece is a run of a set that is the longest that a span can be: within one
// block, one member's table and one side of a redirect.
type segment struct {
	lo, hi int
	index  int // of its first value in the set
	member int32
}

func (s *rowSet) segments() []segment {
	var redirected []*field
	for _, f := range s.l.w.fields {
		if f.local != nil {
			redirected = append(redirected, f)
		}
	}
	joins := func(p segment, e entry) bool {
		for _, f := range redirected {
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

// singly cuts pieces into their rows.
func splitIntoRows(segments []segment) []segment {
	var rows []segment
	for _, p := range segments {
		for row := p.lo; row < p.hi; row++ {
			rows = append(rows, segment{lo: row, hi: row + 1, index: p.index + row - p.lo, member: p.member})
		}
	}
	return rows
}

// visit calls fn for each span of a piece, until it returns false.
func (s *Set[T]) visit(p segment, span *Span[T], fn func(*Span[T]) bool) bool {
	w := s.l.w
	span.Member = nil
	if p.member >= 0 {
		if span.Member = w.bundle.Members[p.member]; !s.ungated && !w.windows.open[p.member] {
			return true
		}
	}
	alive := w.core.alive.Bytes()
	for lo := p.lo; lo < p.hi; {
		hi := p.hi
		if !s.ungated {
			if dead := bytes.IndexByte(alive[lo:hi], 0); dead >= 0 {
				hi = lo + dead
			}
		}
		if hi > lo {
			span.First, span.Rows, span.at.lo, span.at.hi = scene.Row(lo), s.rows[p.index+lo-p.lo:][:hi-lo], lo, hi
			if !fn(span) {
				return false
			}
		}
		lo = hi + 1
	}
	return true
}

// job is the pieces that one worker takes at a time. No two jobs share a block.
type job[T any] struct {
	segments []segment
	span     Span[T]
	visited  int
	each     func(*Span[T]) bool
}

// Each has fn called in a phase for every span of the set, on all workers. fn
// may write its span's rows and read whatever no span of this call writes.
func (s *Set[T]) Each(phase Phase, fn func(*Span[T])) {
	w := s.l.w
	var jobs []*job[T]
	var written []*field
	load := s.l.beginDeclaration()
	load.deferred = append(load.deferred, func() {
		if jobs = s.jobs(fn); len(jobs) > 1 { // what a lone job wrote is still in cache when it ends
			written = w.writtenBy(s.l)
		}
	})
	work := func(i int) {
		j := jobs[i]
		j.visited = 0
		for k, p := range j.segments {
			s.visit(p, &j.span, j.each)
			if block := p.lo / ecs.BlockRows; k+1 == len(j.segments) || j.segments[k+1].lo/ecs.BlockRows != block {
				w.hasher.processBlock(written, block)
			}
		}
	}
	s.l.add(&task{phase: phase, set: s.rowSet, run: func() (visited int, _ error) {
		w.inParallel(len(jobs), work)
		for _, j := range jobs {
			visited += j.visited
		}
		return visited, nil
	}})
}

func (s *Set[T]) jobs(fn func(*Span[T])) []*job[T] {
	var jobs []*job[T]
	segments := s.segments()
	if s.l.w.options.Backwards {
		segments = splitIntoRows(segments)
	}
	for start, end, cost := 0, 0, 0; end < len(segments); {
		cost += segments[end].hi - segments[end].lo
		end++
		if end < len(segments) && segments[end].lo/ecs.BlockRows == segments[end-1].lo/ecs.BlockRows {
			continue
		}
		if cost += blockCost; cost < jobCost && end < len(segments) {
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
		jobs, start, cost = append(jobs, j), end, 0
	}
	return jobs
}

// Spans yields the set's spans one after another, for work that needs the Tick.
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
		if s.serial.visited > 0 { // a loop inside a loop over the same set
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
