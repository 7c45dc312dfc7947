// Package finite finds NaNs and infinities in the raw bytes of a column's rows.
//
// On amd64, SIMD loops first rule out the common case that every float is finite. The
// result is the same with and without them.
package finite

import (
	"encoding/binary"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
)

// A float is NaN or infinite when all its exponent bits are set. In little-endian order
// those bits are in its last 32 bits, for float32 and float64 alike.
const (
	exponent32 = 0x7f800000
	exponent64 = 0x7ff00000
)

// Scanner scans rows of one layout. The zero value suits rows with no floats.
type Scanner struct {
	size   int
	floats []float
	all64  bool
	// masks holds the exponent mask of each 32-bit word of eight rows, or 0 for a word with no
	// exponent. It is nil if the floats are not aligned to words.
	masks []uint32
}

type float struct {
	part     int
	offset   int // of its last 32 bits
	exponent uint32
}

// For returns the scanner of a layout.
func For(layout ecs.Layout) Scanner {
	s := Scanner{all64: true}
	for i, p := range layout {
		s.size += p.Kind.Size()
		switch p.Kind {
		case ecs.Float64:
			s.floats = append(s.floats, float{i, s.size - 4, exponent64})
			continue
		case ecs.Float32:
			s.floats = append(s.floats, float{i, s.size - 4, exponent32})
		default:
		}
		s.all64 = false
	}
	if !s.all64 && s.HasFloats() && s.size%4 == 0 {
		s.masks = s.wordMasks()
	}
	return s
}

func (s *Scanner) wordMasks() []uint32 {
	row := make([]uint32, s.size/4)
	for _, f := range s.floats {
		if f.offset%4 != 0 {
			return nil
		}
		row[f.offset/4] = f.exponent
	}
	return slices.Repeat(row, 8)
}

// HasFloats reports whether the layout has any float to check.
func (s *Scanner) HasFloats() bool { return len(s.floats) > 0 }

// Find returns the first row and part that is NaN or infinite.
func (s *Scanner) Find(rows []byte) (row, part int, found bool) {
	if len(s.floats) == 0 || s.all64 && allFinite(rows) {
		return 0, 0, false
	}
	if skipped := finitePrefix(rows, s.masks); skipped > 0 {
		row, rows = skipped/s.size, rows[skipped:]
	}
	for ; len(rows) >= s.size; row, rows = row+1, rows[s.size:] {
		for _, f := range s.floats {
			if binary.LittleEndian.Uint32(rows[f.offset:])&f.exponent == f.exponent {
				return row, f.part, true
			}
		}
	}
	return 0, 0, false
}

// allFiniteScalar reports whether all the float64s are finite, without SIMD. It adds one
// to each exponent, which carries into the sign bit only if the exponent was all ones.
func allFiniteScalar(floats []byte) bool {
	const exponent, one = exponent64 << 32, 1 << 52
	var carries uint64
	for ; len(floats) >= 8; floats = floats[8:] {
		carries |= binary.LittleEndian.Uint64(floats)&exponent + one
	}
	return carries>>63 == 0
}
