package table

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// newArrowEncoder writes an uncompressed IPC file, which readers can memory-map.
func newArrowEncoder(w io.Writer, fields []Field, meta map[string]string) (encoder, error) {
	described := make([]arrow.Field, len(fields))
	for c, f := range fields {
		described[c] = arrow.Field{Name: f.Name, Type: arrowType(f), Nullable: true}
	}
	metadata := arrow.MetadataFrom(meta) // sorts the keys
	schema := arrow.NewSchema(described, &metadata)
	g := newGroupEncoder(fields)
	file, err := ipc.NewFileWriter(w, ipc.WithSchema(schema))
	if err != nil {
		return nil, err
	}
	g.flush = func(rows int, columns []columnBuffer) error {
		arrays := make([]arrow.Array, len(fields))
		for c, f := range fields {
			arrays[c] = array.MakeFromData(arrowData(f, rows, &columns[c]))
		}
		return file.Write(array.NewRecordBatch(schema, arrays, int64(rows)))
	}
	g.finish = file.Close
	return g, nil
}

func arrowType(f Field) arrow.DataType {
	if f.Width > 1 {
		return arrow.FixedSizeListOf(int32(f.Width), arrow.PrimitiveTypes.Float64)
	}
	return [...]arrow.DataType{
		Float64: arrow.PrimitiveTypes.Float64,
		Int64:   arrow.PrimitiveTypes.Int64,
		Uint64:  arrow.PrimitiveTypes.Uint64,
		Bool:    arrow.FixedWidthTypes.Boolean,
		Text:    arrow.BinaryTypes.String,
	}[f.Type]
}

// arrowData lays a column out as an array; numbers are not copied.
func arrowData(f Field, rows int, v *columnBuffer) arrow.ArrayData {
	buffers, nulls := []*memory.Buffer{nil}, 0
	if v.Set != nil {
		buffers[0] = bitmap(v.Set)
		nulls = rows - bitutil.CountSetBits(buffers[0].Bytes(), 0, rows)
	}
	var children []arrow.ArrayData
	switch {
	case f.Width > 1:
		children = append(children, arrowData(Field{Type: Float64}, rows*f.Width, &columnBuffer{Values: Values{Floats: v.Floats}}))
	case f.Type == Float64:
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(v.Floats)))
	case f.Type == Int64:
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(v.Ints)))
	case f.Type == Uint64:
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(v.Uints)))
	case f.Type == Bool:
		buffers = append(buffers, bitmap(v.Bools))
	default:
		offsets := append([]int32{0}, v.ends...)
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets)), memory.NewBufferBytes(v.text))
	}
	return array.NewData(arrowType(f), rows, buffers, children, nulls, 0)
}

func bitmap(bits []bool) *memory.Buffer {
	packed := make([]byte, (len(bits)+7)/8)
	for i, bit := range bits {
		if bit {
			bitutil.SetBit(packed, i)
		}
	}
	return memory.NewBufferBytes(packed)
}
