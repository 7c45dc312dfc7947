package stream

import (
	"cmp"
	"slices"
)

// Span is the half-open range of indices from Lo to Hi.
type Span struct{ Lo, Hi int }

// Len returns the number of indices.
func (s Span) Len() int { return s.Hi - s.Lo }

func (s Span) shifted(by int) Span { return Span{s.Lo + by, s.Hi + by} }

// allocator is a first-fit free-list allocator for the indices of one buffer.
type allocator struct {
	free      []Span // sorted, with adjacent ranges merged
	size      int
	used      int
	highWater int
}

func newAllocator(size int) allocator {
	if size <= 0 {
		return allocator{}
	}
	return allocator{free: []Span{{0, size}}, size: size}
}

func (r *allocator) firstFit(n int) int {
	return slices.IndexFunc(r.free, func(s Span) bool { return s.Len() >= n })
}

func (r *allocator) fits(n int) bool { return r.firstFit(n) >= 0 }

// alloc allocates n consecutive indices. The caller has checked that they fit.
func (r *allocator) alloc(n int) Span {
	i := r.firstFit(n)
	taken := Span{r.free[i].Lo, r.free[i].Lo + n}
	r.free[i].Lo = taken.Hi
	if r.free[i].Len() == 0 {
		r.free = slices.Delete(r.free, i, i+1)
	}
	r.used += n
	r.highWater = max(r.highWater, r.used)
	return taken
}

func (r *allocator) release(s Span) {
	r.used -= s.Len()
	lo, _ := slices.BinarySearchFunc(r.free, s, byStart)
	hi := lo
	if lo > 0 && r.free[lo-1].Hi == s.Lo {
		lo--
		s.Lo = r.free[lo].Lo
	}
	if hi < len(r.free) && r.free[hi].Lo == s.Hi {
		s.Hi = r.free[hi].Hi
		hi++
	}
	r.free = slices.Replace(r.free, lo, hi, s)
}

func byStart(a, b Span) int { return cmp.Compare(a.Lo, b.Lo) }
