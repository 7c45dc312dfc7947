package table

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// ColumnQuery selects a column, by every name that a file may give it.
type ColumnQuery struct {
	Name      string
	Aliases   []string   // other names of the whole column ("orientation")
	Parts     []string   // for Vectors: the parts' names, in order ("x", "y", "z")
	Spellings [][]string // for Vectors: unprefixed names of separate columns for the parts ({"qx", "qy", "qz", "qw"})
	Uniform   bool       // for Vectors: one number stands for every part
	Peek      bool       // do not count the column as read
}

// Cells is a column's values.
type Cells[T any] struct {
	// Column is the name found in the file, or the parts' names joined by
	// ", ". It is "" if the table has no such column; Values and Set are then nil.
	Column string
	Values []T    // one per row, or one per part of a vector; zero if empty; owned by the caller
	Set    []bool // one per row: false for an empty cell
	// Bad flags the rows whose cells have a fault, and is nil if there are none. Those rows
	// are not Set. The good cells are returned along with the error, so that the caller can
	// check them too.
	Bad []bool
}

// columnMatch is the column, or the set of columns, that matches a [ColumnQuery].
type columnMatch struct {
	single   string   // the column's name, or "" if the parts are in separate columns
	parts    []string // the column of each part, or "" if the table lacks it
	expected []string // what each part would be called
}

func (s columnMatch) columns() []string {
	if s.single != "" {
		return []string{s.single}
	}
	return slices.DeleteFunc(slices.Clone(s.parts), func(name string) bool { return name == "" })
}

func (s columnMatch) String() string { return strings.Join(s.columns(), ", ") }

// Has reports whether the table has the column, or a part of it, in any spelling. It does
// not count as reading it. To find a colour whose parts are in separate columns, set Parts
// to r, g, b and a.
func (t *Table) Has(want ColumnQuery) bool { return len(t.matches(want)) > 0 }

// Matching returns the names of the columns that a read of want would use.
func (t *Table) Matching(want ColumnQuery) (names []string) {
	for _, match := range t.matches(want) {
		names = append(names, match.columns()...)
	}
	return names
}

func (t *Table) matches(want ColumnQuery) []columnMatch {
	var found []columnMatch
	add := func(s columnMatch) {
		same := func(have columnMatch) bool { return have.single == s.single && slices.Equal(have.parts, s.parts) }
		if !slices.ContainsFunc(found, same) {
			found = append(found, s)
		}
	}
	addParts := func(prefix string, names []string) {
		var s columnMatch
		for i, name := range names {
			name = column.NormalizeName(name)
			if t.has(prefix + name) {
				if s.parts == nil {
					s.parts = make([]string, len(names))
				}
				s.parts[i] = prefix + name
			}
		}
		if s.parts != nil {
			for _, name := range names {
				s.expected = append(s.expected, prefix+name)
			}
			add(s)
		}
	}
	names := append([]string{want.Name}, want.Aliases...)
	for _, name := range names {
		if strings.Contains(name, "_") { // a spreadsheet's heading is in words
			names = append(names, strings.ReplaceAll(name, "_", " "))
		}
	}
	for _, name := range names {
		name = column.NormalizeName(name)
		if t.has(name) {
			add(columnMatch{single: name})
		}
		if len(want.Parts) > 0 {
			for _, separator := range [...]string{"_", ".", " "} {
				addParts(name+separator, want.Parts)
			}
		}
	}
	for _, names := range want.Spellings {
		addParts("", names)
	}
	return found
}

func (t *Table) has(name string) bool {
	_, found := t.indexes[name]
	return found
}

// find returns the one match for want, and counts its columns as read. Two matches are a fault.
func (t *Table) find(want ColumnQuery) (_ columnMatch, found bool, _ error) {
	all := t.matches(want)
	if !want.Peek {
		for _, s := range all {
			for _, name := range s.columns() {
				t.consumed[t.indexes[name]].Store(true)
			}
		}
	}
	switch len(all) {
	case 0:
		return columnMatch{}, false, nil
	case 1:
		return all[0], true, nil
	}
	return columnMatch{}, false, fault.New(fault.Scene, "%s: expected one spelling of the column, found both %q and %q",
		want.Name, all[0], all[1]).At(t.name).Hintf("remove or rename one of them")
}
