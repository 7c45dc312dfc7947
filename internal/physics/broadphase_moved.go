package physics

import (
	"slices"
	"sort"

	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/runtime"
)

// refittedPerJob is how many refitted colliders one worker finds the new pairs of at a time.
const refittedPerJob = 64

// newPairs is the scratch memory and the output of one such job.
type newPairs struct {
	pairs                    []colliderPair
	staticQuery, movingQuery broadphase.Query
	found                    []int32
	_                        cacheLinePad
}

// addNewPairs queries the trees for the refitted colliders alone, and hands each pair whose fat
// AABBs have begun to overlap to the batch that lists it.
func (f *pairFinder) addNewPairs(t *runtime.Tick) {
	f.newPairs = resized(f.newPairs, jobCount(len(f.trees.refitted), refittedPerJob))
	t.Parallel(len(f.newPairs), f.newPairsJob)
	for job := range f.newPairs {
		out := &f.newPairs[job]
		for _, p := range out.pairs {
			cache := &f.caches[f.active.colliderIndex[p.a]/collidersPerBatch]
			cache.added = append(cache.added, p)
		}
		f.trees.static.AddVisits(out.staticQuery.Visits)
		f.trees.moving.AddVisits(out.movingQuery.Visits)
	}
}

func (f *pairFinder) findNewPairs(job int) {
	out, trees, awakeIndex, colliders := &f.newPairs[job], f.trees, f.active.colliderIndex, f.bodies.colliders
	out.pairs, out.staticQuery.Visits, out.movingQuery.Visits = out.pairs[:0], 0, 0
	for _, i := range jobSlice(trees.refitted, job, refittedPerJob) {
		out.found = out.movingQuery.Overlapping(trees.moving, &trees.fat[i], out.found[:0])
		if awakeIndex[i] != none {
			out.found = out.staticQuery.Overlapping(trees.static, &trees.fat[i], out.found)
		}
		for _, j := range out.found {
			if trees.paired[i].OverlapCount(&trees.paired[j]) > 0 || colliders[i].body == colliders[j].body ||
				!colliders[i].layersMatch(colliders[j].colliderProps) {
				continue
			}
			switch {
			case awakeIndex[i] != none && (i < j || awakeIndex[j] == none):
				out.pairs = append(out.pairs, colliderPair{i, j})
			case awakeIndex[j] != none:
				out.pairs = append(out.pairs, colliderPair{j, i})
			}
		}
	}
}

// update puts the new pairs in their sorted places. Once the list has grown by a fifth, it drops those whose fat AABBs have parted.
func (c *pairCache) update(fat []broadphase.AABB) {
	switch {
	case c.stale:
		c.pruned = len(c.pairs)
	case len(c.pairs) > c.pruned+c.pruned/5:
		c.pairs = slices.DeleteFunc(c.pairs, func(p colliderPair) bool { return fat[p.a].OverlapCount(&fat[p.b]) == 0 })
		c.pruned = len(c.pairs)
	}
	for _, p := range c.added {
		at := sort.Search(len(c.pairs), func(i int) bool { return c.pairs[i].key() >= p.key() })
		if at == len(c.pairs) || c.pairs[at] != p { // it comes twice if both of its colliders were refitted
			c.pairs = slices.Insert(c.pairs, at, p)
		}
	}
	c.added = c.added[:0]
}

func (p colliderPair) key() uint64 { return uint64(p.a)<<32 | uint64(p.b) }
