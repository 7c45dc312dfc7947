package table

import (
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
)

// resolveSeparators gives all the runs of a column one meaning of points and commas,
// so that how the rows are shared among files changes no number.
func (t *Table) resolveSeparators(chunks []*column.Column) {
	var files []*literal.FileNotation
	for _, p := range t.parts {
		if p.Notation != nil && p.Rows > 0 {
			files = append(files, p.Notation)
		}
	}
	var evidence literal.Evidence
	for _, c := range chunks {
		if c.Evidence != nil {
			evidence.Join(*c.Evidence)
		}
	}
	separators := evidence.Separators(files)
	for _, c := range chunks {
		if c.Evidence != nil {
			c.Separators = separators
		}
	}
}
