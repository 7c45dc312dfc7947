package physics

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// queryTree finds the solid colliders along a ray or a sweep. A query sees the rows as they are at
// the call, and not as the last step left them. So this is not the broad phase's tree. It is built at the first query.
type queryTree struct {
	bodies  *bodySet
	watcher runtime.Watcher
	tree    *broadphase.Tree
	poseOf  func(*runtime.View, scene.Row) geom.Pose // of a body
}

func newQueryTree(l *runtime.Loader, bodies *bodySet, poseOf func(*runtime.View, scene.Row) geom.Pose) *queryTree {
	q := &queryTree{bodies: bodies, poseOf: poseOf}
	runtime.Watch(l, &q.watcher, runtime.Position())
	runtime.Watch(l, &q.watcher, runtime.Rotation())
	runtime.Watch(l, &q.watcher, runtime.Property[geom.Pose]{Owner: api.System, Name: "settled"}) // for a part that moves on its body
	if bodies.free != nil {
		runtime.Watch(l, &q.watcher, runtime.FreeCopy())
	}
	return q
}

// filter accepts the colliders in some layers that are not on an object's body.
func (q *queryTree) filter(mask uint32, ignore scene.Row) func(*collider) bool {
	ignored := q.bodies.indexOf(ignore)
	return func(c *collider) bool { return c.body != ignored && c.layer&mask != 0 }
}

// sweep visits the present colliders that a moving AABB may meet and that a filter accepts, in no
// fixed order. The AABB has a centre and half extents. visit returns how far it still has to move.
func (q *queryTree) sweep(t *runtime.Tick, centre, half, direction geom.Vec3, distance float64,
	accepts func(*collider) bool, visit func(*collider, geom.Pose) float64,
) {
	bodies := q.bodies
	q.update(t)
	q.tree.CastBox(centre, half, direction, distance, func(i int32) float64 {
		c := &bodies.colliders[i]
		root := bodies.all[c.body].row
		if accepts(c) && bodies.isPresentNow(t.View, c.row) && bodies.isPresentNow(t.View, root) {
			pose := q.poseOf(t.View, root)
			distance = visit(c, c.poseOn(&pose))
		}
		return distance
	})
}

// castRay returns a ray's nearest hit on a collider that a filter accepts. The direction has unit length.
func (q *queryTree) castRay(t *runtime.Tick, origin, direction geom.Vec3, distance float64, accepts func(*collider) bool) (api.Hit, bool) {
	best := api.Hit{Object: scene.NoRow}
	q.sweep(t, origin, geom.Vec3{}, direction, distance, accepts, func(c *collider, pose geom.Pose) float64 {
		hit, found := c.shape.Ray(&pose, origin, direction, distance)
		if found && isNearer(hit.Distance, c.row, &best) {
			best = api.Hit{Object: c.row, RayHit: api.RayHit{Point: origin.AddScaled(direction, hit.Distance), Normal: hit.Normal, Distance: hit.Distance}}
		}
		return distanceOr(&best, distance)
	})
	return best, best.Object != scene.NoRow
}

// isNearer reports whether a hit on a row beats the best so far. Of two that are equally near, the lesser row wins.
func isNearer(distance float64, row scene.Row, best *api.Hit) bool {
	return best.Object == scene.NoRow || distance < best.Distance || distance == best.Distance && row < best.Object
}

func distanceOr(best *api.Hit, otherwise float64) float64 {
	if best.Object == scene.NoRow {
		return otherwise
	}
	return best.Distance
}

// update brings the tree up to date with the rows that have been written since the last query.
func (q *queryTree) update(t *runtime.Tick) {
	bodies, isNew := q.bodies, q.tree == nil
	if isNew {
		var solid []int32
		for i := range bodies.colliders {
			if !bodies.colliders[i].sensor {
				solid = append(solid, int32(i))
			}
		}
		q.tree = broadphase.NewTree(solid, true)
	}
	for lo, hi := range q.watcher.Written(t) {
		for row := lo; row < hi; row++ {
			if i := bodies.bodyAt[row]; i != none && bodies.all[i].row == row {
				q.updateAABBs(q.poseOf(t.View, row), bodies.all[i].colliders...)
			} else if part := bodies.colliderAt[row]; part != none {
				q.updateAABBs(q.poseOf(t.View, bodies.all[i].row), part)
			}
		}
	}
	if isNew {
		q.tree.Build()
	}
	q.tree.Refit()
}

// updateAABBs sets the AABBs of some colliders of a body that is at a pose.
func (q *queryTree) updateAABBs(pose geom.Pose, colliders ...int32) {
	for _, i := range colliders {
		switch c := &q.bodies.colliders[i]; {
		case c.sensor:
		case q.bodies.isFree(c.row): // free copies all lie in one place, where they would slow a ray down
			box := broadphase.Empty()
			q.tree.Set(i, &box)
		default:
			bounds := c.shape.Bounds(c.poseOn(&pose))
			box := broadphase.NewAABB(bounds.Min, bounds.Max)
			q.tree.Set(i, &box)
		}
	}
}
