// Package tables has the small operations on tables that the parts of physics share: it edits the
// rows of a field while keeping their order, and reads the optional cells of a port or a command.
package tables

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Insert inserts a row into a table, before the one at an index.
func Insert[T any](t *runtime.Tick, table runtime.Table[T], at int, row T) {
	table.Append(t, row)
	tail := table.Write(t, at, table.Len())
	copy(tail[1:], tail)
	tail[0] = row
}

// Put writes a row at the index that a binary search has returned. It replaces the row there if the search found one.
func Put[T any](t *runtime.Tick, table runtime.Table[T], at int, found bool, row T) {
	if found {
		table.Write(t, at, at+1)[0] = row
	} else {
		Insert(t, table, at, row)
	}
}

// Delete removes one row of a table, and keeps the order of the others.
func Delete[T any](t *runtime.Tick, table runtime.Table[T], at int) {
	tail := table.Write(t, at, table.Len())
	copy(tail, tail[1:])
	table.Resize(t, table.Len()-1)
}

// DeleteFunc removes the rows of a table that match, and keeps the order of the others.
func DeleteFunc[T any](t *runtime.Tick, table runtime.Table[T], matches func(*T) bool) {
	rows, kept := table.Read(), 0
	for kept < len(rows) && !matches(&rows[kept]) {
		kept++
	}
	if kept == len(rows) {
		return
	}
	table.Write(t, kept, len(rows))
	for i := kept + 1; i < len(rows); i++ {
		if !matches(&rows[i]) {
			rows[kept] = rows[i]
			kept++
		}
	}
	table.Resize(t, kept)
}

// ValueOr returns a cell's value, or another if the cell is empty.
func ValueOr[T any](cell scene.Opt[T], otherwise T) T {
	if cell.Set {
		return cell.Value
	}
	return otherwise
}
