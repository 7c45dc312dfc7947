package replay

import (
	"bytes"
	"iter"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/state"
)

// joinByKey yields the rows of a keyed table in two frames, paired by key. A row that one frame
// lacks is nil. Both sides are sorted by key, so one pass pairs them.
func joinByKey(expected, actual *state.Frame, f fieldPair) iter.Seq2[fieldview.Key, [2]*state.Value] {
	keyOf := fieldview.Keys(&actual.Schema.Fields[f[1]])
	rowOf := func(frame *state.Frame, i, row int) *state.Value {
		if row == fieldview.Rows(frame, i) {
			return nil
		}
		return new(frame.Value(i, row))
	}
	return func(yield func(fieldview.Key, [2]*state.Value) bool) {
		for i, j, more := 0, 0, true; more; {
			a, b := rowOf(expected, f[0], i), rowOf(actual, f[1], j)
			switch {
			case a == nil && b == nil:
				return
			case b == nil || a != nil && keyOf(*a).Compare(keyOf(*b)) < 0:
				more = yield(keyOf(*a), [2]*state.Value{a, nil})
				i++
			case a == nil || keyOf(*a) != keyOf(*b):
				more = yield(keyOf(*b), [2]*state.Value{nil, b})
				j++
			default:
				more = yield(keyOf(*a), [2]*state.Value{a, b})
				i, j = i+1, j+1
			}
		}
	}
}

// compareKeyed compares a keyed table by key and column.
func (c *frameDiff) compareKeyed(f fieldPair) {
	field, columns := &c.match.actual.Fields[f[1]], c.match.columnsOf(f)[1]
	table := fieldview.TableName(c.match.actual, field)
	keyColumn := max(slices.IndexFunc(columns, func(column fieldview.Column) bool { return column.Name == field.Key }), 0)
	for key, rows := range joinByKey(c.expected, c.actual, f) {
		a, b := rows[0], rows[1]
		if a == nil || b == nil {
			c.selectColumn(f, keyColumn)
			c.add(field, field.Owner, table, key.OID(), a, b)
			continue
		}
		for k := range columns {
			if bytes.Equal(columns[k].Bytes(*a), columns[k].Bytes(*b)) {
				continue
			}
			c.selectColumn(f, k)
			differs := c.add(field, field.Owner, table, key.OID(), a, b)
			if differs {
				c.columns[field] = appendNew(c.columns[field], columns[k].Name)
			}
		}
	}
}

// columnsOf returns the columns of a pair of fields, as each side has them. The two lists are alike
// in number and place, but each has its own side's step.
func (match *schemaMatch) columnsOf(f fieldPair) [2][]fieldview.Column {
	columns, known := match.columns[f]
	if known {
		return columns
	}
	columns = [2][]fieldview.Column{fieldview.Columns(&match.expected.Fields[f[0]]), fieldview.Columns(&match.actual.Fields[f[1]])}
	alike := func(a, b fieldview.Column) bool { return fieldview.SameSpan(a, b) && a.Layout.Matches(b.Layout) }
	if !slices.EqualFunc(columns[0], columns[1], alike) && !match.retyped(f) {
		columns[0] = columns[1]
	}
	match.columns[f] = columns
	return columns
}
