package replay

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/state"
)

// changedField is a field that differs, with the system that writes the differing rows.
type changedField struct {
	field  *state.Field
	system string
}

// writer returns what a report calls the system, which includes its subsystem.
func (c changedField) writer() string { return fieldview.Writer(c.field, c.system) }

// changed returns the unpaired fields, and those that must have the same bits and whose marks differ.
func (match *schemaMatch) changed(expected, actual tickHashes) []changedField {
	var changed []changedField
	for side, schema := range [2]*state.Schema{match.expected, match.actual} {
		for _, i := range match.unpaired[side] {
			changed = append(changed, changedField{&schema.Fields[i], schema.Fields[i].Owner})
		}
	}
	differs := func(m markPair) bool { return expected.marks[m.expected] != actual.marks[m.actual] }
	for _, m := range match.marks {
		f := &match.actual.Fields[m.Field]
		claimantDiffers := func(other markPair) bool { return other.Field == m.Field && other.Claimant != "" && differs(other) }
		switch {
		case !differs(m) || !match.isExact(m.fields):
		case m.Claimant != "":
			changed = append(changed, changedField{f, m.Claimant})
		case len(f.Claims) == 1:
			changed = append(changed, changedField{f, f.Claims[0].System})
		case !slices.ContainsFunc(match.marks, claimantDiffers):
			changed = append(changed, changedField{f, f.Owner})
		}
	}
	return changed
}

// inRunOrder sorts fields by when their system runs. Within one system, its subsystems come in the
// order of their declaration. Within one of those, the scene's fields come
// first and an attached world's bookkeeping tables come last. The scene and the runtime are not
// systems, so the fields that they write come after all others.
func inRunOrder(changed []changedField, schema *state.Schema) []changedField {
	order := schema.RunOrder
	systemRank := func(c changedField) int {
		if i := slices.Index(order, c.system); i >= 0 {
			return i
		}
		if c.system == state.OwnerRuntime {
			return len(order) + 1
		}
		return len(order)
	}
	subsystemRank := func(c changedField) int { // a field that names no subsystem comes last
		if i := slices.Index(schema.Subsystems, c.writer()); i >= 0 {
			return i
		}
		return len(schema.Subsystems)
	}
	fieldRank := func(c changedField) int {
		switch f := c.field; {
		case systemRank(c) >= len(order), f.Owner == state.OwnerScene:
			return 0
		case f.World != "" && f.Extent == state.Table && f.Key == "" && !fieldview.IsArray(f):
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(changed), func(a, b changedField) int {
		return cmp.Or(systemRank(a)-systemRank(b), subsystemRank(a)-subsystemRank(b), fieldRank(a)-fieldRank(b))
	})
}
