package table

import (
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
)

// resolveSeparators decides what points and commas mean in a column, once for all its
// chunks. How the rows are split among files therefore changes no number.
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
