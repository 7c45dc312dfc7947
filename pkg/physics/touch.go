package physics

import (
	"iter"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// TouchesName is the name of the capability [Touches].
const TouchesName = "physics.touches"

// Touch is a pair of colliders in contact. A has the lower row.
type Touch struct {
	A, B   scene.Row
	Normal geom.Vec3 // of unit length, from A to B
	Depth  float64   // the penetration depth in metres; slightly negative if they barely touch
}

// Touches reports the contacts and sensor overlaps that the last physics step found, including
// those of sleeping bodies. It only reads state, so spans may use it.
type Touches interface {
	// Contacts yields each pair between its [ContactBegin] and its [ContactEnd], once.
	Contacts(r runtime.Reader) iter.Seq[Touch]
	// Overlaps yields each sensor with each collider that is inside it.
	Overlaps(r runtime.Reader) iter.Seq2[scene.Row, scene.Row]
	// Barriers returns a function that tells why an object can never touch any of others, or
	// NoBarrier if it can. If the reasons differ among the others, it gives the lowest. The
	// function may be called from load on. If solid is set, overlapping a sensor does not count as
	// touching.
	Barriers(others []scene.Row, solid bool) func(object scene.Row) Barrier
}

// Barrier is a reason why an object can never touch certain others, wherever they are.
type Barrier uint8

// The barriers, from lowest to highest.
const (
	NoBarrier       Barrier = iota
	Joined                  // their bodies have a joint between them
	Layers                  // a mask lacks the other's layer
	NotDynamic              // a contact needs a dynamic body, and an overlap one that is not static
	Sensors                 // both are sensors, or one is and only contacts count
	NoOtherCollider         // the others have no collider, except on the object's own body
	NoCollider              // the object has no collider
)
