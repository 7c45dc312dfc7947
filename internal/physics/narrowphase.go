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

// narrowPhase is the [narrowPhaseStage].
type narrowPhase struct {
	bodies   *bodySet
	contacts *contactSet
	solver   *solver.Solver
	testers  *testerPool

	test   pairTest
	cache  *narrowCache // nil if every pair is tested in every tick
	joints *jointSet    // only if flags is set
	flags  bool         // whether its solver allows all flags, so that it calls flagConstraints

	pairs     *pairSet // of the step that is running
	manifolds manifoldSet
	results   []narrowResult // for each batch
	job       func(int)      // collideJob, bound once so that a step allocates nothing

	obstacles obstacleSet
	coverJob  func(int) // dropCoveredJob, likewise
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

func newNarrowPhase(bodies *bodySet, contacts *contactSet, s *solver.Solver, testers *testerPool) *narrowPhase {
	n := &narrowPhase{bodies: bodies, contacts: contacts, solver: s, testers: testers}
	n.job, n.test = n.collideJob, n.collidePair
	return n
}

// newSweptNarrowPhase returns a narrow phase that tests only what the colliders' paths reach, and recycles manifolds.
func newSweptNarrowPhase(l *runtime.Loader, bodies *bodySet, contacts *contactSet, joints *jointSet, s *solver.Solver, testers *testerPool) *narrowPhase {
	n := newNarrowPhase(bodies, contacts, s, testers)
	n.test, n.cache = n.collideSwept, newNarrowCache(l, bodies)
	contacts.beforeDrop = append(contacts.beforeDrop, n.cache.forget)
	n.flags, n.joints, n.coverJob = true, joints, n.dropCoveredJob
	return n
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
	if n.cache != nil {
		n.cache.batches = resized(n.cache.batches, pairs.awakeBatches)
	}
	t.Parallel(len(n.results), n.job)

	m.lost, m.touchedSleepers, m.flags = m.lost[:0], m.touchedSleepers[:0], 0
	for job := range n.results {
		m.flags |= n.results[job].flags
		m.lost = append(m.lost, n.results[job].lost...)
		m.touchedSleepers = append(m.touchedSleepers, n.results[job].touchedSleepers...)
	}
	if n.cache != nil && len(m.touchedSleepers) == 0 { // otherwise they wake, and this stage runs again
		n.cache.commit(t)
		n.dropCovered(t)
	}
	return m
}

func (n *narrowPhase) collideJob(job int) {
	tester := n.testers.get()
	defer n.testers.put(tester)
	tester.triangles, tester.scratch.SIMD = nil, n.bodies.simd
	result := &n.results[job]
	result.lost, result.touchedSleepers, result.flags = result.lost[:0], result.touchedSleepers[:0], 0
	result.obstacles = result.obstacles[:0]
	if job < n.pairs.awakeBatches {
		n.collideAwake(job, tester, result)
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

// collideAwake makes the manifolds of an awake batch. Its pairs and the last
// tick's contacts are sorted alike, so one pass through both matches them up.
func (n *narrowPhase) collideAwake(job int, tester *pairTester, result *narrowResult) {
	bodies, colliders := n.bodies.all, n.bodies.colliders
	contacts := n.contacts.awake.Read()
	start, end := batchShare(n.pairs, job, len(contacts), func(i int) scene.Row { return contacts[i].A })
	old := contacts[start:end]
	if n.cache != nil {
		n.cache.open(job, n.pairs)
	}
	next := n.manifolds.ranges[job].Lo
	for _, p := range n.pairs.batches[job].solid {
		a, b := &colliders[p.a], &colliders[p.b]
		key := rowPair{a.row, b.row}.key()
		for ; len(old) > 0 && old[0].pair().key() < key; old = old[1:] {
			result.lose(&old[0])
		}
		count := 0 // of this pair's old contacts
		for count < len(old) && old[count].pair().key() == key {
			count++
		}
		var written int32
		switch {
		case n.cache == nil:
			written = n.writeConstraints(next, tester, a, b, n.test(tester, a, b, old[:count]), old[:count])
		case b.kind == collide.KindPlane && count == 0 && clearsPlane(a, b):
		case a.isBall() && b.isBall():
			written = n.writeBalls(next, a, b, old[:count])
		default:
			manifolds := n.collideCached(job, tester, p, old[:count])
			written = n.writeConstraints(next, tester, a, b, manifolds, old[:count])
			if tester.anchored != 0 {
				tester.writeAnchors(n.solver.Manifolds[next:], manifolds)
			}
		}
		if written == 0 {
			continue
		}
		if other := &bodies[b.body]; other.kind == dynamic && other.solverIndex == simd.FixedBody {
			result.touchedSleepers = append(result.touchedSleepers, b.body)
		}
		if n.flags && !n.isOrdinary(a, b, &n.solver.Edges[next]) {
			result.flags |= n.flagConstraints(next, written, a, b)
			if b.path.Sub(a.path).LenSq() > speculativeMargin*speculativeMargin {
				n.noteObstacle(result, n.solver.Manifolds[next:next+written], a, b)
			}
		}
		old = old[count:]
		next += written
	}
	for i := range old {
		result.lose(&old[i])
	}
	n.manifolds.ranges[job].Hi = next
	if n.flags {
		n.dropHiddenEdges(n.manifolds.ranges[job])
	}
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

// lose notes that a contact of the last tick has no manifold in this one.
func (r *narrowResult) lose(c *contact) {
	if c.Touching && c.Part == 0 {
		r.lost = append(r.lost, c.pair())
	}
}
