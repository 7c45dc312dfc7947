package columnar

import (
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// batchValues is how many values are decoded at a time: few enough to stay in cache.
const batchValues = 1 << 12

// pageReader is a column chunk reader for values of one physical type.
type pageReader[T any] interface {
	ReadBatchInPage(size int64, values []T, definition, repetition []int16) (levels int64, read int, err error)
}

// readLeaf decodes a leaf column in every row group, and fills in l. It passes the
// non-null values to add, one batch at a time.
func readLeaf[Stored, T any](p *parquetColumn, leaf int, l *levels, add func([]T, []Stored) ([]T, error)) ([]T, error) {
	chunks, total, err := p.chunks(p.firstLeaf + leaf)
	if err != nil {
		return nil, err
	}
	description := p.schema.Column(leaf)
	if description.MaxDefinitionLevel() > 0 {
		l.definition = make([]int16, 0, total)
	}
	if description.MaxRepetitionLevel() > 0 {
		l.repetition = make([]int16, 0, total)
	}
	values, batch := make([]T, 0, total), make([]Stored, min(total, batchValues))
	pages := &chunkPages{data: p.data, leaf: description}
	for _, c := range chunks {
		pages.chunk = c
		//nolint:staticcheck // the only way to decode our own pages; recoverAsFault catches its panics
		reader := file.NewColumnReader(description, pages, memory.DefaultAllocator, &p.buffers)
		err = readChunk(reader, c.values, l, batch, func(stored []Stored) (err error) {
			values, err = add(values, stored)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func readChunk[Stored any](chunk file.ColumnChunkReader, count int, l *levels, batch []Stored, add func([]Stored) error) error {
	reader := chunk.(pageReader[Stored])
	for count > 0 {
		size := min(count, len(batch))
		n, read, err := reader.ReadBatchInPage(int64(size), batch, spareCapacity(&l.definition, size), spareCapacity(&l.repetition, size))
		if err != nil {
			return err
		}
		if n == 0 {
			return errors.New("a column has fewer values than the footer says")
		}
		count -= int(n)
		l.count += int(n)
		if l.definition != nil {
			l.definition = l.definition[:l.count]
		}
		if l.repetition != nil {
			l.repetition = l.repetition[:l.count]
		}
		if err := add(batch[:read]); err != nil {
			return err
		}
	}
	return nil
}

// spareCapacity returns room for n more levels past the end of a slice, or nil for a nil slice.
func spareCapacity(levels *[]int16, n int) []int16 {
	if *levels == nil {
		return nil
	}
	*levels = slices.Grow(*levels, n)
	return (*levels)[len(*levels) : len(*levels)+n]
}

//nolint:unparam // other functions with this signature can fail
func appendSame[T any](out, values []T) ([]T, error) { return append(out, values...), nil }

//nolint:unparam // as for appendSame
func appendWidened[To, From number](out []To, values []From) ([]To, error) {
	for _, v := range values {
		out = append(out, To(v))
	}
	return out, nil
}

// appendTexts returns a function that copies byte strings out of their page,
// with one allocation per batch.
func appendTexts[Bytes ~[]byte]() func([]string, []Bytes) ([]string, error) {
	total := 0
	return func(out []string, values []Bytes) ([]string, error) {
		size := 0
		for _, v := range values {
			size += len(v)
		}
		total += size
		if total > column.MaxBytes {
			return nil, tooMuchText()
		}
		var joined strings.Builder
		joined.Grow(size)
		for _, v := range values {
			joined.Write(v)
		}
		rest := joined.String()
		for _, v := range values {
			out = append(out, rest[:len(v)])
			rest = rest[len(v):]
		}
		return out, nil
	}
}

func tooMuchText() error { return column.Exceeded("bytes of text in a column", column.MaxBytes) }

// scatter expands a list of non-null values to one value per cell of c.
func scatter[T any](c *column.Column, values []T) ([]T, error) {
	mismatch := errors.New("a column's levels do not match its values")
	if c.Valid == nil {
		if len(values) != c.Len {
			return nil, mismatch
		}
		return values, nil
	}
	cells, next := make([]T, c.Len), 0
	for i, valid := range c.Valid {
		if valid {
			if next == len(values) {
				return nil, mismatch
			}
			cells[i] = values[next]
			next++
		}
	}
	if next != len(values) {
		return nil, mismatch
	}
	return cells, nil
}
