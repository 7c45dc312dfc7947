package physics

import (
	"iter"
	"sort"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/internal/physics/solver"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// manifoldSet is the result of the narrow phase. The manifolds themselves are in the solver's arrays.
type manifoldSet struct {
	ranges   []solver.Range // the indices of each awake batch's manifolds; there are unused indices between them
	contacts []contact      // by the same index, each manifold's contact, without the solver's results
	flags    solver.Flags   // those of all the edges, if the narrow phase sets any but Bouncy
	parts    []uint8        // by the same index, how many manifolds a tracked one's pair has

	lost            []rowPair // the pairs that touched in the last tick, and have no manifold now
	touchedSleepers []int32   // the sleeping bodies that have a manifold with something that moves
}

// flagged yields the indices of the manifolds whose edges have a flag.
func (m *manifoldSet) flagged(s *solver.Solver, flag solver.Flags) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, r := range m.ranges {
			for at := r.Lo; at < r.Hi; at++ {
				if s.Edges[at].Flags&flag != 0 && !yield(at) {
					return
				}
			}
		}
	}
}

// narrowPhase is what every [narrowPhaseStage] shares. It gives each batch of pairs a job and a
// range of manifolds, and gathers the results. The stage that embeds it supplies the tests.
type narrowPhase struct {
	bodies   *bodySet
	contacts *contactSet
	solver   *solver.Solver
	testers  *testerPool

	test         pairTest
	collideBatch func(job int, p *pairTester, result *narrowResult) // makes the manifolds of an awake batch

	pairs     *pairSet // of the step that is running
	manifolds manifoldSet
	results   []narrowResult // for each batch
	job       func(int)      // collideJob, bound once so that a step allocates nothing
}

// pairTest returns the manifolds of the dynamic collider a with b. old is the pair's contacts of the last tick.
type pairTest func(p *pairTester, a, b *collider, old []contact) []collide.Manifold

// narrowResult is one batch's share of the lists in [manifoldSet].
type narrowResult struct {
	lost            []rowPair
	touchedSleepers []int32
	obstacles       []obstacle
	flags           solver.Flags
	_               cacheLinePad
}

func (n *narrowPhase) collide(t *runtime.Tick, pairs *pairSet) *manifoldSet {
	// Reserve as many indices for each batch as it could need, so that the jobs can write in parallel.
	m := &n.manifolds
	m.ranges = resized(m.ranges, pairs.awakeBatches)
	end := int32(simd.IdleManifold + 1)
	for job := range m.ranges {
		m.ranges[job] = solver.Range{Lo: end, Hi: end}
		end += pairs.batches[job].manifoldBound
	}
	m.contacts, m.parts = resized(m.contacts, int(end)), resized(m.parts, int(end))
	n.solver.ResizeManifolds(int(end))
	if n.bodies.anyRollingResistance {
		n.solver.Rolling = resized(n.solver.Rolling, int(end))
	}

	n.pairs = pairs
	n.results = resized(n.results, len(pairs.batches))
	t.Parallel(len(n.results), n.job)

	m.lost, m.touchedSleepers, m.flags = m.lost[:0], m.touchedSleepers[:0], 0
	for job := range n.results {
		m.flags |= n.results[job].flags
		m.lost = append(m.lost, n.results[job].lost...)
		m.touchedSleepers = append(m.touchedSleepers, n.results[job].touchedSleepers...)
	}
	return m
}

func (n *narrowPhase) collideJob(job int) {
	tester := n.testers.get()
	defer n.testers.put(tester)
	tester.triangles = nil
	result := &n.results[job]
	result.lost, result.touchedSleepers, result.flags = result.lost[:0], result.touchedSleepers[:0], 0
	result.obstacles = result.obstacles[:0]
	if job < n.pairs.awakeBatches {
		n.collideBatch(job, tester, result)
		return
	}
	// A changed collider makes no manifold of its own. It wakes the sleepers that it touches, which then make them.
	colliders := n.bodies.colliders
	for _, p := range n.pairs.batches[job].solid {
		sleeper := &colliders[p.b]
		manifolds := n.test(tester, sleeper, &colliders[p.a], nil)
		if len(manifolds) > 0 {
			result.touchedSleepers = append(result.touchedSleepers, sleeper.body)
		}
	}
}

// oldContacts returns the last tick's contacts of an awake batch. They are sorted like its pairs,
// so one pass through both matches them up.
func (n *narrowPhase) oldContacts(job int) []contact {
	contacts := n.contacts.awake.Read()
	start, end := batchShare(n.pairs, job, len(contacts), func(i int) scene.Row { return contacts[i].A })
	return contacts[start:end]
}

// batchShare returns the part of a table that belongs to an awake batch. The table is sorted by the collider that rowAt gives.
func batchShare(pairs *pairSet, job, length int, rowAt func(i int) scene.Row) (start, end int) {
	if job > 0 {
		start = sort.Search(length, func(i int) bool { return rowAt(i) >= pairs.batches[job].firstRow })
	}
	if job+1 == pairs.awakeBatches {
		return start, length
	}
	return start, start + sort.Search(length-start, func(i int) bool { return rowAt(start+i) >= pairs.batches[job+1].firstRow })
}

// countLeading returns how many contacts at the start of a list are of the pair with a key.
func countLeading(contacts []contact, key uint64) (count int) {
	for count < len(contacts) && contacts[count].pair().key() == key {
		count++
	}
	return count
}

// noteLost notes that a contact of the last tick has no manifold in this one.
func (r *narrowResult) noteLost(c *contact) {
	if c.Touching && c.Part == 0 {
		r.lost = append(r.lost, c.pair())
	}
}

// noteTouched notes that a body has a manifold with an awake one, which wakes it if it sleeps.
func (r *narrowResult) noteTouched(bodies []body, i int32) {
	if b := &bodies[i]; b.kind == dynamic && b.solverIndex == simd.FixedBody {
		r.touchedSleepers = append(r.touchedSleepers, i)
	}
}
