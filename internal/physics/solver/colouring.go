package solver

import (
	"math/bits"

	"github.com/lsd/lsd/internal/physics/simd"
)

// The colours, in the order that they are solved. Contacts with static and
// kinematic bodies come last, so that they have the last word. Each half ends in an overflow colour:
// the contacts that found no colour free, which are solved one at a time.
const (
	pairOverflow   = 39
	firstOneWay    = 40
	oneWayOverflow = 63
	colours        = 64

	pairColours   uint64 = 1<<pairOverflow - 1
	oneWayColours uint64 = 1<<oneWayOverflow - 1<<firstOneWay

	// NoColour is the colour of a contact that is new.
	NoColour = 255
)

// batchCost is the least work that is worth a job, in wide contacts of one point. One of four counts twice.
const batchCost = 64

// Edge is an edge of the constraint graph. It says which bodies a manifold is between.
type Edge struct {
	A, B int32 // A is dynamic
	// Colour is that of the last tick, which the edge keeps if it can: a change
	// of order jolts a stack that has come to rest. A Tracked edge must have NoColour.
	Colour uint8
	Points uint8
	Flags  Flags
	Pushed bool // it had a normal impulse in this tick; set by the caller
}

// Range is the numbers from Lo to below Hi.
type Range struct{ Lo, Hi int32 }

type span struct{ lo, hi int32 }

// colourCounts is a number for each colour and class.
type colourCounts [colours][2]int32

// batch is the wide contacts that one worker takes at a time, all of one colour.
type batch struct {
	ones, fours span
	oneWay      int
}

// constraintGraph is the contacts, in wide contacts, in the order that they are solved.
type constraintGraph struct {
	ones          []simd.One
	fours         []simd.Four
	allBatches    []batch
	colourBatches []Range // the batches of each colour in use
	flags         Flags   // of all edges together

	refs    []laneRef // the edges that have extra flags, or all of them if any has Impacts
	tracked []int32   // the indices in refs of the Tracked ones

	usedColours []uint64 // for each body, the colours of its contacts
	uncoloured  []int32
}

// class is 0 for an edge of one point, and 1 for one of more.
func (e *Edge) class() int {
	if e.Points > 1 {
		return 1
	}
	return 0
}

func (s *Solver) isDynamic(body int32) bool { return body >= simd.FirstBody && body < s.dynamic }

// degree returns how many contacts a body has with dynamic bodies, up to the number of colours for those.
func (s *Solver) degree(body int32) int { return bits.OnesCount64(s.usedColours[body] & pairColours) }

// freeColours returns the colours that an edge may take.
func (s *Solver) freeColours(e *Edge) uint64 {
	if !s.isDynamic(e.B) {
		return oneWayColours &^ s.usedColours[e.A]
	}
	return pairColours &^ (s.usedColours[e.A] | s.usedColours[e.B])
}

func (s *Solver) markColour(e *Edge) {
	s.usedColours[e.A] |= 1 << e.Colour
	s.usedColours[e.B] |= 1 << e.Colour // is never read unless B is dynamic
}

// colour colours the edges, and counts those of each colour and class.
func (s *Solver) colour(used []Range) (counts colourCounts) {
	s.usedColours, s.uncoloured, s.flags = sized(s.usedColours, len(s.Bodies)), s.uncoloured[:0], 0
	clear(s.usedColours)
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			e := &s.Edges[i]
			s.flags |= e.Flags
			if s.freeColours(e)>>e.Colour&1 == 0 {
				s.uncoloured = append(s.uncoloured, i)
				continue
			}
			s.markColour(e)
			counts[e.Colour][e.class()]++
		}
	}
	for _, i := range s.uncoloured {
		e := &s.Edges[i]
		switch open := s.freeColours(e); {
		case open != 0 && e.Flags&Tracked == 0:
			e.Colour = uint8(bits.TrailingZeros64(open))
			s.markColour(e)
		case !s.isDynamic(e.B):
			e.Colour = oneWayOverflow
		default:
			e.Colour = pairOverflow
		}
		counts[e.Colour][e.class()]++
	}
	return counts
}

// stride returns how many lanes each contact of a colour takes up.
func stride(colour int) int32 {
	if colour == pairOverflow || colour == oneWayOverflow {
		return simd.Width
	}
	return 1
}

// assignLanes puts each coloured edge in a lane.
func (s *Solver) assignLanes(used []Range, counts colourCounts) {
	next := s.allocateLanes(&counts)
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			s.assignLane(&next, &s.Edges[i], i)
		}
	}
}

// allocateLanes makes room for some edges, and returns the first lane of each colour
// and class, counted over all wide contacts of the class.
func (s *Solver) allocateLanes(counts *colourCounts) (next colourCounts) {
	var end [2]int32
	s.refs, s.tracked = s.refs[:0], s.tracked[:0]
	s.allBatches, s.colourBatches = s.allBatches[:0], s.colourBatches[:0]
	for colour, count := range counts {
		start := end
		for class, n := range count {
			next[colour][class] = start[class] * simd.Width
			end[class] += (n*stride(colour) + simd.Width - 1) / simd.Width
		}
		if end != start {
			s.addBatches(colour, span{start[0], end[0]}, span{start[1], end[1]})
		}
	}
	s.ones, s.fours = sized(s.ones, int(end[0])), sized(s.fours, int(end[1]))
	return next
}

// assignLane puts an edge in the next lane of its colour and class.
func (s *Solver) assignLane(next *colourCounts, e *Edge, manifold int32) {
	class := e.class()
	at := uint32(next[e.Colour][class])
	next[e.Colour][class] += stride(int(e.Colour))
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
	h.A[lane], h.B[lane], h.Manifold[lane] = e.A, e.B, manifold
	if e.Flags&extraFlags|s.flags&Impacts != 0 {
		s.addRef(laneRef{*e, manifold, int32(at)})
	}
}

// addBatches splits a colour's wide contacts into batches.
func (s *Solver) addBatches(colour int, ones, fours span) {
	n := max((ones.hi-ones.lo+2*(fours.hi-fours.lo))/batchCost, 1)
	if stride(colour) > 1 {
		n = 1
	}
	part := func(all span, i int32) span {
		size := int64(all.hi - all.lo)
		return span{all.lo + int32(size*int64(i)/int64(n)), all.lo + int32(size*int64(i+1)/int64(n))}
	}
	first := int32(len(s.allBatches))
	for i := range n {
		s.allBatches = append(s.allBatches, batch{part(ones, i), part(fours, i), colour / firstOneWay})
	}
	s.colourBatches = append(s.colourBatches, Range{first, first + n})
}
