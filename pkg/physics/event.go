package physics

import "github.com/lsd/lsd/pkg/geom"

// The names of the events. Each comment gives the type of the event's data, and the meaning of its
// objects A and B.
const (
	ContactBegin = "contact_begin" // [Contact]: A and B have started to touch
	ContactEnd   = "contact_end"   // [Parted]: A and B have stopped touching
	SensorBegin  = "sensor_begin"  // [Overlap]: B has entered the sensor A
	SensorEnd    = "sensor_end"    // [Overlap]: B has left the sensor A
	RayEvent     = "ray"           // [RayHit]: a ray command hit A, or nothing if A is scene.NoRow
)

// The names of more events, which version 1 of physics does not have.
const (
	ContactImpulse = "contact_impulse" // [Impact]: A and B hit each other in this tick; a longer hit has several events
	JointBreak     = "joint_break"     // [Break]: the joint between A and B has broken; B is scene.NoRow for the world
)

// Contact is the data of [ContactBegin].
type Contact struct {
	Point  geom.Vec3 `unit:"m"`
	Normal geom.Vec3 // of unit length, from A to B
	Speed  float64   `unit:"m/s"` // the closing speed along the normal
}

// Parted is the data of [ContactEnd], which has none.
type Parted = struct{}

// Overlap is the data of [SensorBegin], [SensorEnd] and [OverlapEvent], which have none.
type Overlap = struct{}

// RayHit is a place on a collider's surface, and the data of [RayEvent] and [CastEvent].
type RayHit struct {
	Point    geom.Vec3 `unit:"m"`
	Normal   geom.Vec3 // of unit length, out of the collider
	Distance float64   `unit:"m"` // from the ray's origin
}

// Impact is the data of [ContactImpulse]. In that tick B took the impulse Normal × Impulse + Friction, and A the opposite.
type Impact struct {
	Point    geom.Vec3 `unit:"m"`
	Normal   geom.Vec3 // of unit length, from A to B
	Speed    float64   `unit:"m/s"` // the closing speed along the normal
	Impulse  float64   `unit:"N·s"`
	Friction geom.Vec3 `unit:"N·s"`
}

// Break is the data of [JointBreak].
type Break struct {
	Joint int64   // its row in the field joints
	Force float64 `unit:"N"` // between its anchors, had it held
}
