package table

import (
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// isIndex recognises what data frames call an index that has no name.
func isIndex(name string) bool {
	if level, ok := strings.CutPrefix(name, "__index_level_"); ok {
		return literal.AllDigits(strings.TrimSuffix(level, "__"))
	}
	return name == "" || name == "unnamed: 0" || name == "__null_dask_index__"
}

// UnnamedWarnings returns a warning for each kind of value that the table has and no
// read can reach, as its column was saved without a name.
func (t *Table) UnnamedWarnings() (warnings []*fault.Error) {
	if label, found := t.parts[0].indexLabel(); found {
		warnings = append(warnings, fault.New(fault.Scene, "nothing reads the index, which has no name and holds text such as %s", literal.Quote(label)).
			At(t.name).Hintf("name its column; in pandas, reset_index(names='oid'), or save with index=False"))
	}
	if t.unnamedFolder != "" {
		warnings = append(warnings, fault.New(fault.Scene, "nothing reads the folder's name, which may be the value of a column").
			At(t.unnamedFolder).Hintf("name such folders as in mesh=box; in pyarrow, partitioning_flavor='hive'"))
	}
	return warnings
}

// indexLabel returns a label from an index with no name that does more than number the rows.
func (p partFile) indexLabel() (string, bool) {
	for i, name := range p.Names {
		// A column with no name further right is padding, or else was given one.
		name = column.NormalizeName(name)
		if !isIndex(name) || name == "" && i > 0 {
			continue
		}
		chunks, _ := p.Read(i) // a fault in a column that is not in use is none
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
