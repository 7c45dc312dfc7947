package expand

import (
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/urdf"
)

// unbounded is the size from which a limit, an effort or a velocity stands for none.
const unbounded = 1e15

// positionTolerance is how far, in radians or metres, a position may be off without a warning.
const positionTolerance = 1e-3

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
		if speed := x.startSpeedOf(j); speed != 0 {
			r.number("initial_speed", speed)
		}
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
		x.checkMimicLimits(j)
		return
	}
	x.putDrive(r, j)
}

// putDrive fills in a joint's motor, spring and damping.
func (x *expander) putDrive(r row, j *urdf.Joint) {
	motor, hasOwn := x.Motors[j.Name]
	if !hasOwn {
		motor = x.Motor
	}
	stiffness, damping := x.Stiffness, x.Damping
	if motor != x.Motor && motor != "position" { // the gains are meant for another kind of motor
		stiffness, damping = 0, 0
	}
	switch {
	case motor == "position" && stiffness > 0:
		r.number("motor_damping", damping)
		damping = 0
	case motor == "position": // if an override adds a stiffness, the file's damping must not become the motor's
		r.number("motor_damping", 0)
	}
	r.number("damping", j.Damping+damping)
	r.number("stiffness", stiffness)
	if motor != "" {
		x.putMotor(r, j, motor)
		x.putTopSpeed(r, j, motor == "speed" || motor == "position" && stiffness == 0)
	} else if stiffness > 0 && j.HasOneAxis() {
		r.number("target", x.startOf(j))
	}
}

// checkMimicLimits warns of a follower whose own limits keep its leader from a part of its range, or from its start.
func (x *expander) checkMimicLimits(j *urdf.Joint) {
	from, to := x.startOf(j), x.startOf(j)
	if j.Mimic.Limited {
		from, to = float64(j.Multiplier*j.Mimic.Lower)+j.Offset, float64(j.Multiplier*j.Mimic.Upper)+j.Offset
	}
	from, to = min(from, to), max(from, to)
	if j.Limited && (from < j.Lower-positionTolerance || to > j.Upper+positionTolerance) {
		// Adding 0 turns −0 into 0.
		x.Warnings.Once("mimic limits", x.robot.Errorf(j.Line, "joint %q mimics %q from %.4g to %.4g, but its own limits are %v and %v, and they stop both joints", j.Name, j.Mimic.Name, from+0, to+0, j.Lower, j.Upper).
			Hintf("widen its limits, or check the sign of its multiplier"))
	}
}

// checkStart warns of a start position that the joint does not take.
func (x *expander) checkStart(j *urdf.Joint) {
	asked, given := x.Start[j.Name]
	switch taken := x.startOf(j); {
	case !given || math.Abs(asked-taken) <= positionTolerance:
	case j.Mimic != nil:
		x.Warnings.Once("start "+j.Name, x.robot.Errorf(j.Line, "joint %q mimics %q, so it starts at %v and not at %v", j.Name, j.Mimic.Name, taken, asked).Hintf("give the start of that joint"))
	default:
		x.Warnings.Once("start "+j.Name, x.robot.Errorf(j.Line, "joint %q starts at its limit, %v, and not at %v", j.Name, taken, asked).Hintf("a start is in radians or metres"))
	}
}

func (x *expander) jointName(j *urdf.Joint) string {
	if x.SharedNames[j.Name] {
		return x.ref(j.Name)
	}
	return j.Name
}

func (x *expander) putMotor(r row, j *urdf.Joint, motor string) {
	r.text("motor", motor)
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
		x.Warnings.Once("effort", x.robot.Errorf(j.Line, "joint %q has an effort of %v, which is taken for no limit", j.Name, *j.Effort).Hintf("give it the motor's greatest force or torque"))
	}
}

// putTopSpeed fills in the file's velocity. obeyed says whether the joint's motor is of a kind that keeps to it.
func (x *expander) putTopSpeed(r row, j *urdf.Joint, obeyed bool) {
	switch {
	case j.Velocity == nil || *j.Velocity >= unbounded:
	case *j.Velocity > 0:
		r.number("max_speed", *j.Velocity)
		r.text("caps_speed", "true")
	case obeyed:
		x.Warnings.Once("velocity", x.robot.Errorf(j.Line, "joint %q has a velocity of %v, which is taken for none given", j.Name, *j.Velocity).Hintf("give it the motor's top speed"))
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
