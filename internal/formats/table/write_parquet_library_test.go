package table

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// libraryEncoder is the baseline for parquetEncoder: the same row groups, encodings
// and statistics, written by arrow-go's low-level column writers. It takes only
// scalar columns with no empty cells, which is all that poses need.
type libraryEncoder struct {
	file    *file.Writer
	defined []int16             // the definition level 1 for every row of a group
	texts   []parquet.ByteArray // scratch space
}

// NewLibraryParquetWriter is [NewWriter] for Parquet with a libraryEncoder.
func NewLibraryParquetWriter(w io.Writer, fields []Field) (*Writer, error) {
	options := []parquet.WriterProperty{
		parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false), parquet.WithStats(false),
		parquet.WithBatchSize(1 << 13), parquet.WithDataPageSize(1 << 16), // faster than the defaults, and than one page a chunk
	}
	var nodes schema.FieldList
	for _, f := range fields {
		node, err := parquetNode(f)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
		options = append(options, parquet.WithStatsFor(f.Name, f.Type == Int64))
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1)
	if err != nil {
		return nil, err
	}
	groups := newGroupEncoder(fields)
	writer := &Writer{fields: fields, sink: &stickyWriter{w: w}, encoder: groups}
	writer.out = bufio.NewWriterSize(writer.sink, 1<<16)
	e := &libraryEncoder{
		file:    file.NewParquetWriter(writer.out, root, file.WithWriterProps(parquet.NewWriterProperties(options...))),
		defined: slices.Repeat([]int16{1}, groups.limit),
	}
	groups.flush, groups.finish = e.writeGroup, e.file.Close
	return writer, nil
}

func (e *libraryEncoder) writeGroup(rows int, columns []columnBuffer) error {
	group, err := e.file.AppendRowGroupChecked()
	if err != nil {
		return err
	}
	for _, v := range columns {
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		switch chunk := chunk.(type) {
		case *file.Float64ColumnChunkWriter:
			_, err = chunk.WriteBatch(v.Floats, e.defined[:rows], nil)
		case *file.Int64ColumnChunkWriter:
			_, err = chunk.WriteBatch(v.Ints, e.defined[:rows], nil)
		case *file.BooleanColumnChunkWriter:
			_, err = chunk.WriteBatch(v.Bools, e.defined[:rows], nil)
		case *file.ByteArrayColumnChunkWriter:
			e.texts = e.texts[:0]
			start := int32(0)
			for _, end := range v.ends {
				e.texts = append(e.texts, v.text[start:end])
				start = end
			}
			_, err = chunk.WriteBatch(e.texts, e.defined[:rows], nil)
		}
		if err := errors.Join(err, chunk.Close()); err != nil {
			return err
		}
	}
	return group.Close()
}
