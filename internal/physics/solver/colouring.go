package solver

import (
	"math/bits"

	"github.com/lsd/lsd/internal/physics/simd"
)

// The colours, in the order that they are solved. Contacts with what cannot
// give come last, so that they have the last word. Each half ends in a crowd:
// the contacts that found no colour free, which are solved one at a time.
const (
	pairCrowd   = 39
	firstOneWay = 40
	oneWayCrowd = 63
	colours     = 64

	pairColours   uint64 = 1<<pairCrowd - 1
	oneWayColours uint64 = 1<<oneWayCrowd - 1<<firstOneWay

	// NoColour is the colour of a contact that is new.
	NoColour = 255
)

// batchCost is the least work that is worth a job, in bundles of one point. One of four counts twice.
const batchCost = 64

// Link says which bodies a manifold is between.
type Edge struct {
	A, B int32 // A is dynamic
	// Colour is that of the last tick, which the link keeps if it can: a change
	// of order jolts a stack that has come to rest.
	Colour uint8
	Points uint8
	Bouncy bool
	Pushed bool // is for the caller
}

// Range is the numbers from Lo to below Hi.
type Range struct{ Lo, Hi int32 }

type span struct{ lo, hi int32 }

// tally is a number for each colour and class.
type tally [colours][2]int32

// batch is the bundles that one worker takes at a time, all of one colour.
type batch struct {
	ones, fours span
	oneWay      int
}

// plan is the contacts, in bundles, in the order that they are solved.
type plan struct {
	ones       []simd.One
	fours      []simd.Four
	everyBatch []batch
	rounds     []Range // the batches of each colour in use
	bouncy     bool

	taken    []uint64 // for each body, the colours of its contacts
	homeless []int32
}

// class is 0 for a link of one point, and 1 for one of more.
func (l *Edge) class() int {
	if l.Points > 1 {
		return 1
	}
	return 0
}

// open returns the colours that a link may take.
func (s *Solver) open(l *Edge) uint64 {
	if l.B < simd.FirstBody || l.B >= s.dynamic {
		return oneWayColours &^ s.taken[l.A]
	}
	return pairColours &^ (s.taken[l.A] | s.taken[l.B])
}

func (s *Solver) take(l *Edge) {
	s.taken[l.A] |= 1 << l.Colour
	s.taken[l.B] |= 1 << l.Colour // is never read unless B is dynamic
}

// paint colours the links, and counts those of each colour and class.
func (s *Solver) paint(used []Range) (counts tally) {
	s.taken, s.homeless, s.bouncy = sized(s.taken, len(s.Bodies)), s.homeless[:0], false
	clear(s.taken)
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			l := &s.Edges[i]
			if s.bouncy = s.bouncy || l.Bouncy; s.open(l)>>l.Colour&1 == 0 {
				s.homeless = append(s.homeless, i)
				continue
			}
			s.take(l)
			counts[l.Colour][l.class()]++
		}
	}
	for _, i := range s.homeless {
		l := &s.Edges[i]
		switch open := s.open(l); {
		case open != 0:
			l.Colour = uint8(bits.TrailingZeros64(open))
			s.take(l)
		case l.B < simd.FirstBody || l.B >= s.dynamic:
			l.Colour = oneWayCrowd
		default:
			l.Colour = pairCrowd
		}
		counts[l.Colour][l.class()]++
	}
	return counts
}

// stride returns how many lanes each contact of a colour takes up.
func stride(colour int) int32 {
	if colour == pairCrowd || colour == oneWayCrowd {
		return simd.Width
	}
	return 1
}

// arrange puts each painted link in a lane.
func (s *Solver) arrange(used []Range, counts tally) {
	next := s.layOut(&counts)
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			s.seat(&next, &s.Edges[i], i)
		}
	}
}

// layOut makes room for some links, and returns the first lane of each colour
// and class, counted over all bundles of the class.
func (s *Solver) layOut(counts *tally) (next tally) {
	var end [2]int32
	s.everyBatch, s.rounds = s.everyBatch[:0], s.rounds[:0]
	for colour, count := range counts {
		start := end
		for class, n := range count {
			next[colour][class] = start[class] * simd.Width
			end[class] += (n*stride(colour) + simd.Width - 1) / simd.Width
		}
		if end != start {
			s.divide(colour, span{start[0], end[0]}, span{start[1], end[1]})
		}
	}
	s.ones, s.fours = sized(s.ones, int(end[0])), sized(s.fours, int(end[1]))
	return next
}

// seat puts a link in the next lane of its colour and class.
func (s *Solver) seat(next *tally, l *Edge, manifold int32) {
	class := l.class()
	at := uint32(next[l.Colour][class])
	next[l.Colour][class] += stride(int(l.Colour))
	var h *simd.Head
	if class == 0 {
		h = &s.ones[at/simd.Width].Head
	} else {
		h = &s.fours[at/simd.Width].Head
	}
	lane := at % simd.Width
	if lane == 0 {
		h.Clear()
	}
	h.A[lane], h.B[lane], h.Manifold[lane] = l.A, l.B, manifold
}

// divide splits a colour's bundles into batches.
func (s *Solver) divide(colour int, ones, fours span) {
	n := max((ones.hi-ones.lo+2*(fours.hi-fours.lo))/batchCost, 1)
	if stride(colour) > 1 {
		n = 1
	}
	part := func(all span, i int32) span {
		size := int64(all.hi - all.lo)
		return span{all.lo + int32(size*int64(i)/int64(n)), all.lo + int32(size*int64(i+1)/int64(n))}
	}
	first := int32(len(s.everyBatch))
	for i := range n {
		s.everyBatch = append(s.everyBatch, batch{part(ones, i), part(fours, i), colour / firstOneWay})
	}
	s.rounds = append(s.rounds, Range{first, first + n})
}
