package urdf

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// jointDecl is a joint with the names that it refers to.
type jointDecl struct {
	*Joint
	parent, child, mimic string
}

func (r *reader) readJoint(e *element) jointDecl {
	j := jointDecl{Joint: &Joint{Name: r.text(e, "name"), Line: e.Line}}
	r.subject = fmt.Sprintf("joint %q: ", j.Name)
	r.warnOfOtherChildren(e, "origin", "parent", "child", "axis", "limit", "dynamics", "mimic", "calibration", "safety_controller")
	types := []string{Revolute, Continuous, Prismatic, Fixed, Planar, Floating, Spherical}
	j.Type = r.text(e, "type")
	if j.Type != "" && !slices.Contains(types, j.Type) {
		r.faults.Add(r.problem(e, "unknown type %q", j.Type).Suggest(j.Type, types))
	}
	j.parent, j.child = r.text(r.requiredChild(e, "parent"), "link"), r.text(r.requiredChild(e, "child"), "link")
	j.Origin = r.origin(e)
	if j.Type == Fixed { // exporters fill in the rest with anything, such as an axis of zero
		return j
	}

	dynamics := r.child(e, "dynamics")
	r.warnOfOtherAttributes(dynamics, "damping", "friction")
	j.Damping, j.Friction = valueOrZero(r.amount(dynamics, "damping")), valueOrZero(r.amount(dynamics, "friction"))
	if j.Type == Floating {
		if j.Damping > 0 || j.Friction > 0 {
			r.Warnings.Once("floating", r.problem(dynamics, "the dynamics of a floating joint are ignored").Hintf("set the link's linear_damping and angular_damping"))
		}
		return j
	}
	axis := r.child(e, "axis")
	r.warnOfOtherAttributes(axis, "xyz")
	if axis != nil && len(axis.Attrs) == 0 {
		r.Warnings.Once("axis", r.problem(axis, "<axis> has no xyz, so it is the x axis").Hintf(`write it as in <axis xyz="0 0 1"/>`))
	}
	j.Axis = r.direction(axis, "xyz", geom.Vec3{X: 1})
	r.readLimit(j.Joint, e)
	if mimic := r.child(e, "mimic"); mimic != nil {
		r.warnOfOtherAttributes(mimic, "joint", "multiplier", "offset")
		j.mimic, j.Multiplier, j.Offset = r.text(mimic, "joint"), r.number(mimic, "multiplier", 1), r.number(mimic, "offset", 0)
	}
	return j
}

func (r *reader) readLimit(j *Joint, joint *element) {
	e := r.child(joint, "limit")
	r.warnOfOtherAttributes(e, "lower", "upper", "effort", "velocity", "acceleration", "deceleration", "jerk")
	if has(e, "effort") {
		j.Effort = new(r.number(e, "effort", 0))
	}
	if has(e, "velocity") {
		j.Velocity = new(r.number(e, "velocity", 0))
	}
	lower, upper := r.number(e, "lower", 0), r.number(e, "upper", 0)
	switch {
	case j.Type == Continuous:
	case !j.HasOneAxis():
		if lower != 0 || upper != 0 {
			r.Warnings.Once("limit "+j.Type, r.problem(e, "the limits of a %s joint are ignored", j.Type).Hintf("build it from revolute and prismatic joints"))
		}
	case !has(e, "lower") && !has(e, "upper"):
		r.Warnings.Once("no limits", r.problem(joint, "a %s joint with no lower and upper limit moves without any", j.Type).
			Hintf(`add <limit lower="…" upper="…"/>; a joint that turns without end is continuous`))
	case lower > upper:
		r.Warnings.Once("crossed limits", r.problem(e, "lower is %v, which is above upper, %v, so the joint has no limits", lower, upper).Hintf("swap them if it should have"))
	default:
		j.Limited, j.Lower, j.Upper = true, lower, upper
		if lower == upper {
			r.Warnings.Once("equal limits", r.problem(e, "lower and upper are both %v, so the joint cannot move", lower).Hintf("give it a range, or make it continuous or fixed"))
		}
	}
}
