package joint

import (
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Row is one row of the joints port. Rows are sorted by their ends first, so
// renaming a joint changes no hash.
type Row struct {
	A    scene.Row            `lsd:"a,order"`
	B    scene.Opt[scene.Row] `lsd:"b,order"` // empty for the world
	Kind string               `lsd:"joint,order,required" choices:"fixed ball hinge slider distance"`
	Name string               `lsd:"name,order"`

	// Anchor is where the joint is; by default at a. A distance joint runs from
	// AnchorA on a to Anchor on b, by default their centres of mass.
	Anchor  scene.Opt[geom.Vec3] `lsd:"anchor" unit:"m"`
	AnchorA scene.Opt[geom.Vec3] `lsd:"anchor_a" unit:"m"`
	Axis    scene.Opt[geom.Vec3] `lsd:"axis"` // by default up

	Min scene.Opt[float64] `lsd:"min"`
	Max scene.Opt[float64] `lsd:"max"`

	Motor    scene.Opt[string]  `lsd:"motor" choices:"speed position force"`
	Target   scene.Opt[float64] `lsd:"target"`
	MaxForce scene.Opt[float64] `lsd:"max_force" min:"0"`
	MaxSpeed float64            `lsd:"max_speed" default:"10" min:"0"` // of a position motor

	Stiffness float64 `lsd:"stiffness" min:"0"`
	Damping   float64 `lsd:"damping" min:"0"`

	Collide bool `lsd:"collide"` // whether a and b still collide

	Seat   int    `lsd:"seat" min:"0"`
	Action string `lsd:"action"` // whose value is the motor's target
}

// The kinds of joint.
const (
	fixed    = "fixed"
	ball     = "ball"
	hinge    = "hinge"
	slider   = "slider"
	distance = "distance"
)

// The kinds of motor, named by the quantity that they control.
const (
	speedMotor    = "speed"
	positionMotor = "position"
	forceMotor    = "force"
)

// name returns the name of the scene's i-th joint.
func (r *Row) name(i int) string {
	if r.Name == "" {
		return "joint_" + strconv.Itoa(i)
	}
	return r.Name
}

func (r *Row) hasSpring() bool { return r.Stiffness > 0 || r.Damping > 0 }

// check validates the row by itself, without its bodies. It returns the first problem, or nil.
func (r *Row) check(errorf func(format string, args ...any) *fault.Error) *fault.Error {
	switch {
	case r.Kind == fixed && (r.Min.Set || r.Max.Set):
		return errorf("a fixed joint has no limits").Hintf("leave min and max empty, or use a hinge or a slider")
	case r.Kind == fixed && r.hasSpring():
		return errorf("a fixed joint has no spring").Hintf("leave stiffness and damping empty, or use a ball joint")
	case (r.Kind == fixed || r.Kind == ball) && r.Motor.Set:
		return errorf("a %s joint has no motor", r.Kind).Hintf("a hinge, a slider and a distance joint can have one")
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
	return nil
}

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
