package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// frameDiff collects the values in which two frames differ by more than their tolerance.
type frameDiff struct {
	match            *schemaMatch
	expected, actual *state.Frame
	count            int
	changed          []changedField
	listed           map[changedField][]Difference // the first MaxListed differences of each
	rows             map[changedField]state.Runs   // the actual objects that differ
	seen             map[*state.Field]bool         // the fields whose values were at hand
	columns          map[*state.Field][]string     // the columns that differ in each keyed table

	// column is the column that is being compared, as each side has it. worst holds its tolerance and its
	// greatest difference so far, and is nil if it must have the same bits.
	column [2]*fieldview.Column
	worst  *Worst
}

// diffFrames compares the paired fields that both frames hold, and lists the values of the unpaired ones.
func diffFrames(match *schemaMatch, expected, actual *state.Frame) *frameDiff {
	c := &frameDiff{
		match: match, expected: expected, actual: actual,
		listed: map[changedField][]Difference{}, rows: map[changedField]state.Runs{}, seen: map[*state.Field]bool{},
		columns: map[*state.Field][]string{},
	}
	for side, frame := range [2]*state.Frame{expected, actual} {
		for _, i := range match.unpaired[side] {
			c.listUnpaired(side, frame, i)
		}
	}
	for _, f := range match.fields {
		a, b := expected.Columns[f[0]], actual.Columns[f[1]]
		if a == nil || b == nil || match.ignoresPair(f) {
			continue
		}
		field := &match.actual.Fields[f[1]]
		c.seen[field] = true
		c.selectColumn(f, 0)
		switch {
		case field.Extent == state.PerObject:
			c.compareObjects(f, match.objects())
		case bytes.Equal(a.Bytes(), b.Bytes()):
		case field.Key != "":
			c.compareKeyed(f)
		case field.Owner == state.OwnerRuntime && field.Name == "seats":
			c.compareSeats(f)
		default:
			c.compareRows(f)
		}
	}
	return c
}

// selectColumn chooses the column of a pair of fields that [frameDiff.add] compares.
func (c *frameDiff) selectColumn(f fieldPair, column int) {
	columns := c.match.columnsOf(f)
	c.column = [2]*fieldview.Column{&columns[0][column], &columns[1][column]}
	c.worst = nil
	if t := c.match.tolerance; t != nil && t.of[f[1]] != nil {
		c.worst = t.of[f[1]][column]
	}
}

// listUnpaired lists the values of a field that only one side has.
func (c *frameDiff) listUnpaired(side int, frame *state.Frame, i int) {
	f := &[2]*state.Schema{c.match.expected, c.match.actual}[side].Fields[i]
	whole := fieldview.Whole(f)
	c.column = [2]*fieldview.Column{&whole, &whole}
	for row := 0; frame.Columns[i] != nil && row < frame.Columns[i].Len(); row++ {
		if !frame.Has(i, row) {
			continue
		}
		var values [2]*state.Value
		values[side] = new(frame.Value(i, row))
		member, oid := rowName(f, frame.Bundle, row)
		if f.Key != "" {
			member, oid = fieldview.TableName(frame.Schema, f), fieldview.Keys(f)(*values[side]).OID()
		}
		c.add(f, f.Owner, member, oid, values[0], values[1])
		c.seen[f] = true
	}
}

// rowName returns what a report calls one row of a field; see [Difference].
func rowName(f *state.Field, b *scene.Bundle, row int) (member, oid string) {
	switch f.Extent {
	case state.PerObject:
		return b.MemberOf(scene.Row(row)).ID, b.OID(scene.Row(row))
	case state.PerWorld:
		return cmp.Or(f.World, f.Owner), ""
	default:
		return cmp.Or(f.World, f.Owner), "#" + strconv.Itoa(row)
	}
}

// compareObjects compares a per-object field.
func (c *frameDiff) compareObjects(f fieldPair, objects *objectMatch) {
	was, now := &c.match.expected.Fields[f[0]], &c.match.actual.Fields[f[1]]
	retyped := c.match.retyped(f)
	if objects.identical && !retyped && bytes.Equal(c.expected.Columns[f[0]].Bytes(), c.actual.Columns[f[1]].Bytes()) {
		return
	}
	value := func(frame *state.Frame, i int, row scene.Row) *state.Value {
		if row == scene.NoRow || !frame.Schema.Fields[i].Rows.Contains(row) {
			return nil
		}
		return new(frame.Value(i, int(row)))
	}
	// An object that exists in only one frame is listed once, under its position.
	isPosition := now.Owner == state.OwnerScene && now.Name == "position"
	for i, partner := range objects.rows {
		row := scene.Row(i)
		if partner == scene.NoRow && !isPosition ||
			partner != scene.NoRow && sameValue(c.expected.Value(f[0], i), c.actual.Value(f[1], int(partner)), retyped) {
			continue
		}
		system := now.Owner
		if partner != scene.NoRow {
			system = cmp.Or(now.ClaimedBy(partner), was.ClaimedBy(row), now.Owner)
		}
		member, oid := rowName(was, objects.expected, i)
		differs := c.add(now, system, member, oid, value(c.expected, f[0], row), value(c.actual, f[1], partner))
		if differs && partner != scene.NoRow {
			key := changedField{now, system}
			c.rows[key] = append(c.rows[key], state.Run{partner, partner + 1})
		}
	}
	for _, row := range objects.added {
		if isPosition {
			c.add(now, now.Owner, objects.actual.MemberOf(row).ID, objects.actual.OID(row), nil, value(c.actual, f[1], row))
		}
	}
}

// sameValue reports whether two rows have the same bits or, if they are of two types, the same number.
func sameValue(a, b state.Value, retyped bool) bool {
	if retyped {
		_, same := logDistance(a, b)
		return same
	}
	return bytes.Equal(a.Bytes, b.Bytes)
}

// compareRows compares a field that is not per object, row by row.
func (c *frameDiff) compareRows(f fieldPair) {
	field := &c.match.actual.Fields[f[1]]
	value := func(frame *state.Frame, i, row int) *state.Value {
		if row >= frame.Columns[i].Len() {
			return nil
		}
		return new(frame.Value(i, row))
	}
	names := c.jointNames(field)
	for row := range max(c.expected.Columns[f[0]].Len(), c.actual.Columns[f[1]].Len()) {
		a, b := value(c.expected, f[0], row), value(c.actual, f[1], row)
		if a != nil && b != nil && bytes.Equal(a.Bytes, b.Bytes) {
			continue
		}
		member, oid := rowName(field, nil, row)
		if row < len(names) {
			oid = names[row]
		}
		c.add(field, field.Owner, member, oid, a, b)
	}
}

// jointNames returns the names of a field's rows if they are joints. Version 1 of physics has
// always been reported by row, so it gets none.
func (c *frameDiff) jointNames(f *state.Field) []string {
	_, named := c.match.actual.Index(physics.System, joint.ExtraField)
	if !named || f.Owner != physics.System || !joint.HasRowForEachJoint(f.Name) {
		return nil
	}
	if c.match.joints == nil {
		c.match.joints, _ = joint.Names(c.actual.Bundle) // without them, the rows keep their numbers
	}
	return c.match.joints
}

// compareSeats compares the runtime's seats field by action instead of by row, because the field
// has no rows for actions that are at rest.
func (c *frameDiff) compareSeats(f fieldPair) {
	const key, value, seat, edges = 0, 1, 2, 3 // the parts of a row
	field := &c.match.actual.Fields[f[1]]
	if len(field.Layout) <= edges {
		c.compareRows(f)
		return
	}
	held := func(frame *state.Frame, i int, a state.Action) state.Value {
		for row := range frame.Columns[i].Len() {
			if v := frame.Value(i, row); v.Uint(key) == xxh3.HashString(a.Name) && v.Uint(seat) == uint64(a.Seat) {
				return v
			}
		}
		return state.Value{Layout: field.Layout, Bytes: make([]byte, field.Layout.Size())}
	}
	actions := slices.SortedFunc(slices.Values(slices.Concat(c.expected.Schema.Actions, c.actual.Schema.Actions)), state.CompareActions)
	for _, action := range slices.CompactFunc(actions, func(a, b state.Action) bool { return state.CompareActions(a, b) == 0 }) {
		a, b := held(c.expected, f[0], action), held(c.actual, f[1], action)
		for _, part := range []int{value, edges} {
			if a.Uint(part) != b.Uint(part) {
				c.addValues(field, field.Owner, fmt.Sprintf("seat %d", action.Seat), action.Name, new(a.Slice(part, part+1)), new(b.Slice(part, part+1)))
				break
			}
		}
	}
}

// add notes two rows whose bits differ in the selected column, and reports whether that counts as a difference.
func (c *frameDiff) add(f *state.Field, system, member, oid string, expected, actual *state.Value) bool {
	if expected != nil {
		expected = new(c.column[0].Value(*expected))
	}
	if actual != nil {
		actual = new(c.column[1].Value(*actual))
	}
	return c.addValues(f, system, member, oid, expected, actual)
}

// addValues is like add, for values that are ready to be shown.
func (c *frameDiff) addValues(f *state.Field, system, member, oid string, expected, actual *state.Value) bool {
	column := c.column[1]
	d := Difference{Member: member, OID: oid, Field: column.Name, Unit: column.Unit}
	both := expected != nil && actual != nil
	if w := c.worst; w != nil && both {
		delta, restEqual := c.deviation(f, *expected, *actual)
		d.Delta, d.Unit = min(delta, math.MaxFloat64), w.Unit
		if d.Delta > w.Delta {
			w.Delta, w.Tick, w.Member, w.OID = d.Delta, c.expected.Tick, member, oid
		}
		if restEqual && delta <= w.Tolerance {
			return false
		}
	}
	key := changedField{f, system}
	c.count++
	if len(c.listed[key]) == MaxListed {
		return true
	}
	if c.listed[key] == nil {
		c.changed = append(c.changed, key)
	}
	if expected != nil {
		d.Expected = new(expected.Clone())
	}
	if actual != nil {
		d.Actual = new(actual.Clone())
	}
	if both && c.match.isLogColumn(f) {
		d.describeLogCells()
	} else if both {
		delta, ulps := distance(*expected, *actual)
		d.Delta = cmp.Or(d.Delta, delta)
		if column.Step == 0 { // a fixed-point number is a float only for show
			d.ULPs = ulps
		}
	}
	d.System = fieldview.Writer(f, system)
	if fieldview.IsArray(f) {
		d.Element = "[" + strings.TrimPrefix(oid, "#") + "]"
	}
	c.listed[key] = append(c.listed[key], d)
	return true
}

// deviation is like the function of that name, and also takes two cells of logs, whatever their types.
func (c *frameDiff) deviation(f *state.Field, a, b state.Value) (delta float64, restEqual bool) {
	if c.match.isLogColumn(f) {
		delta, _ = logDistance(a, b)
		return delta, true
	}
	return deviation(a, b)
}

// differences returns the first MaxListed differences of some fields, in their order.
func (c *frameDiff) differences(order []changedField) []Difference {
	all := []Difference{}
	for _, key := range order {
		all = append(all, c.listed[key]...)
	}
	return all[:min(len(all), MaxListed)]
}
