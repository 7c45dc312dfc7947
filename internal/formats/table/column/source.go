package column

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// Source is one file's table, not yet decoded.
type Source struct {
	Format      string   // as named in messages, such as "Parquet"
	Names       []string // as the file spells them
	Rows        int
	Lines       []int32 // each row's line; nil for a binary format
	Sparse      bool    // Names lacks any column that has no value, as in JSON
	MemoryBytes int64   // memory that it holds in addition to the file's bytes
	Meta        map[string]string

	// These are set for a trajectory format, whose columns its writer did not choose.
	Optional []string // the columns that draw no warning if nothing reads them
	Untimed  bool     // the file has no times, and its timestamp column is only a convention
	Doubt    *Doubt   // why the file may not be of that format after all

	// RowErrors holds the faults of rows that were left out, or read only in part.
	RowErrors error
	// Notation resolves numbers such as 1.234 that are ambiguous within their column. It is
	// nil for a format that allows only decimal points.
	Notation *literal.FileNotation

	// Read decodes a column, as consecutive chunks whose lengths add up to Rows. The
	// caller owns the result. Read may be called from several goroutines.
	Read func(index int) ([]*Column, error)
}

// Doubt is a warning about one row.
type Doubt struct {
	Row     int
	Warning *fault.Error
}

// Add appends a virtual column, such as a Hive partition or a pandas range index. It does
// nothing if the file has a column of that name.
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

// NormalizeName returns the form in which column names are compared: trimmed and in lower case.
func NormalizeName(name string) string {
	return strings.ToLower(strings.TrimSpace(strings.Trim(name, charset.BOM+"\u200b")))
}
