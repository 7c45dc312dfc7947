package replay

import (
	"bytes"
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// schemaMatch pairs the hashed fields of a recorded schema with those of today's schema.
type schemaMatch struct {
	expected, actual *state.Schema
	objects          func() *objectMatch
	// sameFields says that both schemas have the same hashed fields, so comparing state_hash is enough.
	sameFields bool
	// added and removed name the fields that the other schema lacks, or has with another type.
	added, removed []string

	fields []fieldPair // in the order of the expected schema
	marks  []markPair
	// unpaired are the fields of each schema that have no partner and count as a difference.
	unpaired [2][]int

	named   []fieldPair // the pairs that have the same name
	renames []rename
	extra   []int // the actual fields that have no expected field of the same name and type
	// extraDiffers says that a field of extra counts as a difference, as it does between two traces.
	extraDiffers bool
	logs         bool       // both traces are imported; see imported.go
	tolerance    *tolerance // nil for a comparison bit for bit
	joints       []string   // the names of the actual scene's joints, once a difference has needed them

	columns map[fieldPair][2][]fieldview.Column // caches [schemaMatch.columnsOf]
}

// fieldPair is the index of one field in the expected schema, and then in the actual one.
type fieldPair [2]int

// markPair is a mark that both schemas have, with its index in each schema's list of marks.
type markPair struct {
	state.Mark       // in the actual schema
	fields           fieldPair
	expected, actual int
}

// matchSchemas matches two schemas of one scene.
func matchSchemas(expected, actual *state.Schema, b *scene.Bundle) *schemaMatch {
	return matchRuns(expected, actual, b, b)
}

// matchRuns matches the schemas of two runs, and their objects when those are first asked for.
func matchRuns(expected, actual *state.Schema, expectedScene, actualScene *scene.Bundle) *schemaMatch {
	match := &schemaMatch{expected: expected, actual: actual, columns: map[fieldPair][2][]fieldview.Column{}}
	match.objects = sync.OnceValue(func() *objectMatch { return matchObjects(expectedScene, actualScene) })
	partner := func(f *state.Field, other *state.Schema) (int, bool) {
		i, found := other.Index(f.Owner, f.Name)
		return i, found && sameType(f, &other.Fields[i])
	}
	for j := range actual.Fields {
		f := &actual.Fields[j]
		if _, found := partner(f, expected); f.Class == state.Hashed && !found {
			match.added = append(match.added, f.FullName())
			match.extra = append(match.extra, j)
		}
	}
	for i := range expected.Fields {
		f := &expected.Fields[i]
		j, found := partner(f, actual)
		switch {
		case f.Class != state.Hashed:
		case found:
			match.named = append(match.named, fieldPair{i, j})
		default:
			match.removed = append(match.removed, f.FullName())
			match.renames = append(match.renames, match.newRename(i))
		}
	}
	match.sameFields = match.added == nil && match.removed == nil
	match.pairFields()
	return match
}

// sameType reports whether two fields are both hashed and hold the same kind of rows.
func sameType(a, b *state.Field) bool {
	return a.Class == state.Hashed && b.Class == state.Hashed && a.Extent == b.Extent && a.Layout.Matches(b.Layout) && !partsMoved(a.Layout, b.Layout)
}

// partsMoved reports whether a named part of a struct is at another place in the second layout. The
// same bytes are then other values. A part that only has a new name has not moved.
func partsMoved(a, b ecs.Layout) bool {
	for i, part := range a {
		if part.Name != b[i].Name && slices.ContainsFunc(b, func(p ecs.Part) bool { return p.Name == part.Name }) {
			return true
		}
	}
	return false
}

// pairFields works out the pairs of fields and of marks from the names and the present choice of renames.
func (match *schemaMatch) pairFields() {
	match.fields = slices.Clone(match.named)
	match.unpaired = [2][]int{}
	for k, j := range match.chooseRenames() {
		if i := match.renames[k].expected; j >= 0 {
			match.fields = append(match.fields, fieldPair{i, j})
		} else if !match.ignores(&match.expected.Fields[i]) {
			match.unpaired[0] = append(match.unpaired[0], i)
		}
	}
	slices.SortFunc(match.fields, func(a, b fieldPair) int { return a[0] - b[0] })
	pairOf := map[int]fieldPair{} // by actual field
	for _, pair := range match.fields {
		pairOf[pair[1]] = pair
	}
	for _, j := range match.extra {
		f := &match.actual.Fields[j]
		_, paired := pairOf[j]
		retyped := slices.Contains(match.removed, f.FullName())
		if !paired && (match.extraDiffers || retyped) && !match.ignores(f) {
			match.unpaired[1] = append(match.unpaired[1], j)
		}
	}
	expectedMarks := markIndices(match.expected)
	match.marks = nil
	for j, mark := range match.actual.Marks() {
		pair, paired := pairOf[mark.Field]
		if i, found := expectedMarks[state.Mark{Field: pair[0], Claimant: mark.Claimant}]; paired && found && !match.retyped(pair) {
			match.marks = append(match.marks, markPair{mark, pair, i, j})
		}
	}
}

func markIndices(s *state.Schema) map[state.Mark]int {
	indices := map[state.Mark]int{}
	for i, mark := range s.Marks() {
		indices[mark] = i
	}
	return indices
}

// ignores reports whether a field is left out of the comparison altogether.
func (match *schemaMatch) ignores(f *state.Field) bool {
	return match.tolerance != nil && f.SolverMemory
}

// ignoresPair is like ignores for both sides, since release 1 did not mark a solver's memory.
func (match *schemaMatch) ignoresPair(pair fieldPair) bool {
	return match.ignores(&match.expected.Fields[pair[0]]) || match.ignores(&match.actual.Fields[pair[1]])
}

// isExact reports whether a pair of fields must have the same bits.
func (match *schemaMatch) isExact(pair fieldPair) bool {
	return match.tolerance == nil || !match.ignoresPair(pair) && match.tolerance.of[pair[1]] == nil
}

func (match *schemaMatch) hasUnpaired() bool {
	return match.unpaired[0] != nil || match.unpaired[1] != nil
}

// tickHashes holds the hashes and the marks of one run at one tick.
type tickHashes struct {
	hashes state.Hashes
	marks  []uint16
}

// pairsAgree reports whether the paired fields have the same bits at one tick, as
// far as hashes and marks can tell. It must see every tick, to follow renames.
func (match *schemaMatch) pairsAgree(expected, actual tickHashes) bool {
	if match.sameFields {
		return expected.hashes == actual.hashes
	}
	match.narrowRenames(expected.marks, actual.marks)
	return expected.hashes.Pose == actual.hashes.Pose && !slices.ContainsFunc(match.marks, func(m markPair) bool {
		return m.Claimant == "" && expected.marks[m.expected] != actual.marks[m.actual]
	})
}

// framesAgree compares the paired fields that both frames hold, bit for bit.
func (match *schemaMatch) framesAgree(expected, actual *state.Frame) bool {
	return !slices.ContainsFunc(match.fields, func(f fieldPair) bool {
		a, b := expected.Columns[f[0]], actual.Columns[f[1]]
		if a != nil && b != nil && match.retyped(f) {
			return !sameLogColumn(expected, actual, f)
		}
		return a != nil && b != nil && !bytes.Equal(a.Bytes(), b.Bytes())
	})
}
