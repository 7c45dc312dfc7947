package scene

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// Type says what a column holds.
type Type string

// The types of column, with the slice of [Column] that each one uses.
const (
	TypeNumber   Type = "number"   // Floats
	TypeSeconds  Type = "seconds"  // Floats
	TypeVector   Type = "vector"   // Floats, three per row: x, y, z
	TypeRotation Type = "rotation" // Floats, four per row: x, y, z, w
	TypeColor    Type = "color"    // Floats, four per row: r, g, b, a
	TypeInteger  Type = "integer"  // Ints
	TypeObject   Type = "object"   // Ints: an object's row, or −1 for none
	TypeBool     Type = "bool"     // Bools
	TypeText     Type = "text"     // Texts
)

// Width returns how many values make one cell, or 0 for a type that does not exist.
func (t Type) Width() int {
	switch t {
	case TypeNumber, TypeSeconds, TypeInteger, TypeObject, TypeBool, TypeText:
		return 1
	case TypeVector:
		return 3
	case TypeRotation, TypeColor:
		return 4
	}
	return 0
}

// Data is one canonical table: what a port read, as typed columns.
type Data struct {
	Port    string
	Rows    int
	Columns []Column

	origin origin
}

// Column is one column of a [Data]. Its type decides which one of the four value slices is
// used. That slice holds one cell for each row, or a single cell if every row has the same
// value. The same goes for Set.
type Column struct {
	Name   string
	Type   Type
	Floats []float64
	Ints   []int64
	Bools  []bool
	Texts  []string
	// Set says which cells of an optional column hold a value. It is nil where all do.
	Set []bool
}

// Column returns the column with the given name, or nil.
func (d *Data) Column(name string) *Column {
	if d == nil {
		return nil
	}
	for i := range d.Columns {
		if d.Columns[i].Name == name {
			return &d.Columns[i]
		}
	}
	return nil
}

// Numbers returns the one, three or four numbers of a cell.
func (c *Column) Numbers(row int) []float64 { return cell(c.Floats, c.Type.Width(), row) }

// Int returns an integer or object cell.
func (c *Column) Int(row int) int64 { return cell(c.Ints, 1, row)[0] }

// Bool returns a boolean cell.
func (c *Column) Bool(row int) bool { return cell(c.Bools, 1, row)[0] }

// Text returns a text cell.
func (c *Column) Text(row int) string { return cell(c.Texts, 1, row)[0] }

// Has reports whether a cell holds a value.
func (c *Column) Has(row int) bool { return c.Set == nil || cell(c.Set, 1, row)[0] }

func cell[T any](values []T, width, row int) []T {
	if len(values) == width {
		return values
	}
	return values[row*width : (row+1)*width]
}

// selectCells returns the given rows of values, or a single cell if they are all equal.
func selectCells[T comparable](values []T, width int, rows []int32) []T {
	if len(values) == 0 || len(rows) == 0 {
		return nil
	}
	first := cell(values, width, int(rows[0]))
	differs := func(row int32) bool { return !slices.Equal(first, cell(values, width, int(row))) }
	if len(values) == width || !slices.ContainsFunc(rows, differs) {
		return slices.Clone(first)
	}
	picked := make([]T, 0, len(rows)*width)
	for _, row := range rows {
		picked = append(picked, values[int(row)*width:][:width]...)
	}
	return picked
}

// selectRows returns the canonical column made of the given rows of c.
func (c *Column) selectRows(rows []int32) Column {
	out := Column{
		Name: c.Name, Type: c.Type,
		Floats: selectCells(c.Floats, c.Type.Width(), rows),
		Ints:   selectCells(c.Ints, 1, rows),
		Bools:  selectCells(c.Bools, 1, rows),
		Texts:  selectCells(c.Texts, 1, rows),
		Set:    selectCells(c.Set, 1, rows),
	}
	if len(out.Set) == 1 && out.Set[0] {
		out.Set = nil
	}
	return out
}

// check validates a table that was loaded from storage. objects is the number of objects in the scene.
func (d *Data) check(objects int) error {
	if d.Rows < 0 || d.Rows > MaxRows {
		return fmt.Errorf("table %q has %d rows", d.Port, d.Rows)
	}
	names := make(map[string]bool, len(d.Columns))
	for i := range d.Columns {
		if names[d.Columns[i].Name] {
			return fmt.Errorf("table %q has the column %q twice", d.Port, d.Columns[i].Name)
		}
		names[d.Columns[i].Name] = true
		if err := d.Columns[i].check(d.Rows, objects); err != nil {
			return fmt.Errorf("table %q, column %q: %w", d.Port, d.Columns[i].Name, err)
		}
	}
	return nil
}

func (c *Column) check(rows, objects int) error {
	width, used := c.Type.Width(), len(c.Floats)
	switch c.Type {
	case TypeInteger, TypeObject:
		used = len(c.Ints)
	case TypeBool:
		used = len(c.Bools)
	case TypeText:
		used = len(c.Texts)
	default:
		if width == 0 {
			return fmt.Errorf("unknown type %q", c.Type)
		}
	}
	if used != width && used != rows*width || c.Set != nil && len(c.Set) != 1 && len(c.Set) != rows {
		return fmt.Errorf("its length does not fit %d rows", rows)
	}
	if slices.ContainsFunc(c.Floats, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return fmt.Errorf("a %s is not finite", c.Type)
	}
	if c.Type == TypeObject && slices.ContainsFunc(c.Ints, func(r int64) bool { return r < -1 || r >= int64(objects) }) {
		return fmt.Errorf("it names a row outside the %d objects", objects)
	}
	return nil
}

// JSON returns a cell as it could be written in a manifest. An object is given by its name
// in b, and an empty cell is null.
func (c *Column) JSON(row int, b *Bundle) json.RawMessage {
	var value any // at the boundary to JSON
	switch {
	case !c.Has(row), c.Type == TypeObject && c.Int(row) < 0:
	case c.Type == TypeObject:
		value = b.Ref(Row(c.Int(row)))
	case c.Type == TypeInteger:
		value = c.Int(row)
	case c.Type == TypeBool:
		value = c.Bool(row)
	case c.Type == TypeText:
		value = c.Text(row)
	case c.Type.Width() == 1:
		value = c.Numbers(row)[0]
	default:
		value = c.Numbers(row)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every number in a bundle is finite
	return bytes.TrimSpace(text.Bytes())
}
