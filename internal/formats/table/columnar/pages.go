package columnar

import (
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/compress"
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
func readLeaf[Stored, T any](p *parquetFile, leaf int, l *levels, add func([]T, []Stored) ([]T, error)) ([]T, error) {
	counts, total, err := p.countValues(leaf)
	if err != nil {
		return nil, err
	}
	description := p.reader.MetaData().Schema.Column(leaf)
	if description.MaxDefinitionLevel() > 0 {
		l.definition = make([]int16, 0, total)
	}
	if description.MaxRepetitionLevel() > 0 {
		l.repetition = make([]int16, 0, total)
	}
	values, batch := make([]T, 0, total), make([]Stored, min(total, batchValues))
	for g, count := range counts {
		if count == 0 {
			continue
		}
		chunk, err := p.openChunk(g, leaf)
		if err != nil {
			return nil, err
		}
		err = readChunk(chunk, count, l, batch, func(stored []Stored) (err error) {
			values, err = add(values, stored)
			return err
		})
		err = errors.Join(err, chunk.Close())
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// openChunk returns the reader of a leaf in a row group.
func (p *parquetFile) openChunk(group, leaf int) (file.ColumnChunkReader, error) {
	chunk, err := p.reader.MetaData().RowGroup(group).ColumnChunk(leaf)
	if err != nil {
		return nil, err
	}
	pages := deltaCheckingReader{leaf: p.reader.MetaData().Schema.Column(leaf)}
	if chunk.Compression() == compress.Codecs.Lz4 {
		pages.PageReader, err = p.lz4Pages(chunk)
	} else {
		pages.PageReader, err = p.reader.RowGroup(group).GetColumnPageReader(leaf)
	}
	if err != nil {
		return nil, err
	}
	//nolint:staticcheck // the only way to check pages before their decoder; recoverAsFault catches its panics
	return file.NewColumnReader(pages.leaf, pages, memory.DefaultAllocator, p.reader.BufferPool()), nil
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
