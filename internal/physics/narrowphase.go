package physics

import (
	"math"
	"slices"
	"sort"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// collidersPerJob is how many colliders one worker finds the pairs of at a time.
const collidersPerJob = 32

// detecting is the pairs of one tick. They follow from the boxes alone, and
// come out sorted, so neither the trees' history nor the size of a job matters.
type detecting struct {
	// sections has one for each job of the movers, at least one, and then those of the stirred colliders.
	sections  []section
	used      []solver.Range // the manifolds of each of the movers' sections
	drafts    []contact      // for each manifold
	disturbed []int32        // the colliders of stirred bodies that are not awake
	probes    probers

	findJob, meetJob func(int)
}

// candidate is two colliders whose boxes overlap.
type candidate struct{ a, b int32 }

// section is the work of one job.
type section struct {
	searches   [2]broadphase.Query // of the fixed tree and the moving one
	found      []int32
	neighbours []candidate // whose rooms overlap, sorted; see neighbouring
	stale      bool        // they must be looked for again
	candidates []candidate // that could collide, sorted
	sensed     []candidate // a sensor and another
	manifolds  int32       // the most that the candidates can have

	met    []int32 // sleeping bodies
	inside []pair
	parted []pair
	begun  []int32 // manifolds
	stored int32   // where its contacts start in the table
	_      [64]byte
}

// detect finds this tick's manifolds. If some are with sleeping bodies it
// wakes those, whose own are then missing, and reports false.
func (w *world) detect(t *runtime.Tick) bool {
	w.disturbed = w.disturbed[:0]
	for _, i := range w.stirred {
		if b := &w.bodies[i]; b.kind != dynamic {
			w.disturbed = append(w.disturbed, b.colliders...)
		}
	}
	solid := max(chunks(len(w.movers), collidersPerJob), 1)
	jobs := solid + chunks(len(w.disturbed), collidersPerJob)
	w.sections, w.used = extended(w.sections, jobs), extended(w.used, solid)
	w.spoilSections()
	t.Parallel(jobs, w.findJob)

	end := int32(simd.IdleManifold + 1)
	for job := range w.sections {
		s := &w.sections[job]
		w.fixed.AddVisits(s.searches[0].Visits)
		if w.moving.AddVisits(s.searches[1].Visits); job < solid {
			w.used[job] = solver.Range{Lo: end, Hi: end}
			end += s.manifolds
		}
	}
	w.solver.ResizeManifolds(int(end))
	if w.drafts = extended(w.drafts, int(end)); w.resists {
		w.solver.Rolling = extended(w.solver.Rolling, int(end))
	}
	t.Parallel(jobs, w.meetJob)

	settled := true
	for job := range w.sections {
		for _, i := range w.sections[job].met {
			w.rouse(t, &w.bodies[i])
			settled = false
		}
	}
	w.admit(t)
	return settled
}

// extended returns s with a new length, keeping what its memory held.
func extended[T any](s []T, n int) []T { return slices.Grow(s[:cap(s)], max(n-cap(s), 0))[:n] }

// findSome lists the candidates of one section.
func (w *world) findSome(job int) {
	s := &w.sections[job]
	s.candidates, s.sensed, s.manifolds = s.candidates[:0], s.sensed[:0], 0
	s.searches[0].Visits, s.searches[1].Visits = 0, 0
	seekers, isAwake := chunk(w.movers, job, collidersPerJob), true
	if job >= len(w.used) {
		seekers, isAwake = chunk(w.disturbed, job-len(w.used), collidersPerJob), false
	}
	if s.stale {
		w.findNeighbours(s, seekers, isAwake)
	}
	for _, c := range s.neighbours {
		switch a, b := &w.colliders[c.a], &w.colliders[c.b]; {
		case !a.box.Overlaps(&b.box) || a.body == b.body || !a.present || !b.present:
		case a.layer&b.mask == 0 || b.layer&a.mask == 0 || a.sensor && b.sensor:
		case a.sensor:
			s.sensed = append(s.sensed, c)
		case b.sensor:
			s.sensed = append(s.sensed, candidate{c.b, c.a})
		case !isAwake && !w.isAsleep(&w.bodies[b.body]) || w.joints.tie(a.body, b.body):
		default:
			s.candidates = append(s.candidates, c)
			if s.manifolds++; b.kind == collide.KindMesh {
				s.manifolds += collide.MaxMeshManifolds - 1
			}
		}
	}
}

// meetSome makes the manifolds of one section, going through the last tick's contacts in step.
func (w *world) meetSome(job int) {
	s, p := &w.sections[job], w.probes.take()
	defer w.probes.give(p)
	s.met, s.inside, s.parted = s.met[:0], s.inside[:0], s.parted[:0]
	for _, c := range s.sensed {
		if a, b := &w.colliders[c.a], &w.colliders[c.b]; p.within(a, b, 0) {
			s.inside = append(s.inside, pair{a.row, b.row})
		}
	}
	if job >= len(w.used) {
		for _, c := range s.candidates {
			if sleeper := &w.colliders[c.b]; len(w.meet(p, sleeper, &w.colliders[c.a], nil)) > 0 {
				s.met = append(s.met, sleeper.body)
			}
		}
		return
	}

	old, next := w.contacts.Read()[w.firstContact(job):w.firstContact(job+1)], w.used[job].Lo
	for _, c := range s.candidates {
		a, b := &w.colliders[c.a], &w.colliders[c.b]
		key := pair{a.row, b.row}.key()
		for ; len(old) > 0 && old[0].pair().key() < key; old = old[1:] {
			s.drop(&old[0])
		}
		n := 0
		for n < len(old) && old[n].pair().key() == key {
			n++
		}
		manifolds := w.meet(p, a, b, old[:n])
		if len(manifolds) == 0 {
			continue
		}
		if other := &w.bodies[b.body]; other.kind == dynamic && other.slot == simd.FixedBody {
			s.met = append(s.met, b.body)
		}
		w.draft(next, p, a, b, manifolds, old[:n])
		old, next = old[n:], next+int32(len(manifolds))
	}
	for i := range old {
		s.drop(&old[i])
	}
	w.used[job].Hi = next
}

// firstContact returns where a section's share of the last tick's contacts starts.
func (w *world) firstContact(job int) int {
	from := scene.Row(math.MaxInt32)
	if job == 0 {
		return 0
	} else if job < len(w.used) {
		from = w.colliders[w.movers[job*collidersPerJob]].row
	}
	contacts := w.contacts.Read()
	return sort.Search(len(contacts), func(i int) bool { return contacts[i].A >= from })
}

// drop notes that a contact of the last tick has no manifold in this one.
func (s *section) drop(c *contact) {
	if c.Touching && c.Part == 0 {
		s.parted = append(s.parted, c.pair())
	}
}
