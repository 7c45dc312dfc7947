package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
)

const (
	// leeway is how far, in metres, a side of a collider's box may move before its neighbours are looked for again.
	leeway = 0.025

	// moversPerStray is the share of the movers beyond which it is quicker to
	// search for all than to find the sections that the strays have spoilt.
	moversPerStray = 16
)

// neighbouring saves searching the trees for colliders that have hardly moved.
//
// The trees hold each collider's room, which always holds its box. A section
// keeps the pairs whose rooms overlap, until one of its movers gets a new room
// or a new room overlaps one of theirs. So it has every pair whose boxes
// overlap, and as those alone are used, the rooms are no state.
type neighbouring struct {
	rooms     []broadphase.AABB // for each collider
	cramped   []bool            // for each mover, whether gather found that its room no longer fits
	sectionOf []int32           // for each collider; none unless it is a mover
	strays    []int32           // the colliders with new rooms since the last search
	searchAll bool              // no section's neighbours hold, whatever strays has
}

func (w *world) isCramped(i int32) bool { return !w.rooms[i].Fits(&w.colliders[i].box, 3*leeway) }

// post gives a collider a new room, if its box has changed by enough.
func (w *world) post(i int32) {
	if w.isCramped(i) {
		w.rehouse(i)
	}
}

func (w *world) rehouse(i int32) {
	c := &w.colliders[i]
	w.rooms[i].SetInflated(&c.box, leeway)
	w.treeOf(&w.bodies[c.body]).Set(i, &w.rooms[i])
	if w.searchAll = w.searchAll || len(w.strays) > len(w.movers)/moversPerStray; !w.searchAll {
		w.strays = append(w.strays, i)
	}
}

// spoilSections marks the sections whose neighbours may have changed.
func (w *world) spoilSections() {
	for job := range w.sections {
		w.sections[job].stale = w.searchAll || job >= len(w.used)
	}
	for k := 0; k < len(w.strays) && !w.searchAll; k++ {
		w.nearby = append(w.search.Overlapping(w.moving, &w.rooms[w.strays[k]], w.nearby[:0]), w.strays[k])
		for _, i := range w.nearby {
			if job := w.sectionOf[i]; job != none {
				w.sections[job].stale = true
			}
		}
	}
	w.strays, w.searchAll = w.strays[:0], false
}

// findNeighbours lists, in order, the colliders whose rooms overlap those of a section's own.
func (w *world) findNeighbours(s *section, seekers []int32, isAwake bool) {
	s.neighbours = s.neighbours[:0]
	for _, i := range seekers {
		s.found = s.searches[1].Overlapping(w.moving, &w.rooms[i], s.found[:0])
		if isAwake || w.senses && w.bodies[w.colliders[i].body].kind != static {
			s.found = s.searches[0].Overlapping(w.fixed, &w.rooms[i], s.found)
		}
		first := len(s.neighbours)
		for _, j := range s.found {
			if !isAwake || j > i || w.sectionOf[j] == none { // or else the other one finds it
				s.add(first, candidate{i, j})
			}
		}
	}
}

// add puts a pair in its place among the neighbours from first on, which have the same a.
func (s *section) add(first int, c candidate) {
	s.neighbours = append(s.neighbours, c)
	at := len(s.neighbours) - 1
	for ; at > first && s.neighbours[at-1].b > c.b; at-- {
		s.neighbours[at] = s.neighbours[at-1]
	}
	s.neighbours[at] = c
}

// overlapping keeps those of some colliders whose boxes, and not just their rooms, overlap a box.
func (w *world) overlapping(found []int32, box *broadphase.AABB) []int32 {
	return slices.DeleteFunc(found, func(i int32) bool { return !box.Overlaps(&w.colliders[i].box) })
}
