package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// The names of the capabilities. The last three are also the names of commands.
const (
	DriveName    = "physics.drive"    // a [Drive]
	RayName      = "physics.ray"      // a [Ray]
	ImpulseName  = "physics.impulse"  // an [Impulse]
	VelocityName = "physics.velocity" // a [Velocity]
)

// Drive is a character controller: it makes dynamic bodies walk and jump.
type Drive interface {
	// Dynamic reports whether an object is a dynamic body or a part of one. It may be called at load.
	Dynamic(object scene.Row) bool
	// Steer drives such an object's body for one tick; call it in every tick's
	// [runtime.Before]. It does nothing to any other object, or to one that is not alive.
	Steer(t *runtime.Tick, object scene.Row, s Steering)
}

// DriveAcceleration is the greatest horizontal acceleration that a [Drive] applies at a ForceScale
// of 1, in m/s². It is about three times the deceleration from friction, so a body can start moving
// on any usual floor.
const DriveAcceleration = 30

// Steering is the input of a [Drive] for one tick.
type Steering struct {
	// Velocity is the target horizontal velocity, in m/s, relative to the ground that the body
	// stands on. Its component along the up axis is ignored.
	Velocity geom.Vec3
	// ForceScale bounds the force to ForceScale × [DriveAcceleration] × the body's mass.
	ForceScale float64
	// Jump asks for a jump, which happens only if the body stands on something.
	Jump bool
	// JumpImpulse is the jump's impulse per kilogram of the body, which is the upward speed at
	// which it leaves the ground, in m/s. If the ground is an unsupported dynamic body, it recoils,
	// and the two share that speed.
	JumpImpulse float64
}

// Ray casts rays against the colliders.
type Ray interface {
	// Cast returns the nearest collider that a ray meets, and false if there is
	// none. It passes through sensors and objects that are not alive.
	Cast(t *runtime.Tick, q RayQuery) (Hit, bool)
}

// AllLayers is the mask that includes every layer.
const AllLayers = ^uint32(0)

// RayQuery is a ray and what it may hit.
type RayQuery struct {
	Origin      geom.Vec3
	Direction   geom.Vec3 // of any length; a zero one hits nothing
	MaxDistance float64   // in metres; may be +Inf
	Mask        uint32    // the layers that it can hit, one bit each
	Ignore      scene.Row // an object whose whole body it passes through, or [scene.NoRow]
}

// Hit is where a ray met a collider.
type Hit struct {
	Object scene.Row
	RayHit
}

// Impulse applies impulses to dynamic bodies immediately, and wakes them. Its methods do nothing to
// any other object, or to one that is not alive.
type Impulse interface {
	// Apply gives a body an impulse, in N·s, at its centre of mass.
	Apply(t *runtime.Tick, object scene.Row, impulse geom.Vec3)
	// ApplyAt gives a body an impulse at a point in world space.
	ApplyAt(t *runtime.Tick, object scene.Row, impulse, point geom.Vec3)
	// ApplyAngular gives a body an angular impulse, in N·m·s.
	ApplyAngular(t *runtime.Tick, object scene.Row, impulse geom.Vec3)
}

// Velocity sets the velocities of dynamic bodies, and wakes those that it changes. Its methods do
// nothing to any other object, or to one that is not alive.
type Velocity interface {
	// Set sets the velocity of a body's centre of mass, in m/s.
	Set(t *runtime.Tick, object scene.Row, velocity geom.Vec3)
	// SetAngular sets a body's angular velocity, in rad/s, unless its rotation is locked.
	SetAngular(t *runtime.Tick, object scene.Row, velocity geom.Vec3)
}
