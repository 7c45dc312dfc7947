package state

import (
	"iter"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// Run is the half-open range of rows [Run[0], Run[1]).
type Run [2]scene.Row

// Runs is a set of rows, stored as ascending ranges that do not overlap.
type Runs []Run

// With adds a row, which must be greater than every row in the set, and returns the set.
func (r Runs) With(row scene.Row) Runs {
	if n := len(r); n > 0 && r[n-1][1] == row {
		r[n-1][1]++
		return r
	}
	return append(r, Run{row, row + 1})
}

// Len returns the number of rows.
func (r Runs) Len() int {
	n := 0
	for _, run := range r {
		n += int(run[1] - run[0])
	}
	return n
}

// From returns the runs that end after row.
func (r Runs) From(row scene.Row) Runs {
	return r[sort.Search(len(r), func(i int) bool { return r[i][1] > row }):]
}

// Contains reports whether the set holds a row.
func (r Runs) Contains(row scene.Row) bool {
	rest := r.From(row)
	return len(rest) > 0 && rest[0][0] <= row
}

// All yields the rows in ascending order.
func (r Runs) All() iter.Seq[scene.Row] {
	return func(yield func(scene.Row) bool) {
		for _, run := range r {
			for row := run[0]; row < run[1]; row++ {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// validFor reports whether the runs are ascending, not empty, and within a scene of that many
// objects.
func (r Runs) validFor(objects int) bool {
	end := scene.Row(0)
	for _, run := range r {
		if run[0] < end || run[1] <= run[0] || int(run[1]) > objects {
			return false
		}
		end = run[1]
	}
	return true
}
