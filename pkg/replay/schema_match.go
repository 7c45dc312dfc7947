package replay

import (
	"bytes"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// schemaMatch matches the hashed fields of a recorded schema with those of today's schema.
type schemaMatch struct {
	expected, actual *state.Schema
	// sameFields says that both schemas have the same hashed fields, so comparing state_hash is
	// enough. Otherwise only the shared fields are compared: by their marks at every tick, and by
	// their bytes at checkpoints.
	sameFields     bool
	fields         [][2]int // each shared field's index in the expected and the actual schema
	marks          []markPair
	added, removed []string
	// orphaned holds the fields of systems that no longer play at all. A missing system is a
	// divergence at tick 0, whereas a system that only drops a field is not.
	orphaned []changedField
}

// markPair is a mark that both schemas have, with its index in each schema's list of marks.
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

// tickHashes holds the hashes and the marks of one run at one tick.
type tickHashes struct {
	hashes state.Hashes
	marks  []uint16
}

// hashesAgree reports whether two runs agree at one tick, as far as their hashes and marks can
// tell.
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

// changedField is a field that differs, with the system that writes the differing rows.
type changedField struct {
	field  *state.Field
	system string
}

// changedFields returns the fields whose marks differ, and the fields of systems that no longer
// play.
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
