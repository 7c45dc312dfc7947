package table

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// parquetEncoder writes row groups. Its slices are scratch space.
type parquetEncoder struct {
	file   *file.Writer
	fields []Field

	definition, repetition []int16
	allSet                 []int16 // the definition levels of a column with no empty cell
	ints                   []int64
	texts                  []parquet.ByteArray
}

func newParquetEncoder(w io.Writer, fields []Field, meta map[string]string) (encoder, error) {
	properties := []parquet.WriterProperty{
		parquet.WithCreatedBy("lsd"), // no version, so that the bytes outlast an upgrade
		parquet.WithCompression(compress.Codecs.Snappy),
		parquet.WithDictionaryDefault(false),
		parquet.WithStats(false),
		parquet.WithDataPageSize(40 << 10), // a page overshoots this, and Snappy is quickest under 64 KiB
	}
	nodes := make(schema.FieldList, len(fields))
	for c, f := range fields {
		var err error
		if nodes[c], err = parquetNode(f); err != nil {
			return nil, err
		}
		if f.Type == Int64 { // lets a reader skip to a range of ticks
			properties = append(properties, parquet.WithStatsFor(f.Name, true))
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
	e, g := &parquetEncoder{fields: fields}, newGrouper(w, fields)
	e.file, err = file.NewParquetWriterWithError(&g.encoded, root,
		file.WithWriterProps(parquet.NewWriterProperties(properties...)), file.WithWriteMetadata(entries))
	if err != nil {
		return nil, err
	}
	g.flush, g.finish = e.writeGroup, e.file.Close
	return g, nil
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

func (e *parquetEncoder) writeGroup(rows int, columns []cells) error {
	group, err := e.file.AppendRowGroupChecked()
	if err != nil {
		return err
	}
	for c, f := range e.fields {
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		if err := errors.Join(e.writeColumn(chunk, f, rows, &columns[c]), chunk.Close()); err != nil {
			return err
		}
	}
	return group.Close()
}

func (e *parquetEncoder) writeColumn(chunk file.ColumnChunkWriter, f Field, rows int, v *cells) (err error) {
	definition, repetition := e.levels(f, rows, v)
	switch chunk := chunk.(type) {
	case *file.Float64ColumnChunkWriter:
		_, err = chunk.WriteBatch(dropEmpty(v.Floats, v.Set, f.width()), definition, repetition)
	case *file.BooleanColumnChunkWriter:
		_, err = chunk.WriteBatch(dropEmpty(v.Bools, v.Set, 1), definition, nil)
	case *file.Int64ColumnChunkWriter:
		ints := v.Ints
		if f.Type == Uint64 {
			e.ints = e.ints[:0]
			for _, u := range v.Uints {
				e.ints = append(e.ints, int64(u))
			}
			ints = e.ints
		}
		_, err = chunk.WriteBatch(dropEmpty(ints, v.Set, 1), definition, nil)
	case *file.ByteArrayColumnChunkWriter:
		err = e.writeTexts(chunk, v, definition)
	}
	return err
}

// writeTexts hands texts over a few at a time, so that their slices stay in cache.
func (e *parquetEncoder) writeTexts(chunk *file.ByteArrayColumnChunkWriter, v *cells, definition []int16) error {
	row, start := 0, int32(0)
	for levels := range slices.Chunk(definition, int(parquet.DefaultWriteBatchSize)) {
		texts := e.texts[:0]
		for _, level := range levels {
			if level != 0 {
				texts = append(texts, v.text[start:v.ends[row]])
			}
			row, start = row+1, v.ends[row]
		}
		e.texts = texts
		if _, err := chunk.WriteBatch(texts, levels, nil); err != nil {
			return err
		}
	}
	return nil
}

// levels returns Parquet's record of which cells are empty and where lists start.
func (e *parquetEncoder) levels(f Field, rows int, v *cells) (definition, repetition []int16) {
	if v.Set == nil && f.Width <= 1 {
		for len(e.allSet) < rows {
			e.allSet = append(e.allSet, 1)
		}
		return e.allSet[:rows], nil
	}
	definition, repetition = e.definition[:0], e.repetition[:0]
	for row := range rows {
		switch {
		case !v.isSet(row):
			definition, repetition = append(definition, 0), append(repetition, 0)
		case f.Width <= 1:
			definition = append(definition, 1)
		default:
			for item := range f.Width {
				definition, repetition = append(definition, 2), append(repetition, int16(min(item, 1)))
			}
		}
	}
	e.definition, e.repetition = definition, repetition
	if f.Width <= 1 {
		return definition, nil
	}
	return definition, repetition
}

// dropEmpty closes the gaps of empty cells, in place.
func dropEmpty[T any](values []T, set []bool, width int) []T {
	if set == nil {
		return values
	}
	kept := values[:0]
	for row, isSet := range set {
		if isSet {
			kept = append(kept, values[row*width:][:width]...)
		}
	}
	return kept
}
