package scene

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// tableKey identifies a table: a file by its path, an inline table by its YAML node.
type tableKey struct {
	path string
	node *yaml.Node
}

// openTable is a table that one or more ports read.
type openTable struct {
	*table.Table
	path              string
	node              *yaml.Node // of an inline table
	knownColumns      []string   // the column names that its ports accept, for suggestions
	objectOwners      int        // how many members take their objects from it
	objectOwner       *memberDecl
	readers           int          // how many ports are given it
	droppedRowWarning *fault.Error // about a row that a port left out; shown only if no other port reads the table
}

// open returns the table that a port names or holds inline. Tables and errors are cached.
func (b *builder) open(source *yaml.Node) (*openTable, error) {
	key := b.keyOf(source)
	if t := b.tables[key]; t != nil || b.openErrors[key] != nil {
		return t, b.openErrors[key]
	}
	t, err := b.openUncached(source)
	b.openErrors[key] = err
	if err == nil {
		b.openTables = append(b.openTables, t)
		b.tables[key] = t
	}
	return t, err
}

func (b *builder) keyOf(source *yaml.Node) tableKey {
	if source.Kind == yaml.ScalarNode {
		return tableKey{path: resolvePath(b.manifest.file, source.Value)}
	}
	return tableKey{node: source}
}

func (b *builder) openUncached(source *yaml.Node) (t *openTable, err error) {
	if source.Kind != yaml.ScalarNode {
		t = &openTable{path: b.manifest.file, node: source}
		t.Table, err = table.FromYAMLLenient(t.path, source)
		return t, err
	}
	if strings.TrimSpace(source.Value) == "" {
		return nil, fault.New(fault.Scene, "expected a path or a table, found an empty text").At(b.manifest.place(source)).Hintf("write [] for a table of no rows")
	}
	t = &openTable{path: resolvePath(b.manifest.file, source.Value)}
	t.Table, err = table.OpenLenient(b.fs, t.path)
	if err != nil {
		return nil, b.hintWhereNamed(source, err)
	}
	b.project.Reads = append(b.project.Reads, t.path)
	if pin := t.Meta(metaPin); pin != "" && pin != ContractsPin {
		_ = t.Close() // only read
		return nil, fault.New(fault.Scene, "the table is stamped %q, and this lsd reads %q", pin, ContractsPin).At(t.path).
			Hintf("build it again from the authored tables, or upgrade lsd")
	}
	return t, nil
}

// addLineNumber adds a node's line to those faults in err whose place is just the manifest's name.
func (b *builder) addLineNumber(err error, n *yaml.Node) error {
	var faults fault.List
	faults.Add(err)
	for _, e := range faults.Faults {
		if e.Place == b.manifest.file {
			e.Place = b.manifest.place(n)
		}
	}
	return faults.Err()
}

// hintWhereNamed adds a hint to an I/O fault, saying where the manifest names the file.
func (b *builder) hintWhereNamed(source *yaml.Node, err error) error {
	if e := fault.From(err, fault.Scene); e.Code == fault.IO && !b.loneTable {
		e.Hint = fmt.Sprintf("it is named at %s; paths are relative to the manifest", b.manifest.place(source))
		if strings.Contains(source.Value, "*") {
			e.Hint += ", and are no globs: name the folder of part files"
		}
	}
	return err
}

// openPort opens a member's table for a port, and refuses the columns that the port refuses.
func (b *builder) openPort(o *memberDecl, p *port) (*openTable, error) {
	t, err := b.open(o.ports[p.name])
	if err != nil {
		return nil, err
	}
	doc := Document{Member: o.ID, Port: p.name, Path: t.path}
	if t.node != nil {
		doc.Line = t.node.Line
	}
	b.project.Documents = append(b.project.Documents, doc)
	t.readers++
	t.knownColumns = append(t.knownColumns, p.schema.columnNames()...)
	for _, name := range t.Names() {
		if reason, refused := p.refused[name]; refused {
			b.faults.Add(fault.New(fault.Scene, "the column %s is refused: %s", name, reason).At(t.place()).Hintf("remove or rename the column"))
		}
	}
	return t, nil
}

func (t *openTable) place() string {
	if t.node != nil && t.Rows() > 0 {
		return t.Places().At(0)
	}
	return t.path
}
