// Package expand turns a robot into rows of a scene's tables.
//
// Each link becomes an object at its own frame. A link that moves relative to its parent is a body,
// and one on a fixed joint is a part of that body, so a fixed joint is exact and costs the solver
// nothing. Every link keeps its own mass in its own row, and physics adds them up.
//
// The rows are made as a table that is written inline would be parsed. So the scene builder checks
// and overrides them like any others, and its errors name the lines of the URDF file.
package expand

import (
	"io/fs"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Options say how a robot is placed and driven.
type Options struct {
	Member string // the id of the member that owns the objects
	Up     geom.Axis
	Pose   geom.Pose // of the root link
	Free   bool      // the root link is a dynamic body

	Velocity, Spin geom.Vec3 // of the root link's frame at the start, in the world's axes

	Motor              string            // of each joint; empty for none
	Motors             map[string]string // by joint, where it is not Motor
	Stiffness, Damping float64
	Seat               int
	Start              map[string]float64 // by joint; it is clamped into the limits
	StartSpeed         map[string]float64 // by joint

	SelfCollision     bool
	InertiaFromShapes bool

	// SharedNames holds the joint names that another robot has too. They become member/name.
	SharedNames map[string]bool

	FS       fs.FS
	Packages map[string]string // the folder of each package that is not to be searched for
}

// Tables are a robot's rows, each table a sequence of mappings.
type Tables struct {
	Objects, Shapes, Parents, Bodies, Joints *yaml.Node

	Actions  []string // of its motors
	Warnings urdf.Warnings
}

// expander holds the state of one call to [Rows].
type expander struct {
	Options
	Tables
	robot   *urdf.Robot
	links   []*link
	oids    map[string]bool
	actions map[string]*urdf.Joint
	faults  fault.List

	meshes    map[string]string       // the path of each mesh by its name in the file; empty if it was not found
	pieces    map[string][]string     // what each OBJ file collides as, by its path
	packageIn map[string]foundPackage // by folder
}

// link is a link, placed for the start of the run.
type link struct {
	*urdf.Link
	parent *link
	body   *link     // the link whose body it is, or is a part of
	pose   geom.Pose // in the world
	static bool

	velocity, spin geom.Vec3 // of its frame, in the world's axes

	// Of a body: the mass of its links, that of all the bodies that hang on it, and whether it has a collision shape.
	bodyMass, load float64
	solid          bool
}

// Rows returns the rows of a robot. The paths of meshes in them are paths of opts.FS.
func Rows(robot *urdf.Robot, opts Options) (*Tables, error) {
	x := &expander{Options: opts, robot: robot, oids: map[string]bool{}, actions: map[string]*urdf.Joint{}}
	x.meshes, x.packageIn = map[string]string{}, map[string]foundPackage{}
	x.pieces = map[string][]string{}
	x.Tables = Tables{Objects: newTable(), Shapes: newTable(), Parents: newTable(), Bodies: newTable(), Joints: newTable()}
	for _, l := range robot.Links {
		x.oids[l.Name] = true
	}
	x.placeLinks()
	x.setInMotion()
	x.weighBodies()
	x.addObjects()
	for _, l := range x.links {
		x.addBodyRows(l)
		if l.parent != nil && l.body == l && l.Joint.Type != urdf.Floating {
			x.addJoint(l)
		}
	}
	return &x.Tables, x.faults.Err()
}

// ref returns the name by which a row refers to one of the robot's objects, whatever other members have.
func (x *expander) ref(oid string) string { return x.Member + "/" + oid }

// newOID returns an oid for an object that is no link of the file.
func (x *expander) newOID(wanted string) string {
	for x.oids[wanted] {
		wanted += "_"
	}
	x.oids[wanted] = true
	return wanted
}
