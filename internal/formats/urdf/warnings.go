package urdf

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// warnOnce keeps the first warning of each kind, since a file usually repeats its habits on every link.
func (r *reader) warnOnce(kind string, warning *fault.Error) {
	if !r.warned[kind] && len(r.Warnings) < fault.MaxListed {
		r.warned[kind] = true
		r.Warnings = append(r.Warnings, warning)
	}
}

// warnOfOtherChildren warns of the children that are not known, such as a misspelt one.
func (r *reader) warnOfOtherChildren(e *element, known ...string) {
	for _, child := range e.children {
		if !slices.Contains(known, child.name) {
			r.warnOnce(e.name+"/"+child.name, r.problem(child, "nothing reads <%s> in <%s>", child.name, e.name).Suggest(child.name, known))
		}
	}
}

// warnOfExtension warns of a child of the robot that another simulator would act on.
func (r *reader) warnOfExtension(e *element) {
	switch e.name {
	case "material", "sensor", "ros2_control":
	case "transmission": // it tells a controller how motors are geared, and limits count at the joint anyway
	case "gazebo":
		harmless := []string{"material", "visual", "sensor", "plugin", "provideFeedback", "disableFixedJointLumping", "preserveFixedJoint"}
		if i := slices.IndexFunc(e.children, func(c *element) bool { return !slices.Contains(harmless, c.name) }); i >= 0 {
			r.warnOnce(e.name, r.problem(e.children[i], "Gazebo's settings, such as this <%s>, are ignored", e.children[i].name).
				Hintf("give a link its friction with <contact><lateral_friction value=\"1\"/></contact>, or with --set"))
		}
	default:
		r.warnOnce(e.name, r.problem(e, "nothing reads <%s> in <robot>", e.name).Suggest(e.name, []string{"link", "joint", "material"}))
	}
}
