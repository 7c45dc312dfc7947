package scene

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/internal/formats/urdf/expand"
	"github.com/lsd/lsd/pkg/fault"
)

// robotMatcher widens a glob matcher for a robot's tables. A link's name selects all its collision
// shapes, and a joint's name selects it even where it has the member's id in front.
func (o *memberDecl) robotMatcher(dr *tableBuilder, matches func(glob string, row int32) bool) func(glob string, row int32) bool {
	column := "link"
	if dr.schema.find(column) == nil {
		column = "name"
	}
	if o.robot == nil || dr.schema.find(column) == nil {
		return matches
	}
	names := dr.column(column).Texts
	return func(glob string, row int32) bool {
		return matches(glob, row) || names != nil && wildcard.Match(glob, strings.TrimPrefix(names[row], o.ID+"/"))
	}
}

// isColumnOfWholeBody reports whether a column of the bodies table means nothing for a part.
func isColumnOfWholeBody(column string) bool {
	return slices.Contains([]string{"velocity", "angular_velocity", "linear_damping", "angular_damping", "gravity_scale", "lock_rotation", "sleep_speed"}, column)
}

func isColumnOfMotor(column string) bool { return column == "max_force" || column == "motor_damping" }

// settableCells returns a table's [tableBuilder.settable]. In a robot, a glob passes over the rows for which
// its column means nothing, such as a joint with no motor.
func (o *memberDecl) settableCells(dr *tableBuilder) func(column string, row int32) bool {
	if o.robot == nil {
		return nil
	}
	has := func(column string, row int32) bool {
		i := slices.IndexFunc(dr.schema, func(c *columnSpec) bool { return c.Name == column })
		return i >= 0 && dr.has(i, row)
	}
	return func(column string, row int32) bool {
		switch {
		case column == "motor":
			return o.robot.model == nil // with a URDF file, [builder.overriddenMotors] has already applied it
		case isColumnOfMotor(column):
			return has("motor", row)
		case isColumnOfWholeBody(column):
			return has("body", row)
		}
		return true
	}
}

// globOf returns an override's glob, if the override sets a column of this robot's rows, or a part of that column.
func (o *memberDecl) globOf(set *override, column ColumnInfo) (string, bool) {
	if set.member != o.ID || !set.column {
		return "", false
	}
	glob, _, _, ok := set.addresses(&columnSpec{ColumnInfo: column})
	return glob, ok
}

// linksMatching returns the links of a robot's file that a glob matches.
func (o *memberDecl) linksMatching(glob string) []*urdf.Link {
	return slices.DeleteFunc(slices.Clone(o.robot.model.Links), func(l *urdf.Link) bool { return !wildcard.Match(glob, l.Name) })
}

// jointsMatching returns the names of a robot's moving joints that a glob matches.
func (o *memberDecl) jointsMatching(glob string) []string {
	return slices.DeleteFunc(expand.JointNames(o.robot.model), func(name string) bool { return !wildcard.Match(strings.TrimPrefix(glob, o.ID+"/"), name) })
}

// jointNamed returns the joint of a robot's file that has a name, or nil.
func jointNamed(robot *urdf.Robot, name string) *urdf.Joint {
	for _, l := range robot.Links[1:] {
		if l.Joint.Name == name {
			return l.Joint
		}
	}
	return nil
}

// overriddenMotors returns the motors that overrides give to single joints. They are applied before
// the rows are made, because a motor brings its action, its effort and its gains with it.
func (b *builder) overriddenMotors(o *memberDecl) (map[string]string, error) {
	motors, kinds := map[string]string{}, Params[robotParams]().port.schema.find("motor").Choices
	for _, set := range b.overrides {
		glob, isMotor := o.globOf(set, ColumnInfo{Name: "motor", Type: TypeText})
		if !isMotor {
			continue
		}
		motor := strings.ToLower(set.value)
		if !slices.Contains(kinds, motor) {
			return nil, fault.New(fault.Usage, "motor: expected one of %s, found %q", strings.Join(kinds, ", "), set.value).At(set.place()).Suggest(motor, kinds)
		}
		if motor == "none" {
			motor = ""
		}
		for _, name := range o.jointsMatching(glob) {
			j := jointNamed(o.robot.model, name)
			if j == nil || j.Mimic == nil || motor == "" {
				motors[name], set.applied = motor, true
			}
		}
	}
	return motors, nil
}

// refuseMovedLinks refuses an override of a link's pose or scale, which would leave its joints and shapes
// behind, and one of a joint's position, which would shift its zero.
func (b *builder) refuseMovedLinks(o *memberDecl) error {
	for _, set := range b.overrides {
		if set.member != o.ID || !set.column {
			continue
		}
		for _, name := range []string{"position", "rotation", "scale"} {
			glob, _, _, ok := set.addresses(ObjectsPort().schema.find(name))
			switch {
			case !ok:
			case len(o.linksMatching(glob)) > 0:
				return fault.New(fault.Usage, "the %s of a link follows from the URDF file and the joints", name).At(set.place()).
					Hintf("place the robot with %s.position and %[1]s.rotation, and pose it with %[1]s.start.JOINT", o.ID)
			case name == "position" && len(o.jointsMatching(glob)) > 0:
				return fault.New(fault.Usage, "a joint's position is given by the parameter start").At(set.place()).
					Hintf("write --set %s.start.%s=%s", o.ID, o.jointsMatching(glob)[0], set.value)
			}
		}
	}
	return nil
}

// warnOfLoneVelocities warns of an override that sets only some links of a jointed robot in motion.
func (b *builder) warnOfLoneVelocities(o *memberDecl) {
	for _, set := range b.overrides {
		for _, column := range []string{"velocity", "angular_velocity"} {
			glob, ok := o.globOf(set, ColumnInfo{Name: column, Type: TypeVector})
			if !ok || len(expand.JointNames(o.robot.model)) == 0 {
				continue
			}
			if count := len(o.linksMatching(glob)); count > 0 && count < len(o.robot.model.Links) {
				b.project.Warnings = append(b.project.Warnings,
					fault.New(fault.Usage, "the robot's other links do not get this %s, so their joints will take up some of it", column).At(set.place()).
						Hintf("start the whole robot with %s.%s, or a joint with %[1]s.start_speed.JOINT", o.ID, column))
			}
		}
	}
}

// explainRobotOverride says why an override changed nothing, where a robot's file shows what was meant. Otherwise it returns nil.
func (b *builder) explainRobotOverride(set *override) *fault.Error {
	i := slices.IndexFunc(b.manifest.members, func(o *memberDecl) bool { return o.ID == set.member })
	dot := strings.LastIndex(set.target, ".")
	if i < 0 || dot < 0 || b.manifest.members[i].robot == nil || b.manifest.members[i].robot.model == nil {
		return nil
	}
	o, glob, column := b.manifest.members[i], set.target[:dot], set.target[dot+1:]
	if !set.column { // as in arm.stiffness.elbow, where the name of the joint comes last
		if len(o.jointsMatching(column)) == 0 {
			return nil
		}
		return fault.New(fault.Usage, "%s is no parameter with a value for each joint", glob).Hintf("for one joint, write --set %s/%s.%s=%s", o.ID, column, glob, set.value)
	}
	if set.endsInPart() {
		dot = strings.LastIndex(glob, ".")
		glob, column = glob[:dot], glob[dot+1:]
	}
	return o.explainColumn(glob, strings.ToLower(column))
}

// explainColumn says why no row of a robot that a glob matches has a column, or returns nil.
func (o *memberDecl) explainColumn(glob, column string) *fault.Error {
	links, joints, named := o.linksMatching(glob), o.jointsMatching(glob), jointNamed(o.robot.model, glob)
	columnOfAttribute := map[string]string{"effort": "max_force", "velocity": "max_speed", "lower": "min", "upper": "max"}
	switch {
	case len(links) > 0 && isColumnOfWholeBody(column):
		body := links[0]
		for body.Parent != nil && body.Joint.Type == urdf.Fixed {
			body = body.Parent
		}
		return fault.New(fault.Usage, "the link %q is fixed to %q, so it has no %s of its own", links[0].Name, body.Name, column).
			Hintf("set %s/%s.%s, which holds for both", o.ID, body.Name, column)
	case len(joints) == 0 && len(links) == 0 && named != nil && (named.Type == urdf.Fixed || named.Type == urdf.Floating):
		return fault.New(fault.Usage, "%q is a %s joint, and those have no row", glob, named.Type).Hintf("give it another type in the URDF file")
	case len(joints) == 0:
		return nil
	case named != nil && named.Mimic != nil && (column == "motor" || isColumnOfMotor(column)):
		return fault.New(fault.Usage, "the joint %q mimics %q, so it has no motor", glob, named.Mimic.Name).Hintf("set %s/%s.%s", o.ID, named.Mimic.Name, column)
	case isColumnOfMotor(column):
		return fault.New(fault.Usage, "%s: the joint %q has no motor", column, joints[0]).Hintf("set %s.motor, or %[1]s/%s.motor", o.ID, joints[0])
	case column == "speed":
		return fault.New(fault.Usage, "a joint's speed is given by the parameter start_speed").Hintf("set %s.start_speed.%s", o.ID, joints[0])
	case columnOfAttribute[column] != "":
		return fault.New(fault.Usage, "a joint has no column %s", column).Hintf("the file's %s is %s/%s.%s", column, o.ID, glob, columnOfAttribute[column])
	}
	return nil
}
