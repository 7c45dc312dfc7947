package physics

import (
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
)

// offerJointCommand offers the command physics.joint.
func offerJointCommand(l *runtime.Loader, bodies *bodySet, joints *jointSet, sleepers *sleeperSet) {
	joints.set.OfferCommand(l, bodyStates{bodies, sleepers})
}

// bodyStates implements [joint.BodyStates].
type bodyStates struct {
	bodies   *bodySet
	sleepers *sleeperSet
}

func (m bodyStates) State(v *runtime.View, i int) joint.Body {
	b := &m.bodies.all[i]
	pose, motion := poseOf(v, b.row), m.bodies.motionOf(b)
	return joint.Body{Center: b.centreAt(&pose), Rotation: pose.Rotation, Turned: geom.Identity(), Velocity: motion.velocity, Spin: motion.spin}
}

func (m bodyStates) Wake(t *runtime.Tick, i int) { m.sleepers.wakeAt(t, i) }

func (m bodyStates) SetState(t *runtime.Tick, i int, to joint.Body) {
	b := &m.bodies.all[i]
	m.sleepers.wake(t, b)
	if b.rotationLocked {
		to.Spin = geom.Vec3{}
	}
	m.bodies.setMotion(t, b, motion{to.Velocity, to.Spin})
	*m.bodies.position.At(t, b.row), *m.bodies.rotation.At(t, b.row) = to.Center.Sub(to.Rotation.Rotate(b.localCentre)), to.Rotation
}
