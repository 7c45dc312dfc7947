package column

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/formats/table/literal"
)

// Source is one file's table, not yet decoded.
type Source struct {
	Format      string   // as named in messages, such as "Parquet"
	Names       []string // as the file spells them
	Rows        int
	Lines       []int32 // each row's line; nil for a format that has none
	Sparse      bool    // a column that no row has a value in is not named
	MemoryBytes int64   // bytes of memory that it keeps, beside those that it was opened from
	Meta        map[string]string

	// RowErrors holds the faults of rows that were left out, or read only in part.
	RowErrors error
	// Notation is what settles the numbers that a column leaves ambiguous. It is
	// nil for a format that has decimal points alone.
	Notation *literal.FileNotation

	// Read decodes a column, as consecutive runs that add up to Rows. The
	// caller owns the result. Read may be called from several goroutines.
	Read func(index int) ([]*Column, error)
}

// Add appends a column that the file implies and does not store, unless the
// file has one of that name.
func (s *Source) Add(name string, build func() *Column) {
	if slices.ContainsFunc(s.Names, func(have string) bool { return NormalizeName(have) == NormalizeName(name) }) {
		return
	}
	added, stored := len(s.Names), s.Read
	s.Names = append(s.Names, name)
	s.Read = func(index int) ([]*Column, error) {
		if index == added {
			return []*Column{build()}, nil
		}
		return stored(index)
	}
}

// NormalizeName returns a name in the form in which names are compared.
func NormalizeName(name string) string {
	return strings.ToLower(strings.TrimSpace(strings.Trim(name, charset.BOM+"\u200b")))
}
