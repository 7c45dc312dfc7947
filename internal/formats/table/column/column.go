// Package column is the in-memory form that every file format is decoded into. It has only
// a few kinds of column, so the rules for converting a value are written once, in package
// table. It also holds the size limits of a table.
package column

import "github.com/lsd/lsd/internal/formats/table/literal"

// Kind says which of a column's slices hold its cells.
type Kind int

// The kinds of column.
const (
	Null      Kind = iota // every cell is empty
	Bool                  // Bools
	Int                   // Ints
	Uint                  // Ints, to be converted to uint64
	Float                 // Floats
	Text                  // Texts; also binary values, and decimals as their text
	Duration              // Ints, in units of 10^-Digits seconds
	Timestamp             // Ints, in units of 10^-Digits seconds since 1970
	List                  // Offsets into Items
	Map                   // a List whose Items are a Struct of key and value
	Struct                // Names and Fields
)

// Column is a chunk of cells of one kind. Its slices have one entry per cell, including null cells.
type Column struct {
	Kind  Kind
	Len   int
	Valid []bool // nil if no cell is null

	Bools  []bool
	Ints   []int64
	Floats []float64
	Digits int

	Texts      []string
	Nested     []bool             // flags the texts that hold a list or a mapping as JSON; may be nil
	Separators literal.Separators // what points and commas mean in the texts
	// Evidence is what this chunk of a CSV file shows about its separators. The table combines
	// the evidence of all its part files to set Separators.
	Evidence *literal.Evidence

	Offsets []int32 // cell i is Items[Offsets[i]:Offsets[i+1]]
	Items   *Column

	Names  []string
	Fields []*Column
}

// IsNull reports whether cell i is null.
func (c *Column) IsNull(i int) bool {
	return c.Kind == Null || c.Valid != nil && !c.Valid[i]
}

// IsNested reports whether cell i holds other values.
func (c *Column) IsNested(i int) bool {
	return c.Kind == List || c.Kind == Map || c.Kind == Struct || c.Nested != nil && c.Nested[i]
}

// Size returns how many values c has at every depth, and how many bytes of text.
func (c *Column) Size() (values, text int64) {
	values = int64(c.Len)
	for _, s := range c.Texts {
		text += int64(len(s))
	}
	for _, inner := range append([]*Column{c.Items}, c.Fields...) {
		if inner != nil {
			v, t := inner.Size()
			values, text = values+v, text+t
		}
	}
	return values, text
}

// Take returns the cells at the given indexes; a negative index gives a null.
func (c *Column) Take(indexes []int) (*Column, error) {
	out := &Column{Kind: c.Kind, Len: len(indexes), Digits: c.Digits, Names: c.Names}
	out.Valid = make([]bool, len(indexes))
	for i, at := range indexes {
		out.Valid[i] = at >= 0 && !c.IsNull(at)
	}
	switch c.Kind {
	case Bool:
		out.Bools = take(c.Bools, indexes)
	case Int, Uint, Duration, Timestamp:
		out.Ints = take(c.Ints, indexes)
	case Float:
		out.Floats = take(c.Floats, indexes)
	case Text:
		out.Texts = take(c.Texts, indexes)
	case List, Map:
		return out, out.TakeItems(c.Items, func(i int) (int, int) {
			return int(c.Offsets[indexes[i]]), int(c.Offsets[indexes[i]+1])
		})
	case Struct:
		for _, field := range c.Fields {
			taken, err := field.Take(indexes)
			if err != nil {
				return nil, err
			}
			out.Fields = append(out.Fields, taken)
		}
	}
	return out, nil
}

// TakeItems fills in the list column c. Each non-null cell becomes a copy of the range of
// items that itemRange returns for it.
func (c *Column) TakeItems(items *Column, itemRange func(cell int) (from, to int)) error {
	c.Offsets = make([]int32, c.Len+1)
	var indexes []int
	for i := range c.Len {
		if !c.IsNull(i) {
			from, to := itemRange(i)
			if err := CheckValues(int64(len(indexes) + to - from)); err != nil {
				return err
			}
			for at := from; at < to; at++ {
				indexes = append(indexes, at)
			}
		}
		c.Offsets[i+1] = int32(len(indexes))
	}
	var err error
	c.Items, err = items.Take(indexes)
	return err
}

func take[T any](values []T, indexes []int) []T {
	out := make([]T, len(indexes))
	for i, at := range indexes {
		if at >= 0 {
			out[i] = values[at]
		}
	}
	return out
}
