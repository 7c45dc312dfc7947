package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// sort stably sorts the rows by the columns tagged key and order. It refuses two rows with
// the same key.
func (dr *tableBuilder) sort(b *Bundle) {
	var by, keys []*Column
	for i, c := range dr.schema {
		if c.isSortKey() {
			if dr.incomplete[i] {
				return
			}
			by = append(by, &dr.columns[i])
		}
		if c.hasOption("key") {
			keys = append(keys, &dr.columns[i])
		}
	}
	if by == nil {
		return
	}
	if keys != nil {
		if len(dr.badKeyRows) > 0 {
			dr.rows = slices.DeleteFunc(dr.rows, func(row int32) bool { return dr.badKeyRows[row] })
		}
		sortRows(dr.rows, keys)
		for i := 1; i < len(dr.rows); i++ {
			if earlier, row := dr.rows[i-1], dr.rows[i]; compareRows(keys, earlier, row) == 0 {
				dr.fail(int(row), fault.New(fault.Scene, "%s is repeated; it is first at %s", keyText(keys, int(row), b), dr.placeOf(earlier)).
					Hintf("%s", dr.repeatHint(keys[0].Name)))
			}
		}
	}
	if len(by) > len(keys) {
		sortRows(dr.rows, by)
	}
}

func (dr *tableBuilder) repeatHint(key string) string {
	timed := func(name string) bool { return name == "time" || name == "timestamp" }
	if key == "oid" && dr.schema.find("time") == nil && slices.ContainsFunc(dr.source.Names(), timed) {
		return "rows with a time are a timeline, which needs a manifest: one member lists each object once, and another has this table as its timeline"
	}
	return "keep one of the two rows, or give each its own " + key
}

// sortRows sorts rows by some columns, and then by index. It radix-sorts on a 64-bit key
// from the first column, and compares cells only among rows with equal keys.
func sortRows(rows []int32, by []*Column) {
	compare := func(a, b int32) int { return cmp.Or(compareRows(by, a, b), cmp.Compare(a, b)) }
	if slices.IsSortedFunc(rows, compare) {
		return
	}
	radixKey := radixKeyFunc(by[0], rows)
	entries := make([]keyedRow, len(rows))
	for i, row := range rows {
		entries[i] = keyedRow{radixKey(int(row)), row}
	}
	entries = radixSort(entries)
	for i, start := 0, 0; i < len(entries); i++ {
		rows[i] = entries[i].row
		if i+1 == len(entries) || entries[i+1].key != entries[i].key {
			slices.SortFunc(rows[start:i+1], compare)
			start = i + 1
		}
	}
}

type keyedRow struct {
	key uint64
	row int32
}

// radixSort is a least-significant-byte radix sort. It skips the bytes that are equal in all the keys.
func radixSort(entries []keyedRow) []keyedRow {
	var differing uint64
	for _, e := range entries {
		differing |= e.key ^ entries[0].key
	}
	scratch := make([]keyedRow, len(entries))
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var starts [257]int
		for _, e := range entries {
			starts[int(byte(e.key>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, e := range entries {
			digit := byte(e.key >> shift)
			scratch[starts[digit]] = e
			starts[digit]++
		}
		entries, scratch = scratch, entries
	}
	return entries
}

// radixKeyFunc returns a function that maps a row to a key which never decreases in the
// column's order. The key of a text is its length and first 7 bytes, after the prefix that
// all the rows share.
func radixKeyFunc(c *Column, rows []int32) func(row int) uint64 {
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
			key := uint64(len(rest)) << 56
			for i := range min(len(rest), 7) {
				key |= uint64(rest[i]) << (48 - 8*i)
			}
			return key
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
