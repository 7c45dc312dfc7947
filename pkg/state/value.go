package state

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/ecs"
)

// Value is one row of a field, for code that does not know its Go type.
type Value struct {
	Layout ecs.Layout
	Bytes  []byte
}

// Slice returns the value made of parts [lo, hi).
func (v Value) Slice(lo, hi int) Value {
	return Value{Layout: v.Layout[lo:hi], Bytes: v.Bytes[v.Layout[:lo].Size():v.Layout[:hi].Size()]}
}

// Clone returns a value that shares no bytes with v.
func (v Value) Clone() Value { return Value{Layout: v.Layout, Bytes: slices.Clone(v.Bytes)} }

// Uint returns the bits of one part. A signed integer is sign-extended, so converting the result to
// int64 gives its value.
func (v Value) Uint(part int) uint64 {
	kind := v.Layout[part].Kind
	var word [8]byte
	copy(word[:], v.Bytes[v.Layout[:part].Size():][:kind.Size()])
	bits := binary.LittleEndian.Uint64(word[:])
	if kind == ecs.Int8 || kind == ecs.Int16 || kind == ecs.Int32 {
		unused := 64 - 8*kind.Size()
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits
}

// Float returns one part as a number; true is 1.
func (v Value) Float(part int) float64 {
	bits := v.Uint(part)
	switch v.Layout[part].Kind {
	case ecs.Float64:
		return math.Float64frombits(bits)
	case ecs.Float32:
		return float64(math.Float32frombits(uint32(bits)))
	case ecs.Uint64:
		return float64(bits)
	default:
		return float64(int64(bits))
	}
}

// MarshalJSON writes a scalar as itself, a vector as a list and any other struct as an object. A
// uint64, a NaN and an infinity become strings, because many JSON readers cannot represent them as
// numbers.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil, ","), nil }

// String returns the value as JSON, with a space after each comma.
func (v Value) String() string { return string(v.appendJSON(nil, ", ")) }

func (v Value) appendJSON(b []byte, comma string) []byte {
	if len(v.Layout) == 1 && v.Layout[0].Name == "" {
		return v.appendPart(b, 0)
	}
	list, brackets := v.isList(), "{}"
	if list {
		brackets = "[]"
	}
	b = append(b, brackets[0])
	for i, p := range v.Layout {
		if i > 0 {
			b = append(b, comma...)
		}
		if !list {
			b = append(append(appendQuoted(b, p.Name), ':'), comma[1:]...)
		}
		b = v.appendPart(b, i)
	}
	return append(b, brackets[1])
}

// isList reports whether the parts are those of a vector, a colour or an array.
func (v Value) isList() bool {
	named := func(name func(i int) string) bool {
		for i, p := range v.Layout {
			if p.Name != name(i) {
				return false
			}
		}
		return true
	}
	namedByLetters := func(letters string) bool {
		return len(v.Layout) >= 2 && len(v.Layout) <= len(letters) && named(func(i int) string { return letters[i : i+1] })
	}
	return len(v.Layout) > 0 && named(strconv.Itoa) || namedByLetters("xyzw") || namedByLetters("rgba")
}

func (v Value) appendPart(b []byte, part int) []byte {
	switch kind := v.Layout[part].Kind; kind {
	case ecs.Bool:
		return strconv.AppendBool(b, v.Uint(part) != 0)
	case ecs.Uint64:
		return appendQuoted(b, strconv.FormatUint(v.Uint(part), 10))
	case ecs.Float32, ecs.Float64:
		x, format := v.Float(part), byte('f')
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return appendQuoted(b, strconv.FormatFloat(x, 'g', -1, 64))
		}
		if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
			format = 'e'
		}
		return strconv.AppendFloat(b, x, format, -1, 8*kind.Size())
	default:
		return strconv.AppendInt(b, int64(v.Uint(part)), 10)
	}
}

func appendQuoted(b []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return append(b, quoted...)
}
