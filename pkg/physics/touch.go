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
	// Barriers returns a function that tells, from load on, the least that keeps an
	// object from ever touching one of others. With solid, a sensor's overlap is no touch.
	Barriers(others []scene.Row, solid bool) func(object scene.Row) Barrier
}

// Barrier is why an object can never touch others, wherever they are.
type Barrier uint8

// The barriers, from the least.
const (
	NoBarrier       Barrier = iota
	Joined                  // their bodies have a joint between them
	Layers                  // a mask lacks the other's layer
	NotDynamic              // a contact needs a dynamic body, and an overlap one that is not static
	Sensors                 // both are sensors, or one is and only contacts count
	NoOtherCollider         // the others have none, but on the object's own body
	NoCollider              // the object has none
)
