package table

import (
	"encoding/binary"
	"sync"
)

const (
	// groupValues is how many values a row group or record batch holds: 8 MB of
	// numbers, which is 80,000 poses.
	groupValues = 1 << 20
	// groupText ends a group early, so that long texts take bounded memory too.
	groupText = 1 << 24
)

// groupEncoder buffers rows into Parquet row groups or Arrow record batches. Where a group
// ends depends only on the rows, and not on how they were split among calls.
type groupEncoder struct {
	fields         []Field
	lengthPrefixed bool // each text follows its length, as in Parquet, and has no entry in ends
	limit          int  // rows in a full group
	rows           int
	textBytes      int // bytes
	columns        []columnBuffer
	background     bool // double buffering: a goroutine writes one group while the next is filled

	// The writing goroutine owns the fields below until wait returns.
	writing  sync.WaitGroup
	inFlight []columnBuffer
	err      error
	flush    func(rows int, columns []columnBuffer) error
	finish   func() error
}

// columnBuffer is one column of a group. Its Set is nil until it has an empty cell.
// Strings are concatenated in text and not kept in Texts, so that the garbage collector
// has no pointers to scan.
type columnBuffer struct {
	Values
	text []byte
	ends []int32 // the offset in text at which each row ends
}

// newGroupEncoder returns an encoder whose flush and finish the caller must set.
func newGroupEncoder(fields []Field) *groupEncoder {
	width := 0
	for _, f := range fields {
		width += f.width()
	}
	return &groupEncoder{fields: fields, limit: max(groupValues/width, 1), columns: make([]columnBuffer, len(fields)), inFlight: make([]columnBuffer, len(fields))}
}

func (g *groupEncoder) write(rows int, columns []Values) error {
	var texts []*Values
	for c, f := range g.fields {
		if f.Type == Text {
			texts = append(texts, &columns[c])
		}
	}
	for from := 0; from < rows; {
		to := min(rows, from+g.limit-g.rows)
		if size := textBytes(texts, from, to); g.textBytes+size < groupText {
			g.textBytes += size
		} else {
			for to = from; g.textBytes < groupText; to++ {
				g.textBytes += textBytes(texts, to, to+1)
			}
		}
		for c, f := range g.fields {
			g.columns[c].extend(f, g.rows, &columns[c], from, to, g.lengthPrefixed)
		}
		g.rows += to - from
		from = to
		if g.rows == g.limit || g.textBytes >= groupText {
			if err := g.endGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

func textBytes(columns []*Values, from, to int) (size int) {
	for _, v := range columns {
		size += textLength(v.Texts[from:to], v.setOf(from, to))
	}
	return size
}

func textLength(texts []string, set []bool) (size int) {
	for row, s := range texts {
		if set == nil || set[row] {
			size += len(s)
		}
	}
	return size
}

func (v *Values) setOf(from, to int) []bool {
	if v.Set == nil {
		return nil
	}
	return v.Set[from:to]
}

// extend appends the rows [from, to) of more to v, which holds have rows. Empty cells become zero.
func (v *columnBuffer) extend(f Field, have int, more *Values, from, to int, prefixed bool) {
	set := more.setOf(from, to)
	switch width := f.width(); f.Type {
	case Float64:
		v.Floats = appendCells(v.Floats, more.Floats[from*width:to*width], set, width)
	case Int64:
		v.Ints = appendCells(v.Ints, more.Ints[from:to], set, 1)
	case Uint64:
		v.Uints = appendCells(v.Uints, more.Uints[from:to], set, 1)
	case Bool:
		v.Bools = appendCells(v.Bools, more.Bools[from:to], set, 1)
	case Text:
		if prefixed {
			v.text = appendPrefixed(v.text, more.Texts[from:to], set)
			break
		}
		text, ends := v.text, reserve(v.ends, to-from)
		for row, s := range more.Texts[from:to] {
			if set == nil || set[row] {
				text = append(reserve(text, len(s)), s...)
			}
			ends = append(ends, int32(len(text)))
		}
		v.text, v.ends = text, ends
	}
	for row := 0; row < to-from && (set != nil || v.Set != nil); row++ {
		if isSet := set == nil || set[row]; !isSet || v.Set != nil {
			for len(v.Set) < have+row {
				v.Set = append(v.Set, true)
			}
			v.Set = append(v.Set, isSet)
		}
	}
}

func appendPrefixed(out []byte, texts []string, set []bool) []byte {
	at, size := len(out), 4*len(texts)+textLength(texts, set)
	out = reserve(out, size)[:at+size]
	for row, s := range texts {
		if set == nil || set[row] {
			binary.LittleEndian.PutUint32(out[at:], uint32(len(s)))
			at += 4 + copy(out[at+4:], s)
		}
	}
	return out[:at]
}

// reserve makes room for more elements by doubling the slice. append grows a large slice
// by only a quarter, and so would copy it more often.
func reserve[T any](s []T, more int) []T {
	if cap(s)-len(s) >= more {
		return s
	}
	return append(make([]T, 0, 2*len(s)+more), s...)
}

func appendCells[T any](out, more []T, set []bool, width int) []T {
	start := len(out)
	out = append(reserve(out, len(more)), more...)
	for row, isSet := range set {
		if !isSet {
			clear(out[start+row*width:][:width])
		}
	}
	return out
}

func (g *groupEncoder) endGroup() error {
	if err := g.wait(); err != nil {
		return err
	}
	rows, full := g.rows, g.columns
	if g.background {
		g.columns, g.inFlight = g.inFlight, full
		g.writing.Go(func() { g.err = g.flush(rows, full) })
	} else if err := g.flush(rows, full); err != nil {
		return err
	}
	g.rows, g.textBytes = 0, 0
	for c, v := range g.columns {
		g.columns[c] = columnBuffer{Values{Floats: v.Floats[:0], Ints: v.Ints[:0], Uints: v.Uints[:0], Bools: v.Bools[:0]}, v.text[:0], v.ends[:0]}
	}
	return nil
}

// wait returns once no group is being written.
func (g *groupEncoder) wait() error {
	g.writing.Wait()
	return g.err
}

func (g *groupEncoder) close() error {
	if g.rows > 0 {
		if err := g.endGroup(); err != nil {
			return err
		}
	}
	if err := g.wait(); err != nil {
		return err
	}
	return g.finish()
}
