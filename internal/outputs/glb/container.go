package glb

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"slices"
)

// container is a GLB file's two chunks: the JSON document, and the binary buffer that its accessors point into.
type container struct {
	doc  document
	data []byte
}

// floats adds an accessor of count elements with width components each, and returns its index.
// If bounded is set, the accessor gets min and max.
func (c *container) floats(viewTarget, width, count int, bounded bool, at func(i int) value) int {
	a := accessor{ComponentType: float, Count: count, Type: [...]string{1: "SCALAR", 3: "VEC3", 4: "VEC4"}[width]}
	start, lo, hi := len(c.data), at(0), at(0)
	for i := range count {
		v := at(i)
		for k, x := range v[:width] {
			c.data = binary.LittleEndian.AppendUint32(c.data, math.Float32bits(x))
			lo[k], hi[k] = min(lo[k], x), max(hi[k], x)
		}
	}
	if bounded {
		a.Min, a.Max = lo[:width], hi[:width]
	}
	return c.accessor(a, viewTarget, start)
}

func (c *container) indices(triangles [][3]int32) int {
	start := len(c.data)
	for _, t := range triangles {
		for _, i := range t {
			c.data = binary.LittleEndian.AppendUint32(c.data, uint32(i))
		}
	}
	return c.accessor(accessor{ComponentType: unsignedInt, Count: 3 * len(triangles), Type: "SCALAR"}, elementArrayBuffer, start)
}

// accessor adds an accessor, and a buffer view of the data from the offset start to the end.
func (c *container) accessor(a accessor, viewTarget, start int) int {
	a.BufferView = push(&c.doc.BufferViews, bufferView{ByteOffset: start, ByteLength: len(c.data) - start, Target: viewTarget})
	return push(&c.doc.Accessors, a)
}

// push appends to a list, and returns the index.
func push[T any](list *[]T, item T) int {
	*list = append(*list, item)
	return len(*list) - 1
}

func (c *container) writeTo(out io.Writer) error {
	if len(c.data) > 0 {
		c.doc.Buffers = []buffer{{len(c.data)}}
	}
	text, err := json.Marshal(c.doc)
	if err != nil {
		return err
	}
	text = append(text, "   "[:-len(text)&3]...) // a chunk is padded to a multiple of 4 bytes
	chunk := func(kind string, content []byte) []byte {
		return append(binary.LittleEndian.AppendUint32(nil, uint32(len(content))), kind...)
	}
	parts, length := [][]byte{chunk("JSON", text), text}, 12
	if len(c.data) > 0 {
		parts = append(parts, chunk("BIN\x00", c.data), c.data)
	}
	for _, part := range parts {
		length += len(part)
	}
	if length > MaxBytes {
		return tooLarge()
	}
	header := binary.LittleEndian.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(length))
	for _, part := range slices.Insert(parts, 0, header) {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return nil
}
