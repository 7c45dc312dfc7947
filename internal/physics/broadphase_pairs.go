package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	// collidersPerBatch is how many colliders one worker finds the pairs of at a time.
	collidersPerBatch = 32

	// rebuildShare is the share of the awake colliders, in percent, above which it is quicker to
	// rebuild every cache than to find the new pairs of those that were refitted.
	rebuildShare = 50

	// maxSharedResults is the most colliders that it is quicker to test one by one than to query a tree for.
	maxSharedResults = 32
)

// pairSet is the result of the broad phase, in batches that later stages work on in parallel.
// The pairs follow from the exact AABBs alone and are sorted, so they do not depend on the trees' history.
type pairSet struct {
	// The first awakeBatches batches, of which there is at least one, are those of the awake colliders, in order.
	// The rest are those of the static and kinematic colliders that were changed, paired with what sleeps near them.
	batches      []pairBatch
	awakeBatches int
}

// pairBatch holds the pairs of up to collidersPerBatch colliders.
type pairBatch struct {
	firstRow      scene.Row      // in an awake batch but the first, the row of its first collider
	solid         []colliderPair // the pairs that may collide, sorted; a is the batch's own collider
	sensed        []colliderPair // the pairs in which a is a sensor
	manifoldBound int32          // the most manifolds that the solid pairs can have
	_             cacheLinePad
}

// colliderPair is the indices of two colliders.
type colliderPair struct{ a, b int32 }

// pairFinder is the [broadPhaseStage].
//
// Each awake batch caches the pairs whose layers match and whose fat AABBs overlap. Those include all
// whose exact AABBs do. Only a refitted collider can make a new one. The caches are rebuilt when bodies wake or
// fall asleep, because that changes the batches.
type pairFinder struct {
	bodies *bodySet
	active *activeSet
	trees  *aabbTrees
	joints *jointSet

	pairs            pairSet
	caches           []pairCache // for each batch
	activeRevision   uint64      // the activeSet.revision that the caches were built for
	changedColliders []int32     // those of the static and kinematic bodies that were changed in this tick

	newPairs []newPairs // for each job of addNewPairs

	job, newPairsJob func(int) // findJob and findNewPairs, bound once so that a step allocates nothing
}

// pairCache is what one batch keeps from tick to tick.
type pairCache struct {
	pairs                    []colliderPair // whose fat AABBs overlap or lately did, sorted
	pruned                   int            // the length of pairs when it last had none that had parted
	overlapping              []colliderPair // scratch for findJob
	added                    []colliderPair // that have yet to be inserted
	stale                    bool
	staticQuery, movingQuery broadphase.Query
	found                    []int32
	_                        cacheLinePad
}

func newPairFinder(bodies *bodySet, active *activeSet, trees *aabbTrees, joints *jointSet) *pairFinder {
	f := &pairFinder{bodies: bodies, active: active, trees: trees, joints: joints}
	f.job, f.newPairsJob = f.findJob, f.findNewPairs
	return f
}

func (f *pairFinder) findPairs(t *runtime.Tick) *pairSet {
	f.changedColliders = f.changedColliders[:0]
	for _, i := range f.active.changed {
		if b := &f.bodies.all[i]; b.kind != dynamic {
			f.changedColliders = append(f.changedColliders, b.colliders...)
		}
	}
	f.pairs.awakeBatches = max(jobCount(len(f.active.awakeColliders), collidersPerBatch), 1)
	jobs := f.pairs.awakeBatches + jobCount(len(f.changedColliders), collidersPerBatch)
	f.pairs.batches, f.caches = resized(f.pairs.batches, jobs), resized(f.caches, jobs)
	f.updateCaches(t)
	t.Parallel(jobs, f.job)
	for job := range f.caches {
		f.trees.static.AddVisits(f.caches[job].staticQuery.Visits)
		f.trees.moving.AddVisits(f.caches[job].movingQuery.Visits)
	}
	return &f.pairs
}

// updateCaches gives the caches their new pairs, or marks them as stale. Only awake batches keep theirs from one tick to the next.
func (f *pairFinder) updateCaches(t *runtime.Tick) {
	allStale := f.activeRevision != f.active.revision || len(f.trees.refitted) > 1+len(f.active.awakeColliders)*rebuildShare/100
	f.activeRevision = f.active.revision
	for job := range f.caches {
		f.caches[job].stale = allStale || job >= f.pairs.awakeBatches
	}
	if !allStale {
		f.addNewPairs(t)
	}
	f.trees.markPaired()
}

// findJob filters one batch's cached pairs, down to those that overlap and are allowed to collide.
func (f *pairFinder) findJob(job int) {
	bodies, colliders := f.bodies, f.bodies.colliders
	batch, cache := &f.pairs.batches[job], &f.caches[job]
	batch.solid, batch.sensed, batch.manifoldBound = batch.solid[:0], batch.sensed[:0], 0
	cache.staticQuery.Visits, cache.movingQuery.Visits = 0, 0
	isAwake := job < f.pairs.awakeBatches
	own := jobSlice(f.active.awakeColliders, job, collidersPerBatch)
	if !isAwake {
		own = jobSlice(f.changedColliders, job-f.pairs.awakeBatches, collidersPerBatch)
	}
	if len(own) > 0 {
		batch.firstRow = colliders[own[0]].row
	}
	if cache.stale {
		f.rebuildCache(cache, own, isAwake)
	}
	cache.update(f.trees.fat)
	// Whether a pair overlaps is unpredictable, so that is found for all of them first, with no branch.
	overlapping, count := resized(cache.overlapping, len(cache.pairs)), 0
	for _, p := range cache.pairs {
		overlapping[count] = p
		count += colliders[p.a].aabb.OverlapCount(&colliders[p.b].aabb)
	}
	cache.overlapping = overlapping
	for _, p := range overlapping[:count] {
		a, b := &colliders[p.a], &colliders[p.b]
		switch {
		case a.body == b.body || !a.present || !b.present:
		case a.sensor && b.sensor:
		case a.sensor:
			batch.sensed = append(batch.sensed, p)
		case b.sensor:
			batch.sensed = append(batch.sensed, colliderPair{p.b, p.a})
		case !isAwake && !bodies.isAsleep(&bodies.all[b.body]) || f.joints.preventsCollision(a.body, b.body):
		default:
			batch.solid = append(batch.solid, p)
			batch.manifoldBound++
			if b.kind == collide.KindMesh {
				batch.manifoldBound += collide.MaxMeshManifolds - 1
			}
		}
	}
}

// rebuildCache queries the trees for the fat AABBs that overlap those of a batch's own colliders.
// Consecutive parts of one body share a query, unless that finds too much.
func (f *pairFinder) rebuildCache(cache *pairCache, own []int32, isAwake bool) {
	colliders, fat, awakeIndex := f.bodies.colliders, f.trees.fat, f.active.colliderIndex
	cache.pairs = cache.pairs[:0]
	for len(own) > 0 {
		body, union, parts := colliders[own[0]].body, fat[own[0]], 1
		for ; parts < len(own) && colliders[own[parts]].body == body; parts++ {
			union.Include(&fat[own[parts]])
		}
		f.findNear(cache, body, &union, isAwake)
		isShared := parts > 1 && len(cache.found) <= maxSharedResults
		for _, i := range own[:parts] {
			if parts > 1 && !isShared {
				f.findNear(cache, body, &fat[i], isAwake)
			}
			first := len(cache.pairs)
			for _, j := range cache.found {
				listsPair := !isAwake || j > i || awakeIndex[j] == none // of two awake colliders, the lesser does
				if listsPair && (!isShared || fat[i].Overlaps(&fat[j])) && colliders[i].layersMatch(colliders[j].colliderProps) {
					cache.insert(first, colliderPair{i, j})
				}
			}
		}
		own = own[parts:]
	}
}

// findNear sets cache.found to the colliders whose fat AABBs overlap a box. It leaves out the parts of a compound body.
func (f *pairFinder) findNear(cache *pairCache, body int32, box *broadphase.AABB, isAwake bool) {
	bodies, b := f.bodies, &f.bodies.all[body]
	cache.found = cache.movingQuery.Overlapping(f.trees.moving, box, cache.found[:0])
	if len(b.colliders) > 1 {
		cache.found = slices.DeleteFunc(cache.found, func(j int32) bool { return bodies.colliders[j].body == body })
	}
	// A kinematic collider has no contact with a static one, but either may be a sensor.
	if isAwake || bodies.anySensor && b.kind != static {
		cache.found = cache.staticQuery.Overlapping(f.trees.static, box, cache.found)
	}
}

// insert puts a pair in its sorted place among the pairs from first on, which all have the same a.
func (c *pairCache) insert(first int, p colliderPair) {
	c.pairs = append(c.pairs, p)
	at := len(c.pairs) - 1
	for ; at > first && c.pairs[at-1].b > p.b; at-- {
		c.pairs[at] = c.pairs[at-1]
	}
	c.pairs[at] = p
}
