package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// maxKept limits how many scene changes are kept in memory. A report lists the most relevant of
// them.
const maxKept = 10_000

// sceneDiff collects the differences between two scenes.
type sceneDiff struct {
	expected, actual *scene.Bundle
	objects          *objectMatch
	changes          []SceneChange
	count            int
}

// compareRates reports a change of the rate, or of the step if either scene has no whole rate.
func (d *sceneDiff) compareRates(expected, actual scene.Rate) {
	if expected.Step() == 0 && actual.Step() == 0 {
		d.compareValue(SceneChange{Column: "rate"}, toJSON(expected), toJSON(actual))
		return
	}
	step := func(r scene.Rate) string {
		if r.Step() == 0 {
			return fmt.Sprintf("1/%d s", r)
		}
		return r.Step().String()
	}
	d.compareValue(SceneChange{Column: "step"}, toJSON(step(expected)), toJSON(step(actual)))
}

// compareScenes fills in c.Scene and c.SceneChanged. Changes to the objects named in first are
// listed first.
func (c *Changes) compareScenes(expected, actual *scene.Bundle, first []Difference) {
	if expected == actual {
		return
	}
	d := &sceneDiff{expected: expected, actual: actual, objects: matchObjects(expected, actual)}
	d.compareValue(SceneChange{Column: "up_axis"}, toJSON(expected.Up), toJSON(actual.Up))
	d.compareRates(expected.Rate, actual.Rate)
	d.compareValue(SceneChange{Column: "substeps"}, toJSON(expected.Substeps), toJSON(actual.Substeps))
	var before, after []string
	for _, pair := range pairMembers(expected.Members, actual.Members) {
		d.compareMember(pair[0], pair[1])
		if pair[0] != nil && pair[1] != nil {
			before = append(before, pair[1].ID)
		}
	}
	for _, m := range actual.Members {
		if slices.Contains(before, m.ID) {
			after = append(after, m.ID)
		}
	}
	d.compareValue(SceneChange{Column: "members"}, toJSON(before), toJSON(after))
	digest := func(f scene.File) json.RawMessage {
		if f.Name == "" {
			return nil
		}
		return toJSON(fmt.Sprintf("%d bytes, hash %v", len(f.Data), state.Hash(xxh3.Hash(f.Data))))
	}
	for _, pair := range outerJoin(expected.Files, actual.Files, func(f scene.File) string { return f.Name }) {
		if names := strings.Join(gltf.MarkedFor(pair[0].Data, pair[1].Data), ", "); names != "" { // nobody edited the file
			d.compareValue(SceneChange{Port: pair[0].Name, Column: "extensions"}, toJSON("ignored by release 1"), toJSON("honoured: "+names))
			continue
		}
		d.compareValue(SceneChange{Port: cmp.Or(pair[0].Name, pair[1].Name), Column: "file"}, digest(pair[0]), digest(pair[1]))
	}
	slices.SortStableFunc(d.changes, func(a, b SceneChange) int { return relevance(a, first) - relevance(b, first) })
	c.Scene, c.SceneChanged = d.changes[:min(len(d.changes), MaxListed)], d.count
}

// relevance returns a change's sort key. Changes to the whole scene or to an object whose state
// differs come first, and cosmetic changes come last.
func relevance(c SceneChange, differences []Difference) int {
	switch {
	case cosmetic(c):
		return 2
	case c.OID == "" || slices.ContainsFunc(differences, func(d Difference) bool { return d.OID == c.OID }):
		return 0
	}
	return 1
}

// cosmetic reports whether a change only affects how something is named or drawn.
func cosmetic(c SceneChange) bool {
	return slices.Contains([]string{"name", "color", "shader", "scene_id", "id", "oid"}, c.Column)
}

// outerJoin pairs the items of two lists by key. An item with no partner is paired with the zero
// value.
func outerJoin[T any, K comparable](expected, actual []T, key func(T) K) [][2]T {
	pairs, indexOf := make([][2]T, len(expected)), make(map[K]int, len(expected))
	for i, item := range expected {
		pairs[i][0] = item
		indexOf[key(item)] = i
	}
	for _, item := range actual {
		i, found := indexOf[key(item)]
		if !found {
			i = len(pairs)
			pairs = append(pairs, [2]T{})
		}
		pairs[i][1] = item
	}
	return pairs
}

// pairMembers pairs members by id. A removed member is then paired with an added member of the same
// role, because it has probably been renamed.
func pairMembers(expected, actual []*scene.Member) [][2]*scene.Member {
	pairs := outerJoin(expected, actual, func(m *scene.Member) string { return m.ID })
	for i := range expected {
		renamed := func(p [2]*scene.Member) bool { return p[0] == nil && p[1].Role == expected[i].Role }
		k := slices.IndexFunc(pairs, renamed)
		if pairs[i][1] == nil && k >= 0 {
			pairs[i][1] = pairs[k][1]
			pairs = slices.Delete(pairs, k, k+1)
		}
	}
	return pairs
}

// compareValue adds a change at the given place if the two values differ.
func (d *sceneDiff) compareValue(at SceneChange, expected, actual json.RawMessage) {
	if bytes.Equal(expected, actual) {
		return
	}
	d.count++
	if len(d.changes) < maxKept {
		at.Expected, at.Actual = expected, actual
		d.changes = append(d.changes, at)
	}
}

// compareMember compares two members. One of them is nil if the member was added or removed.
func (d *sceneDiff) compareMember(expected, actual *scene.Member) {
	role := func(m *scene.Member) json.RawMessage {
		if m == nil {
			return nil
		}
		return toJSON(m.Role)
	}
	id := cmp.Or(actual, expected).ID
	d.compareValue(SceneChange{Member: id, Column: "role"}, role(expected), role(actual))
	if !bytes.Equal(role(expected), role(actual)) {
		return
	}
	d.compareValue(SceneChange{Member: id, Column: "id"}, toJSON(expected.ID), toJSON(actual.ID))
	if expected.Window.Ticks(d.expected.Rate) != actual.Window.Ticks(d.actual.Rate) {
		d.compareValue(SceneChange{Member: id, Column: "window"}, toJSON(expected.Window), toJSON(actual.Window))
	}
	if expected.Program != nil && actual.Program != nil {
		d.compareProgramParams(expected, actual)
		return
	}
	tables := func(m *scene.Member) []*scene.Data {
		return slices.DeleteFunc(append([]*scene.Data{m.Params, m.Objects}, m.Tables...), func(t *scene.Data) bool { return t == nil })
	}
	for _, pair := range outerJoin(tables(expected), tables(actual), func(t *scene.Data) string { return t.Port }) {
		empty := &scene.Data{}
		d.compareTable(SceneChange{Member: id, Port: cmp.Or(pair[0], pair[1]).Port}, memberTable{expected, cmp.Or(pair[0], empty)}, memberTable{actual, cmp.Or(pair[1], empty)})
	}
}

// compareProgramParams compares all that a scene says about a program. Its objects and shapes come
// from its code. Unlike a system's, its parameters are only those that were given.
func (d *sceneDiff) compareProgramParams(expected, actual *scene.Member) {
	columns := func(m *scene.Member) []scene.Column { return cmp.Or(m.Params, &scene.Data{}).Columns }
	value := func(c scene.Column, b *scene.Bundle) json.RawMessage {
		if c.Type == "" {
			return nil
		}
		return c.JSON(0, b)
	}
	for _, pair := range outerJoin(columns(expected), columns(actual), func(c scene.Column) string { return c.Name }) {
		if name := cmp.Or(pair[0].Name, pair[1].Name); name != "timeout" { // that one cannot change a run's state
			d.compareValue(SceneChange{Member: actual.ID, Port: "params", Column: name}, value(pair[0], d.expected), value(pair[1], d.actual))
		}
	}
}

// toJSON encodes a value whose encoding cannot fail.
func toJSON[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// compareVersions fills in c.Version with the systems that both runs play, but at different
// versions.
func (c *Changes) compareVersions(expected, actual *state.Schema) {
	if expected.Version != actual.Version {
		c.Version = append(c.Version, VersionChange{state.OwnerRuntime, expected.Version, actual.Version})
	}
	for _, pair := range outerJoin(expected.Systems, actual.Systems, func(s state.System) string { return s.Name }) {
		if pair[0].Name == pair[1].Name && pair[0].Version != pair[1].Version {
			c.Version = append(c.Version, VersionChange{pair[0].Name, pair[0].Version, pair[1].Version})
		}
	}
}
