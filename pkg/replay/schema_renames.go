package replay

import (
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// rename is a recorded field whose name is gone, with the new fields that it may
// have become. Only the values can tell: a field is renamed if a new field of the
// same system and type has the same values at every tick.
type rename struct {
	expected, mark int         // the field's index in the recorded schema, and that of its mark
	possible       []candidate // all new fields of the same system and type
	matching       []candidate // those whose marks have agreed so far
	near           []candidate // those whose values have been within their tolerance so far
	chosen         int         // the actual field that it is compared with, or −1
}

// candidate is a field of the actual schema, with the index of its mark.
type candidate struct{ field, mark int }

func (match *schemaMatch) newRename(expected int) rename {
	was := &match.expected.Fields[expected]
	r := rename{expected: expected, mark: slices.Index(match.expected.Marks(), state.Mark{Field: expected}), chosen: -1}
	marks := match.actual.Marks()
	for _, j := range match.extra {
		if now := &match.actual.Fields[j]; now.Owner == was.Owner && sameType(was, now) {
			r.possible = append(r.possible, candidate{j, slices.Index(marks, state.Mark{Field: j})})
		}
	}
	r.matching, r.near = slices.Clone(r.possible), slices.Clone(r.possible)
	return r
}

// narrowRenames drops the candidates whose marks differ at one tick.
func (match *schemaMatch) narrowRenames(expected, actual []uint16) {
	narrowed := false
	for i := range match.renames {
		r := &match.renames[i]
		before := len(r.matching)
		r.matching = slices.DeleteFunc(r.matching, func(c candidate) bool { return actual[c.mark] != expected[r.mark] })
		narrowed = narrowed || len(r.matching) < before
	}
	if narrowed {
		match.pairFields()
	}
}

// narrowRenamesByValue drops the candidates whose values are past their tolerance at one tick.
func (match *schemaMatch) narrowRenamesByValue(expected, actual *state.Frame) {
	for i := range match.renames {
		r := &match.renames[i]
		r.near = slices.DeleteFunc(r.near, func(c candidate) bool { return !match.tolerance.admits(expected, r.expected, actual, c.field) })
	}
	if match.renames != nil {
		match.pairFields()
	}
}

// chooseRenames gives each rename a new field of its own, or −1, and returns those. It prefers a field
// that has had the same bits so far, and then one that has been within its tolerance. Where none is
// left, the last choice stays, so that the report can show both values.
func (match *schemaMatch) chooseRenames() []int {
	chosen := slices.Repeat([]int{-1}, len(match.renames))
	taken := map[int]bool{}
	chooseAmong := func(candidates func(rename) []candidate) {
		for i, r := range match.renames {
			for _, c := range candidates(r) {
				if chosen[i] < 0 && c.field >= 0 && !taken[c.field] {
					chosen[i] = c.field
					taken[c.field] = true
				}
			}
		}
	}
	chooseAmong(func(r rename) []candidate { return r.matching })
	if match.tolerance != nil {
		chooseAmong(func(r rename) []candidate { return r.near })
	}
	chooseAmong(func(r rename) []candidate { return []candidate{{field: r.chosen}} })
	chooseAmong(func(r rename) []candidate { return r.possible })
	for i := range match.renames {
		match.renames[i].chosen = chosen[i]
	}
	return chosen
}
