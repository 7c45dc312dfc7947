package trace

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/scene"
)

// writeColumn writes the five lists of a bundle's column.
func writeColumn(c *chunkWriter, column *scene.Column) {
	writeList(c, column.Floats, func(b []byte, x float64) []byte { return binary.LittleEndian.AppendUint64(b, math.Float64bits(x)) })
	writeList(c, column.Ints, func(b []byte, n int64) []byte { return binary.LittleEndian.AppendUint64(b, uint64(n)) })
	writeList(c, column.Bools, appendBool)
	writeList(c, column.Texts, appendBlob[string])
	writeList(c, column.Set, appendBool)
}

// writeList writes 0 for a nil list, and otherwise its length plus one and its values.
func writeList[T any](c *chunkWriter, values []T, appendValue func([]byte, T) []byte) {
	if values == nil {
		c.writeVarint(0)
		return
	}
	c.writeVarint(len(values) + 1)
	const batch = 4096
	var b []byte
	for part := range slices.Chunk(values, batch) {
		b = b[:0]
		for _, v := range part {
			b = appendValue(b, v)
		}
		c.write(b)
	}
}

func appendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

func parseColumn(p *parser, name string, t scene.Type) scene.Column {
	parseBool := func() bool { return p.varintInt(1) == 1 }
	return scene.Column{
		Name: name, Type: t,
		Floats: parseList(p, 8, func() float64 { return math.Float64frombits(p.uint64()) }),
		Ints:   parseList(p, 8, func() int64 { return int64(p.uint64()) }),
		Bools:  parseList(p, 1, parseBool),
		Texts:  parseList(p, 1, func() string { return string(p.blob()) }),
		Set:    parseList(p, 1, parseBool),
	}
}

// parseList reads a list whose values each take at least size bytes.
func parseList[T any](p *parser, size int, parseValue func() T) []T {
	n := p.varintInt(len(p.rest)/size + 1)
	if n == 0 {
		return nil
	}
	values := make([]T, n-1)
	for i := range values {
		values[i] = parseValue()
	}
	return values
}
