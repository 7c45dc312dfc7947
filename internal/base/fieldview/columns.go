// Package fieldview reads a field as people see it: a keyed table by key and column, a fixed-point
// number scaled, and a system with its subsystem. Reports, exports and pictures all read through
// it, so that they agree.
//
// It needs only a schema that has passed [state.Schema.Check]. It does not rely on a table's rows
// being sorted or its keys unique, because a forged trace need not keep those rules.
package fieldview

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Column is a range of a row's parts with one name, unit and step: a column of a keyed table, or
// the whole row of any other field.
type Column struct {
	Name string
	scene.Info
	// Layout is that of the value as it is shown: float64 for a fixed-point number. Its parts are
	// named within the column, so "position.x" is "x".
	Layout ecs.Layout

	stored       ecs.Layout
	offset, size int // within a row, in bytes
}

// Columns returns the columns of a keyed table, or one column for any other field.
func Columns(f *state.Field) []Column {
	if f.Key == "" {
		return []Column{Whole(f)}
	}
	infos := map[string]scene.Info{}
	for _, p := range f.Parts {
		infos[p.Name] = p.Info
	}
	var columns []Column
	offset := 0
	for _, p := range f.Layout {
		name, inner, _ := strings.Cut(p.Name, ".")
		if len(columns) == 0 || columns[len(columns)-1].Name != name {
			columns = append(columns, Column{Name: name, Info: infos[name], offset: offset})
		}
		columns[len(columns)-1].add(ecs.Part{Name: inner, Kind: p.Kind})
		offset += p.Kind.Size()
	}
	return columns
}

// Whole returns the column that is a field's whole row.
func Whole(f *state.Field) Column {
	c := Column{Name: f.ShortName(), Info: f.Info}
	for _, p := range f.Layout {
		c.add(p)
	}
	return c
}

func (c *Column) add(p ecs.Part) {
	c.stored = append(c.stored, p)
	c.size += p.Kind.Size()
	if c.Step != 0 {
		p.Kind = ecs.Float64
	}
	c.Layout = append(c.Layout, p)
}

// Find returns the column of that name, or nil.
func Find(columns []Column, name string) *Column {
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return &columns[i]
	}
	return nil
}

// Bytes returns the column's stored bytes in a row.
func (c *Column) Bytes(row state.Value) []byte { return row.Bytes[c.offset:][:c.size] }

// Value returns the column's value in a row, scaled if it is fixed-point. It may share the row's bytes.
func (c *Column) Value(row state.Value) state.Value {
	if c.Step == 0 {
		return state.Value{Layout: c.Layout, Bytes: c.Bytes(row)}
	}
	scaled := make([]byte, 0, 8*len(c.Layout))
	for _, x := range c.AppendFloats(nil, row) {
		scaled = binary.LittleEndian.AppendUint64(scaled, math.Float64bits(x))
	}
	return state.Value{Layout: c.Layout, Bytes: scaled}
}

// AppendFloats appends the column's numbers in a row, scaled if they are fixed-point.
func (c *Column) AppendFloats(numbers []float64, row state.Value) []float64 {
	for _, scalar := range Scalars(state.Value{Layout: c.stored, Bytes: c.Bytes(row)}) {
		x := scalar.Float(0)
		if c.Step != 0 {
			x *= c.Step
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// SameSpan reports whether two columns lie in the same bytes of their rows.
func SameSpan(a, b Column) bool { return a.offset == b.offset && a.size == b.size }
