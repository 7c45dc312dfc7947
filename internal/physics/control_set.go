package physics

import (
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// maxFriction is the bound of the column friction, for the command that sets it.
const maxFriction = 1000

type setPayload struct {
	Object scene.Opt[scene.Row] `lsd:"object" alias:"oid"`
	Joint  string               `lsd:"joint"`

	// These two are for either. On a body, damping is both the linear and the angular one.
	Friction scene.Opt[float64] `lsd:"friction" min:"0"`
	Damping  scene.Opt[float64] `lsd:"damping" min:"0"`

	Mass           scene.Opt[float64] `lsd:"mass" unit:"kg"`
	Restitution    scene.Opt[float64] `lsd:"restitution" min:"0" max:"1"`
	LinearDamping  scene.Opt[float64] `lsd:"linear_damping" min:"0" unit:"1/s"`
	AngularDamping scene.Opt[float64] `lsd:"angular_damping" min:"0" unit:"1/s"`

	Stiffness scene.Opt[float64] `lsd:"stiffness" min:"0"`
	MaxForce  scene.Opt[float64] `lsd:"max_force" min:"0"`
	MaxSpeed  scene.Opt[float64] `lsd:"max_speed" min:"0"`

	MotorDamping scene.Opt[float64] `lsd:"motor_damping" min:"0"`
}

// offerSet offers the command physics.set.
func offerSet(l *runtime.Loader, settings *bodySettings, joints *jointSet) {
	const ofObject, ofJoint = "mass, friction, restitution, linear_damping or angular_damping", "stiffness, damping, motor_damping, friction, max_force or max_speed"
	joints.set.DeclareSettings(l)
	runtime.Command(l, "set", func(v *runtime.View, p setPayload) (runtime.Commit, error) {
		forObject := p.Mass.Set || p.Restitution.Set || p.LinearDamping.Set || p.AngularDamping.Set
		forJoint := p.Stiffness.Set || p.MaxForce.Set || p.MaxSpeed.Set || p.MotorDamping.Set
		switch {
		case p.Object.Set == (p.Joint != ""):
			return nil, fault.New(fault.Usage, "physics.set needs either an object or a joint").Hintf("name one of them in each command")
		case !forObject && !forJoint && !p.Friction.Set && !p.Damping.Set:
			return nil, fault.New(fault.Usage, "physics.set has nothing to set").Hintf("give an object's %s, or a joint's %s", ofObject, ofJoint)
		case p.Object.Set && forJoint:
			return nil, fault.New(fault.Usage, "an object has no stiffness, motor_damping, max_force or max_speed").Hintf("give its %s, or name a joint", ofObject)
		case !p.Object.Set && forObject:
			return nil, fault.New(fault.Usage, "a joint has no mass, restitution, linear_damping or angular_damping").Hintf("give its %s, or name an object", ofJoint)
		case p.Object.Set:
			return prepareBodySetting(v, settings, p)
		}
		return joints.set.PrepareSetting(p.Joint, joint.Setting{
			Stiffness: p.Stiffness, Damping: p.Damping, Friction: p.Friction, MaxForce: p.MaxForce, MaxSpeed: p.MaxSpeed, MotorDamping: p.MotorDamping,
		}, settings.sleepers.wakeAt)
	})
}

// prepareBodySetting checks new values for a body or a part.
func prepareBodySetting(v *runtime.View, settings *bodySettings, p setPayload) (runtime.Commit, error) {
	bodies, object := settings.bodies, p.Object.Value
	name := v.Bundle().Ref(object)
	if bodies.indexOf(object) == none {
		return nil, fault.New(fault.Usage, "%q is no body and no part of one", name).Hintf("give it a row in the table bodies")
	}
	b := bodies.of(object)
	colliders := b.colliders
	if b.row != object {
		colliders = nil
		if c := bodies.colliderAt[object]; c != none {
			colliders = []int32{c}
		}
	}
	setsMotion, setsMaterial := p.Mass.Set || p.Damping.Set || p.LinearDamping.Set || p.AngularDamping.Set, p.Friction.Set || p.Restitution.Set
	switch {
	case setsMotion && b.row != object:
		return nil, fault.New(fault.Usage, "%q is a part, so its mass and damping cannot be set", name).Hintf("set those of its body, %q", v.Bundle().Ref(b.row))
	case setsMotion && b.kind != dynamic:
		return nil, fault.New(fault.Usage, "%q is no dynamic body, so it has no mass and no damping", name).Hintf("give it `body: dynamic`")
	case setsMaterial && len(colliders) == 0:
		return nil, fault.New(fault.Usage, "%q has no collider, so it has no friction and no restitution", name).Hintf("name an object that has one")
	case p.Mass.Set && !(p.Mass.Value >= minMass && p.Mass.Value <= maxMass):
		return nil, fault.New(fault.Usage, "mass: expected from %g to %g, found %g", minMass, maxMass, p.Mass.Value).Hintf("check the value; its unit is kg")
	case p.Friction.Value > maxFriction:
		return nil, fault.New(fault.Usage, "friction: expected at most %d, found %g", maxFriction, p.Friction.Value).Hintf("check the value")
	}
	return func(t *runtime.Tick) error {
		if setsMotion {
			s := settings.current(object)
			s.Mass = tables.ValueOr(p.Mass, s.Mass)
			s.LinearDamping = tables.ValueOr(p.LinearDamping, tables.ValueOr(p.Damping, s.LinearDamping))
			s.AngularDamping = tables.ValueOr(p.AngularDamping, tables.ValueOr(p.Damping, s.AngularDamping))
			settings.set(t, s)
		}
		for _, c := range colliders {
			s := settings.current(bodies.colliders[c].row)
			s.Friction, s.Restitution = tables.ValueOr(p.Friction, s.Friction), tables.ValueOr(p.Restitution, s.Restitution)
			settings.set(t, s)
		}
		return nil
	}, nil
}
