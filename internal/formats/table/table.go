// Package table reads files as typed columns, and writes them.
//
// A [Table] is opened from Parquet, Arrow IPC, CSV, JSON, JSON Lines, a folder
// of such files, or inline YAML. The caller asks for a column by name and type.
// The same values give the same bits in every format. An ambiguous value is never
// guessed: it is a fault that names its file and row.
//
// Any number of goroutines may call a table's methods at once, except Close.
//
// Both switches over file formats are in formats.go. To read a new format, decode
// it into a [column.Source] and add a case to parse; the typed reads then work on
// it unchanged. To write one, implement encoder and add a case to newEncoder.
// Also list its extension in internal/base/filename.
package table

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
)

// Table is rows with named columns, which are decoded when they are asked for.
type Table struct {
	name          string
	rows          int
	names         []string
	indexes       map[string]int // the index of each name in names
	consumed      []atomic.Bool  // for each name: a typed read has used the column
	parts         []partFile
	places        Places
	files         []io.Closer
	limits        folderLimits
	unnamedFolder string // the first subfolder that is not a Hive partition
}

// partFile is the rows of a table that come from one file.
type partFile struct {
	*column.Source
	name    string
	columns map[string][]int // indexes into Source.Names, by normalised name
}

// FromYAML returns an inline table: a sequence of mappings, or one mapping as
// one row. Scalars keep their source text.
func FromYAML(file string, node *yaml.Node) (*Table, error) {
	return refuseRowErrors(FromYAMLLenient(file, node))
}

// FromYAMLLenient is like [FromYAML], but leaves bad rows out, as [OpenLenient] does.
func FromYAMLLenient(file string, node *yaml.Node) (*Table, error) {
	source, err := text.YAML(file, node)
	if err != nil {
		return nil, err
	}
	if source.Rows == 0 && source.RowErrors != nil {
		return nil, source.RowErrors
	}
	return newTable(file, partFile{Source: source, name: file}), nil
}

// FromJSONObject returns a JSON object as a table of one row, at the given place.
func FromJSONObject(place string, object []byte) (*Table, error) {
	source, err := text.Object(object)
	if err != nil {
		return nil, fault.From(err, fault.Scene).At(place)
	}
	return oneRow(place, source), nil
}

// FromCell returns a table of one text cell, at the given place.
func FromCell(place, name, text string) *Table {
	return oneRow(place, &column.Source{Names: []string{name}, Rows: 1, Read: func(int) ([]*column.Column, error) {
		return []*column.Column{{Kind: column.Text, Len: 1, Texts: []string{text}}}, nil
	}})
}

func oneRow(place string, source *column.Source) *Table {
	t := newTable(place, partFile{Source: source, name: place})
	t.places.files = nil
	return t
}

func newTable(name string, parts ...partFile) *Table {
	t := &Table{name: name, parts: parts, places: Places{name: name}, indexes: map[string]int{}}
	for n, p := range parts {
		parts[n].columns = map[string][]int{}
		for i, name := range p.Names {
			name = column.NormalizeName(name)
			parts[n].columns[name] = append(parts[n].columns[name], i)
			if _, seen := t.indexes[name]; !isIndex(name) && !seen {
				t.indexes[name] = len(t.names)
				t.names = append(t.names, name)
			}
		}
		t.places.files = append(t.places.files, filePlaces{p.name, t.rows, p.Lines})
		t.rows += p.Rows
	}
	t.consumed = make([]atomic.Bool, len(t.names))
	return t
}

// Close releases the table's files. Values already read stay valid.
func (t *Table) Close() error {
	var err error
	for _, file := range t.files {
		err = errors.Join(err, file.Close())
	}
	t.files = nil
	if err != nil {
		return fault.File("close", t.name, err)
	}
	return nil
}

// Name returns the table's path as it was given.
func (t *Table) Name() string { return t.name }

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.rows }

// Names returns the columns' names, trimmed and in lower case, in the file's
// order. Index columns that have no name are left out.
func (t *Table) Names() []string { return slices.Clone(t.names) }

// Meta returns an entry of a Parquet or Arrow schema's metadata, or "".
func (t *Table) Meta(key string) string { return t.parts[0].Meta[key] }

// Places returns the file and line of each row, for messages.
func (t *Table) Places() Places { return t.places }

// Unread returns the names of the columns that no typed read has consumed.
func (t *Table) Unread() []string {
	var unread []string
	for i, name := range t.names {
		if !t.consumed[i].Load() && !slices.Contains(t.parts[0].Optional, name) {
			unread = append(unread, name)
		}
	}
	return unread
}

// decode returns the named column as consecutive chunks of cells.
func (t *Table) decode(name string) ([]*column.Column, error) {
	var chunks []*column.Column
	var values, text int64
	for _, p := range t.parts {
		indexes := p.columns[name]
		if indexes == nil {
			chunks = append(chunks, &column.Column{Len: p.Rows})
			continue
		}
		if len(indexes) > 1 {
			return nil, fault.New(fault.Scene, "%s: expected one column of this name, found several", name).At(p.name).
				Hintf("remove or rename all but one; names ignore case and surrounding space")
		}
		more, err := p.Read(indexes[0])
		if err != nil {
			return nil, inColumn(name, err).At(p.name)
		}
		chunks = append(chunks, more...)
		for i := 0; i < len(more) && len(t.parts) > 1; i++ { // a single file's reader checks these limits itself
			v, bytes := more[i].Size()
			values, text = values+v, text+bytes
			if err := t.limits.checkColumn(values, text); err != nil {
				return nil, inColumn(name, err).At(t.name)
			}
		}
	}
	t.resolveSeparators(chunks)
	return chunks, nil
}

// inColumn returns err as a fault whose message starts with a column's name.
func inColumn(name string, err error) *fault.Error {
	e := *fault.From(err, fault.Scene)
	e.Message = name + ": " + e.Message
	return &e
}
