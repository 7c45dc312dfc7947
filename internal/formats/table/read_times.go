package table

import (
	"math"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// Instants reads timestamps, ISO 8601 text or numbers, as seconds since the
// earliest of them. The subtraction is exact, and treats a float as its shortest decimal text.
func (t *Table) Instants(want ColumnQuery) (Cells[float64], error) {
	var earliest literal.Decimal
	var firstClock literal.Clock
	exact, err := read(t, want, func(c *column.Column, i int) (literal.Decimal, bool, error) {
		instant, clock, err := instantAt(c, i)
		switch {
		case err != nil || clock == "":
			return instant, false, err
		case firstClock == "":
			earliest, firstClock = instant, clock
		case clock != firstClock:
			return instant, false, errOtherClock(firstClock, clock)
		case instant.Less(earliest):
			earliest = instant
		}
		return instant, true, nil
	})
	if exact.Column == "" {
		return Cells[float64]{}, err
	}
	out := Cells[float64]{Column: exact.Column, Values: make([]float64, t.rows), Set: exact.Set}
	bad := cellErrors{table: t, rows: exact.Bad}
	bad.faults.Add(err)
	for row, instant := range exact.Values {
		if !exact.Set[row] {
			continue
		}
		out.Values[row] = instant.Sub(earliest).Float()
		if math.IsInf(out.Values[row], 0) {
			bad.add(row, out.Column, literal.NotFinite("a time too far from the earliest"))
		}
	}
	return finish(out, &bad)
}

func errOtherClock(first, found literal.Clock) error {
	return literal.Expected(string(first)+" like the rows above", string(found)).Hintf("write every time in the column in the same way")
}

// Nanoseconds reads timestamps, durations, ISO 8601 text or plain numbers, to the nearest
// nanosecond. A plain number counts units of 10^-digits seconds.
func (t *Table) Nanoseconds(name string, digits int) (Cells[int64], error) {
	var firstClock literal.Clock
	return read(t, ColumnQuery{Name: name}, func(c *column.Column, i int) (int64, bool, error) {
		var instant literal.Decimal
		clock, scale := literal.Elapsed, 9
		s, _, err := textAt(c, i)
		s = strings.TrimSpace(s)
		if err == nil && literal.IsNumber(s) {
			instant, err = literal.Exact(s, c.Separators)
			scale -= digits
		} else {
			instant, clock, err = instantAt(c, i)
		}
		switch {
		case err != nil || clock == "":
			return 0, false, err
		case firstClock == "":
			firstClock = clock
		case clock != firstClock:
			return 0, false, errOtherClock(firstClock, clock)
		}
		nanos, fits := instant.Round(scale)
		if !fits {
			return 0, false, fault.New(fault.Scene, "the time is more than 292 years from 0, or from 1970").Hintf("check the value, or name its unit, as in %s_ns", name)
		}
		return nanos, true, nil
	})
}
