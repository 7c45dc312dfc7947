package urdf

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
)

// Warnings holds the first warning of each kind, since a file usually repeats its habits on every link.
type Warnings struct {
	List  []*fault.Error
	kinds []string
}

// Once adds a warning, unless there is one of its kind.
func (w *Warnings) Once(kind string, warning *fault.Error) {
	if len(w.List) < fault.MaxListed && !slices.Contains(w.kinds, kind) {
		w.List, w.kinds = append(w.List, warning), append(w.kinds, kind)
	}
}

// warnOfOtherChildren warns of the children that are not known, such as a misspelt one.
func (r *reader) warnOfOtherChildren(e *element, known ...string) {
	for _, child := range e.Children {
		if !slices.Contains(known, child.Name) {
			r.warnOfChild(e.Name, child, known)
		}
	}
}

// warnOfChild warns of an element that nothing reads. It is either misspelt or meant for another simulator.
func (r *reader) warnOfChild(parent string, child *element, known []string) {
	warning := r.problem(child, "nothing reads <%s> in <%s>", child.Name, parent)
	if child.Space != r.space || child.Name == "mujoco" {
		warning.Hint = "it is another simulator's addition to URDF; give what it says with params or --set"
	} else {
		warning = warning.Suggest(child.Name, known)
	}
	r.Warnings.Once(parent+"/"+child.Name, warning)
}

// warnOfExtension warns of a child of the robot that another simulator would act on.
func (r *reader) warnOfExtension(e *element) {
	switch e.Name {
	case "material", "sensor":
	case "transmission", "ros2_control": // these are for a controller, and limits count at the joint whatever its gears
	case "gazebo":
		harmless := []string{"material", "visual", "sensor", "provideFeedback", "disableFixedJointLumping", "preserveFixedJoint"}
		for _, setting := range e.Children {
			if !slices.Contains(harmless, setting.Name) {
				hint := insteadOfGazebo(setting.Name)
				r.Warnings.Once(hint, r.problem(setting, "Gazebo's settings, such as this <%s>, are ignored", setting.Name).Hintf("%s", hint))
			}
		}
	default:
		r.warnOfChild("robot", e, []string{"link", "joint", "material"})
	}
}

// insteadOfGazebo says how to get the effect of one of Gazebo's settings.
func insteadOfGazebo(setting string) string {
	switch setting {
	case "mu1", "mu2", "fdir1":
		return `give a link its friction with <contact><lateral_friction value="1"/></contact>, or with --set`
	case "kp", "kd", "minDepth", "maxVel":
		return "contacts follow the params contact_hertz and contact_damping"
	case "gravity", "turnGravityOff":
		return "set the link's gravity_scale, or the parameter gravity"
	case "static":
		return "the parameter base says whether the root link is fixed"
	case "springStiffness", "springReference":
		return "set the joint's stiffness and target"
	case "selfCollide", "self_collide":
		return "set the parameter self_collision"
	case "plugin":
		return "no plugin runs; drive the joints with the parameter motor"
	}
	return "if the motion depends on it, set the like column of the link or the joint"
}
