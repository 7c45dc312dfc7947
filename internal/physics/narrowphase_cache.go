package physics

import (
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// narrowCache is what the narrow phase keeps from tick to tick.
//
// The cached manifolds affect results, so they are a field. A pair has rows only while it is awake
// and slow. Rows that stay as they are are not written again, and so cost nothing to hash.
type narrowCache struct {
	manifolds runtime.Table[cachedManifold] // sorted
	batches   []cacheBatch                  // for each awake batch of pairs
	writeJob  func(int)                     // writeBatch, bound once so that a step allocates nothing

	// triangles has, for each collider, a cache for each mesh that it is paired with. These affect no result.
	triangles [][]collide.TriangleCache
}

// cacheBatch is one job's view of the cache.
type cacheBatch struct {
	start, count int              // of its rows in the table
	unread       []cachedManifold // those of them that its pairs have yet to reach
	rows         []cachedManifold // that replace them
	anyBuilt     bool             // not all of rows are recycled
	target       []cachedManifold // where in the table to write them; empty if they are there already

	collider int32 // of the last pair with a mesh
	meshes   int   // how many such pairs that collider has had
	_        cacheLinePad
}

func newNarrowCache(l *runtime.Loader, bodies *bodySet) *narrowCache {
	c := &narrowCache{manifolds: runtime.NewTable[cachedManifold](l, "manifolds", hidden(), runtime.SolverMemory())}
	c.writeJob = c.writeBatch
	for i := range bodies.colliders {
		if bodies.colliders[i].kind == collide.KindMesh {
			c.triangles = make([][]collide.TriangleCache, len(bodies.colliders))
			break
		}
	}
	return c
}

// open readies an awake batch's view of the cache.
func (c *narrowCache) open(job int, pairs *pairSet) {
	rows := c.manifolds.Read()
	start, end := batchShare(pairs, job, len(rows), func(i int) scene.Row { return rows[i].A })
	b := &c.batches[job]
	b.start, b.count, b.unread = start, end-start, rows[start:end]
	b.rows, b.anyBuilt, b.collider = b.rows[:0], false, none
}

// collideCached returns the manifolds of an awake batch's next pair. It recycles them if it can.
func (n *sweptNarrowPhase) collideCached(job int, p *pairTester, pair colliderPair, old []contact) []collide.Manifold {
	a, b, batch := &n.bodies.colliders[pair.a], &n.bodies.colliders[pair.b], &n.cache.batches[job]
	p.anchored = 0
	if b.kind == collide.KindMesh {
		p.triangles = n.cache.nextTriangles(batch, pair.a)
	}
	if !mayRecycle(a, b) {
		return n.collideSwept(p, a, b, old)
	}
	cached := batch.rowsOf(rowPair{a.row, b.row}.key())
	if len(cached) > 0 {
		manifolds, ok := p.recycle(a, b, cached, old, n.bodies.dt)
		if ok {
			batch.rows = append(batch.rows, cached...)
			return manifolds
		}
	}
	manifolds := n.collideSwept(p, a, b, old)
	if p.anchored == 0 { // a manifold from a later time is good for this tick alone
		before := len(batch.rows)
		batch.rows = appendCached(batch.rows, a, b, manifolds)
		batch.anyBuilt = batch.anyBuilt || len(batch.rows) > before
	}
	return manifolds
}

// rowsOf returns the rows of a pair. Pairs must be asked for in rising order.
func (b *cacheBatch) rowsOf(key uint64) []cachedManifold {
	rows := b.unread
	for len(rows) > 0 && rows[0].key() < key {
		rows = rows[1:]
	}
	count := 0
	for count < len(rows) && rows[count].key() == key {
		count++
	}
	b.unread = rows[count:]
	return rows[:count]
}

// nextTriangles returns the cache for a collider's next pair with a mesh.
func (c *narrowCache) nextTriangles(batch *cacheBatch, collider int32) *collide.TriangleCache {
	if batch.collider != collider {
		batch.collider, batch.meshes = collider, 0
	}
	batch.meshes++
	caches := &c.triangles[collider]
	if len(*caches) < batch.meshes {
		*caches = append(*caches, collide.TriangleCache{})
	}
	return &(*caches)[batch.meshes-1]
}

// commit replaces the table's rows with those of this tick.
func (c *narrowCache) commit(t *runtime.Tick) {
	total := 0
	for job := range c.batches {
		total += len(c.batches[job].rows)
	}
	if total != c.manifolds.Len() {
		c.manifolds.Resize(t, total)
	}
	start, written := 0, 0
	for job := range c.batches {
		b := &c.batches[job]
		b.unread, b.target = nil, nil
		if len(b.rows) > 0 && (b.anyBuilt || b.start != start || b.count != len(b.rows)) {
			b.target = c.manifolds.Write(t, start, start+len(b.rows))
			written++
		}
		start += len(b.rows)
	}
	if written > 0 {
		t.Parallel(len(c.batches), c.writeJob)
	}
}

func (c *narrowCache) writeBatch(job int) { copy(c.batches[job].target, c.batches[job].rows) }
