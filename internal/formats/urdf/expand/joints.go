package expand

import (
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/urdf"
)

// unbounded is the size from which a limit, an effort or a velocity stands for none.
const unbounded = 1e15

// addJoint adds the row of the joint between a body and its parent.
func (x *expander) addJoint(l *link) {
	j := l.Joint
	r := addRow(x.Joints, j.Line)
	r.text("name", x.jointName(j))
	r.text("a", x.ref(l.Name))
	r.text("b", x.ref(l.parent.body.Name))
	r.vector("anchor", l.pose.Position)
	r.vector("axis", l.pose.Rotation.Rotate(j.Axis))
	switch j.Type {
	case urdf.Prismatic:
		r.text("joint", "slider")
	case urdf.Spherical:
		r.text("joint", "ball")
	default:
		r.text("joint", "hinge")
	}
	if j.HasOneAxis() {
		r.number("position", x.startOf(j))
		x.checkStart(j)
	}
	if j.Limited && math.Abs(j.Lower) < unbounded {
		r.number("min", j.Lower)
	}
	if j.Limited && math.Abs(j.Upper) < unbounded {
		r.number("max", j.Upper)
	}
	r.number("friction", j.Friction)
	if j.Mimic != nil { // its leader drives it
		r.number("damping", j.Damping)
		r.text("mimic", x.jointName(j.Mimic))
		r.number("multiplier", j.Multiplier)
		r.number("offset", j.Offset)
		return
	}
	r.number("damping", j.Damping+x.Damping)
	r.number("stiffness", x.Stiffness)
	if x.Motor != "" {
		x.putMotor(r, j)
	} else if x.Stiffness > 0 && j.HasOneAxis() {
		r.number("target", x.startOf(j))
	}
}

// checkStart warns of a start position that the joint does not take.
func (x *expander) checkStart(j *urdf.Joint) {
	const rounding = 1e-3
	asked, given := x.Start[j.Name]
	switch taken := x.startOf(j); {
	case !given || math.Abs(asked-taken) <= rounding:
	case j.Mimic != nil:
		x.warnOnce("start "+j.Name, x.robot.Errorf(j.Line, "joint %q mimics %q, so it starts at %v and not at %v", j.Name, j.Mimic.Name, taken, asked).Hintf("give the start of that joint"))
	default:
		x.warnOnce("start "+j.Name, x.robot.Errorf(j.Line, "joint %q starts at its limit, %v, and not at %v", j.Name, taken, asked).Hintf("a start is in radians or metres"))
	}
}

func (x *expander) jointName(j *urdf.Joint) string {
	if x.SharedNames[j.Name] {
		return x.ref(j.Name)
	}
	return j.Name
}

func (x *expander) putMotor(r row, j *urdf.Joint) {
	r.text("motor", x.Motor)
	r.number("seat", float64(x.Seat))
	action := actionName(j.Name)
	r.text("action", action)
	if other := x.actions[action]; other != nil {
		x.faults.Add(x.robot.Errorf(j.Line, "the joints %q and %q would both have the action %s", other.Name, j.Name, action).
			Hintf("rename one; an action has only lower-case letters, digits and _"))
	}
	x.actions[action] = j
	x.Actions = append(x.Actions, action)
	switch {
	case j.Effort == nil || *j.Effort >= unbounded:
	case *j.Effort > 0:
		r.number("max_force", *j.Effort)
	default:
		x.warnOnce("effort", x.robot.Errorf(j.Line, "joint %q has an effort of %v, which is taken for no limit", j.Name, *j.Effort).Hintf("give it the motor's greatest force or torque"))
	}
	if j.Velocity != nil && *j.Velocity > 0 && *j.Velocity < unbounded {
		r.number("max_speed", *j.Velocity)
	}
}

// actionName returns a joint's name in the form that an action's must have.
func actionName(joint string) string {
	name := strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' {
			return c
		}
		return '_'
	}, strings.ToLower(joint))
	if name[0] < 'a' || slices.Contains([]string{"tick", "time", "seat", "command", "payload"}, name) {
		return "joint_" + name
	}
	return name
}
