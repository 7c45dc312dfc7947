package scene

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/internal/formats/urdf/expand"
	"github.com/lsd/lsd/pkg/fault"
)

// A robot is a physics member with the port robot. The build replaces its URDF file by rows: the
// member gets objects, shapes, bodies and joints, and a new member after it gets the parents. A built
// scene names those tables, with robot: {objects: …, shapes: …}, so neither it nor a trace needs the file.
const (
	physicsRole = "physics"
	robotPort   = "robot"
	bodiesPort  = "bodies"
	jointsPort  = "joints"
	parentsPort = "parents"

	colliderMeshColumn = "collider_mesh"
)

// RobotPort declares the port robot, which is given a URDF file. The build turns the file into rows
// for the ports bodies and joints, so it is for a system that has those of the built-in physics.
func RobotPort() Port { return &port{name: robotPort, kind: KindPath, robot: true} }

// readsRobots reports whether the role has a [RobotPort], and not just a port of that name.
func (r *Role) readsRobots() bool {
	return slices.ContainsFunc(r.Ports, func(p Port) bool { return p.declared().robot })
}

// robotDecl is what a member that is a robot has beyond other members.
type robotDecl struct {
	source *yaml.Node  // the value of its key robot
	model  *urdf.Robot // nil in a built scene

	seat    int
	actions []string // of its motors
}

// isRobot reports whether a member of a built scene came from a robot.
func (m *Member) isRobot() bool { return m.Role == physicsRole && m.Objects != nil && m.Paths == nil }

// expandRobots gives each robot its tables. It must run before any objects are built.
func (b *builder) expandRobots() {
	var robots []*memberDecl
	seen, shared := map[string]bool{}, map[string]bool{}
	for _, o := range b.manifest.members {
		if o.ports[robotPort] == nil || !o.role.readsRobots() {
			continue
		}
		o.robot = &robotDecl{source: o.ports[robotPort]}
		delete(o.ports, robotPort)
		if o.robot.source.Kind == yaml.MappingNode {
			b.faults.Add(b.readBuiltRobot(o))
			continue
		}
		if err := b.readRobot(o); err != nil {
			b.faults.Add(err)
			o.params = nil // its keys would be reported as unknown
			continue
		}
		robots = append(robots, o)
		for _, name := range expand.JointNames(o.robot.model) {
			shared[name] = seen[name]
			seen[name] = true
		}
	}
	for _, o := range robots {
		b.faults.Add(b.expandRobot(o, shared))
	}
}

// readBuiltRobot reads the mapping that stands for the URDF file in a built scene.
func (b *builder) readBuiltRobot(o *memberDecl) error {
	keys := &manifest{file: b.manifest.file}
	for _, e := range keys.entries(o.robot.source, "a built robot", []string{objectsPort, shapesTable}) {
		o.ports[e.key] = e.value
	}
	if o.ports[objectsPort] == nil {
		return b.notARobotFile(o.robot.source)
	}
	return keys.faults.Err()
}

func (b *builder) notARobotFile(source *yaml.Node) error {
	return fault.New(fault.Scene, "robot: expected the path of a URDF file, found %s", describeNode(source)).
		At(b.manifest.place(source)).Hintf("write it as in robot: arm.urdf, and its settings under params")
}

func (b *builder) readRobot(o *memberDecl) error {
	source := o.robot.source
	if source.Kind != yaml.ScalarNode || strings.TrimSpace(source.Value) == "" {
		return b.notARobotFile(source)
	}
	if o.ports[bodiesPort] != nil || o.ports[jointsPort] != nil {
		return fault.New(fault.Scene, "the member %s has a robot, which gives it its bodies and joints", o.ID).At(o.place).
			Hintf("move the other table to a member of its own; its rows may refer to the robot's links")
	}
	file := resolvePath(b.manifest.file, source.Value)
	data, fits, err := readAtMost(b.fs, file, urdf.MaxBytes)
	if err != nil {
		return b.hintWhereNamed(source, fault.File("read", file, err))
	}
	if !fits {
		return exceeded("bytes in a URDF file", urdf.MaxBytes).At(file).Hintf("check that it is the robot's description, and not a mesh")
	}
	b.project.Reads = append(b.project.Reads, file)
	o.robot.model, err = urdf.Read(file, data)
	return err
}

// expandRobot gives a member the tables of its URDF file. shared marks the joint names that two robots have.
func (b *builder) expandRobot(o *memberDecl, shared map[string]bool) error {
	model := o.robot.model
	opts, err := b.robotOptions(o)
	if err != nil {
		return err
	}
	opts.SharedNames = shared
	opts.Motors, err = b.overriddenMotors(o)
	if err != nil {
		return err
	}
	tables, err := expand.Rows(model, opts)
	if err != nil {
		return err
	}
	if err := b.refuseMovedLinks(o); err != nil {
		return err
	}
	b.project.Warnings = slices.Concat(b.project.Warnings, model.Warnings.List, tables.Warnings.List)
	b.warnOfLoneVelocities(o)
	b.warnOfSharedActions(o, opts.Seat, tables.Actions)
	o.ports = map[string]*yaml.Node{objectsPort: tables.Objects, shapesTable: tables.Shapes, bodiesPort: tables.Bodies, jointsPort: tables.Joints}
	for _, rows := range []*yaml.Node{tables.Objects, tables.Shapes, tables.Bodies, tables.Joints, tables.Parents} {
		t, err := table.FromYAML(model.File, rows)
		if err != nil {
			clear(o.ports)
			return err
		}
		b.tables[tableKey{node: rows}] = &openTable{Table: t, path: model.File}
	}
	if len(tables.Parents.Content) == 0 {
		return nil
	}
	return b.addParentsMember(o, tables.Parents)
}

// warnOfSharedActions warns if an earlier robot's motors have one of this robot's actions.
func (b *builder) warnOfSharedActions(o *memberDecl, seat int, actions []string) {
	for _, other := range b.manifest.members {
		if other.robot == nil || other.robot.seat != seat {
			continue
		}
		if i := slices.IndexFunc(actions, func(name string) bool { return slices.Contains(other.robot.actions, name) }); i >= 0 {
			b.project.Warnings = append(b.project.Warnings,
				fault.New(fault.Scene, "the robots %s and %s share the action %s of seat %d, so their motors have the same target", other.ID, o.ID, actions[i], seat).
					At(o.place).Hintf("give each its own seat, as in params: {seat: %d}", seat+1))
			break
		}
	}
	o.robot.seat, o.robot.actions = seat, actions
}

// addParentsMember adds the member that carries a robot's fixed links along, right after the robot.
func (b *builder) addParentsMember(robot *memberDecl, rows *yaml.Node) error {
	m := b.manifest
	i := slices.IndexFunc(b.activeRoles, func(r *Role) bool { return r.port(parentsPort) != nil })
	if i < 0 {
		return fault.New(fault.Scene, "a robot needs the system scenegraph, and this program has none").At(robot.place).Hintf("register it")
	}
	role := b.activeRoles[i]
	o := &memberDecl{Member: &Member{ID: robot.ID + "-" + parentsPort}, role: role, place: robot.place, line: robot.line, ports: map[string]*yaml.Node{parentsPort: rows}}
	if m.ids[strings.ToLower(o.ID)] || !validMemberID(o.ID) {
		return fault.New(fault.Scene, "the robot %s needs the id %s for the parents of its links, and that is taken or too long", robot.ID, o.ID).At(robot.place).Hintf("rename a member")
	}
	o.Role = role.Name
	if role != b.roles[i].versions()[0] {
		o.Version = role.Version
	}
	m.members = slices.Insert(m.members, slices.Index(m.members, robot)+1, o)
	return nil
}

// synthesizeRobot makes the manifest for a URDF file that is given as a scene.
func (b *builder) synthesizeRobot(m *manifest) error {
	b.loneTable = true
	i := slices.IndexFunc(b.roles, func(r Role) bool { return r.readsRobots() })
	if i < 0 {
		return fault.New(fault.Scene, "this program has no physics that reads a robot").At(m.file).Hintf("play it with lsd itself")
	}
	m.bundle.Edition = b.roles[i].Edition
	m.add(&memberDecl{Member: &Member{ID: robotPort}, role: &b.roles[i], place: m.file, ports: map[string]*yaml.Node{robotPort: textNode(path.Base(m.file))}})
	return m.faults.Err()
}
