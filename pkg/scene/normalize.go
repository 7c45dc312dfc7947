package scene

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
)

// normalizeCells repairs what data tools do to a column of oids or choices that has gaps.
// R and SQL fill the gaps with NA or NULL, and pandas turns the oid 7 into 7.0. A cell
// that is already a valid oid or choice is left alone.
func (dr *tableBuilder) normalizeCells(b *Bundle) {
	names := func(text string) bool {
		_, matches := b.search(text)
		return matches > 0 || b.prefabsWith(text) != nil
	}
	for i, c := range dr.schema {
		col := &dr.columns[i]
		valid := names
		switch {
		case col.Set == nil:
			continue
		case c.Type == TypeText && (c.Choices != nil || c.hasOption("skip")):
			valid = func(text string) bool {
				return slices.ContainsFunc(c.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
			}
		case c.Type != TypeObject || b == nil:
			continue
		}
		for row, text := range col.Texts {
			if whole, float := strings.CutSuffix(text, ".0"); float && c.Type == TypeObject && !names(text) && names(whole) {
				col.Texts[row] = whole
			} else if col.Set[row] && table.IsMissing(text) && !valid(text) {
				col.Texts[row] = ""
				col.Set[row] = false
			}
		}
	}
}
