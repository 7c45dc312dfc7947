package joint

import (
	"strconv"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Row is one row of the joints port, with the columns of the newest version.
type Row struct {
	RowV1

	Position scene.Opt[float64] `lsd:"position"`         // of a hinge or a slider, as authored
	Armature float64            `lsd:"armature" min:"0"` // the inertia of a motor's rotor, as the joint feels it
	Friction float64            `lsd:"friction" min:"0"` // the greatest force or torque of dry friction

	// MotorDamping is the damping of a position motor with stiffness. If it is given, Damping is the
	// joint's own, and acts beside the motor. If not, Damping is the motor's.
	MotorDamping scene.Opt[float64] `lsd:"motor_damping" min:"0"`

	// These two are for a robot's rows.
	InitialSpeed float64 `lsd:"initial_speed,hidden"` // that its bodies' velocities give it, for the reading of tick 0
	CapsSpeed    bool    `lsd:"caps_speed,hidden"`    // MaxSpeed bounds the target of a speed motor

	// The position is kept at Multiplier times that of the joint named Mimic, plus Offset.
	Mimic      string             `lsd:"mimic"`
	Multiplier scene.Opt[float64] `lsd:"multiplier"` // by default 1
	Offset     float64            `lsd:"offset"`

	TwistMin scene.Opt[float64] `lsd:"twist_min" unit:"rad"` // of a ball joint, about its axis
	TwistMax scene.Opt[float64] `lsd:"twist_max" unit:"rad"`

	BreakForce scene.Opt[float64] `lsd:"break_force" min:"0" unit:"N"`
	Enabled    bool               `lsd:"enabled" default:"true"`
}

// RowV1 is one row of version 1's joints port. Rows are sorted by their ends first, so
// renaming a joint changes no hash.
type RowV1 struct {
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
	gear     = "gear" // is no row's kind; see mimic.go
)

// The kinds of motor, named by the quantity that they control.
const (
	speedMotor    = "speed"
	positionMotor = "position"
	forceMotor    = "force"
)

// name returns the name of the scene's i-th joint.
func (r *RowV1) name(i int) string {
	if r.Name == "" {
		return "joint_" + strconv.Itoa(i)
	}
	return r.Name
}

// initialAction returns the value of the motor's action until it is first set. A position motor holds the
// position that its row gives.
func (r *Row) initialAction() float64 {
	if r.Motor.Value != positionMotor {
		return 0
	}
	return r.Position.Value
}

func (r *Row) hasSpring() bool { return r.Stiffness > 0 || r.Damping > 0 }

func (r *Row) hasTwistLimit() bool { return r.TwistMin.Set || r.TwistMax.Set }
