package scene

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/table"
	"github.com/lsd/lsd/pkg/fault"
)

// Options are what a build takes beside the scene's own files.
type Options struct {
	// Roles are those that a member may play, beside the scene role.
	Roles []Role
	// FS is where the files are; nil for the operating system's.
	FS fs.FS
	// Rate replaces the manifest's where it is not 0.
	Rate Rate
	// Sets are overrides, each "member.param=VALUE" or "member/glob.column=VALUE".
	Sets []string
}

// Project is a built scene, with what its files say about running it.
type Project struct {
	Bundle   *Bundle
	Path     string  // of the manifest or the lone table
	Length   Moment  // the manifest's ticks or duration, if it has one
	Inputs   *Inputs // the manifest's, or nil
	Warnings []*fault.Error
	Reads    []string // every file and folder that the build read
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

// builder holds one build.
type builder struct {
	fs       fs.FS
	roles    []Role // the scene role first
	manifest *manifest
	lone     bool
	project  Project
	sets     []*override
	opened   []*opened
	files    map[string][]byte
	faults   fault.List
}

// opened is a table that one or more ports read.
type opened struct {
	*table.Table
	path    string
	node    *yaml.Node // of an inline table
	names   []string   // that its ports would have read
	listers int        // how many members take their objects from it
	lister  *Member
}

type sceneParams struct {
	SceneID string `lsd:"scene_id" label:"Scene id"`
}

// SceneRole returns the role of a member that lists objects.
func SceneRole() Role {
	return Role{Name: sceneRole, Ports: []Port{ObjectsPort()}, Params: Params[sceneParams]()}
}

// Build reads and checks the scene at a path: a manifest, a folder that holds
// one, or a lone table. Its error is a [fault.Error] or a [fault.List].
func Build(scenePath string, opts Options) (*Project, error) {
	if err := CheckRoles(opts.Roles); err != nil {
		return nil, fault.From(err, fault.Usage)
	}
	b := &builder{fs: opts.FS, roles: append([]Role{SceneRole()}, opts.Roles...), files: map[string][]byte{}}
	if b.fs == nil {
		b.fs = hostFS{}
	}
	defer func() {
		for _, t := range b.opened {
			_ = t.Close() // only read
		}
	}()
	m, err := b.locate(path.Clean(filepath.ToSlash(scenePath)))
	if err != nil {
		return nil, err
	}
	bundle := m.bundle
	b.project.Bundle, b.project.Path, b.project.Length = &bundle, m.file, m.length
	for _, stage := range []func() error{
		func() error { return b.override(opts) }, m.checkWindows, b.buildObjects, b.buildTables, b.checkOverrides, b.finish,
	} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	project := b.project
	return &project, nil
}

// open returns the table that a port names or holds, the same one each time.
func (b *builder) open(source *yaml.Node) (*opened, error) {
	want := &opened{path: b.manifest.file, node: source}
	if source.Kind == yaml.ScalarNode {
		want.path, want.node = beside(b.manifest.file, source.Value), nil
	}
	for _, t := range b.opened {
		if t.path == want.path && t.node == want.node {
			return t, nil
		}
	}
	var err error
	if want.node != nil {
		want.Table, err = table.FromYAML(want.path, want.node)
	} else {
		want.Table, err = table.Open(b.fs, want.path)
		b.project.Reads = append(b.project.Reads, want.path)
	}
	if err != nil {
		return nil, b.namedAt(source, err)
	}
	b.opened = append(b.opened, want)
	return want, nil
}

// namedAt points from a file that cannot be read to where the manifest names it.
func (b *builder) namedAt(source *yaml.Node, err error) error {
	if e := fault.From(err, fault.Scene); e.Code == fault.IO && !b.lone {
		e.Hintf("it is named at %s; paths are relative to the manifest", b.manifest.place(source))
	}
	return err
}

// openPort opens a member's table for a port, and refuses the columns that the port refuses.
func (b *builder) openPort(o *outline, p *port) (*opened, error) {
	t, err := b.open(o.ports[p.name])
	if err != nil {
		return nil, err
	}
	doc := Document{Member: o.ID, Port: p.name, Path: t.path}
	if t.node != nil {
		doc.Line = t.node.Line
	}
	b.project.Documents = append(b.project.Documents, doc)
	t.names = append(t.names, p.schema.spellings()...)
	var faults fault.List
	for _, name := range t.Names() {
		if reason, refused := p.refused[name]; refused {
			faults.Add(fault.New(fault.Scene, "the column %s is refused: %s", name, reason).At(t.place()).Hintf("remove or rename the column"))
		}
	}
	return t, faults.Err()
}

func (t *opened) place() string {
	if t.node != nil && t.Rows() > 0 {
		return t.Places().At(0)
	}
	return t.path
}

func (b *builder) buildTables() error {
	for _, o := range b.manifest.members {
		var err error
		if o.Params, err = b.buildParams(o); err != nil {
			b.faults.Add(err)
			continue
		}
		for _, p := range o.role.Ports {
			if o.ports[p.Name()] != nil && p.Kind() != KindPath && o.Role != sceneRole {
				d, err := b.buildTable(o, p.declared())
				o.Tables = append(o.Tables, d)
				b.faults.Add(err)
			}
		}
	}
	if b.manifest.inputs != nil {
		t, err := b.open(b.manifest.inputs)
		if err == nil {
			b.project.Inputs, err = readInputs(t.Table)
			b.opened = slices.DeleteFunc(b.opened, func(other *opened) bool { return other == t })
			_ = t.Close() // only read
		}
		b.faults.Add(err)
	}
	return b.faults.Err()
}

func (b *builder) buildParams(o *outline) (*Data, error) {
	var s schema
	if o.role.Params != nil {
		s = o.role.Params.parameters().schema
	}
	node := cmp.Or(o.params, mappingNode())
	if node.Kind != yaml.MappingNode {
		return nil, fault.New(fault.Scene, "params: expected keys with values").At(b.manifest.place(node)).Hintf("write them as in params: {loop: true}")
	}
	t, err := table.FromYAML(b.manifest.file, node)
	if err != nil {
		return nil, err
	}
	sh, err := readParams(s, t, func(key string) string {
		i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return strings.EqualFold(n.Value, key) })
		return b.manifest.place(node.Content[max(i, 0)])
	})
	if err != nil || s == nil {
		return nil, err
	}
	b.applyOverrides(o.Member, sh, nil)
	return sh.finish(paramsKey, b.project.Bundle)
}

func (b *builder) buildTable(o *outline, p *port) (*Data, error) {
	t, err := b.openPort(o, p)
	if err != nil {
		return nil, err
	}
	// The rows of a table that lists objects are about those objects, even
	// where their oids were minted or another member has the same ones.
	except, oid := "", p.schema.find("oid")
	if oid != nil && oid.Type == TypeObject && t.listers == 1 && t.lister.Objects.Rows == t.Rows() {
		except = oid.Name
	}
	sh, err := readSheet(p.schema, t.Table, except)
	if err != nil {
		return nil, err
	}
	if except != "" {
		sh.takeObjects(t.lister)
	}
	sh.takeParams(o.Member)
	b.applyOverrides(o.Member, sh, sh.namer(b.project.Bundle))
	return sh.finish(p.name, b.project.Bundle)
}

func (b *builder) finish() error {
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		b.project.Bundle.Files = append(b.project.Bundle.Files, File{Name: name, Data: b.files[name]})
	}
	for _, t := range b.opened {
		for _, name := range t.Unread() {
			b.project.Warnings = append(b.project.Warnings, unreadWarning(t.place(), name, t.names))
		}
	}
	return b.project.Bundle.Index()
}

func unreadWarning(place, column string, known []string) *fault.Error {
	e := fault.New(fault.Scene, "nothing reads the column %q", column).At(place)
	if near, ok := fault.Nearest(column, known); ok {
		e.Hintf("did you mean %q?", near)
	}
	return e
}
