package table

import (
	"io"
	"sync"
)

const (
	// groupValues is how many values a row group or record batch holds: 8 MB of
	// numbers, which is 80,000 poses.
	groupValues = 1 << 20
	// groupText ends a group early, so that long texts take bounded memory too.
	groupText = 1 << 24
)

// grouper is the encoder of a format that stores rows in groups. It cuts the
// groups by their content alone.
//
// One group is encoded on another goroutine while the next is gathered. That
// goroutine writes only to memory, so a writer may be dropped at any time.
type grouper struct {
	out     io.Writer
	fields  []Field
	limit   int // rows in a full group
	rows    int
	text    int // bytes
	columns []cells
	spent   []byte // the memory of the bytes last sent

	// What follows is the other goroutine's until encoding has been waited for.
	encoding sync.WaitGroup
	full     []cells
	encoded  staging
	err      error
	flush    func(rows int, columns []cells) error
	finish   func() error
}

// cells is one column of a group. Its Set is nil until it has an empty cell. Its
// texts lie end to end in place of Texts, where the collector would follow each.
type cells struct {
	Values
	text []byte
	ends []int32 // of each row's text
}

// staging is what a format's library writes to.
type staging []byte

func (s *staging) Write(p []byte) (int, error) {
	*s = append(roomFor(*s, len(p)), p...)
	return len(p), nil
}

// newGrouper returns a grouper that still needs flush and finish, which write to its encoded.
func newGrouper(out io.Writer, fields []Field) *grouper {
	width := 0
	for _, f := range fields {
		width += f.width()
	}
	return &grouper{out: out, fields: fields, limit: max(groupValues/width, 1), columns: make([]cells, len(fields)), full: make([]cells, len(fields))}
}

func (g *grouper) write(rows int, columns []Values) error {
	var texts []*Values
	for c, f := range g.fields {
		if f.Type == Text {
			texts = append(texts, &columns[c])
		}
	}
	for from := 0; from < rows; {
		to := from
		for end := min(rows, from+g.limit-g.rows); to < end && g.text < groupText; to++ {
			for _, v := range texts {
				if v.isSet(to) {
					g.text += len(v.Texts[to])
				}
			}
		}
		for c, f := range g.fields {
			g.columns[c].extend(f, g.rows, &columns[c], from, to)
		}
		g.rows += to - from
		if from = to; g.rows == g.limit || g.text >= groupText {
			if err := g.endGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

// extend appends rows of more to the have rows of v. Empty cells become zero.
func (v *cells) extend(f Field, have int, more *Values, from, to int) {
	var set []bool
	if more.Set != nil {
		set = more.Set[from:to]
	}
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
		text, ends := v.text, roomFor(v.ends, to-from)
		for row, s := range more.Texts[from:to] {
			if set == nil || set[row] {
				text = append(roomFor(text, len(s)), s...)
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

// roomFor doubles a slice that is too full, where append would copy it again for each quarter that it grows.
func roomFor[T any](s []T, more int) []T {
	if cap(s)-len(s) >= more {
		return s
	}
	return append(make([]T, 0, 2*len(s)+more), s...)
}

func appendCells[T any](out, more []T, set []bool, width int) []T {
	start := len(out)
	out = append(roomFor(out, len(more)), more...)
	for row, isSet := range set {
		if !isSet {
			clear(out[start+row*width:][:width])
		}
	}
	return out
}

func (g *grouper) endGroup() error {
	rows, full := g.rows, g.columns
	g.encoding.Wait()
	g.rows, g.text, g.columns, g.full = 0, 0, g.full, full
	for c, v := range g.columns {
		g.columns[c] = cells{Values{Floats: v.Floats[:0], Ints: v.Ints[:0], Uints: v.Uints[:0], Bools: v.Bools[:0]}, v.text[:0], v.ends[:0]}
	}
	return g.relay(func() error { return g.flush(rows, full) })
}

// relay waits for the other goroutine, gives it its next work, and sends on what it had written.
func (g *grouper) relay(work func() error) error {
	if g.encoding.Wait(); g.err != nil {
		return g.err
	}
	g.spent, g.encoded = g.encoded, g.spent[:0]
	g.encoding.Go(func() { g.err = work() })
	_, err := g.out.Write(g.spent)
	return err
}

func (g *grouper) close() error {
	if g.rows > 0 {
		if err := g.endGroup(); err != nil {
			return err
		}
	}
	if err := g.relay(g.finish); err != nil {
		return err
	}
	if g.encoding.Wait(); g.err != nil {
		return g.err
	}
	_, err := g.out.Write(g.encoded)
	return err
}
