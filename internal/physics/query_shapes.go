package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// shapeCaster implements [api.ShapeCast] and [api.ShapeOverlap], on the tree that rays use.
type shapeCaster struct {
	rays    *rayCaster
	shape   collide.Shape // of the query that is running
	scratch collide.Scratch
}

func (s *shapeCaster) Cast(t *runtime.Tick, shape api.Shape, q api.RayQuery) (api.Hit, bool) {
	pose, valid := s.setShape(shape, q.Origin)
	direction := q.Direction.Unit()
	if !valid || direction == (geom.Vec3{}) || !(q.MaxDistance >= 0) {
		return api.Hit{Object: scene.NoRow}, false
	}
	return s.cast(t, &s.shape, &pose, direction, q.MaxDistance, s.filter(q.Mask, q.Ignore))
}

// cast moves a convex shape along a unit direction, and returns its nearest hit on a collider that a filter accepts.
func (s *shapeCaster) cast(t *runtime.Tick, shape *collide.Shape, from *geom.Pose, direction geom.Vec3, distance float64, accepts func(*collider) bool) (api.Hit, bool) {
	best := api.Hit{Object: scene.NoRow}
	s.along(t, shape.Bounds(*from), direction, distance, accepts, func(c *collider, pose geom.Pose) float64 {
		// Each collider is given the whole distance, so that its result does not depend on the order of the visits.
		hit, ok := collide.Cast(c.shape, &pose, shape, from, direction, distance, &s.scratch)
		if ok && isNearer(hit.Distance, c.row, &best) {
			best = api.Hit{Object: c.row, RayHit: api.RayHit{Point: hit.Point, Normal: hit.Normal.Add(geom.Vec3{}), Distance: hit.Distance}}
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

func (s *shapeCaster) Overlap(t *runtime.Tick, shape api.Shape, q api.OverlapQuery, found []scene.Row) []scene.Row {
	at, valid := s.setShape(shape, q.Origin)
	if !valid {
		return found
	}
	first := len(found)
	s.along(t, s.shape.Bounds(at), geom.Vec3{}, 0, s.filter(q.Mask, q.Ignore), func(c *collider, pose geom.Pose) float64 {
		if collide.Overlaps(c.shape, &pose, &s.shape, &at, &s.scratch) {
			found = append(found, c.row)
		}
		return 0
	})
	slices.Sort(found[first:])
	return found
}

// filter accepts the colliders in some layers that are not on an object's body.
func (s *shapeCaster) filter(mask uint32, ignore scene.Row) func(*collider) bool {
	ignored := s.rays.bodies.indexOf(ignore)
	return func(c *collider) bool { return c.body != ignored && c.layer&mask != 0 }
}

// along visits the present, solid colliders that a moving AABB may meet, in no fixed order. visit returns how far the AABB still has to move.
func (s *shapeCaster) along(t *runtime.Tick, bounds collide.AABB, direction geom.Vec3, distance float64,
	accepts func(*collider) bool, visit func(*collider, geom.Pose) float64,
) {
	r, bodies := s.rays, s.rays.bodies
	r.updateTree(t)
	centre, half := bounds.Min.Add(bounds.Max).Scale(0.5), bounds.Max.Sub(bounds.Min).Scale(0.5)
	r.tree.CastBox(centre, half, direction, distance, func(i int32) float64 {
		c := &bodies.colliders[i]
		root := bodies.all[c.body].row
		if accepts(c) && bodies.isPresentNow(t.View, c.row) && bodies.isPresentNow(t.View, root) {
			pose := r.poseOf(t.View, root)
			distance = visit(c, c.poseOn(&pose))
		}
		return distance
	})
}

// setShape makes the shape of a query, and returns its pose. It reports false if the lengths describe none.
func (s *shapeCaster) setShape(shape api.Shape, centre geom.Vec3) (geom.Pose, bool) {
	size, pose := shape.Size, geom.Pose{Position: centre, Rotation: geom.Identity()}
	if shape.Rotation != (geom.Quat{}) {
		pose.Rotation = shape.Rotation.Unit()
	}
	switch {
	case !(min(size.X, size.Y, size.Z, shape.Radius, shape.Height) >= 0):
		return pose, false
	case size != geom.Vec3{}:
		s.shape = *collide.Box(size.Scale(0.5))
	case shape.Radius == 0:
		return pose, false
	case shape.Height > 2*shape.Radius:
		axis := 2
		if s.rays.bodies.up.Y != 0 {
			axis = 1
		}
		s.shape = *collide.Capsule(shape.Radius, float64(shape.Height/2)-shape.Radius, axis)
	default:
		s.shape = *collide.Sphere(shape.Radius)
	}
	return pose, true
}
