package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// The names of two capabilities of version 2. Each is also the name of a command.
const (
	CastName    = "physics.cast"    // a [ShapeCast]
	OverlapName = "physics.overlap" // a [ShapeOverlap]
)

// The names of the events that answer those commands. A is scene.NoRow if a command found nothing.
const (
	CastEvent    = "cast"    // [RayHit]: the shape hit A, after moving by Distance
	OverlapEvent = "overlap" // [Overlap]: the shape overlaps A; there is one event for each collider
)

// Shape is a box if it has a Size, a capsule if it has a Radius and a Height, and a sphere if it has
// a Radius alone. A shape with a negative length, or with no length at all, finds nothing.
type Shape struct {
	Radius   float64   // in metres
	Height   float64   // from tip to tip, along the scene's up axis; less than 2 × Radius makes a sphere
	Size     geom.Vec3 // the lengths of the edges
	Rotation geom.Quat // the zero value means no rotation
}

// ShapeCast moves shapes through the colliders.
type ShapeCast interface {
	// Cast moves a shape's centre along a ray, and returns the first collider that the shape meets.
	// It has the filters of [Ray], and of two equally near colliders it returns the lesser row.
	// A collider that the shape overlaps at the start is hit at a distance of 0 if the move leads
	// deeper into it, and is ignored otherwise.
	Cast(t *runtime.Tick, shape Shape, q RayQuery) (Hit, bool)
}

// ShapeOverlap finds the colliders in a region.
type ShapeOverlap interface {
	// Overlap appends the colliders that a shape overlaps to found, in the order of their rows. Like
	// a [Ray], it leaves out sensors and objects that are not alive.
	Overlap(t *runtime.Tick, shape Shape, q OverlapQuery, found []scene.Row) []scene.Row
}

// OverlapQuery is where a shape is, and what it may find. As in a [RayQuery], give both filters:
// a Mask of 0 finds nothing, and an Ignore of 0 is the first object. [AllLayers] and [scene.NoRow] leave nothing out.
type OverlapQuery struct {
	Origin geom.Vec3 // the shape's centre
	Mask   uint32    // the layers that it can find, one bit each
	Ignore scene.Row // an object whose whole body it leaves out, or [scene.NoRow]
}
