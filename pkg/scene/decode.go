package scene

import (
	"reflect"
	"unsafe"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// decode returns a table's rows as structs of the type that s was made from. A column that
// the table lacks gets its default, so that a system which gains a column can still play
// older traces.
func decode[T any](s schema, d *Data) ([]T, error) {
	columns := make([]*Column, len(s))
	for k, c := range s {
		col := d.Column(c.Name)
		switch {
		case col == nil && c.Required:
			return nil, fault.New(fault.Scene, "the stored table %s has no column %s", d.Port, c.Name).Hintf("build the scene again")
		case col == nil:
			absent := c.defaultValue.repeated(1)
			col = &absent
		case col.Type != c.Type && (col.Type != TypeVector || !c.isNumberOrVector()):
			return nil, fault.New(fault.Scene, "the stored column %s.%s is a %s, and the system reads a %s", d.Port, c.Name, col.Type, c.Type).
				Hintf("build the scene again")
		}
		columns[k] = col
	}
	rows := make([]T, d.Rows)
	for i := range rows { // row by row, so that each is brought into cache once
		base := unsafe.Pointer(&rows[i])
		for k, c := range s {
			col := columns[k]
			if c.Type == TypeObject && col.Int(i) < 0 && (c.Required || c.optional && col.Has(i)) {
				return nil, fault.New(fault.Scene, "the stored column %s.%s names no object in row %d", d.Port, c.Name, i+1).Hintf("build the scene again")
			}
			c.store(unsafe.Add(base, c.offset), col, i)
			if c.optional {
				*(*bool)(unsafe.Add(base, c.setOffset)) = col.Has(i)
			}
		}
	}
	return rows, nil
}

// store writes one cell to memory of the column's Go type.
func (c *columnSpec) store(to unsafe.Pointer, col *Column, row int) {
	switch c.Type {
	case TypeObject:
		*(*Row)(to) = Row(col.Int(row))
	case TypeVector:
		*(*geom.Vec3)(to) = vecOf(col.Numbers(row))
	case TypeRotation:
		*(*geom.Quat)(to) = quatOf(col.Numbers(row))
	case TypeColor:
		*(*Color)(to) = colorOf(col.Numbers(row))
	case TypeBool:
		*(*bool)(to) = col.Bool(row)
	case TypeText:
		*(*string)(to) = col.Text(row)
	case TypeNumber, TypeSeconds:
		if c.goType.Kind() == reflect.Struct {
			*(*NumberOrVector)(to) = numberOrVectorOf(col, row)
			break
		}
		reflect.NewAt(c.goType, to).Elem().SetFloat(col.Numbers(row)[0])
	case TypeInteger:
		if v := reflect.NewAt(c.goType, to).Elem(); v.CanInt() {
			v.SetInt(col.Int(row))
		} else {
			v.SetUint(uint64(col.Int(row)))
		}
	}
}
