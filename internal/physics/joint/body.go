package joint

import (
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// World is the body index of a joint's end that is attached to the world.
const World = -1

// Bodies is what joints need to know of the physics system's bodies.
type Bodies interface {
	// Index returns the body that an object is or is a part of, and false if there is none.
	Index(object scene.Row) (int, bool)
	// Object returns the object that a body is.
	Object(body int) scene.Row
	// Dynamic reports whether forces move a body.
	Dynamic(body int) bool
	// Mass returns a dynamic body's present mass.
	Mass(body int) float64
	// Slenderness returns how many times a rod's inertia across its length exceeds that about it. It is about 1 for other shapes.
	Slenderness(body int) float64
	// Present reports whether an object and its body are present in this tick's simulation.
	Present(v *runtime.View, object scene.Row) bool
	// Authored returns a body's pose and its centre of mass, both in the world, as authored.
	Authored(body int) (pose geom.Pose, center geom.Vec3)
}

// Waker wakes a dynamic body.
type Waker func(t *runtime.Tick, body int)

// Body is the state of a rigid body during a tick, in the world's axes.
type Body struct {
	InvMass    float64        // 0 unless it is dynamic
	InvInertia inertia.Tensor // zero unless it is dynamic and can rotate

	Center   geom.Vec3 // of mass, at the tick's start
	Rotation geom.Quat // at the tick's start
	Moved    geom.Vec3 // the centre is now at Center + Moved
	Turned   geom.Quat // the rotation is now Turned·Rotation

	Velocity geom.Vec3 // of the centre of mass
	Spin     geom.Vec3 // angular velocity
}

func (b *Body) rotation() geom.Quat { return b.Turned.Mul(b.Rotation).Unit() }
