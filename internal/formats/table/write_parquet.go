package table

import (
	"encoding/binary"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/klauspost/compress/s2"
)

// parquetEncoder writes row groups, with one data page for each column. arrow-go
// writes the page headers and the footer, and write_page.go writes the pages.
//
// arrow-go's own column writers encode a definition level for every value and copy the
// data more often. Writing poses through them takes about twice the processor time, with
// the same encodings and Snappy encoder: 160 ns a row against 80 on an AMD EPYC.
// BenchmarkParquetPageWriter measures it.
type parquetEncoder struct {
	out    countingWriter
	fields []Field
	footer *metadata.FileMetaDataBuilder
	groups int16 // wraps, as the library's count does; only encryption reads it

	page, compressed []byte // scratch space
}

// countingWriter tracks the file offset, which arrow-go asks for with Tell.
type countingWriter struct {
	w       io.Writer
	written int64
}

func (t *countingWriter) Write(p []byte) (int, error) {
	t.written += int64(len(p))
	return t.w.Write(p)
}

func (t *countingWriter) Tell() int64 { return t.written }

func newParquetEncoder(w io.Writer, fields []Field, meta map[string]string) (encoder, error) {
	nodes := make(schema.FieldList, len(fields))
	for c, f := range fields {
		var err error
		nodes[c], err = parquetNode(f)
		if err != nil {
			return nil, err
		}
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1)
	if err != nil {
		return nil, err
	}
	entries := metadata.NewKeyValueMetadata()
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		if err := entries.Append(key, meta[key]); err != nil {
			return nil, err
		}
	}
	properties := parquet.NewWriterProperties(
		parquet.WithCreatedBy("lsd"), // no version, so that an upgrade does not change the bytes
		parquet.WithCompression(compress.Codecs.Snappy),
	)
	g := newGroupEncoder(fields)
	e := &parquetEncoder{out: countingWriter{w: w}, fields: fields, footer: metadata.NewFileMetadataBuilder(schema.NewSchema(root), properties, entries)}
	g.flush = e.writeGroup
	g.finish = e.writeFooter
	g.lengthPrefixed = true
	_, err = io.WriteString(&e.out, parquetMagic)
	return g, err
}

func parquetNode(f Field) (schema.Node, error) {
	optional := parquet.Repetitions.Optional
	switch {
	case f.Width > 1:
		return schema.ListOfWithName(f.Name, schema.NewFloat64Node("element", parquet.Repetitions.Required, -1), optional, -1)
	case f.Type == Float64:
		return schema.NewFloat64Node(f.Name, optional, -1), nil
	case f.Type == Int64:
		return schema.NewInt64Node(f.Name, optional, -1), nil
	case f.Type == Uint64:
		return schema.NewPrimitiveNodeLogical(f.Name, optional, schema.NewIntLogicalType(64, false), parquet.Types.Int64, -1, -1)
	case f.Type == Bool:
		return schema.NewBooleanNode(f.Name, optional, -1), nil
	}
	return schema.NewPrimitiveNodeLogical(f.Name, optional, schema.StringLogicalType{}, parquet.Types.ByteArray, -1, -1)
}

func (e *parquetEncoder) writeGroup(rows int, columns []columnBuffer) error {
	group := e.footer.AppendRowGroup()
	group.SetNumRows(rows)
	for c, f := range e.fields {
		if err := e.writeColumn(group.NextColumnChunk(), f, rows, &columns[c]); err != nil {
			return err
		}
	}
	e.groups++
	return group.Finish(0, e.groups-1)
}

func (e *parquetEncoder) writeColumn(chunk *metadata.ColumnChunkMetaDataBuilder, f Field, rows int, v *columnBuffer) error {
	page, levels := appendLevels(e.page[:0], f, rows, v.Set)
	v.dropEmpty(f)
	e.page = appendPlain(page, f, v)
	e.compressed = s2.EncodeSnappy(reserve(e.compressed[:0], s2.MaxEncodedLen(len(e.page))), e.page)
	if f.Type == Int64 { // lets a reader skip to a range of ticks
		chunk.SetStats(statisticsOf(v.Ints, rows))
	}
	pages, err := file.NewPageWriter(&e.out, compress.Codecs.Snappy, compress.DefaultCompressionLevel, chunk, -1, -1, memory.DefaultAllocator, false, nil, nil)
	if err != nil {
		return err
	}
	plain, rle := parquet.Encodings.Plain, parquet.Encodings.RLE
	if _, err := pages.WriteDataPage(file.NewDataPageV1(memory.NewBufferBytes(e.compressed), int32(levels), plain, rle, rle, int32(len(e.page)))); err != nil {
		return err
	}
	return pages.Close(false, false)
}

// statisticsOf returns the Parquet statistics of a column chunk, given its non-null values
// and its number of rows.
func statisticsOf(values []int64, rows int) metadata.EncodedStatistics {
	stats := metadata.EncodedStatistics{Signed: true}
	stats.SetNullCount(int64(rows - len(values)))
	if len(values) > 0 {
		least, most := values[0], values[0]
		for _, n := range values {
			least = min(least, n)
			most = max(most, n)
		}
		stats.SetMin(binary.LittleEndian.AppendUint64(nil, uint64(least)))
		stats.SetMax(binary.LittleEndian.AppendUint64(nil, uint64(most)))
	}
	return stats
}

func (e *parquetEncoder) writeFooter() error {
	footer, err := e.footer.Finish()
	if err != nil {
		return err
	}
	size, err := footer.WriteTo(&e.out, nil)
	if err != nil {
		return err
	}
	_, err = e.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(size)), parquetMagic...))
	return err
}
