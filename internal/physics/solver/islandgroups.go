package solver

import (
	"sync"

	"github.com/lsd/lsd/internal/physics/islands"
	"github.com/lsd/lsd/internal/physics/simd"
)

const (
	// parcelBodies fills the lanes, and keeps a parcel's bundles in a core's own cache.
	parcelBodies = 256
	// leastParts is how finely the islands must divide the bodies for workers to get even shares.
	leastParts = 8
)

// parcels is the dynamic bodies in groups of whole islands. No impulse passes
// from one to another, so one worker plays a parcel's whole tick, in cache and
// with no waiting. Each body meets its contacts in the same order as it would
// otherwise, so whether and how the bodies are parcelled changes no bit.
type parcels struct {
	islands  islands.UnionFind
	sizes    []int32 // of each island, at its least body
	parcelOf []int32 // for each body
	placeOf  []int32 // for each body, its number in its parcel's solver
	packed   []parcel

	mu   sync.Mutex
	idle []*Solver // which of them plays a parcel makes no difference
}

type parcel struct{ bodies, links []int32 }

// alone is the workers of a parcel.
type alone struct{}

func (alone) Parallel(jobs int, job func(int)) {
	for i := range jobs {
		job(i)
	}
}

// findIslands reports false as soon as an island is too large for parcels to pay.
func (s *Solver) findIslands(used []Range) bool {
	s.islands.Reset(int(s.dynamic))
	s.sizes = sized(s.sizes, int(s.dynamic))
	for i := range s.sizes {
		s.sizes[i] = 1
	}
	for _, r := range used {
		for _, l := range s.Edges[r.Lo:r.Hi] {
			if l.Colour >= firstOneWay {
				continue
			}
			if a, b := s.islands.Find(l.A), s.islands.Find(l.B); a != b {
				size := s.sizes[a] + s.sizes[b]
				if size > s.dynamic/leastParts {
					return false
				}
				s.islands.Union(a, b)
				s.sizes[min(a, b)] = size
			}
		}
	}
	return true
}

// pack sorts the bodies and the painted links into parcels, or reports false if that would not pay.
func (s *Solver) pack(used []Range) bool {
	if s.dynamic < 2*parcelBodies || !s.findIslands(used) {
		return false
	}
	s.parcelOf, s.placeOf, s.packed = sized(s.parcelOf, int(s.dynamic)), sized(s.placeOf, int(s.dynamic)), s.packed[:0]
	load := int32(parcelBodies)
	for i := int32(simd.FirstBody); i < s.dynamic; i++ {
		if first := s.islands.Find(i); first != i {
			s.parcelOf[i] = s.parcelOf[first]
		} else {
			if load >= parcelBodies {
				s.openParcel()
				load = 0
			}
			s.parcelOf[i], load = int32(len(s.packed)-1), load+s.sizes[i]
		}
		p := &s.packed[s.parcelOf[i]]
		s.placeOf[i], p.bodies = int32(simd.FirstBody+len(p.bodies)), append(p.bodies, i)
	}
	for _, r := range used {
		for i := r.Lo; i < r.Hi; i++ {
			p := &s.packed[s.parcelOf[s.Edges[i].A]]
			p.links = append(p.links, i)
		}
	}
	return true
}

// openParcel adds an empty parcel, with the memory of an earlier tick's.
func (s *Solver) openParcel() {
	n := len(s.packed)
	if n == cap(s.packed) {
		s.packed = append(s.packed, parcel{})
	}
	s.packed = s.packed[:n+1]
	p := &s.packed[n]
	p.bodies, p.links = p.bodies[:0], p.links[:0]
}

// playParcel copies a parcel into a solver of its own, plays the tick, and copies the bodies back.
func (s *Solver) playParcel(job int) {
	p, own := &s.packed[job], s.borrow()
	defer s.giveBack(own)
	own.ResizeBodies(len(p.bodies), 0)
	for k, i := range p.bodies {
		at := simd.FirstBody + k
		own.Bodies[at], own.Masses[at], own.Forcings[at] = s.Bodies[i], s.Masses[i], s.Forcings[i]
	}
	own.Manifolds, own.Rolling, own.Edges, own.bouncy = s.Manifolds, s.Rolling, sized(own.Edges, len(p.links)), s.bouncy
	var counts tally
	for k, i := range p.links {
		l := &own.Edges[k]
		*l = s.Edges[i]
		l.A = s.placeOf[l.A]
		switch {
		case l.B >= s.dynamic: // nothing acts on a kinematic body, so each link can have a copy
			own.Bodies, own.Masses = append(own.Bodies, s.Bodies[l.B]), append(own.Masses, s.Masses[l.B])
			l.B = int32(len(own.Bodies) - 1)
		case l.B >= simd.FirstBody:
			l.B = s.placeOf[l.B]
		}
		counts[l.Colour][l.class()]++
	}
	next := own.layOut(&counts)
	for k, i := range p.links {
		own.seat(&next, &own.Edges[k], i)
	}
	own.play(alone{}, nil)
	for k, i := range p.bodies {
		if s.Bodies[i] = own.Bodies[simd.FirstBody+k]; s.bouncy {
			s.BeforeRestitution[i] = own.BeforeRestitution[simd.FirstBody+k]
		}
	}
}

func (s *Solver) borrow() *Solver {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		return New(s.dt, s.substeps, s.plain)
	}
	own := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return own
}

func (s *Solver) giveBack(own *Solver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, own)
}
