package solver

import (
	"sync"

	"github.com/lsd/lsd/internal/physics/islands"
	"github.com/lsd/lsd/internal/physics/simd"
)

const (
	// groupBodies fills the lanes, and keeps a group's wide contacts in a core's own cache.
	groupBodies = 256
	// minIslands is how finely the islands must divide the bodies for workers to get even shares.
	minIslands = 8
)

// islandGroups is the dynamic bodies in groups of whole islands. No impulse passes
// from one to another, so one worker solves a group's whole tick, in cache and
// with no waiting. Each body meets its contacts in the same order as it would
// otherwise, so whether and how the bodies are grouped changes no bit.
type islandGroups struct {
	islands      islands.UnionFind
	sizes        []int32 // of each island, at its least body
	groupOf      []int32 // for each body
	indexInGroup []int32 // for each body, its number in its group's solver
	groups       []islandGroup

	// These are for the overloaded islands.
	loads  []islandLoad // for each body
	rest   []Range
	solved []solvedBody

	mu   sync.Mutex
	idle [maxSplits + 1][]*Solver // by their splits; which of them solves a group makes no difference
}

type islandGroup struct {
	bodies, edges []int32
	spinners      []Spinner
	splits        int // how many times each substep is halved
}

// serial is the workers of a group.
type serial struct{}

func (serial) Parallel(jobs int, job func(int)) {
	for i := range jobs {
		job(i)
	}
}

// findIslands connects the bodies of the coloured edges, or only of those that may be part of a column.
// It gives up and reports false as soon as an island has more than maxSize bodies.
func (s *Solver) findIslands(used []Range, columnsOnly bool, maxSize int32) bool {
	s.islands.Reset(int(s.dynamic))
	s.sizes = sized(s.sizes, int(s.dynamic))
	for i := range s.sizes {
		s.sizes[i] = 1
	}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			e := &s.Edges[i]
			if e.Colour >= firstOneWay || columnsOnly && (e.Points == 1 || max(s.degree(e.A), s.degree(e.B)) > 2 || !s.isStacked(i)) {
				continue
			}
			if a, b := s.islands.Find(e.A), s.islands.Find(e.B); a != b {
				size := s.sizes[a] + s.sizes[b]
				if size > maxSize {
					return false
				}
				s.islands.Union(a, b)
				s.sizes[min(a, b)] = size
			}
		}
	}
	return true
}

// groupSize returns how many bodies make a group. A few compound bodies have as many contacts as a crowd of simple ones.
func (s *Solver) groupSize(used []Range) int32 {
	const compoundContacts = 3 // for each body, at least
	if s.options.GroupCompounds && s.dynamic < 2*groupBodies && countEdges(used) >= compoundContacts*s.dynamic {
		return max(s.dynamic/4, simd.Width)
	}
	return groupBodies
}

// groupIslands sorts the bodies and the coloured edges into groups, by the islands that have been found.
func (s *Solver) groupIslands(used []Range) {
	size := s.groupSize(used)
	s.groupOf, s.indexInGroup, s.groups = sized(s.groupOf, int(s.dynamic)), sized(s.indexInGroup, int(s.dynamic)), s.groups[:0]
	load := size
	for i := int32(simd.FirstBody); i < s.dynamic; i++ {
		if first := s.islands.Find(i); first != i {
			s.groupOf[i] = s.groupOf[first]
		} else {
			if load >= size {
				s.addGroup()
				load = 0
			}
			s.groupOf[i], load = int32(len(s.groups)-1), load+s.sizes[i]
		}
		s.addToGroup(&s.groups[s.groupOf[i]], i)
	}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			p := &s.groups[s.groupOf[s.Edges[i].A]]
			p.edges = append(p.edges, i)
		}
	}
	for _, spinner := range s.Spinners {
		s.addSpinner(&s.groups[s.groupOf[spinner.Body]], spinner)
	}
}

func (s *Solver) addToGroup(p *islandGroup, body int32) {
	s.indexInGroup[body] = int32(simd.FirstBody + len(p.bodies))
	p.bodies = append(p.bodies, body)
}

func (s *Solver) addSpinner(p *islandGroup, spinner Spinner) {
	spinner.Body = s.indexInGroup[spinner.Body]
	p.spinners = append(p.spinners, spinner)
}

// addGroup adds an empty group, with the memory of an earlier tick's.
func (s *Solver) addGroup() {
	n := len(s.groups)
	if n == cap(s.groups) {
		s.groups = append(s.groups, islandGroup{})
	}
	s.groups = s.groups[:n+1]
	p := &s.groups[n]
	*p = islandGroup{bodies: p.bodies[:0], edges: p.edges[:0], spinners: p.spinners[:0]}
}

// solveGroup copies a group into a solver of its own, solves it, and copies the bodies back.
func (s *Solver) solveGroup(job int) {
	p := &s.groups[job]
	own := s.getSolver(p.splits)
	defer s.putSolver(p.splits, own)
	own.ResizeBodies(len(p.bodies), 0)
	for k, i := range p.bodies {
		at := simd.FirstBody + k
		own.Bodies[at], own.Masses[at], own.Forcings[at] = s.Bodies[i], s.Masses[i], s.Forcings[i]
		for range p.splits {
			own.Forcings[at].Halve()
		}
	}
	own.Manifolds, own.Rolling, own.Extras, own.Spinners = s.Manifolds, s.Rolling, s.Extras, p.spinners
	own.Totals = s.Totals
	own.Edges, own.flags = sized(own.Edges, len(p.edges)), s.flags
	own.sections = sized(own.sections, 1)
	all := &own.sections[0]
	all.counts = laneCounts{}
	for k, i := range p.edges {
		e := &own.Edges[k]
		*e = s.Edges[i]
		e.A = s.indexInGroup[e.A]
		switch {
		case e.B >= s.dynamic: // nothing acts on a kinematic body, so each edge can have a copy
			own.Bodies, own.Masses = append(own.Bodies, s.Bodies[e.B]), append(own.Masses, s.Masses[e.B])
			e.B = int32(len(own.Bodies) - 1)
		case e.B >= simd.FirstBody:
			e.B = s.indexInGroup[e.B]
		}
		all.counts.count(e)
	}
	own.allocateLanes(&all.counts, &all.next)
	for k, i := range p.edges {
		own.assignLane(all, &own.Edges[k], i)
	}
	own.addRefs(all)
	if p.splits > 0 {
		s.scaleImpulses(p.edges, 1/float32(int(1)<<p.splits))
		defer s.scaleImpulses(p.edges, float32(int(1)<<p.splits))
	}
	own.runSubsteps(serial{}, nil)
	for k, i := range p.bodies {
		s.Bodies[i] = own.Bodies[simd.FirstBody+k]
		if s.flags&Bouncy != 0 {
			s.BeforeRestitution[i] = own.BeforeRestitution[simd.FirstBody+k]
		}
	}
}

func (s *Solver) getSolver(splits int) *Solver {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle := s.idle[splits]
	if len(idle) == 0 {
		own := New(s.dt, s.substeps<<splits, s.plain)
		if s.spring != DefaultSpring(s.substep) { // the default stiffens with the substeps
			own.spring = s.spring
		}
		own.SetOptions(s.options)
		return own
	}
	s.idle[splits] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (s *Solver) putSolver(splits int, own *Solver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle[splits] = append(s.idle[splits], own)
}
