package physics

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/internal/physics/inertia"
	"github.com/lsd/lsd/internal/physics/simd"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

type bodyKind uint8

const (
	static bodyKind = iota
	kinematic
	dynamic
)

// motion is the velocity of a centre of mass, and an angular velocity about the world's axes.
type motion struct{ velocity, spin geom.Vec3 }

// body is a rigid body.
type body struct {
	// These are set as the tick begins. The displacement and the turn are what
	// the body will do if it hits nothing. Both are zero unless it is awake, or kinematic and moving.
	centre       geom.Vec3 // of mass
	displacement geom.Vec3 // of the centre, over the tick
	turn         geom.Vec3 // over the tick, as an axis times an angle
	solverIndex  int32     // simd.FixedBody if the body does not move

	row       scene.Row
	kind      bodyKind
	present   bool
	changed   bool // it is in activeSet.changed
	canSleep  bool
	colliders []int32
	*bodyProps
}

// bodyProps are the constant properties of a body. Bodies with equal properties share one copy.
type bodyProps struct {
	localCentre                   geom.Vec3 // of mass, in the body's frame
	radius                        float64   // from the centre of mass to the furthest surface
	inverseMass                   float64
	inertia, inverseInertia       inertia.Tensor    // in the body's axes; zero if it cannot turn
	anisotropic                   bool              // the inertia differs from axis to axis, so the body tumbles
	principal                     inertia.Principal // of inertia, if it is anisotropic
	lowInertia                    bool              // it has far less inertia than its size implies, so its corners give way as a much lighter body's would
	thin                          bool              // like a rod, it has far less inertia about one axis than about the others
	offCentre                     bool              // localCentre is not zero
	rotationLocked                bool
	gravity                       geom.Vec3
	linearDamping, angularDamping damping      // over a tick
	forcing                       simd.Forcing // gravity and damping over a substep
	sleepLimits
}

// centreAt returns where the centre of mass is when the body is at a pose.
func (p *bodyProps) centreAt(pose *geom.Pose) geom.Vec3 {
	if !p.offCentre {
		return pose.Position
	}
	return pose.Apply(p.localCentre)
}

// inverseInertiaAt returns the inverse inertia in the world's axes.
func (p *bodyProps) inverseInertiaAt(rotation geom.Quat) inertia.Tensor {
	if !p.anisotropic {
		return p.inverseInertia
	}
	return p.inverseInertia.Turned(rotation)
}

// collider is a shape that is fixed to a body.
type collider struct {
	// The broad phase reads only the fields down to aabb, so those are together.
	*colliderProps
	body    int32
	row     scene.Row
	present bool
	walking bool // in this tick its friction is its body's walkingFriction; see [walkControl]

	// These are set as the tick begins. Only [sweepAlongOwnPath] sets tracked, path and spinMargin.
	tracked       bool            // it turns so fast that its contacts are found again in each substep
	aabb          broadphase.AABB // swept along the motion of this tick
	centroid      geom.Vec3       // of the shape, in the world
	path          geom.Vec3       // of the centroid, over the tick
	spinMargin    float64         // the furthest that the surface strays from that path
	angularMargin float64         // the furthest that the body's rotation moves the surface in this tick
	pose          geom.Pose
}

// colliderProps are the properties of a collider that no step changes. Colliders with equal properties share one copy.
type colliderProps struct {
	shape                    *collide.Shape
	kind                     collide.Kind
	isPart                   bool      // it has a pose of its own on the body, usually as its object is a descendant of the body's
	local                    geom.Pose // in the body's frame
	localCentroid            geom.Vec3 // in the shape's frame
	innerRadius, outerRadius float64   // of the inscribed and the bounding sphere about the centroid
	leverArm                 float64   // the furthest that the surface moves for each radian that the body turns
	friction                 float64
	restitution              float64
	rollingResistance        float64
	surfaceVelocity          geom.Vec3 // in the collider's own axes
	isConveyor               bool      // surfaceVelocity is not zero
	layer, mask              uint32
	group                    int32 // unless it is 0, colliders that share it never touch
	sensor                   bool
}

// poseOn returns where the collider is when its body is at a pose.
func (p *colliderProps) poseOn(body *geom.Pose) geom.Pose {
	if !p.isPart {
		return *body
	}
	return body.Mul(p.local)
}

// layersMatch reports whether each collider's mask has a bit of the other's layer, and they are not of one group.
func (p *colliderProps) layersMatch(other *colliderProps) bool {
	return p.layer&other.mask != 0 && other.layer&p.mask != 0 && (p.group == 0 || p.group != other.group)
}

func (p *colliderProps) leverArmOn(b *body) float64 {
	arm := p.local.Apply(p.localCentroid).Sub(b.localCentre).Len()
	// A sphere that turns about its own centre moves no surface, and a plane has no radius.
	if p.kind == collide.KindSphere || p.kind == collide.KindPlane {
		return arm
	}
	return arm + p.outerRadius
}

// setLocalPose moves a part on its body. Its properties may be shared, so it gets a copy of its own.
func (c *collider) setLocalPose(b *body, local geom.Pose) {
	if c.local != local {
		c.colliderProps = new(*c.colliderProps)
		c.local = local
		c.leverArm = c.leverArmOn(b)
	}
}

// sweepAABB fits the collider's AABB around all that it passes through in this tick, and half the speculative margin.
func (s *bodySet) sweepAABB(c *collider, b *body) {
	c.angularMargin = 0
	if !c.present {
		c.aabb = broadphase.Empty()
		return
	}
	if c.leverArm > 0 {
		c.angularMargin = float64(c.leverArm * fastMin(b.turn.Len(), 1))
	}
	s.sweep(s, c, b)
}
