package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// NumberOrVector is a parameter that may be given as either. Its default is a
// number, and it is stored with the type that it was given.
type NumberOrVector struct {
	Number float64
	Vector Opt[geom.Vec3] // if it is set, Number is 0
}

func (c *columnSpec) isNumberOrVector() bool { return c.goType == reflect.TypeFor[NumberOrVector]() }

// readNumberOrVector reads a table of one row, and returns a column of the type that its cell has.
func (c *columnSpec) readNumberOrVector(t *table.Table) (col Column, bad []bool, err error) {
	col = Column{Name: c.Name, Type: TypeNumber}
	want := c.want()
	col.Floats, col.Set, bad, err = unpack(t.Numbers(want))
	want.Parts = []string{"x", "y", "z"}
	if err == nil && col.Set != nil || !t.Has(want) {
		return col, bad, err
	}
	vectors, notVector := t.Vectors(want)
	if notVector != nil {
		var faults fault.List
		faults.Add(notVector)
		for _, e := range faults.Faults {
			e.Hint = "give one number, or a vector as [x, y, z]"
		}
		return col, bad, faults.Err()
	}
	return Column{Name: c.Name, Type: TypeVector, Floats: vectors.Values, Set: vectors.Set}, nil, nil
}

// asGiven returns c with the type that its column has, so that --set can reach a part of a parameter that is given as a vector.
func (c *columnSpec) asGiven(col *Column) *columnSpec {
	if !c.isNumberOrVector() || col.Type != TypeVector {
		return c
	}
	vector := *c
	vector.Type = TypeVector
	return &vector
}

func numberOrVectorOf(col *Column, row int) NumberOrVector {
	if col.Type == TypeVector {
		return NumberOrVector{Vector: Opt[geom.Vec3]{vecOf(col.Numbers(row)), true}}
	}
	return NumberOrVector{Number: col.Numbers(row)[0]}
}

// A symmetric tensor is authored as one cell of three or six numbers. It is stored as two
// columns of vectors, its diagonal and its products, because the trace format has no wider cell.
// A built scene's table has those two columns.

// tensorParts returns the names of a tensor's entries: first the diagonal, then the products.
func tensorParts() []string { return []string{"xx", "yy", "zz", "xy", "xz", "yz"} }

// linkTensors pairs each column that has the option tensor with the next, which takes its products.
func (s schema) linkTensors() error {
	for i, c := range s {
		if !c.hasOption("tensor") {
			continue
		}
		if c.Type != TypeVector || i+1 == len(s) || s[i+1].Type != TypeVector {
			return fmt.Errorf("%s: the option tensor is for a geom.Vec3 that another one follows", c.Name)
		}
		c.products, s[i+1].diagonal = s[i+1], c
	}
	return nil
}

// readTensorHalf reads the diagonal or the products of a tensor, whichever c is.
func (c *columnSpec) readTensorHalf(t *table.Table) (_ []float64, set, bad []bool, _ error) {
	diagonal, products, first := c, c.products, 0
	if c.diagonal != nil {
		diagonal, products, first = c.diagonal, c, 3
	}
	if t.Has(table.ColumnQuery{Name: products.Name}) {
		return unpack(t.Vectors(c.want()))
	}
	want := diagonal.want()
	want.Parts = tensorParts()
	cells, err := t.Tensors(want)
	if c == products {
		cells.Bad, err = nil, nil // the diagonal reports the faults
	}
	var half []float64
	for entries := range slices.Chunk(cells.Values, len(want.Parts)) {
		half = append(half, entries[first:first+3]...)
	}
	return half, cells.Set, cells.Bad, err
}
