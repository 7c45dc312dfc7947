package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/lsd/lsd/pkg/scene"
)

// memberTable is one table of a member.
type memberTable struct {
	member *scene.Member
	*scene.Data
}

// keyedRow is a row of a table, with a key that identifies it even if the rows are reordered.
type keyedRow struct {
	rowKey
	oid string
	row int // counts from 1, so that the zero value means no row
	nth int // its position among the rows for the same object, from 1
}

// rowKey identifies a row by its object or its name, and by its time if it has one.
type rowKey struct {
	object scene.Row // the row in the actual scene; see actualRow
	name   string
	time   float64
	repeat int // numbers the rows whose keys are otherwise equal
}

// keyedRows returns the rows of a table of scene b, and whether any object has more than one row.
func (d *sceneDiff) keyedRows(t memberTable, b *scene.Bundle) (rows []keyedRow, several bool) {
	oids, name, time := t.Column("oid"), t.Column("name"), t.Column("time")
	first, _ := t.member.Rows()
	repeats, counts := map[rowKey]int{}, map[rowKey]int{}
	for row := range t.Rows {
		r := keyedRow{rowKey: rowKey{object: scene.NoRow}, row: row + 1}
		switch {
		case t.Data == t.member.Params:
		case t.Data == t.member.Objects:
			r.object = first + scene.Row(row)
		case oids != nil && oids.Type == scene.TypeObject:
			r.object = scene.Row(oids.Int(row))
		case name != nil && name.Type == scene.TypeText:
			r.name, r.oid = name.Text(row), name.Text(row)
		}
		if r.object >= 0 {
			r.oid = b.OID(r.object)
			if b == d.expected {
				r.object = d.actualRow(r.object)
			}
		}
		counts[r.rowKey]++
		r.nth = counts[r.rowKey]
		if time != nil && time.Type == scene.TypeSeconds && r.object != scene.NoRow {
			r.time = time.Numbers(row)[0]
		}
		repeats[r.rowKey]++
		r.repeat = repeats[r.rowKey]
		rows = append(rows, r)
		several = several || r.nth > 1
	}
	return rows, several
}

// actualRow maps an object's row in the expected scene to its row in the actual scene. An object
// that was removed gets a unique number below −1.
func (d *sceneDiff) actualRow(row scene.Row) scene.Row {
	if partner := d.objects.rows[row]; partner != scene.NoRow {
		return partner
	}
	return -2 - row
}

func (d *sceneDiff) compareTable(at SceneChange, expected, actual memberTable) {
	if d.objects.identical && expected.Rows == actual.Rows && reflect.DeepEqual(expected.Columns, actual.Columns) {
		return
	}
	before, severalBefore := d.keyedRows(expected, d.expected)
	after, severalAfter := d.keyedRows(actual, d.actual)
	for _, pair := range outerJoin(before, after, func(r keyedRow) rowKey { return r.rowKey }) {
		was, now := pair[0].row-1, pair[1].row-1
		key := cmp.Or(pair[1], pair[0])
		at.OID = key.oid
		if severalBefore || severalAfter {
			at.Row = key.nth
		}
		if was < 0 || now < 0 {
			at.Column = "row"
			d.compareValue(at, rowJSON(expected.Data, was, d.expected), rowJSON(actual.Data, now, d.actual))
			continue
		}
		for i := range actual.Columns {
			b := &actual.Columns[i]
			if a := expected.Column(b.Name); a != nil && !d.sameCell(a, was, b, now) {
				at.Column = b.Name
				d.compareValue(at, a.JSON(was, d.expected), b.JSON(now, d.actual))
			}
		}
	}
}

func (d *sceneDiff) sameCell(a *scene.Column, i int, b *scene.Column, j int) bool {
	switch {
	case a.Type != b.Type || a.Has(i) != b.Has(j):
		return false
	case a.Type == scene.TypeText:
		return a.Text(i) == b.Text(j)
	case a.Type == scene.TypeBool:
		return a.Bool(i) == b.Bool(j)
	case a.Type == scene.TypeInteger || a.Type == scene.TypeObject && (a.Int(i) < 0 || b.Int(j) < 0):
		return a.Int(i) == b.Int(j)
	case a.Type == scene.TypeObject:
		return d.actualRow(scene.Row(a.Int(i))) == scene.Row(b.Int(j))
	}
	return slices.Equal(a.Numbers(i), b.Numbers(j))
}

// rowJSON returns a row as a JSON object with its columns in order, or nil for row −1.
func rowJSON(t *scene.Data, row int, b *scene.Bundle) json.RawMessage {
	if row < 0 {
		return nil
	}
	var cells [][]byte
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Has(row) {
			cells = append(cells, slices.Concat(toJSON(c.Name), []byte(":"), c.JSON(row, b)))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(cells, []byte(",")), []byte("}"))
}
