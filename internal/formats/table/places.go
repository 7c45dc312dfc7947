package table

import (
	"fmt"
	"sort"
)

// Places names the rows of a table in messages. It stays valid after the table
// is closed, and keeps none of its cells in memory.
type Places struct {
	name  string
	files []filePlaces // nil if name is the place of every row
}

type filePlaces struct {
	name  string
	first int     // the index in the table of the file's first row
	lines []int32 // the line of each row; nil for a binary format
}

// At returns the place of the row with the given index: "objects.csv:7", or
// for index 6 "objects.parquet: row 7". A negative index gives the table's name.
func (p Places) At(row int) string {
	after := sort.Search(len(p.files), func(i int) bool { return p.files[i].first > row })
	if after == 0 {
		return p.name
	}
	file := p.files[after-1]
	row -= file.first
	switch {
	case row >= len(file.lines):
		return fmt.Sprintf("%s: row %d", file.name, row+1)
	case file.isShared(row):
		return fmt.Sprintf("%s:%d: row %d", file.name, file.lines[row], row+1)
	}
	return fmt.Sprintf("%s:%d", file.name, file.lines[row])
}

// isShared reports whether a row's line holds other rows too, as in minified JSON.
func (f filePlaces) isShared(row int) bool {
	return row > 0 && f.lines[row-1] == f.lines[row] || row+1 < len(f.lines) && f.lines[row+1] == f.lines[row]
}
