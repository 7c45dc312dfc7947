package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// sort puts the rows in the order of the key and order columns, keeps the
// file's order among equals, and refuses two rows with one key.
func (sh *sheet) sort(b *Bundle) {
	var by, keys []*Column
	for i, c := range sh.schema {
		if c.sorts() {
			if sh.spoilt[i] {
				return
			}
			by = append(by, &sh.columns[i])
		}
		if c.is("key") {
			keys = append(keys, &sh.columns[i])
		}
	}
	if by == nil {
		return
	}
	if keys != nil {
		if len(sh.keyless) > 0 {
			sh.rows = slices.DeleteFunc(sh.rows, func(row int32) bool { return sh.keyless[row] })
		}
		sortRows(sh.rows, keys)
		for i := 1; i < len(sh.rows); i++ {
			if earlier, row := sh.rows[i-1], sh.rows[i]; compareRows(keys, earlier, row) == 0 {
				sh.fail(int(row), fault.New(fault.Scene, "%s is repeated; it is first at %s", keyText(keys, int(row), b), sh.source.Places().At(int(earlier))).
					Hintf("%s", sh.repeatHint(keys[0].Name)))
			}
		}
	}
	if len(by) > len(keys) {
		sortRows(sh.rows, by)
	}
}

func (sh *sheet) repeatHint(key string) string {
	timed := func(name string) bool { return name == "time" || name == "timestamp" }
	if key == "oid" && sh.schema.find("time") == nil && slices.ContainsFunc(sh.source.Names(), timed) {
		return "rows with a time are a timeline, which needs a manifest: one member lists each object once, and another has this table as its timeline"
	}
	return "keep one of the two rows, or give each its own " + key
}

// sortRows sorts by a 64-bit summary of the first column, which settles nearly
// every comparison without a look at the cells.
func sortRows(rows []int32, by []*Column) {
	compare := func(a, b int32) int { return cmp.Or(compareRows(by, a, b), cmp.Compare(a, b)) }
	if slices.IsSortedFunc(rows, compare) {
		return
	}
	type entry struct {
		summary uint64
		row     int32
	}
	summarize := summarizer(by[0], rows)
	entries := make([]entry, len(rows))
	for i, row := range rows {
		entries[i] = entry{summarize(int(row)), row}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.summary != b.summary {
			return cmp.Compare(a.summary, b.summary)
		}
		return compare(a.row, b.row)
	})
	for i, e := range entries {
		rows[i] = e.row
	}
}

// summarizer returns a function that never falls where the column's order rises.
func summarizer(c *Column, rows []int32) func(row int) uint64 {
	switch c.Type {
	case TypeObject, TypeInteger:
		return func(row int) uint64 { return uint64(c.Int(row)) ^ 1<<63 }
	case TypeText:
		shared := c.Text(int(rows[0]))
		for _, row := range rows {
			for !strings.HasPrefix(c.Text(int(row)), shared) {
				shared = shared[:len(shared)-1]
			}
		}
		return func(row int) uint64 {
			rest := c.Text(row)[len(shared):]
			if len(rest) >= 0xff {
				return 0xff << 56
			}
			summary := uint64(len(rest)) << 56
			for i := range min(len(rest), 7) {
				summary |= uint64(rest[i]) << (48 - 8*i)
			}
			return summary
		}
	default:
		return func(int) uint64 { return 0 }
	}
}

func compareRows(by []*Column, a, b int32) int {
	for _, c := range by {
		var order int
		switch c.Type {
		case TypeObject, TypeInteger:
			order = cmp.Compare(c.Int(int(a)), c.Int(int(b)))
		case TypeText:
			order = compareOIDs(c.Text(int(a)), c.Text(int(b)))
		default:
			order = cmp.Compare(c.Numbers(int(a))[0], c.Numbers(int(b))[0])
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func keyText(keys []*Column, row int, b *Bundle) string {
	parts := make([]string, len(keys))
	for i, c := range keys {
		parts[i] = fmt.Sprintf("%s %s", c.Name, c.JSON(row, b))
	}
	return strings.Join(parts, " with ")
}
