package expand

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/geom"
)

// zToY is a quarter turn about x that takes the z axis to the y axis.
func zToY() geom.Quat { return geom.EulerDegrees(geom.Vec3{X: -90}) }

// placeLinks lists the links, each at the pose that the joints' start positions give it.
func (x *expander) placeLinks() {
	placed := map[*urdf.Link]*link{nil: nil}
	for _, l := range x.robot.Links {
		parent := placed[l.Parent]
		if parent != nil && l.Joint.Type == urdf.Planar {
			placed[l] = x.placeOnPlane(l, parent)
		} else {
			placed[l] = x.place(l, parent)
		}
	}
}

func (x *expander) place(from *urdf.Link, parent *link) *link {
	l := &link{Link: from, parent: parent}
	l.body = l
	x.links = append(x.links, l)
	if parent == nil {
		l.pose, l.static = x.Pose, !x.Free || x.isWorld(from)
		if x.Free && l.static {
			x.warnIfTiedToWorld(from)
		}
		if x.Up == geom.UpY { // a URDF file is z-up
			l.pose.Rotation = l.pose.Rotation.Mul(zToY())
		}
		return l
	}
	motion := geom.Pose{Rotation: geom.Identity()}
	switch j := l.Joint; j.Type {
	case urdf.Fixed:
		l.body, l.static = parent.body, parent.static
	case urdf.Prismatic:
		motion.Position = j.Axis.Scale(x.startOf(j))
	case urdf.Revolute, urdf.Continuous:
		motion.Rotation = geom.AxisAngle(j.Axis, x.startOf(j))
	}
	l.pose = parent.pose.Mul(l.Joint.Origin).Mul(motion)
	l.pose.Rotation = l.pose.Rotation.Unit()
	return l
}

// isWorld reports whether a root link is the world itself, which cannot be set free. That is so if it
// has that name and no mass, and no link is fixed to it.
func (x *expander) isWorld(root *urdf.Link) bool {
	fixedToIt := func(l *urdf.Link) bool { return l.Parent == root && l.Joint.Type == urdf.Fixed }
	return root.Name == "world" && root.Mass <= 0 && !slices.ContainsFunc(x.robot.Links, fixedToIt)
}

// warnIfTiedToWorld warns of a joint that holds a robot to the world, though its base was to be free.
func (x *expander) warnIfTiedToWorld(root *urdf.Link) {
	if i := slices.IndexFunc(x.robot.Links, func(l *urdf.Link) bool { return l.Parent == root && l.Joint.Type != urdf.Floating }); i >= 0 {
		j := x.robot.Links[i].Joint
		x.Warnings.Once("world", x.robot.Errorf(j.Line, "joint %q ties the robot to the link world, so its base is not free", j.Name).Hintf("make that joint floating, or leave out base: free"))
	}
}

// placeOnPlane replaces a planar joint by two sliders and a hinge, with massless links between them.
// They are named after it, with _x, _y and _angle.
func (x *expander) placeOnPlane(l *urdf.Link, parent *link) *link {
	planar := l.Joint
	alongX, alongY := planar.PlaneAxes()
	origin := planar.Origin
	step := func(suffix, kind string, axis geom.Vec3) *urdf.Joint {
		j := *planar
		j.Name, j.Type, j.Axis, j.Origin = planar.Name+suffix, kind, axis, origin
		origin = geom.Pose{Rotation: geom.Identity()}
		return &j
	}
	for _, j := range []*urdf.Joint{step("_x", urdf.Prismatic, alongX), step("_y", urdf.Prismatic, alongY)} {
		parent = x.place(&urdf.Link{Name: x.newOID(j.Name), Line: j.Line, Joint: j}, parent)
	}
	turning := *l
	turning.Joint = step("_angle", urdf.Continuous, planar.Axis)
	return x.place(&turning, parent)
}

// JointNames returns the names that a robot's rows of the joints table have, in the order of its links.
func JointNames(robot *urdf.Robot) (names []string) {
	for _, l := range robot.Links[1:] {
		switch j := l.Joint; j.Type {
		case urdf.Fixed, urdf.Floating:
		case urdf.Planar:
			names = append(names, j.Name+"_x", j.Name+"_y", j.Name+"_angle")
		default:
			names = append(names, j.Name)
		}
	}
	return names
}

// startOf returns a joint's position at the start of the run.
func (x *expander) startOf(j *urdf.Joint) float64 {
	switch {
	case j.Mimic != nil:
		return float64(j.Multiplier*x.startOf(j.Mimic)) + j.Offset
	case j.Limited:
		return min(max(x.Start[j.Name], j.Lower), j.Upper)
	}
	return x.Start[j.Name]
}

// startSpeedOf returns a joint's speed at the start of the run.
func (x *expander) startSpeedOf(j *urdf.Joint) float64 {
	if j.Mimic != nil {
		return float64(j.Multiplier * x.startSpeedOf(j.Mimic))
	}
	return x.StartSpeed[j.Name]
}

// setInMotion gives each link the velocities that follow from the root's and from the joints' start speeds.
func (x *expander) setInMotion() {
	root := x.links[0]
	root.velocity, root.spin = x.Velocity, x.Spin
	if root.static && (x.Velocity != geom.Vec3{} || x.Spin != geom.Vec3{}) {
		x.faults.Add(x.robot.Errorf(root.Line, "the root link %q is fixed, so it can have no velocity or angular_velocity", root.Name).
			Hintf("write base: free, or give the joints a start_speed"))
	}
	for _, l := range x.links[1:] {
		parent := l.parent
		l.velocity, l.spin = parent.velocity.Add(parent.spin.Cross(l.pose.Position.Sub(parent.pose.Position))), parent.spin
		if !l.Joint.HasOneAxis() {
			continue
		}
		own := l.pose.Rotation.Rotate(l.Joint.Axis).Scale(x.startSpeedOf(l.Joint))
		if l.Joint.Type == urdf.Prismatic {
			l.velocity = l.velocity.Add(own)
		} else {
			l.spin = l.spin.Add(own)
		}
	}
}
