// Package urdf reads the Unified Robot Description Format.
//
// [Read] returns a robot whose links form one tree, with finite numbers in metres, kilograms and
// radians. It opens no other file: package expand finds the meshes, and turns the robot into rows.
package urdf

import (
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Limits of a URDF file.
const (
	MaxBytes  = 16 << 20 // fifty times the file of a large humanoid
	maxLinks  = 4096     // and so the depth of the tree
	maxShapes = 1 << 14
	maxNumber = 1e30 // leaves room to multiply, and lies above the "no limit" of most exporters
)

// Robot is the content of a URDF file.
type Robot struct {
	File     string
	Links    []*Link  // the root first, and each link after its parent
	Warnings Warnings // about what the file asks for and is not read
}

// Link is a rigid piece of a robot.
type Link struct {
	Name   string
	Line   int
	Parent *Link  // nil for the root
	Joint  *Joint // to its parent

	Mass     float64    // 0 if the link has no inertial element
	Inertial geom.Pose  // the centre of mass, and the axes of Inertia
	Inertia  [6]float64 // xx, yy, zz, xy, xz, yz

	Visuals, Collisions []Shape

	// These come from the contact element of PyBullet's dialect, and are nil without it.
	Friction, Restitution *float64
}

// The kinds of shape. Capsule and Plane are of PyBullet's dialect.
const (
	Box      = "box"
	Sphere   = "sphere"
	Cylinder = "cylinder"
	Capsule  = "capsule"
	Plane    = "plane"
	Mesh     = "mesh"
)

// Shape is a visual or a collision element. The axis of a round shape is z, as is the normal of a plane.
type Shape struct {
	Line    int
	Kind    string
	Origin  geom.Pose   // in the link's frame
	Size    geom.Vec3   // full lengths; of a mesh, its scale
	File    string      // of a mesh, as written
	Color   *[4]float64 // nil if it has none
	Concave bool        // PyBullet is asked to collide with the mesh's triangles
}

// The types of joint. Spherical is of PyBullet's dialect.
const (
	Revolute   = "revolute"
	Continuous = "continuous"
	Prismatic  = "prismatic"
	Fixed      = "fixed"
	Planar     = "planar"
	Floating   = "floating"
	Spherical  = "spherical"
)

// Joint ties a link to its parent.
type Joint struct {
	Name   string
	Line   int
	Type   string
	Origin geom.Pose // the child's frame in the parent's, at position 0
	Axis   geom.Vec3 // a unit vector in the child's frame

	Limited           bool
	Lower, Upper      float64
	Effort, Velocity  *float64 // nil if the file gives none
	Damping, Friction float64

	// Unless Mimic is nil, the position is Multiplier times that of Mimic, plus Offset.
	Mimic              *Joint
	Multiplier, Offset float64
}

// HasOneAxis reports whether the joint's position is one number.
func (j *Joint) HasOneAxis() bool {
	return j.Type == Revolute || j.Type == Continuous || j.Type == Prismatic
}

// PlaneAxes returns the directions in which a planar joint slides. With the axis z, they are x and y.
func (j *Joint) PlaneAxes() (x, y geom.Vec3) {
	plane := turnZTo(j.Axis)
	return plane.Rotate(geom.Vec3{X: 1}), plane.Rotate(geom.Vec3{Y: 1})
}

// Errorf returns a fault at a line of the robot's file.
func (r *Robot) Errorf(line int, format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).At(fmt.Sprintf("%s:%d", r.File, line))
}

// reader holds the state of one call to [Read]. It goes on after a fault, to report them together.
type reader struct {
	*Robot
	faults    fault.List
	subject   string // the link or joint being read, as in `link "arm": `
	materials map[string]*[4]float64
	shapes    int
	space     string // the XML namespace of the robot element
}

// Read parses a URDF file. The error is a [fault.Error] or a [fault.List], with places in that file.
func Read(file string, data []byte) (*Robot, error) {
	r := &reader{Robot: &Robot{File: file}, materials: map[string]*[4]float64{}}
	root, err := r.parseXML(data)
	if err != nil {
		return nil, err
	}
	r.space = root.Space
	r.readMaterials(root)
	var links []*Link
	var joints []jointDecl
	for _, e := range root.Children {
		r.subject = ""
		switch e.Name {
		case "link":
			links = append(links, r.readLink(e))
		case "joint":
			joints = append(joints, r.readJoint(e))
		default:
			r.warnOfExtension(e)
		}
		if len(links) > maxLinks || len(joints) > maxLinks {
			return nil, r.exceeded(e.Line, "links or joints", maxLinks)
		}
		if r.shapes > maxShapes {
			return nil, r.exceeded(e.Line, "shapes", maxShapes)
		}
	}
	if err := r.faults.Err(); err != nil {
		return nil, err
	}
	r.connect(root, links, joints)
	if err := r.faults.Err(); err != nil {
		return nil, err
	}
	return r.Robot, nil
}

// problem returns a fault about an element of the present subject.
func (r *reader) problem(e *element, format string, args ...any) *fault.Error {
	return r.Errorf(e.Line, "%s%s", r.subject, fmt.Sprintf(format, args...))
}

func (r *reader) fail(e *element, hint, format string, args ...any) {
	r.faults.Add(r.problem(e, format, args...).Hintf("%s", hint))
}

func (r *reader) exceeded(line int, what string, limit int) *fault.Error {
	e := r.Errorf(line, "more than the limit of %d %s in a URDF file", limit, what)
	e.Code = fault.Limit
	return e.Hintf("simplify the robot, or split it among several files")
}
