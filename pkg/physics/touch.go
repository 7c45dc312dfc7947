package physics

import (
	"iter"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// TouchesName is the name of the capability [Touches].
const TouchesName = "physics.touches"

// Touch is two colliders that touch. A is the lesser row.
type Touch struct {
	A, B   scene.Row
	Normal geom.Vec3 // of unit length, from A to B
	Depth  float64   // of the overlap in metres; a little below 0 where they barely touch
}

// Touches tells what the last step of physics found, among sleeping bodies too.
// It only reads, so spans may use it.
type Touches interface {
	// Contacts yields each pair between its [ContactBegin] and its [ContactEnd], once.
	Contacts(r runtime.Reader) iter.Seq[Touch]
	// Overlaps yields each sensor with each collider that is inside it.
	Overlaps(r runtime.Reader) iter.Seq2[scene.Row, scene.Row]
}
