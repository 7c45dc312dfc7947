package table

import (
	"errors"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// Numbers reads finite numbers. A decimal is converted through its text, a float32 is
// widened exactly, and −0 becomes +0.
func (t *Table) Numbers(want ColumnQuery) (Cells[float64], error) { return read(t, want, numberAt) }

// Integers reads whole numbers: 3.0 is 3, and 3.5 is a fault.
func (t *Table) Integers(want ColumnQuery) (Cells[int64], error) { return read(t, want, integerAt) }

// Bools reads booleans: true, yes, on or 1, and their opposites, in any case.
func (t *Table) Bools(want ColumnQuery) (Cells[bool], error) { return read(t, want, boolAt) }

// Texts reads text. A number reads as its decimal text, and "" is an empty cell.
func (t *Table) Texts(want ColumnQuery) (Cells[string], error) { return read(t, want, textAt) }

// JSON reads compact JSON from text, bytes, a struct or an inline mapping.
func (t *Table) JSON(want ColumnQuery) (Cells[string], error) { return read(t, want, jsonAt) }

// Seconds reads numbers, Arrow durations, and text such as "2.5s", "150ms" or
// "1h", each as the float nearest to its exact value.
func (t *Table) Seconds(want ColumnQuery) (Cells[float64], error) { return read(t, want, secondsAt) }

// cellReader converts cell i of a chunk. It is never called for a null. set is false if
// the cell counts as empty anyway, as blank text does.
type cellReader[T any] func(c *column.Column, i int) (value T, set bool, err error)

func read[T any](t *Table, want ColumnQuery, at cellReader[T]) (Cells[T], error) {
	want.Parts = nil
	want.Spellings = nil
	s, found, err := t.find(want)
	if !found {
		return Cells[T]{}, err
	}
	chunks, err := t.decode(s.single)
	if err != nil {
		return Cells[T]{}, err
	}
	out := Cells[T]{Column: s.single, Values: make([]T, t.rows), Set: make([]bool, t.rows)}
	bad, row := cellErrors{table: t}, 0
	for _, c := range chunks {
		for i := range c.Len {
			if !c.IsNull(i) {
				out.Values[row], out.Set[row], err = at(c, i)
				if err != nil {
					bad.add(row, s.single, err)
				}
			}
			row++
		}
	}
	return finish(out, &bad)
}

// cellErrors collects the bad cells of one read.
type cellErrors struct {
	table      *Table
	faults     fault.List
	rows       []bool
	lastRow    int  // the row of the latest fault
	wrongUnit  bool // a cell was in the wrong unit, which is said only once for the column
	passFaults int  // faults so far in this pass over the rows; a vector may take one pass per part
}

func (r *cellErrors) add(row int, name string, err error) {
	if r.rows == nil {
		r.rows = make([]bool, r.table.rows)
	}
	if row < r.lastRow {
		r.passFaults = 0
	}
	r.rows[row] = true
	if errors.Is(err, literal.ErrSmallUnit) {
		if r.wrongUnit {
			return
		}
		r.wrongUnit = true
	}
	r.lastRow = row
	r.passFaults++
	if r.passFaults > fault.MaxListed { // it would be dropped from the list, so skip formatting it
		r.faults.More++
		return
	}
	r.faults.Add(inColumn(name, err).At(r.table.places.At(row)))
}

// finish clears Set for the bad cells, and returns the cells with their faults.
func finish[T any](cells Cells[T], bad *cellErrors) (Cells[T], error) {
	cells.Bad = bad.rows
	for row, invalid := range cells.Bad {
		cells.Set[row] = cells.Set[row] && !invalid
	}
	return cells, bad.faults.Err()
}
