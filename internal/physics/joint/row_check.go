package joint

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// rowErrorf makes an error that points at a joint's row.
type rowErrorf func(format string, args ...any) *fault.Error

// check validates the row by itself, without its bodies. It returns the first problem, or nil.
func (r *Row) check(errorf rowErrorf) *fault.Error {
	switch {
	case r.Kind == fixed && (r.Min.Set || r.Max.Set):
		return errorf("a fixed joint has no limits").Hintf("leave min and max empty, or use a hinge or a slider")
	case r.Kind == fixed && r.hasSpring():
		return errorf("a fixed joint has no spring").Hintf("leave stiffness and damping empty, or use a ball joint")
	case r.Kind == fixed && r.Motor.Set:
		return errorf("a fixed joint has no motor").Hintf("a hinge, a slider and a distance joint can have one")
	case r.Kind == ball && r.Min.Set && r.Min.Value != 0:
		return errorf("min: a ball joint has no lower limit").Hintf("max alone is the angle by which its axis may swing")
	case (r.Kind == ball || r.Kind == distance) && r.Max.Set && r.Max.Value <= 0:
		return errorf("max: expected more than 0 for a %s joint, found %v", r.Kind, r.Max.Value).Hintf("leave it empty for no limit")
	case r.Kind == distance && r.Min.Value < 0:
		return errorf("min: expected a length of 0 or more, found %v", r.Min.Value).Hintf("a distance joint's limits are lengths")
	case r.Min.Set && r.Max.Set && r.Min.Value > r.Max.Value:
		return errorf("min is %v, which is above max, %v", r.Min.Value, r.Max.Value).Hintf("swap them")
	case r.Axis.Set && r.Axis.Value == geom.Vec3{}:
		return errorf("axis: expected a direction, found zero").Hintf("leave it empty for the up axis")
	case r.Kind != distance && r.AnchorA.Set:
		return errorf("anchor_a: a %s joint has one anchor", r.Kind).Hintf("give it as anchor")
	case r.Kind == distance && !r.B.Set && !r.Anchor.Set:
		return errorf("a distance joint to the world needs an anchor").Hintf("anchor is the point that a is tied to")
	case !r.Motor.Set && r.Action != "":
		return errorf("action: the joint has no motor for %q to drive", r.Action).Hintf("set motor to speed, position or force")
	case !r.Motor.Set && r.Target.Value != 0 && (r.Stiffness == 0 || r.Kind == ball):
		return errorf("target: the joint has no motor").Hintf("set motor to speed, position or force")
	case !r.Motor.Set && r.MaxForce.Set:
		return errorf("max_force: the joint has no motor").Hintf("set motor to speed, position or force; a speed of 0 is a brake")
	case !validActionName(r.Action):
		return errorf("action: an action cannot be named %q", r.Action).
			Hintf("start with a lower-case letter, go on with those, digits and _, and avoid the inputs table's own columns")
	case r.Action != "" && r.Target.Value != 0:
		return errorf("the motor has both a target and an action").Hintf("an action's value is the target, so leave one of them empty")
	}
	return r.checkV2Columns(errorf)
}

// checkV1 is [Row.check] for version 1, whose ball joints have no motor.
func (r *Row) checkV1(errorf rowErrorf) *fault.Error {
	if r.Kind == ball && r.Motor.Set {
		return errorf("a ball joint has no motor").Hintf("a hinge, a slider and a distance joint can have one, and so can a ball joint with edition: 2")
	}
	return r.check(errorf)
}

// checkV2Columns validates the columns that version 1 does not have.
func (r *Row) checkV2Columns(errorf rowErrorf) *fault.Error {
	twistMin, twistMax := tables.ValueOr(r.TwistMin, -math.Pi), tables.ValueOr(r.TwistMax, math.Pi)
	switch {
	case r.Position.Set && !r.hasOneAxis():
		return errorf("position: a %s joint's position follows from its bodies", r.Kind).Hintf("only a hinge and a slider can be given one")
	case r.Kind == fixed && (r.Armature > 0 || r.Friction > 0):
		return errorf("a fixed joint has no armature and no friction").Hintf("leave both empty, or use a joint that moves")
	case r.MotorDamping.Value > 0 && (r.Motor.Value != positionMotor || r.Stiffness == 0):
		return errorf("motor_damping: the joint has no position motor with a stiffness").Hintf("make it 0; damping slows any joint")
	case r.Kind != ball && r.hasTwistLimit():
		return errorf("a %s joint has no twist limits", r.Kind).Hintf("twist_min and twist_max are for a ball joint; a hinge has min and max")
	case math.Abs(twistMin) > math.Pi:
		return errorf("twist_min: expected an angle from -π to π, found %v", twistMin).Hintf("it is in radians; leave it empty for no limit")
	case math.Abs(twistMax) > math.Pi:
		return errorf("twist_max: expected an angle from -π to π, found %v", twistMax).Hintf("it is in radians; leave it empty for no limit")
	case twistMin > twistMax:
		return errorf("twist_min is %v, which is above twist_max, %v", twistMin, twistMax).Hintf("swap them")
	case r.BreakForce.Set && r.BreakForce.Value == 0:
		return errorf("break_force: expected more than 0, found 0").Hintf("leave it empty for a joint that never breaks, or write enabled: false for one that is broken")
	case r.Mimic == "" && (r.Multiplier.Set && r.Multiplier.Value != 1 || r.Offset != 0):
		return errorf("the joint has a multiplier or an offset, and mimics no joint").Hintf("set mimic to the name of the joint to follow")
	case r.Mimic != "" && !r.hasOneAxis():
		return errorf("mimic: a %s joint cannot follow another", r.Kind).Hintf("a hinge and a slider can")
	}
	return nil
}

// hasOneAxis reports whether the joint is a hinge or a slider.
func (r *Row) hasOneAxis() bool { return r.Kind == hinge || r.Kind == slider }

// validActionName reports whether the runtime accepts a name for an action. The runtime would
// reject a bad name too, but its error would not point at the joint's row.
func validActionName(action string) bool {
	for i, c := range action {
		if (c < 'a' || c > 'z') && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return !slices.Contains([]string{"tick", "time", "seat", "command", "payload"}, action)
}
