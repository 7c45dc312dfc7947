package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// objectMatch pairs the objects of two scenes by member and oid.
type objectMatch struct {
	expected, actual *scene.Bundle
	rows             []scene.Row // for each expected row, the actual one or NoRow
	added            []scene.Row // actual rows with no partner
	identical        bool        // every object has the same row in both scenes
}

func matchObjects(expected, actual *scene.Bundle) *objectMatch {
	m := &objectMatch{expected: expected, actual: actual, rows: make([]scene.Row, expected.Len()), identical: expected.Len() == actual.Len()}
	taken := make([]bool, actual.Len())
	for _, member := range expected.Members {
		other := actual.Member(member.ID)
		lo, hi := member.Rows()
		for row := lo; row < hi; row++ {
			partner, oid := scene.NoRow, expected.OID(row)
			switch {
			case other == nil:
			case int(row) < actual.Len() && actual.MemberOf(row) == other && actual.OID(row) == oid:
				partner = row
			default:
				partner, _ = other.Row(oid)
			}
			m.rows[row] = partner
			m.identical = m.identical && partner == row
			if partner != scene.NoRow {
				taken[partner] = true
			}
		}
	}
	// Two unmatched objects in the same row are taken to be one object that was renamed.
	if !m.identical && expected.Len() == actual.Len() {
		m.identical = true
		for row, partner := range m.rows {
			if partner == scene.NoRow && !taken[row] {
				m.rows[row] = scene.Row(row)
				taken[row] = true
			}
			m.identical = m.identical && m.rows[row] == scene.Row(row)
		}
	}
	for row, has := range taken {
		if !has {
			m.added = append(m.added, scene.Row(row))
		}
	}
	return m
}

// frameDiff collects the values in which two frames differ.
type frameDiff struct {
	expected, actual *state.Frame
	count            int
	listed           map[[2]string][]Difference // the first MaxListed differences of each system and field
	changed          []changedField
}

// diffFrames compares the shared hashed fields that both frames hold.
func diffFrames(p *schemaMatch, expected, actual *state.Frame) *frameDiff {
	c := &frameDiff{expected: expected, actual: actual, listed: map[[2]string][]Difference{}}
	objects := matchObjects(expected.Bundle, actual.Bundle)
	for _, f := range p.fields {
		a, b := expected.Columns[f[0]], actual.Columns[f[1]]
		field := &actual.Schema.Fields[f[1]]
		switch {
		case a == nil || b == nil:
		case field.Extent == state.PerObject:
			c.compareObjects(f, objects)
		case bytes.Equal(a.Bytes(), b.Bytes()):
		case field.Owner == state.OwnerRuntime && field.Name == "seats":
			c.compareSeats(f)
		default:
			c.compareRows(f)
		}
	}
	return c
}

// compareObjects compares a per-object field. f holds the field's index in the expected and the
// actual schema.
func (c *frameDiff) compareObjects(f [2]int, objects *objectMatch) {
	was, now := &c.expected.Schema.Fields[f[0]], &c.actual.Schema.Fields[f[1]]
	if objects.identical && bytes.Equal(c.expected.Columns[f[0]].Bytes(), c.actual.Columns[f[1]].Bytes()) {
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
			partner != scene.NoRow && bytes.Equal(c.expected.Value(f[0], i).Bytes, c.actual.Value(f[1], int(partner)).Bytes) {
			continue
		}
		system := now.Owner
		if partner != scene.NoRow {
			system = cmp.Or(now.ClaimedBy(partner), was.ClaimedBy(row), now.Owner)
		}
		c.add(now, system, objects.expected.MemberOf(row).ID, objects.expected.OID(row), value(c.expected, f[0], row), value(c.actual, f[1], partner))
	}
	for _, row := range objects.added {
		if isPosition {
			c.add(now, now.Owner, objects.actual.MemberOf(row).ID, objects.actual.OID(row), nil, value(c.actual, f[1], row))
		}
	}
}

// compareRows compares a field that is not per object, row by row.
func (c *frameDiff) compareRows(f [2]int) {
	field := &c.actual.Schema.Fields[f[1]]
	value := func(frame *state.Frame, i, row int) *state.Value {
		if row >= frame.Columns[i].Len() {
			return nil
		}
		return new(frame.Value(i, row))
	}
	for row := range max(c.expected.Columns[f[0]].Len(), c.actual.Columns[f[1]].Len()) {
		a, b := value(c.expected, f[0], row), value(c.actual, f[1], row)
		if a != nil && b != nil && bytes.Equal(a.Bytes, b.Bytes) {
			continue
		}
		oid := "#" + strconv.Itoa(row)
		if field.Extent == state.PerWorld {
			oid = ""
		}
		c.add(field, field.Owner, cmp.Or(field.World, field.Owner), oid, a, b)
	}
}

// compareSeats compares the runtime's seats field by action instead of by row, because the field
// has no rows for actions that are at rest.
func (c *frameDiff) compareSeats(f [2]int) {
	const key, value, seat, edges = 0, 1, 2, 3 // the parts of a row
	field := &c.actual.Schema.Fields[f[1]]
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
				c.add(field, field.Owner, fmt.Sprintf("seat %d", action.Seat), action.Name, new(a.Slice(part, part+1)), new(b.Slice(part, part+1)))
				break
			}
		}
	}
}

func (c *frameDiff) add(f *state.Field, system, member, oid string, expected, actual *state.Value) {
	key := [2]string{system, f.FullName()}
	c.count++
	if len(c.listed[key]) == MaxListed {
		return
	}
	if c.listed[key] == nil {
		c.changed = append(c.changed, changedField{f, system})
	}
	d := Difference{Member: member, OID: oid, Field: f.ShortName(), System: system, Unit: f.Info.Unit}
	if expected != nil {
		d.Expected = new(expected.Clone())
	}
	if actual != nil {
		d.Actual = new(actual.Clone())
	}
	if expected != nil && actual != nil {
		d.Delta, d.ULPs = distance(*expected, *actual)
	}
	c.listed[key] = append(c.listed[key], d)
}

// differences returns the first MaxListed differences, in the run order of their systems.
func (c *frameDiff) differences() []Difference {
	all := []Difference{}
	for _, s := range inRunOrder(c.changed, c.actual.Schema) {
		all = append(all, c.listed[[2]string{s.system, s.field.FullName()}]...)
	}
	return all[:min(len(all), MaxListed)]
}

// inRunOrder sorts fields by when their system runs. Within one system, the scene's fields come
// first and an attached world's bookkeeping tables come last. The scene and the runtime are not
// systems, so the fields that they write come after all others.
func inRunOrder(changed []changedField, schema *state.Schema) []changedField {
	order := schema.RunOrder
	rank := func(s changedField) int {
		i := slices.Index(order, s.system)
		switch {
		case s.system == state.OwnerRuntime:
			return 3*len(order) + 1
		case i < 0:
			return 3 * len(order)
		case s.field.Owner == state.OwnerScene:
			return 3 * i
		case s.field.World != "" && s.field.Extent == state.Table:
			return 3*i + 2
		}
		return 3*i + 1
	}
	return slices.SortedStableFunc(slices.Values(changed), func(a, b changedField) int { return rank(a) - rank(b) })
}

// distance returns the largest difference between the components of two values, both as a number
// and in units in the last place.
func distance(a, b state.Value) (delta float64, ulps uint64) {
	for i, p := range a.Layout {
		if d := math.Abs(a.Float(i) - b.Float(i)); d > delta {
			delta = min(d, math.MaxFloat64)
		}
		if p.Kind == ecs.Float64 || p.Kind == ecs.Float32 {
			x, y := ordinal(a.Uint(i), p.Kind), ordinal(b.Uint(i), p.Kind)
			ulps = max(ulps, max(x, y)-min(x, y))
		}
	}
	return delta, ulps
}

// ordinal maps a float's bits to an integer that increases by one from each float to the next. Both
// zeros map to the same integer.
func ordinal(bits uint64, kind ecs.Kind) uint64 {
	sign := uint64(1) << (8*kind.Size() - 1)
	if bits&sign != 0 {
		return sign - bits&^sign
	}
	return sign + bits
}
