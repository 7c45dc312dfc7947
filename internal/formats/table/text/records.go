package text

import (
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// records collects rows of named cells, as in JSON and YAML. It is sparse: only the cells
// that are present take memory.
type records struct {
	names   []string
	indexes map[string]int
	columns [][]entry
	lines   []int32
}

type entry struct {
	text   string // "" for a null
	row    int32
	nested bool // text is a list or a mapping, as JSON
}

func newRecords() *records { return &records{indexes: map[string]int{}, lines: []int32{}} }

// addRow starts a row.
func (r *records) addRow(line int) *fault.Error {
	if len(r.lines) == column.MaxRows {
		return column.Exceeded("rows", column.MaxRows)
	}
	r.lines = append(r.lines, int32(line))
	return nil
}

// dropRow removes the last row.
func (r *records) dropRow() {
	r.lines = r.lines[:len(r.lines)-1]
	for i, cells := range r.columns {
		if last := len(cells) - 1; last >= 0 && int(cells[last].row) == len(r.lines) {
			r.columns[i] = cells[:last]
		}
	}
}

// declare returns the index of the named column, adding it if it is new.
func (r *records) declare(name string) (int, *fault.Error) {
	name = column.NormalizeName(name)
	index, known := r.indexes[name]
	if !known {
		index = len(r.names)
		if index == column.MaxColumns {
			return 0, column.Exceeded("columns", column.MaxColumns)
		}
		r.indexes[name] = index
		r.names = append(r.names, name)
		r.columns = append(r.columns, nil)
	}
	return index, nil
}

// set gives the last row a cell.
func (r *records) set(name string, cell entry) *fault.Error {
	index, err := r.declare(name)
	if err != nil {
		return err
	}
	cells := r.columns[index]
	cell.row = int32(len(r.lines) - 1)
	if len(cells) > 0 && cells[len(cells)-1].row == cell.row {
		return fault.New(fault.Scene, "%s: the row has this key twice", r.names[index]).
			Hintf("remove one; names ignore case")
	}
	r.columns[index] = append(cells, cell)
	return nil
}

func (r *records) source(format string) *column.Source {
	return &column.Source{Format: format, Names: r.names, Rows: len(r.lines), Lines: r.lines, Sparse: true, Read: r.read}
}

func (r *records) read(index int) ([]*column.Column, error) {
	rows := len(r.lines)
	c := &column.Column{Kind: column.Text, Len: rows, Texts: make([]string, rows), Nested: make([]bool, rows)}
	for _, cell := range r.columns[index] {
		c.Texts[cell.row], c.Nested[cell.row] = cell.text, cell.nested
	}
	return []*column.Column{c}, nil
}
