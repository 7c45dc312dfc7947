package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
)

// contactEndGap is the gap at which a pair ceases to touch, in metres. It is
// wider than the gap at which it begins to, so that jitter gives no events.
const contactEndGap = 2 * solver.Slop

// touchChanges lists the pairs that began or ceased to touch in a tick.
type touchChanges struct {
	begun []int32   // each pair's first manifold that touches, in the order of the pairs
	ended []rowPair // sorted
}

// contactStore is the [contactStoreStage].
type contactStore struct {
	contacts *contactSet
	solver   *solver.Solver

	manifolds *manifoldSet // of the step that is running
	batches   []storeBatch // for each range of manifolds
	changes   touchChanges
	job       func(int) // storeJob, bound once so that a step allocates nothing
}

// storeBatch is the output of one job.
type storeBatch struct {
	rows    []contact // its part of the table
	changes touchChanges
	_       cacheLinePad
}

func newContactStore(contacts *contactSet, s *solver.Solver) *contactStore {
	c := &contactStore{contacts: contacts, solver: s}
	c.job = c.storeJob
	return c
}

func (s *contactStore) store(t *runtime.Tick, manifolds *manifoldSet) touchChanges {
	var count int32
	for _, r := range manifolds.ranges {
		count += r.Hi - r.Lo
	}
	table := s.contacts.rewriteAwake(t, int(count))
	s.manifolds = manifolds
	s.batches = resized(s.batches, len(manifolds.ranges))
	for job, r := range manifolds.ranges {
		s.batches[job].rows, table = table[:r.Hi-r.Lo], table[r.Hi-r.Lo:]
	}
	t.Parallel(len(s.batches), s.job)

	all := &s.changes
	all.begun = all.begun[:0]
	all.ended = append(all.ended[:0], manifolds.lost...)
	for job := range s.batches {
		batch := &s.batches[job]
		batch.rows = nil
		all.begun = append(all.begun, batch.changes.begun...)
		all.ended = append(all.ended, batch.changes.ended...)
	}
	slices.SortFunc(all.ended, comparePairs)
	if len(s.solver.Rolling) > 0 {
		s.contacts.storeRolling(t, manifolds, s.solver.Rolling)
	}
	return *all
}

func (s *contactStore) storeJob(job int) {
	changes, table, r := &s.batches[job].changes, s.batches[job].rows, s.manifolds.ranges[job]
	changes.begun, changes.ended = changes.begun[:0], changes.ended[:0]
	contacts, manifolds, edges := s.manifolds.contacts, s.solver.Manifolds, s.solver.Edges
	// Each turn of the loop takes one pair, whose manifolds run from first to below end.
	for first, end := r.Lo, r.Lo; first < r.Hi; first = end {
		wasTouching, touchGap := contacts[first].Touching, float32(solver.Slop)
		if wasTouching {
			touchGap = contactEndGap
		}
		touching := int32(none) // the first manifold that touches
		for ; end < r.Hi && (end == first || contacts[end].Part > 0); end++ {
			pushed, gap := manifolds[end].Outcome.X > 0, manifolds[end].Outcome.Y
			edges[end].Pushed = pushed
			if touching == none && (pushed || gap < touchGap) {
				touching = end
			}
		}
		for at := first; at < end; at++ {
			c, m := &table[at-r.Lo], &manifolds[at]
			*c = contacts[at]
			c.Colour, c.Touching, c.Grip = edges[at].Colour, touching != none, m.Friction
			c.Normal = simd.Quad{X: m.Normal.X, Y: m.Normal.Y, Z: m.Normal.Z, W: -m.Outcome.Y}
			c.Impulses = [4]float32{m.Impulses.X, m.Impulses.Y, m.Impulses.Z, m.Impulses.W}
		}
		if wasTouching && touching == none {
			changes.ended = append(changes.ended, contacts[first].pair())
		} else if !wasTouching && touching != none {
			changes.begun = append(changes.begun, touching)
		}
	}
}
