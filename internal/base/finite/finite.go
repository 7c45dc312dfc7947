// Package finite finds NaNs and infinities in rows of plain data.
package finite

import (
	"encoding/binary"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
)

// A float is not finite when all its exponent bits are set. They lie in its
// last 32 bits, whatever its width.
const (
	exponent32 = 0x7f800000
	exponent64 = 0x7ff00000
)

// Scanner looks through rows of one layout. The zero value is for rows with no floats.
type Scanner struct {
	size   int
	floats []float
	all64  bool
	// masks has the exponent bits of each 32-bit word of eight rows, and 0 for a
	// word with none. It is nil where floats do not lie on whole words.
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

// HasFloats reports whether there is anything to find.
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

// allFiniteScalar adds one to each exponent, which carries into the sign bit
// only where it was all ones.
func allFiniteScalar(floats []byte) bool {
	const exponent, one = exponent64 << 32, 1 << 52
	var carries uint64
	for ; len(floats) >= 8; floats = floats[8:] {
		carries |= binary.LittleEndian.Uint64(floats)&exponent + one
	}
	return carries>>63 == 0
}
