package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// shapeCaster implements [api.ShapeCast] and [api.ShapeOverlap].
type shapeCaster struct {
	colliders *queryTree
	shape     collide.Shape // of the query that is running
	scratch   collide.Scratch
}

func (s *shapeCaster) Cast(t *runtime.Tick, shape api.Shape, q api.RayQuery) (api.Hit, bool) {
	pose, valid := s.setShape(shape, q.Origin)
	direction := q.Direction.Unit()
	if !valid || direction == (geom.Vec3{}) || !(q.MaxDistance >= 0) {
		return api.Hit{Object: scene.NoRow}, false
	}
	return s.cast(t, &s.shape, &pose, direction, q.MaxDistance, s.colliders.filter(q.Mask, q.Ignore))
}

// cast moves a convex shape along a unit direction, and returns its nearest hit on a collider that a filter accepts.
func (s *shapeCaster) cast(t *runtime.Tick, shape *collide.Shape, from *geom.Pose, direction geom.Vec3, distance float64, accepts func(*collider) bool) (api.Hit, bool) {
	best := api.Hit{Object: scene.NoRow}
	bounds := shape.Bounds(*from)
	centre, half := bounds.CenterAndHalf()
	s.colliders.sweep(t, centre, half, direction, distance, accepts, func(c *collider, pose geom.Pose) float64 {
		// Each collider is given the whole distance, so that its result does not depend on the order of the visits.
		hit, ok := collide.Cast(c.shape, &pose, shape, from, direction, distance, &s.scratch)
		if ok && isNearer(hit.Distance, c.row, &best) {
			best = api.Hit{Object: c.row, RayHit: api.RayHit{Point: hit.Point, Normal: hit.Normal.Add(geom.Vec3{}), Distance: hit.Distance}}
		}
		return distanceOr(&best, distance)
	})
	return best, best.Object != scene.NoRow
}

func (s *shapeCaster) Overlap(t *runtime.Tick, shape api.Shape, q api.OverlapQuery, found []scene.Row) []scene.Row {
	at, valid := s.setShape(shape, q.Origin)
	if !valid {
		return found
	}
	first := len(found)
	bounds := s.shape.Bounds(at)
	centre, half := bounds.CenterAndHalf()
	s.colliders.sweep(t, centre, half, geom.Vec3{}, 0, s.colliders.filter(q.Mask, q.Ignore), func(c *collider, pose geom.Pose) float64 {
		if collide.Overlaps(c.shape, &pose, &s.shape, &at, &s.scratch) {
			found = append(found, c.row)
		}
		return 0
	})
	slices.Sort(found[first:])
	return found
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
		if s.colliders.bodies.up.Y != 0 {
			axis = 1
		}
		s.shape = *collide.Capsule(shape.Radius, float64(shape.Height/2)-shape.Radius, axis)
	default:
		s.shape = *collide.Sphere(shape.Radius)
	}
	return pose, true
}
