package scene

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/internal/formats/urdf/expand"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// robotParams are the parameters that say how a robot becomes rows. The bundle keeps only those rows.
type robotParams struct {
	Base          string    `lsd:"base" default:"fixed" choices:"fixed free"`
	Position      geom.Vec3 `lsd:"position" unit:"m"`
	Rotation      geom.Quat `lsd:"rotation"`
	Velocity      geom.Vec3 `lsd:"velocity" unit:"m/s"`
	Spin          geom.Vec3 `lsd:"angular_velocity" unit:"rad/s"`
	Motor         string    `lsd:"motor" default:"none" choices:"none position speed force"`
	Stiffness     float64   `lsd:"stiffness" min:"0"`
	Damping       float64   `lsd:"damping" min:"0"`
	Seat          int       `lsd:"seat" min:"0"`
	SelfCollision bool      `lsd:"self_collision"`
	Inertia       string    `lsd:"inertia" default:"file" choices:"file shapes"`
}

// These parameters of a robot are mappings, which a table's cell cannot be.
const (
	startParam      = "start"
	startSpeedParam = "start_speed"
	packagesParam   = "packages"
)

func mappedParams() []string { return []string{startParam, startSpeedParam, packagesParam} }

// appliedParams are the parameters that a robot's rows were made with.
type appliedParams struct {
	columns []ColumnInfo
	values  *Data
}

// RobotParams returns the parameters that turned a member's URDF file into rows, and their values as a
// table of one row. Each key of a mapping is a column, as in start.elbow. Both results are nil for any
// other member, and for a robot that comes from a trace or a built scene, since those store only the rows.
func (m *Member) RobotParams() ([]ColumnInfo, *Data) {
	return m.robotParams.columns, m.robotParams.values
}

// add adds a column, or replaces the one of its name.
func (a *appliedParams) add(c Column) {
	if old := a.values.Column(c.Name); old != nil {
		*old = c
		return
	}
	a.columns = append(a.columns, ColumnInfo{Name: c.Name, Type: c.Type})
	a.values.Columns = append(a.values.Columns, c)
}

// robotOptions reads a robot's own parameters, and leaves the member with those of physics.
func (b *builder) robotOptions(o *memberDecl) (expand.Options, error) {
	given := cmp.Or(o.params, &yaml.Node{Kind: yaml.MappingNode, Line: o.line})
	if given.Kind != yaml.MappingNode {
		o.params = nil // or it would be reported twice
		return expand.Options{}, fault.New(fault.Scene, "params: expected keys with values, found %s", describeNode(given)).At(b.manifest.place(given)).
			Hintf("write them as in params: {base: free}")
	}
	own, mappings, ofPhysics := splitRobotParams(given, o.role.Params.parameters().schema)
	o.params = ofPhysics
	p, err := b.readRobotParams(o, own)
	if err != nil {
		return expand.Options{}, err
	}
	if p.Stiffness > 0 && (p.Motor == "speed" || p.Motor == "force") {
		return expand.Options{}, fault.New(fault.Scene, "stiffness: a %s motor has none", p.Motor).At(b.manifest.place(own)).Hintf("leave it out, or write motor: position")
	}
	opts := expand.Options{
		Member: o.ID, Up: b.project.Bundle.Up, Pose: geom.Pose{Position: p.Position, Rotation: p.Rotation}, Free: p.Base == "free",
		Stiffness: p.Stiffness, Damping: p.Damping, Seat: p.Seat, SelfCollision: p.SelfCollision, InertiaFromShapes: p.Inertia == "shapes",
		Velocity: p.Velocity, Spin: p.Spin, FS: b.fs, Start: map[string]float64{}, StartSpeed: map[string]float64{}, Packages: map[string]string{},
	}
	if p.Motor != "none" {
		opts.Motor = p.Motor
	}
	return opts, b.readMappedParams(o, mappings, opts)
}

// splitRobotParams sorts the keys of a robot's params into three mappings: those of [mappedParams], those that
// physics reads, and its own, which are all the others.
func splitRobotParams(given *yaml.Node, physics schema) (own, mappings, ofPhysics *yaml.Node) {
	empty := func() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Line: given.Line} }
	own, mappings, ofPhysics = empty(), empty(), empty()
	for pair := range slices.Chunk(mergedPairs(given, map[*yaml.Node]bool{}), 2) {
		switch key := strings.ToLower(unalias(pair[0]).Value); {
		case slices.Contains(mappedParams(), key):
			mappings.Content = append(mappings.Content, pair...)
		case physics.reads(key):
			ofPhysics.Content = append(ofPhysics.Content, pair...)
		default:
			own.Content = append(own.Content, pair...)
		}
	}
	return own, mappings, ofPhysics
}

func (b *builder) readRobotParams(o *memberDecl, node *yaml.Node) (robotParams, error) {
	t, err := table.FromYAML(b.manifest.file, node)
	if err != nil {
		return robotParams{}, err
	}
	declared := Params[robotParams]()
	known := slices.Concat(declared.port.schema.columnNames(), o.role.Params.parameters().schema.columnNames(), mappedParams())
	hint := func(key string) string { return fault.New(fault.Scene, "unknown").Suggest(key, known).Hint }
	dr, err := readParams(declared.port.schema, t, func(key string) string { return b.manifest.placeOfKey(node, key) }, hint)
	if err != nil {
		return robotParams{}, err
	}
	b.applyOverrides(o.Member, dr, nil)
	values, err := dr.finish(paramsKey, nil)
	o.robotParams = appliedParams{slices.Clip(declared.Columns()), values}
	p, err := declared.first(values, err)
	return p, b.addLineNumber(err, node)
}

// readMappedParams fills in the maps of opts.
func (b *builder) readMappedParams(o *memberDecl, mappings *yaml.Node, opts expand.Options) error {
	keys := &manifest{file: b.manifest.file}
	for _, s := range b.mappedSettings(o, keys, mappings) {
		name := s.param + "." + s.key
		if s.param == packagesParam {
			opts.Packages[s.key] = resolvePath(b.manifest.file, s.value)
			o.robotParams.add(Column{Name: name, Type: TypeText, Texts: []string{s.value}})
			continue
		}
		value, problem := parseStart(o.robot.model, s)
		if problem != nil {
			problem.Code = s.code
			keys.faults.Add(problem.At(s.place))
			continue
		}
		if s.param == startParam {
			opts.Start[s.key] = value
		} else {
			opts.StartSpeed[s.key] = value
		}
		o.robotParams.add(Column{Name: name, Type: TypeNumber, Floats: []float64{value}})
	}
	return keys.faults.Err()
}

// mappedSetting is one key of one of [mappedParams], from the manifest or an override.
type mappedSetting struct {
	param, key, value string
	place             string
	code              fault.Code
}

// mappedSettings returns the keys of [mappedParams], and then their overrides. It reports faults to keys.
func (b *builder) mappedSettings(o *memberDecl, keys *manifest, mappings *yaml.Node) (settings []mappedSetting) {
	for _, param := range keys.entries(mappings, "params", mappedParams()) {
		if param.value.Kind != yaml.MappingNode {
			keys.fail(param.value, fault.New(fault.Scene, "%s: expected names with values, found %s", param.key, describeNode(param.value)).
				Hintf("write start: {JOINT: POSITION}, start_speed: {JOINT: SPEED} and packages: {PACKAGE: FOLDER}"))
			continue
		}
		var names []string
		for pair := range slices.Chunk(mergedPairs(param.value, map[*yaml.Node]bool{}), 2) {
			names = append(names, unalias(pair[0]).Value)
		}
		for _, e := range keys.entries(param.value, param.key, names) {
			if value, ok := keys.scalar(e); ok {
				settings = append(settings, mappedSetting{param.key, e.key, value, keys.place(e.value), fault.Scene})
			}
		}
	}
	for _, set := range b.overrides {
		param, key, _ := strings.Cut(set.target, ".")
		if set.member != o.ID || set.column || !slices.Contains(mappedParams(), param) {
			continue
		}
		set.applied = true
		if key == "" {
			keys.faults.Add(fault.New(fault.Usage, "%s is set one name at a time", param).At(set.place()).Hintf("write --set %s.%s.NAME=VALUE", o.ID, param))
			continue
		}
		settings = append(settings, mappedSetting{param, key, set.value, set.place(), fault.Usage})
	}
	return settings
}

// parseStart reads the start position or the start speed of one joint.
func parseStart(robot *urdf.Robot, s mappedSetting) (float64, *fault.Error) {
	j := jointNamed(robot, s.key)
	value, err := strconv.ParseFloat(s.value, 64)
	switch names := expand.JointNames(robot); {
	case j != nil && !j.HasOneAxis():
		return 0, fault.New(fault.Scene, "%s: %q is a %s joint, which has no one position", s.param, s.key, j.Type).
			Hintf("give it for revolute, continuous and prismatic joints, and for the _x, _y and _angle of a planar one")
	case !slices.Contains(names, s.key):
		return 0, fault.New(fault.Scene, "%s: %s has no joint %q", s.param, robot.File, s.key).Suggest(s.key, names)
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fault.New(fault.Scene, "%s: expected a number for %s, found %q", s.param, s.key, s.value).Hintf("angles are in radians, and lengths in metres")
	case s.param == startSpeedParam && j != nil && j.Mimic != nil:
		return 0, fault.New(fault.Scene, "%s: %q mimics %q", s.param, s.key, j.Mimic.Name).Hintf("give the speed of that joint")
	}
	return value, nil
}
