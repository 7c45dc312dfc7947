package physics

import (
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// impulseControl implements [api.Impulse].
type impulseControl struct {
	bodies   *bodySet
	sleepers *sleeperSet
}

type impulsePayload struct {
	Object  scene.Row            `lsd:"object" alias:"oid"`
	Impulse scene.Opt[geom.Vec3] `lsd:"impulse" unit:"N·s"`
	Point   scene.Opt[geom.Vec3] `lsd:"point" unit:"m"` // in the world; by default the centre of mass
	Angular scene.Opt[geom.Vec3] `lsd:"angular_impulse" unit:"N·m·s"`
}

// offerImpulses offers the capability and the command physics.impulse.
func offerImpulses(l *runtime.Loader, bodies *bodySet, sleepers *sleeperSet) {
	control := impulseControl{bodies, sleepers}
	runtime.Offer[api.Impulse](l, "impulse", control)
	runtime.Command(l, "impulse", func(v *runtime.View, p impulsePayload) (runtime.Commit, error) {
		if !p.Impulse.Set && !p.Angular.Set {
			return nil, fault.New(fault.Usage, "physics.impulse has neither an impulse nor an angular_impulse").Hintf("give one or both")
		}
		if _, err := bodies.commandTarget(v, p.Object, "an impulse cannot move it"); err != nil {
			return nil, err
		}
		return func(t *runtime.Tick) error {
			if p.Point.Set {
				control.ApplyAt(t, p.Object, p.Impulse.Value, p.Point.Value)
			} else {
				control.Apply(t, p.Object, p.Impulse.Value)
			}
			control.ApplyAngular(t, p.Object, p.Angular.Value)
			return nil
		}, nil
	})
}

// commandTarget returns the dynamic body that a command is to move. If the object has none, the error ends with the consequence.
func (s *bodySet) commandTarget(v *runtime.View, object scene.Row, consequence string) (*body, error) {
	name, b := v.Bundle().Ref(object), s.presentDynamic(v, object)
	switch {
	case !s.isDynamic(object):
		return nil, fault.New(fault.Usage, "%q is no dynamic body, so %s", name, consequence).Hintf("give it `body: dynamic`")
	case b == nil:
		return nil, fault.New(fault.Run, "%q is switched off or outside its window", name).Hintf("enable it first")
	}
	return b, nil
}

func (c impulseControl) Apply(t *runtime.Tick, object scene.Row, impulse geom.Vec3) {
	if b := c.bodies.presentDynamic(t.View, object); b != nil && impulse != (geom.Vec3{}) {
		c.sleepers.wake(t, b)
		velocity := c.bodies.velocity.At(t, b.row)
		*velocity = velocity.AddScaled(impulse, b.inverseMass)
	}
}

func (c impulseControl) ApplyAt(t *runtime.Tick, object scene.Row, impulse, point geom.Vec3) {
	if b := c.bodies.presentDynamic(t.View, object); b != nil {
		pose := poseOf(t.View, b.row)
		c.Apply(t, object, impulse)
		c.ApplyAngular(t, object, point.Sub(b.centreAt(&pose)).Cross(impulse))
	}
}

func (c impulseControl) ApplyAngular(t *runtime.Tick, object scene.Row, impulse geom.Vec3) {
	if b := c.bodies.presentDynamic(t.View, object); b != nil && impulse != (geom.Vec3{}) {
		c.sleepers.wake(t, b)
		spin, inverse := c.bodies.spin.At(t, b.row), b.inverseInertiaAt(t.Rotations()[b.row])
		*spin = spin.Add(inverse.Apply(impulse))
	}
}
