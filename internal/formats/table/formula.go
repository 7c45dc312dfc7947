package table

import (
	"encoding/json"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// Formulas reads text, and lets a formula in brackets go unquoted. A cell that YAML or
// JSON parsed as a list, such as [0, sin(time), 1], is turned back into that text.
func (t *Table) Formulas(want ColumnQuery) (Cells[string], error) { return read(t, want, formulaAt) }

func formulaAt(c *column.Column, i int) (string, bool, error) {
	if !c.IsNested(i) {
		return textAt(c, i)
	}
	list, _, err := jsonAt(c, i)
	var items []json.RawMessage
	if err != nil || json.Unmarshal([]byte(list), &items) != nil {
		return "", false, typeMismatch("text or a list", c, i)
	}
	parts := make([]string, len(items))
	for k, item := range items {
		if json.Unmarshal(item, &parts[k]) != nil {
			parts[k] = string(item)
		}
	}
	return "[" + strings.Join(parts, ", ") + "]", true, nil
}
