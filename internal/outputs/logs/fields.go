package logs

import (
	"encoding/binary"
	"math"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
)

// field is one column of a log as a field of its objects.
type field struct {
	name, unit string
	layout     ecs.Layout
	put        func(value []byte, row int32) // writes the cell of a row of the log
}

func nanosField(name string, nanos []int64) field {
	return field{name: name, unit: "ns", layout: ecs.Layout{{Kind: ecs.Int64}}, put: func(value []byte, row int32) {
		binary.LittleEndian.PutUint64(value, uint64(nanos[row]))
	}}
}

// fieldOf returns a field of the plainest type that holds every cell of a series: an integer, a float,
// or else the sum of one of each.
func fieldOf(s *table.Series) (field, error) {
	f := field{name: s.Name}
	if !s.Integers && s.FitsFloats() {
		f.layout = ecs.Layout{{Kind: ecs.Float64}}
		f.put = func(value []byte, row int32) { binary.LittleEndian.PutUint64(value, math.Float64bits(s.Floats[row])) }
		return f, nil
	}
	kind, err := wholeKind(s)
	f.layout = ecs.Layout{{Name: "whole", Kind: kind}, {Name: "rest", Kind: ecs.Float64}}
	if s.Integers {
		f.layout = ecs.Layout{{Kind: kind}}
	}
	f.put = func(value []byte, row int32) {
		whole, rest := split(s, int(row))
		binary.LittleEndian.PutUint64(value, whole)
		if !s.Integers {
			binary.LittleEndian.PutUint64(value[8:], math.Float64bits(rest))
		}
	}
	return f, err
}

// split returns a cell as the bits of an integer, and a float to add to that.
func split(s *table.Series, row int) (whole uint64, rest float64) {
	x := s.Floats[row]
	magnitude, fits := s.Magnitude(row)
	switch {
	case !fits || magnitude.Whole == 0 || x < 0 && magnitude.Whole > 1<<63:
		return 0, x
	case x < 0:
		return -magnitude.Whole, 0 - magnitude.Fraction // which is never −0
	}
	return magnitude.Whole, magnitude.Fraction
}

// wholeKind returns the type of integer that holds the whole part of every cell.
func wholeKind(s *table.Series) (ecs.Kind, error) {
	negative, unsigned := false, false
	for row, x := range s.Floats {
		whole, _ := split(s, row)
		negative = negative || x < 0 && whole != 0
		unsigned = unsigned || x > 0 && whole > math.MaxInt64
	}
	switch {
	case !unsigned:
		return ecs.Int64, nil
	case !negative:
		return ecs.Uint64, nil
	}
	return "", fault.New(fault.Limit, "%s: no 64-bit integer holds both its negative numbers and those from 2⁶³", s.Name).
		Hintf("write the column as signed or as unsigned numbers")
}
