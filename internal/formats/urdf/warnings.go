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
	for _, child := range e.Children {
		if !slices.Contains(known, child.Name) {
			r.warnOnce(e.Name+"/"+child.Name, r.problem(child, "nothing reads <%s> in <%s>", child.Name, e.Name).Suggest(child.Name, known))
		}
	}
}

// warnOfExtension warns of a child of the robot that another simulator would act on.
func (r *reader) warnOfExtension(e *element) {
	switch e.Name {
	case "material", "sensor":
	case "transmission", "ros2_control": // these are for a controller, and limits count at the joint whatever its gears
	case "gazebo":
		harmless := []string{"material", "visual", "sensor", "provideFeedback", "disableFixedJointLumping", "preserveFixedJoint"}
		if i := slices.IndexFunc(e.Children, func(c *element) bool { return !slices.Contains(harmless, c.Name) }); i >= 0 {
			r.warnOnce(e.Name, r.problem(e.Children[i], "Gazebo's settings, such as this <%s>, are ignored", e.Children[i].Name).
				Hintf("give a link its friction with <contact><lateral_friction value=\"1\"/></contact>, or with --set"))
		}
	default:
		r.warnOnce(e.Name, r.problem(e, "nothing reads <%s> in <robot>", e.Name).Suggest(e.Name, []string{"link", "joint", "material"}))
	}
}
