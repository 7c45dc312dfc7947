package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// maxKept bounds the scene changes that are kept to choose the listed ones from.
const maxKept = 10_000

// sceneDiff gathers the differences between two scenes.
type sceneDiff struct {
	expected, actual *scene.Bundle
	sameRows         bool
	changes          []SceneChange
	count            int
}

// compareScenes fills in the scene's changes. Those to the objects in first lead.
func (c *Changes) compareScenes(expected, actual *scene.Bundle, first []Difference) {
	if expected == actual {
		return
	}
	d := &sceneDiff{expected: expected, actual: actual, sameRows: match(expected, actual).identical}
	d.value(SceneChange{Column: "up_axis"}, toJSON(expected.Up), toJSON(actual.Up))
	d.value(SceneChange{Column: "rate"}, toJSON(expected.Rate), toJSON(actual.Rate))
	d.value(SceneChange{Column: "substeps"}, toJSON(expected.Substeps), toJSON(actual.Substeps))
	var before, after []string
	for _, pair := range joined(expected.Members, actual.Members, func(m *scene.Member) string { return m.ID }) {
		if d.member(pair[0], pair[1]); pair[0] != nil && pair[1] != nil {
			before = append(before, pair[0].ID)
		}
	}
	for _, m := range actual.Members {
		if slices.Contains(before, m.ID) {
			after = append(after, m.ID)
		}
	}
	d.value(SceneChange{Column: "members"}, toJSON(before), toJSON(after))
	digest := func(f scene.File) json.RawMessage {
		if f.Name == "" {
			return nil
		}
		return toJSON(fmt.Sprintf("%d bytes, hash %v", len(f.Data), state.Hash(xxh3.Hash(f.Data))))
	}
	for _, pair := range joined(expected.Files, actual.Files, func(f scene.File) string { return f.Name }) {
		d.value(SceneChange{Port: cmp.Or(pair[0].Name, pair[1].Name), Column: "file"}, digest(pair[0]), digest(pair[1]))
	}
	slices.SortStableFunc(d.changes, func(a, b SceneChange) int { return relevance(a, first) - relevance(b, first) })
	c.Scene, c.SceneChanged = d.changes[:min(len(d.changes), MaxListed)], d.count
}

// relevance puts the changes to objects that differ first, and cosmetic ones last.
func relevance(c SceneChange, differences []Difference) int {
	switch {
	case cosmetic(c):
		return 2
	case c.OID == "" || slices.ContainsFunc(differences, func(d Difference) bool { return d.OID == c.OID }):
		return 0
	}
	return 1
}

func cosmetic(c SceneChange) bool {
	return slices.Contains([]string{"name", "color", "shader", "scene_id"}, c.Column)
}

// joined pairs the items of two lists by key. An item with no partner is paired with the zero value.
func joined[T any, K comparable](expected, actual []T, key func(T) K) [][2]T {
	pairs, places := make([][2]T, len(expected)), make(map[K]int, len(expected))
	for i, item := range expected {
		pairs[i][0], places[key(item)] = item, i
	}
	for _, item := range actual {
		i, found := places[key(item)]
		if !found {
			i, pairs = len(pairs), append(pairs, [2]T{})
		}
		pairs[i][1] = item
	}
	return pairs
}

func (d *sceneDiff) value(at SceneChange, expected, actual json.RawMessage) {
	if bytes.Equal(expected, actual) {
		return
	}
	if d.count++; len(d.changes) < maxKept {
		at.Expected, at.Actual = expected, actual
		d.changes = append(d.changes, at)
	}
}

func (d *sceneDiff) member(expected, actual *scene.Member) {
	role := func(m *scene.Member) json.RawMessage {
		if m == nil {
			return nil
		}
		return toJSON(m.Role)
	}
	id := cmp.Or(expected, actual).ID
	if d.value(SceneChange{Member: id, Column: "role"}, role(expected), role(actual)); !bytes.Equal(role(expected), role(actual)) {
		return
	}
	if expected.Window.Ticks(d.expected.Rate) != actual.Window.Ticks(d.actual.Rate) {
		d.value(SceneChange{Member: id, Column: "window"}, toJSON(expected.Window), toJSON(actual.Window))
	}
	tables := func(m *scene.Member) []*scene.Data {
		return slices.DeleteFunc(append([]*scene.Data{m.Params, m.Objects}, m.Tables...), func(t *scene.Data) bool { return t == nil })
	}
	for _, pair := range joined(tables(expected), tables(actual), func(t *scene.Data) string { return t.Port }) {
		empty := &scene.Data{}
		d.table(SceneChange{Member: id, Port: cmp.Or(pair[0], pair[1]).Port}, cmp.Or(pair[0], empty), cmp.Or(pair[1], empty), pair[0] != nil && pair[0] == expected.Params)
	}
}

// keyedRow is a row of a table, known by its object and by which of that object's rows it is.
type keyedRow struct {
	rowKey
	row int // from 1, so that the zero value is no row
}

type rowKey struct {
	member, oid string
	nth         int
}

func keyedRows(t *scene.Data, b *scene.Bundle, anonymous bool) (rows []keyedRow, repeats bool) {
	key := cmp.Or(t.Column("oid"), t.Column("name"))
	seen := map[rowKey]int{}
	for row := range t.Rows {
		var k rowKey
		switch {
		case key == nil || anonymous:
		case key.Type == scene.TypeText:
			k.oid = key.Text(row)
		case key.Type == scene.TypeObject && key.Int(row) >= 0:
			k.member, k.oid = b.MemberOf(scene.Row(key.Int(row))).ID, b.OID(scene.Row(key.Int(row)))
		}
		seen[k]++
		k.nth = seen[k]
		rows, repeats = append(rows, keyedRow{k, row + 1}), repeats || k.nth > 1
	}
	return rows, repeats
}

func (d *sceneDiff) table(at SceneChange, expected, actual *scene.Data, params bool) {
	if d.sameRows && expected.Rows == actual.Rows && reflect.DeepEqual(expected.Columns, actual.Columns) {
		return
	}
	before, repeatsBefore := keyedRows(expected, d.expected, params)
	after, repeatsAfter := keyedRows(actual, d.actual, params)
	for _, pair := range joined(before, after, func(r keyedRow) rowKey { return r.rowKey }) {
		was, now, key := pair[0].row-1, pair[1].row-1, cmp.Or(pair[0], pair[1])
		if at.OID = key.oid; repeatsBefore || repeatsAfter {
			at.Row = key.nth
		}
		if was < 0 || now < 0 {
			at.Column = "row"
			d.value(at, rowJSON(expected, was, d.expected), rowJSON(actual, now, d.actual))
			continue
		}
		for i := range actual.Columns {
			b := &actual.Columns[i]
			if a := expected.Column(b.Name); a != nil && !d.sameCell(a, was, b, now) {
				at.Column = b.Name
				d.value(at, a.JSON(was, d.expected), b.JSON(now, d.actual))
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
		x, y := scene.Row(a.Int(i)), scene.Row(b.Int(j))
		return d.expected.OID(x) == d.actual.OID(y) && d.expected.MemberOf(x).ID == d.actual.MemberOf(y).ID
	}
	return slices.Equal(a.Numbers(i), b.Numbers(j))
}

// rowJSON returns a row as an object with its columns in order, or nil for row −1.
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

// toJSON is for values that always have a JSON form.
func toJSON[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// compareVersions fills in the systems that both play, at different versions.
func (c *Changes) compareVersions(expected, actual *state.Schema) {
	if expected.Version != actual.Version {
		c.Version = append(c.Version, VersionChange{state.OwnerRuntime, expected.Version, actual.Version})
	}
	for _, pair := range joined(expected.Systems, actual.Systems, func(s state.System) string { return s.Name }) {
		if pair[0].Name == pair[1].Name && pair[0].Version != pair[1].Version {
			c.Version = append(c.Version, VersionChange{pair[0].Name, pair[0].Version, pair[1].Version})
		}
	}
}
