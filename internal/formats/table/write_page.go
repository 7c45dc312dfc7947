package table

import (
	"encoding/binary"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/endian"
)

// appendLevels starts a Parquet data page with its repetition levels, which say where
// lists start, and its definition levels, which say which cells are null. It also returns
// the number of levels: one per value and one per null.
func appendLevels(page []byte, f Field, rows int, set []bool) ([]byte, int) {
	isSet := func(row int) bool { return set == nil || set[row] }
	if f.Width > 1 {
		page = appendLengthPrefixed(page, func(b []byte) []byte {
			for row := range rows {
				b = appendRun(b, 1, 0)
				if isSet(row) {
					b = appendRun(b, f.Width-1, 1)
				}
			}
			return b
		})
	}
	levels, defined := 0, byte(min(f.width(), 2)) // an item of a list lies one level deeper
	page = appendLengthPrefixed(page, func(b []byte) []byte {
		for row := 0; row < rows; {
			n := rows - row
			if set != nil {
				if other := slices.Index(set[row:], !set[row]); other >= 0 {
					n = other
				}
			}
			if isSet(row) {
				b = appendRun(b, n*f.width(), defined)
				levels += n * f.width()
			} else {
				b = appendRun(b, n, 0)
				levels += n
			}
			row += n
		}
		return b
	})
	return page, levels
}

// appendLengthPrefixed appends what content appends, after its length in 4 bytes.
func appendLengthPrefixed(b []byte, content func([]byte) []byte) []byte {
	at := len(b)
	b = content(append(b, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(b[at:], uint32(len(b)-at-4))
	return b
}

// appendRun appends a level that is repeated n times, in Parquet's RLE encoding.
func appendRun(b []byte, n int, level byte) []byte {
	return append(binary.AppendUvarint(b, uint64(n)<<1), level)
}

// appendPlain appends values in Parquet's PLAIN encoding.
func appendPlain(page []byte, f Field, v *columnBuffer) []byte {
	switch f.Type {
	case Float64:
		return appendLittleEndian(page, arrow.GetBytes(v.Floats))
	case Int64:
		return appendLittleEndian(page, arrow.GetBytes(v.Ints))
	case Uint64:
		return appendLittleEndian(page, arrow.GetBytes(v.Uints))
	case Bool:
		return append(page, bitmap(v.Bools).Bytes()...)
	default:
		return append(page, v.text...)
	}
}

// appendLittleEndian appends 8-byte numbers in little-endian order. words is in the
// machine's byte order.
func appendLittleEndian(page, words []byte) []byte {
	page = append(page, words...)
	if endian.IsBigEndian {
		for word := range slices.Chunk(page[len(page)-len(words):], 8) {
			slices.Reverse(word)
		}
	}
	return page
}

// dropEmpty removes the slots of empty cells in place, since Parquet stores no value for a
// null. Texts have no such slots.
func (v *columnBuffer) dropEmpty(f Field) {
	v.Floats = compactSet(v.Floats, v.Set, f.width())
	v.Ints = compactSet(v.Ints, v.Set, 1)
	v.Uints = compactSet(v.Uints, v.Set, 1)
	v.Bools = compactSet(v.Bools, v.Set, 1)
}

func compactSet[T any](values []T, set []bool, width int) []T {
	if set == nil || len(values) == 0 {
		return values
	}
	out := values[:0]
	for row, isSet := range set {
		if isSet {
			out = append(out, values[row*width:][:width]...)
		}
	}
	return out
}
