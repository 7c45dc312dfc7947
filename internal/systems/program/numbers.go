package program

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/lsd/lsd/pkg/ecs"
)

func isSigned(k ecs.Kind) bool {
	return k == ecs.Int8 || k == ecs.Int16 || k == ecs.Int32 || k == ecs.Int64
}

// readInteger returns the integer at the start of data. A signed one is sign-extended.
func readInteger(k ecs.Kind, data []byte) uint64 {
	size := k.Size()
	var word [8]byte
	copy(word[:], data[:size])
	bits, unused := binary.LittleEndian.Uint64(word[:]), 64-8*size
	if isSigned(k) {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits
}

// decode converts the scalars of one value to the numbers that they stand for. The rest of the
// result is zero.
func (v *valueDecl) decode(data []byte) (numbers [4]float64) {
	switch v.Type {
	case ecs.Float64:
		for i := range v.scalars {
			numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
	case ecs.Float32:
		for i := range v.scalars {
			numbers[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
	default:
		size, step := v.Type.Size(), cmp.Or(v.Step, 1)
		for i := range v.scalars {
			n := readInteger(v.Type, data[size*i:])
			numbers[i] = float64(n) * step
			if isSigned(v.Type) {
				numbers[i] = float64(int64(n)) * step
			}
		}
	}
	return numbers
}

// appendEncoded is the inverse of decode. It is exact for floats, and for integers below 2⁵⁰.
func (v *valueDecl) appendEncoded(data []byte, numbers [4]float64) []byte {
	for _, x := range numbers[:v.scalars] {
		var bits uint64
		switch v.Type {
		case ecs.Float64:
			bits = math.Float64bits(x)
		case ecs.Float32:
			bits = uint64(math.Float32bits(float32(x)))
		default:
			bits = uint64(int64(math.Round(x / cmp.Or(v.Step, 1))))
		}
		data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+v.Type.Size()]
	}
	return data
}

// isExact reports whether appendEncoded gives back every value in data.
func (v *valueDecl) isExact(data []byte) bool {
	const exact = 1 << 50 // leaves room for the rounding of a product and a quotient
	for at := 0; (v.Type == ecs.Int64 || v.Type == ecs.Uint64) && at < len(data); at += 8 {
		if n := int64(binary.LittleEndian.Uint64(data[at:])); n >= exact || n <= -exact || n < 0 && v.Type == ecs.Uint64 {
			return false
		}
	}
	return true
}
