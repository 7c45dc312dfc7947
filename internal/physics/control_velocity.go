package physics

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// velocityControl implements [api.Velocity].
type velocityControl struct {
	bodies   *bodySet
	sleepers *sleeperSet
}

type velocityPayload struct {
	Object   scene.Row            `lsd:"object" alias:"oid"`
	Velocity scene.Opt[geom.Vec3] `lsd:"velocity" unit:"m/s"`
	Spin     scene.Opt[geom.Vec3] `lsd:"angular_velocity" unit:"rad/s"`
}

// offerVelocities offers the capability and the command physics.velocity.
func offerVelocities(l *runtime.Loader, bodies *bodySet, sleepers *sleeperSet) {
	control := velocityControl{bodies, sleepers}
	runtime.Offer[api.Velocity](l, "velocity", control)
	runtime.Command(l, "velocity", func(v *runtime.View, p velocityPayload) (runtime.Commit, error) {
		b, err := bodies.commandTarget(v, p.Object, "its velocity cannot be set")
		switch {
		case !p.Velocity.Set && !p.Spin.Set:
			return nil, fault.New(fault.Usage, "physics.velocity has neither a velocity nor an angular_velocity").Hintf("give one or both")
		case err != nil:
			return nil, err
		case b.rotationLocked && p.Spin.Value != geom.Vec3{}:
			return nil, fault.New(fault.Usage, "%q has lock_rotation, so it cannot spin", v.Bundle().Ref(p.Object)).Hintf("leave angular_velocity out")
		}
		return func(t *runtime.Tick) error {
			if p.Velocity.Set {
				control.Set(t, p.Object, p.Velocity.Value)
			}
			if p.Spin.Set {
				control.SetAngular(t, p.Object, p.Spin.Value)
			}
			return nil
		}, nil
	})
}

func (c velocityControl) Set(t *runtime.Tick, object scene.Row, velocity geom.Vec3) {
	if b := c.bodies.presentDynamic(t.View, object); b != nil && velocity != c.bodies.velocity.All()[b.row] {
		c.sleepers.wake(t, b)
		*c.bodies.velocity.At(t, b.row) = velocity
	}
}

func (c velocityControl) SetAngular(t *runtime.Tick, object scene.Row, spin geom.Vec3) {
	if b := c.bodies.presentDynamic(t.View, object); b != nil && !b.rotationLocked && spin != c.bodies.spin.All()[b.row] {
		c.sleepers.wake(t, b)
		*c.bodies.spin.At(t, b.row) = spin
	}
}
