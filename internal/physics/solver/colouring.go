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

	// The last colours of each half are kept for Tracked contacts, if the options allow any.
	trackedColours uint64 = 0xff<<(pairOverflow-8) | 0xf<<(oneWayOverflow-4)

	// NoColour is the colour of a contact that is new.
	NoColour = 255
)

const (
	edgesPerSection = 512 // at least, for a section to be worth a job
	mostSections    = 16
)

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

// laneCounts is a number of lanes for each colour and class.
type laneCounts [colours][2]int32

func (c *laneCounts) count(e *Edge) { c[e.Colour][e.class()] += stride(int(e.Colour)) }

func (c *laneCounts) add(more *laneCounts) {
	for colour := range c {
		c[colour][0] += more[colour][0]
		c[colour][1] += more[colour][1]
	}
}

// section is the edges that one worker puts in their lanes at a time.
type section struct {
	used       []Range
	uncoloured []int32    // the edges that could not keep their colours
	counts     laneCounts // of the lanes that its edges take up
	next       laneCounts // the lanes that its next edges get
	refs       []laneRef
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
	sections    []section
	reserved    uint64 // the colours that only Tracked edges may take; none unless the options allow those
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

// freeColours returns the colours of an edge's half that its bodies do not have yet.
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

// colour colours the edges, and divides them into sections.
func (s *Solver) colour(used []Range) {
	s.usedColours, s.flags = sized(s.usedColours, len(s.Bodies)), 0
	clear(s.usedColours)
	n := evenOrOne(min(countEdges(used)/edgesPerSection, int32(len(used)), mostSections))
	s.sections = sized(s.sections, int(n))
	for k := range n {
		ranges := span{0, int32(len(used))}.part(k, n)
		s.keepColours(&s.sections[k], used[ranges.lo:ranges.hi])
	}
	for k := range s.sections {
		for _, i := range s.sections[k].uncoloured {
			s.chooseColour(&s.Edges[i])
			s.sections[k].counts.count(&s.Edges[i])
		}
	}
}

// keepColours starts a section, and lets those of its edges keep their colours that can.
func (s *Solver) keepColours(to *section, used []Range) {
	to.used, to.uncoloured, to.counts = used, to.uncoloured[:0], laneCounts{}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			e := &s.Edges[i]
			s.flags |= e.Flags
			if (s.freeColours(e)&^s.reserved)>>e.Colour&1 == 0 {
				to.uncoloured = append(to.uncoloured, i)
				continue
			}
			s.markColour(e)
			to.counts[e.Colour][e.class()]++
		}
	}
}

// chooseColour gives an edge the first colour that it may take.
func (s *Solver) chooseColour(e *Edge) {
	allowed := ^s.reserved
	if e.Flags&Tracked != 0 {
		allowed = s.reserved
	}
	switch open := s.freeColours(e) & allowed; {
	case open != 0:
		e.Colour = uint8(bits.TrailingZeros64(open))
		s.markColour(e)
	case !s.isDynamic(e.B):
		e.Colour = oneWayOverflow
	default:
		e.Colour = pairOverflow
	}
}

func countEdges(used []Range) (edges int32) {
	for _, r := range used {
		edges += r.Hi - r.Lo
	}
	return edges
}
