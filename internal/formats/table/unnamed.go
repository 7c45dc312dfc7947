package table

import (
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// isIndex recognises the column names that pandas and Dask give to an unnamed index.
func isIndex(name string) bool {
	if level, ok := strings.CutPrefix(name, "__index_level_"); ok {
		return literal.AllDigits(strings.TrimSuffix(level, "__"))
	}
	return name == "" || name == "unnamed: 0" || name == "__null_dask_index__"
}

// UnnamedWarnings warns of data that no read can reach because it was saved without a
// column name: a pandas index that holds text, or a subfolder that is not named
// column=value. It also warns if columns with no names may have been given the wrong ones.
func (t *Table) UnnamedWarnings() (warnings []*fault.Error) {
	if label, found := t.parts[0].indexLabel(); found {
		warnings = append(warnings, fault.New(fault.Scene, "nothing reads the index, which has no name and holds text such as %s", literal.Quote(label)).
			At(t.name).Hintf("name its column; in pandas, reset_index(names='oid'), or save with index=False"))
	}
	if doubt := t.parts[0].Doubt; doubt != nil {
		warnings = append(warnings, doubt.Warning.At(t.places.At(doubt.Row)))
	}
	if t.unnamedFolder != "" {
		warnings = append(warnings, fault.New(fault.Scene, "nothing reads the folder's name, which may be the value of a column").
			At(t.unnamedFolder).Hintf("name such folders as in mesh=box; in pyarrow, partitioning_flavor='hive'"))
	}
	return warnings
}

// indexLabel returns a value of an unnamed index that is text, and so is more than a row number.
func (p partFile) indexLabel() (string, bool) {
	for i, name := range p.Names {
		// Only the first column can be an index with an empty name. A later one is padding.
		name = column.NormalizeName(name)
		if !isIndex(name) || name == "" && i > 0 {
			continue
		}
		chunks, _ := p.Read(i) // a fault in an unused column is ignored
		for _, c := range chunks {
			for _, label := range c.Texts {
				if label != "" && !literal.IsNumber(label) {
					return label, true
				}
			}
		}
	}
	return "", false
}
