package scene

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// Options are the inputs of a build other than the scene's own files.
type Options struct {
	// Roles are the roles that a member may have, in addition to the scene role.
	Roles []Role
	// FS is where the files are; nil for the operating system's. No program is started unless it is nil.
	FS fs.FS
	// Rate replaces the manifest's where it is not 0.
	Rate Rate
	// Sets are overrides, each "member.param=VALUE" or "member/glob.column=VALUE".
	Sets []string
	// ProgramsUnder, unless empty, is a folder. A manifest outside it may not start a program. Set it
	// where the scene's path comes from a trace, and not from the user.
	ProgramsUnder string
}

// Project is a built scene, with the run length, inputs and warnings that came from its files.
type Project struct {
	Bundle   *Bundle
	Path     string  // of the manifest, or of a table that was given without one
	Length   Moment  // the manifest's ticks or duration, if it has one
	Inputs   *Inputs // the manifest's, or nil
	Warnings []*fault.Error
	Reads    []string // every file and folder that the build read, sorted
	// Documents says where each port of each member was authored.
	Documents []Document
}

// Document is the file to open in order to edit one port of one member.
type Document struct {
	Member string `json:"member"`
	Port   string `json:"port"`
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"` // where a table written inline starts
}

// builder holds the state of one call to [Build].
type builder struct {
	fs          fs.FS
	roles       []Role  // the scene role first
	activeRoles []*Role // for each of roles, the version that this scene uses
	manifest    *manifest
	loneTable   bool
	trusted     string // see [Options.ProgramsUnder]
	project     Project
	overrides   []*override
	openTables  []*openTable
	tables      map[tableKey]*openTable
	openErrors  map[tableKey]error // cached, so that a pipe or a large file is opened only once
	files       map[string][]byte
	faults      fault.List
	// fileByLowerName maps the lower-case name of each embedded mesh or sound to its stored name.
	fileByLowerName map[string]string
	meshes          *meshChecker
	sounds          soundFiles
	// objects is the bundle, set once all its objects have been read. If they have a fault it
	// stays nil, and the other tables are checked without resolving their oids.
	objects    *Bundle
	copiedRows int // how many rows the prefabs' copies have, in all tables so far
}

type sceneParams struct {
	SceneID string     `lsd:"scene_id" label:"Scene id"`
	Copies  Opt[int64] `lsd:"copies" min:"1" label:"Copies of the prefab"`
	Root    string     `lsd:"root" label:"The object that a spawn places"`
}

// SceneRole returns the role of a member that lists objects.
func SceneRole() Role { //nolint:revive // the role named scene; Role is the type
	return Role{Name: sceneRole, Ports: []Port{ObjectsPort()}, Params: Params[sceneParams]()}
}

// Build reads and checks the scene at a path. The path is a manifest, a folder that holds
// one, or a lone table, which is a table given without a manifest. The error is a
// [fault.Error] or a [fault.List].
func Build(scenePath string, opts Options) (*Project, error) {
	if err := CheckRoles(opts.Roles); err != nil {
		return nil, fault.From(err, fault.Usage)
	}
	b := &builder{
		fs: opts.FS, trusted: opts.ProgramsUnder, roles: append([]Role{SceneRole()}, opts.Roles...),
		tables: map[tableKey]*openTable{}, openErrors: map[tableKey]error{},
		files: map[string][]byte{}, fileByLowerName: map[string]string{}, sounds: soundFiles{names: map[string]string{}},
	}
	if b.fs == nil {
		b.fs = hostfs.FS{}
	}
	defer func() {
		for _, t := range b.openTables {
			_ = t.Close() // only read
		}
	}()
	m, err := b.locate(path.Clean(filepath.ToSlash(scenePath)), opts.Sets)
	if err != nil {
		return nil, err
	}
	b.faults.Add(m.faults.Err())
	b.parseOverrides(opts)
	b.chooseVersions()
	b.faults.Add(m.checkWindows())
	bundle := m.bundle
	b.project.Bundle, b.project.Path, b.project.Length = &bundle, m.file, m.length
	b.meshes = b.newMeshChecker()
	b.expandRobots()
	b.buildObjects()
	b.buildTables()
	if b.faults.Err() == nil {
		b.checkOverrides()
	}
	b.improveOverrideHints()
	err = b.faults.Err()
	if err == nil {
		err = b.finish()
	}
	if err != nil {
		b.discardPrograms()
		return nil, err
	}
	project := b.project
	return &project, nil
}

// buildTables builds every member's parameters and tables, and then the inputs.
func (b *builder) buildTables() {
	for _, o := range b.manifest.members {
		if o.role.programPort() != nil {
			if b.objects != nil {
				b.faults.Add(o.addDrawingTables())
			}
			continue
		}
		if o.Role == sceneRole {
			continue // buildObjects has read all that it has
		}
		var err error
		o.Params, err = b.buildParams(o)
		b.faults.Add(err)
		paramsKnown := err == nil && b.objects != nil
		for _, p := range o.role.Ports {
			if source := o.ports[p.Name()]; source != nil && p.Kind() != KindPath {
				d, err := b.buildTable(o, p.declared(), paramsKnown)
				o.Tables = append(o.Tables, d)
				b.faults.Add(b.addLineNumber(err, source))
			}
		}
		if o.robot != nil && o.ports[shapesTable] != nil {
			d, err := b.buildShapes(o)
			o.Tables = append(o.Tables, d)
			b.faults.Add(err)
		}
	}
	if b.faults.Err() == nil {
		b.checkEIDs()
		b.chooseRoots()
		b.warnOfNamesOfCopies()
	}
	if source := b.manifest.inputs; source != nil {
		b.faults.Add(b.addLineNumber(b.buildInputs(source), source))
	}
}

func (b *builder) buildInputs(source *yaml.Node) error {
	t, err := b.openUncached(source) // not shared with a port, since every column left unread counts as an action
	if err != nil {
		return err
	}
	defer t.Close()
	b.project.Inputs, err = readInputs(t.Table, t.place())
	return err
}

func (b *builder) buildParams(o *memberDecl) (*Data, error) {
	var s schema
	if o.role.Params != nil {
		s = o.role.Params.parameters().schema
	}
	node := o.params
	if node == nil {
		node = &yaml.Node{Kind: yaml.MappingNode, Line: o.line}
	}
	if node.Kind != yaml.MappingNode {
		return nil, fault.New(fault.Scene, "params: expected keys with values, found %s", describeNode(node)).At(b.manifest.place(node)).
			Hintf("write them as in params: {loop: true}")
	}
	t, err := table.FromYAML(b.manifest.file, node)
	if err != nil {
		return nil, err
	}
	dr, err := readParams(s, t, func(key string) string { return b.manifest.placeOfKey(node, key) },
		func(key string) string { return b.otherVersionsParam(o, key) })
	if err != nil {
		return nil, err
	}
	b.applyOverrides(o.Member, dr, nil)
	d, err := dr.finish(paramsKey, b.objects)
	b.hintAtVectorParams(o, err)
	if s == nil {
		d = nil
	}
	return d, b.addLineNumber(err, node)
}

// buildTable builds what a member gave one table port.
func (b *builder) buildTable(o *memberDecl, p *port, paramsKnown bool) (*Data, error) {
	t, err := b.openPort(o, p)
	if err != nil {
		return nil, err
	}
	// If this table also lists a member's objects, each row refers to its own object. That
	// holds even if the oids were generated, or another member has the same ones.
	oid := slices.IndexFunc(p.schema, func(c *columnSpec) bool { return c.Name == "oid" && c.Type == TypeObject })
	except := ""
	if oid >= 0 && t.objectOwners == 1 && (b.objects == nil || t.objectOwner.Objects.Rows == t.Rows()*max(t.objectOwner.copyCount(), 1)) {
		except = "oid"
	}
	dr, err := readDraft(p.schema, t.Table, except)
	if err != nil {
		return nil, err
	}
	if p.open {
		dr.readOtherColumns()
	}
	switch {
	case except == "":
	case b.objects == nil:
		dr.incomplete[oid] = true
	case t.objectOwner.copyCount() > 0:
		dr.fillAuthoredOIDs(t.objectOwner)
	default:
		dr.fillOIDs(t.objectOwner.Member)
	}
	dr.fillFromParams(o.Member, paramsKnown)
	row, droppedWarning := dr.firstDroppedRow()
	dr.settable = o.settableCells(dr)
	if err := b.copyTable(o, p.name, dr); err != nil {
		return nil, err
	}
	b.applyOverrides(o.Member, dr, o.robotMatcher(dr, dr.globMatcher(b.objects)))
	if droppedWarning != nil && dr.dropFilter()(row) {
		t.droppedRowWarning = droppedWarning
	}
	if p.name == bodiesPort && o.role.readsRobots() {
		return b.finishWithMeshes(o, dr, p.name, colliderMeshColumn)
	}
	b.embedSounds(dr)
	d, err := dr.finish(p.name, b.objects)
	if err == nil && b.objects != nil && o.role.Trajectories {
		b.warnOfLargeRotations(dr, d)
		b.warnOfSerialDates(dr)
		b.warnOfUnitlessTimes(dr)
	}
	return d, err
}

// checkEIDs refuses an oid that two members with one scene id share.
func (b *builder) checkEIDs() {
	sharers := map[string]int{}
	for _, o := range b.manifest.members {
		sharers[o.SceneID()]++
	}
	holders := map[[2]string]string{} // the member with each scene id and oid
	for _, o := range b.manifest.members {
		id := o.SceneID()
		for row, end := o.Rows(); row < end && sharers[id] > 1; row++ {
			oid := b.objects.OID(row)
			if earlier, shared := holders[[2]string{id, oid}]; shared {
				b.faults.Add(fault.New(fault.Scene, "%s and %s have the scene id %q and an object %q, so two objects would have one eid", earlier, o.ID, id, oid).
					At(o.place).Hintf("give each member its own scene_id"))
				break
			}
			holders[[2]string{id, oid}] = o.ID
		}
	}
}

// finish adds the embedded files and the warnings to the project, and indexes the bundle.
func (b *builder) finish() error {
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		b.project.Bundle.Files = append(b.project.Bundle.Files, File{Name: name, Data: b.files[name]})
	}
	slices.Sort(b.project.Reads)
	b.project.Reads = slices.Compact(b.project.Reads)
	for _, t := range b.openTables {
		b.faults.Add(t.checkRead())
		if t.droppedRowWarning != nil && t.readers == 1 {
			b.project.Warnings = append(b.project.Warnings, t.droppedRowWarning)
		}
		b.project.Warnings = append(b.project.Warnings, t.UnnamedWarnings()...)
		b.project.Warnings = append(b.project.Warnings, warnOfUnread(t.place(), t.Unread(), func(name string) *fault.Error { return b.unreadColumnWarning(t, name) })...)
	}
	if err := b.faults.Err(); err != nil {
		return err
	}
	return b.project.Bundle.Index()
}
