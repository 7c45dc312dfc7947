package replay

import (
	"bytes"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// pairing matches the hashed fields of a recorded schema with today's.
type schemaMatch struct {
	expected, actual *state.Schema
	// same says that both have the same hashed fields, so that state_hash decides.
	// Otherwise the shared fields do, by their marks and at checkpoints by their bytes.
	sameFields     bool
	fields         [][2]int // the shared ones, in each schema
	marks          []markPair
	added, removed []string
	// lost are the fields of systems that no longer play at all. That is a
	// difference from the start, where a system that drops a field is none.
	orphaned []changedField
}

type markPair struct {
	state.Mark       // in the actual schema
	expected, actual int
}

func matchSchemas(expected, actual *state.Schema) *schemaMatch {
	match := &schemaMatch{expected: expected, actual: actual}
	shared := func(f *state.Field, other *state.Schema) (int, bool) {
		i, found := other.Index(f.Owner, f.Name)
		return i, found && other.Fields[i].Class == state.Hashed && other.Fields[i].Layout.Matches(f.Layout)
	}
	for i := range expected.Fields {
		if f := &expected.Fields[i]; f.Class == state.Hashed {
			if j, ok := shared(f, actual); ok {
				match.fields = append(match.fields, [2]int{i, j})
			} else {
				match.removed = append(match.removed, f.FullName())
				if f.Owner != state.OwnerScene && f.Owner != state.OwnerRuntime && !slices.ContainsFunc(actual.Systems, func(s state.System) bool { return s.Name == f.Owner }) {
					match.orphaned = append(match.orphaned, changedField{f, f.Owner})
				}
			}
		}
	}
	expectedMarks := expected.Marks()
	for j, mark := range actual.Marks() {
		f := &actual.Fields[mark.Field]
		i, ok := shared(f, expected)
		if at := slices.Index(expectedMarks, state.Mark{Field: i, Claimant: mark.Claimant}); ok && at >= 0 {
			match.marks = append(match.marks, markPair{mark, at, j})
		} else if mark.Claimant == "" {
			match.added = append(match.added, f.FullName())
		}
	}
	match.sameFields = match.added == nil && match.removed == nil
	return match
}

// side is the hashes of one run at one tick.
type tickHashes struct {
	hashes state.Hashes
	marks  []uint16
}

func (match *schemaMatch) hashesAgree(expected, actual tickHashes) bool {
	if match.sameFields {
		return expected.hashes == actual.hashes
	}
	return match.orphaned == nil && expected.hashes.Pose == actual.hashes.Pose &&
		!slices.ContainsFunc(match.marks, func(m markPair) bool { return m.Claimant == "" && expected.marks[m.expected] != actual.marks[m.actual] })
}

// framesAgree compares the shared fields that both frames hold.
func (match *schemaMatch) framesAgree(expected, actual *state.Frame) bool {
	return !slices.ContainsFunc(match.fields, func(f [2]int) bool {
		a, b := expected.Columns[f[0]], actual.Columns[f[1]]
		return a != nil && b != nil && !bytes.Equal(a.Bytes(), b.Bytes())
	})
}

// suspect is a field that differs, with the system that writes the rows that do.
type changedField struct {
	field  *state.Field
	system string
}

// suspects names what the marks show to differ.
func (match *schemaMatch) changed(expected, actual tickHashes) []changedField {
	differs := func(m markPair) bool { return expected.marks[m.expected] != actual.marks[m.actual] }
	changed := slices.Clone(match.orphaned)
	for _, m := range match.marks {
		f := &match.actual.Fields[m.Field]
		claimantDiffers := func(other markPair) bool { return other.Field == m.Field && other.Claimant != "" && differs(other) }
		switch {
		case !differs(m):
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
