package physics

import (
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// driveControl implements [api.Drive]. It steers a dynamic body by its last contacts, and leaves it its friction.
// [walkControl] adds steps and slopes.
type driveControl struct {
	bodies   *bodySet
	contacts *contactSet
	joints   *jointSet
	sleepers *sleeperSet

	followsArcs bool // see arcCorrection
	surfaces    surfaceCache
}

// offerDrive offers the capability physics.drive.
func offerDrive(l *runtime.Loader, bodies *bodySet, contacts *contactSet, joints *jointSet, sleepers *sleeperSet, followsArcs bool) *driveControl {
	d := &driveControl{bodies: bodies, contacts: contacts, joints: joints, sleepers: sleepers, followsArcs: followsArcs}
	runtime.Offer[api.Drive](l, "drive", d)
	return d
}

func (d *driveControl) Dynamic(object scene.Row) bool { return d.bodies.isDynamic(object) }

func (d *driveControl) Steer(t *runtime.Tick, object scene.Row, s api.Steering) {
	bodies, up := d.bodies, d.bodies.up
	b := bodies.presentDynamic(t.View, object)
	if b == nil {
		return
	}
	horizontal := func(v geom.Vec3) geom.Vec3 { return v.AddScaled(up, -v.Dot(up)) }
	if s.Jump || horizontal(s.Velocity) != (geom.Vec3{}) {
		d.sleepers.wake(t, b)
	} else if bodies.isAsleep(b) {
		return
	}
	d.sleepers.commitWakes(t) // so that the body's contacts are among the awake ones
	d.surfaces.update(bodies, d.contacts)

	support := d.surfaces.of[bodies.bodyAt[b.row]]
	var groundVelocity geom.Vec3
	grounded := false
	if support.groundCosine > 0 {
		groundVelocity, grounded = d.velocityAt(t, support.ground, b)
		if floor := &bodies.colliders[bodies.colliderAt[support.ground]]; grounded && floor.isConveyor {
			groundVelocity = groundVelocity.Add(horizontal(t.Rotations()[floor.row].Rotate(floor.surfaceVelocity)))
		}
		if grounded && d.followsArcs {
			groundVelocity = groundVelocity.Add(horizontal(d.arcCorrection(t, support.ground, b)))
		}
	}
	wanted := d.slideAlongWalls(t, b, horizontal(s.Velocity.Add(groundVelocity)), grounded && !s.Jump)
	velocity := bodies.velocity.At(t, b.row)
	change := horizontal(wanted.Sub(*velocity)).ClampLen(s.ForceScale * api.DriveAcceleration * bodies.dt)
	rise := max(s.JumpImpulse+groundVelocity.Sub(*velocity).Dot(up), 0)
	*velocity = velocity.Add(change)
	if s.Jump && grounded {
		d.jump(t, b, bodies.bodyAt[support.ground], rise)
	}
}

// arcCorrection returns what a body must add to the velocity of a turning floor, to follow the
// chord of its arc and not the tangent. It is zero if friction is ample to carry the body round.
func (d *driveControl) arcCorrection(t *runtime.Tick, ground scene.Row, b *body) geom.Vec3 {
	floor := d.bodies.of(ground)
	own, other, spin := poseOf(t.View, b.row), poseOf(t.View, floor.row), d.bodies.motionOf(floor).spin
	inward := spin.Cross(spin.Cross(b.centreAt(&own).Sub(floor.centreAt(&other))))
	friction, _ := mixMaterials(d.bodies.colliders[b.colliders[0]].colliderProps, d.bodies.colliders[d.bodies.colliderAt[ground]].colliderProps)
	if friction*b.gravity.Len() > inward.Len() {
		return geom.Vec3{}
	}
	return inward.Scale(d.bodies.dt / 2)
}

// jump makes a body and the floor that it stands on move apart at a speed.
//
// A dynamic floor that nothing holds up takes a share of that speed, by its mass.
// One that is held up passes the impulse on. It gets no greater an impulse than
// would send it off at the same speed.
func (d *driveControl) jump(t *runtime.Tick, b *body, floorIndex int32, speed float64) {
	up := d.bodies.up
	if floor := &d.bodies.all[floorIndex]; floor.kind == dynamic {
		own, other := poseOf(t.View, b.row), poseOf(t.View, floor.row)
		point, inverse := b.centreAt(&own), floor.inverseInertiaAt(other.Rotation)
		lever := point.Sub(floor.centreAt(&other)).Cross(up)
		floorInverseMass := floor.inverseMass + lever.Dot(inverse.Apply(lever)) // the effective one, at the point
		impulse := speed / max(b.inverseMass, floorInverseMass)
		if d.surfaces.of[floorIndex].groundCosine == 0 && !d.joints.jointed[floorIndex] {
			impulse = speed / (b.inverseMass + floorInverseMass)
			speed = impulse * b.inverseMass
		}
		impulseControl{d.bodies, d.sleepers}.ApplyAt(t, floor.row, up.Scale(-impulse), point)
	}
	velocity := d.bodies.velocity.At(t, b.row)
	*velocity = velocity.AddScaled(up, speed)
}

// slideAlongWalls returns the horizontal velocity nearest to the wanted one that presses
// into none of a body's walls, whose friction would otherwise hold the body up. It may
// push a dynamic body if it stands on the ground, or if it is at least as heavy.
func (d *driveControl) slideAlongWalls(t *runtime.Tick, b *body, wanted geom.Vec3, grounded bool) geom.Vec3 {
	const tolerance = 1e-4 // m/s
	walls, first := d.surfaces.walls, d.surfaces.of[d.bodies.bodyAt[b.row]].firstWall
	speedInto := func(k int32, velocity geom.Vec3) float64 {
		other := d.bodies.of(walls[k].row)
		wallVelocity, isPresent := d.velocityAt(t, walls[k].row, b)
		if !isPresent || other.kind == dynamic && (grounded || other.inverseMass >= b.inverseMass) {
			return 0
		}
		return velocity.Sub(wallVelocity).Dot(walls[k].into)
	}
	isFree := func(velocity geom.Vec3) bool {
		k := first
		for k != noWall && speedInto(k, velocity) <= tolerance {
			k = walls[k].next
		}
		return k == noWall
	}
	if isFree(wanted) {
		return wanted
	}
	for k := first; k != noWall; k = walls[k].next {
		if speed := speedInto(k, wanted); speed > 0 {
			if along := wanted.AddScaled(walls[k].into, -speed); isFree(along) {
				return along
			}
		}
	}
	// The body is in a corner, so it goes with the wall.
	wallVelocity, _ := d.velocityAt(t, walls[first].row, b)
	return wallVelocity
}

// velocityAt returns the velocity of a collider's body at the point where b's centre is. It reports false if the collider is not present.
func (d *driveControl) velocityAt(t *runtime.Tick, collider scene.Row, b *body) (geom.Vec3, bool) {
	owner := d.bodies.of(collider)
	if !d.bodies.isPresentNow(t.View, collider) || !d.bodies.isPresentNow(t.View, owner.row) {
		return geom.Vec3{}, false
	}
	own, other := poseOf(t.View, b.row), poseOf(t.View, owner.row)
	arm, m := b.centreAt(&own).Sub(owner.centreAt(&other)), d.bodies.motionOf(owner)
	return m.velocity.Add(m.spin.Cross(arm)), true
}
