package solver

import (
	"math/bits"

	"github.com/lsd/lsd/internal/physics/simd"
)

// Work is counted in wide contacts of one point. One of four counts twice.
const (
	// batchCost is the least work that is worth a job.
	batchCost = 64
	// From largeCost in all, the colours are cut into batches of only smallBatchCost. The bodies are
	// then spread over the workers' caches, and one worker alone would first have to fetch them all.
	largeCost      = 8 * batchCost
	smallBatchCost = 12
)

type span struct{ lo, hi int32 }

// batch is the wide contacts that one worker takes at a time, all of one colour.
type batch struct {
	ones, fours span
	oneWay      int
}

// stride returns how many lanes each contact of a colour takes up.
func stride(colour int) int32 {
	if colour == pairOverflow || colour == oneWayOverflow {
		return simd.Width
	}
	return 1
}

// assignLanes puts each coloured edge in a lane, in the order of the edges.
func (s *Solver) assignLanes(w Workers) {
	counts := s.sections[0].counts
	for k := 1; k < len(s.sections); k++ {
		counts.add(&s.sections[k].counts)
	}
	s.allocateLanes(&counts, &s.sections[0].next)
	for k := 1; k < len(s.sections); k++ {
		s.sections[k].next = s.sections[k-1].next
		s.sections[k].next.add(&s.sections[k-1].counts)
	}
	w.Parallel(len(s.sections), s.runSection)
	for k := range s.sections {
		s.addRefs(&s.sections[k])
	}
}

func (s *Solver) assignSection(job int) {
	to := &s.sections[job]
	for _, r := range to.used {
		for i := r.Lo; i < r.Hi; i++ {
			s.assignLane(to, &s.Edges[i], i)
		}
	}
}

// allocateLanes makes room for some lanes. It sets next to the first lane of each colour
// and class, counted over all wide contacts of the class.
func (s *Solver) allocateLanes(counts, next *laneCounts) {
	var end [2]int32
	var used uint64
	for colour := range counts {
		if counts[colour] == [2]int32{} {
			continue
		}
		used |= 1 << colour
		for class, n := range counts[colour] {
			next[colour][class] = end[class] * simd.Width
			end[class] += (n + simd.Width - 1) / simd.Width
		}
	}
	s.ones, s.fours = sized(s.ones, int(end[0])), sized(s.fours, int(end[1]))
	s.refs, s.tracked = s.refs[:0], s.tracked[:0]
	s.allBatches, s.colourBatches = s.allBatches[:0], s.colourBatches[:0]
	for ; used != 0; used &= used - 1 {
		colour := bits.TrailingZeros64(used)
		var wide [2]span
		for class, n := range counts[colour] {
			first := next[colour][class] / simd.Width
			wide[class] = span{first, first + (n+simd.Width-1)/simd.Width}
			s.clearUnfilled(colour, class, wide[class])
		}
		s.addBatches(colour, wide[0], wide[1])
	}
}

// clearUnfilled marks all lanes as unused, in those of a colour's wide contacts that its edges may not fill.
func (s *Solver) clearUnfilled(colour, class int, wide span) {
	if stride(colour) == 1 {
		wide.lo = max(wide.lo, wide.hi-1)
	}
	for i := wide.lo; i < wide.hi; i++ {
		s.head(class, i).Clear()
	}
}

func (s *Solver) head(class int, wide int32) *simd.Head {
	if class == 0 {
		return &s.ones[wide].Head
	}
	return &s.fours[wide].Head
}

// assignLane puts an edge in a section's next lane of its colour and class.
func (s *Solver) assignLane(to *section, e *Edge, manifold int32) {
	class := e.class()
	at := uint32(to.next[e.Colour][class])
	to.next[e.Colour][class] += stride(int(e.Colour))
	h, lane := s.head(class, int32(at/simd.Width)), at%simd.Width
	h.A[lane], h.B[lane], h.Manifold[lane] = e.A, e.B, manifold
	if e.Flags&extraFlags|s.flags&Impacts != 0 {
		to.refs = append(to.refs, laneRef{*e, manifold, int32(at)})
	}
}

// addRefs moves a section's refs to the solver's.
func (s *Solver) addRefs(from *section) {
	for i := range from.refs {
		if from.refs[i].Flags&Tracked != 0 {
			s.tracked = append(s.tracked, int32(len(s.refs)+i))
		}
	}
	s.refs, from.refs = append(s.refs, from.refs...), from.refs[:0]
}

// addBatches splits a colour's wide contacts into batches.
func (s *Solver) addBatches(colour int, ones, fours span) {
	size := int32(batchCost)
	if len(s.ones)+2*len(s.fours) >= largeCost {
		size = smallBatchCost
	}
	n := evenOrOne((ones.hi - ones.lo + 2*(fours.hi-fours.lo)) / size)
	if stride(colour) > 1 {
		n = 1
	}
	first := int32(len(s.allBatches))
	for i := range n {
		s.allBatches = append(s.allBatches, batch{ones.part(i, n), fours.part(i, n), colour / firstOneWay})
	}
	s.colourBatches = append(s.colourBatches, Range{first, first + n})
}

// part returns one of n nearly equal parts of a span.
func (s span) part(i, n int32) span {
	if n == 1 {
		return s
	}
	size := int64(s.hi - s.lo)
	return span{s.lo + int32(size*int64(i)/int64(n)), s.lo + int32(size*int64(i+1)/int64(n))}
}

// evenOrOne rounds a number of jobs down, so that two workers get the same share.
func evenOrOne(jobs int32) int32 { return max(jobs&^1, 1) }
