package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Kind is the type of one scalar in a layout. Its value is its Go name.
type Kind string

// The scalars that plain data is made of.
const (
	Bool    Kind = "bool"
	Int8    Kind = "int8"
	Int16   Kind = "int16"
	Int32   Kind = "int32"
	Int64   Kind = "int64"
	Uint8   Kind = "uint8"
	Uint16  Kind = "uint16"
	Uint32  Kind = "uint32"
	Uint64  Kind = "uint64"
	Float32 Kind = "float32"
	Float64 Kind = "float64"
)

// Size returns the bytes of one value, or 0 for a kind that does not exist.
func (k Kind) Size() int {
	switch k {
	case Bool, Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Float32:
		return 4
	case Int64, Uint64, Float64:
		return 8
	}
	return 0
}

// Part is one scalar of a layout.
type Part struct {
	// Name is the path to the scalar in snake case, such as "x", "anchor_y" or
	// "impulse_2". It is empty where the whole value is one scalar.
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
}

// Layout lists the scalars of a plain type in memory order. There is no
// padding, so each part starts where the one before it ends.
type Layout []Part

// Size returns the bytes of one value.
func (l Layout) Size() int {
	size := 0
	for _, p := range l {
		size += p.Kind.Size()
	}
	return size
}

// LayoutOf returns the layout of T, or an error if T is not plain data. Plain data is made of booleans
// and sized numbers, in structs and arrays, without padding. A struct field is named by its `lsd` tag,
// or else by its Go name in snake case.
func LayoutOf[T any]() (Layout, error) {
	t := reflect.TypeFor[T]()
	layout, err := appendParts(Layout{}, t, "")
	if err != nil {
		return nil, fmt.Errorf("%v is not plain data: %w", t, err)
	}
	return layout, nil
}

func appendParts(l Layout, t reflect.Type, name string) (Layout, error) {
	var err error
	switch t.Kind() {
	case reflect.Struct:
		end := uintptr(0)
		for f := range t.Fields() {
			if f.Offset != end {
				return nil, fmt.Errorf("it has padding before %s; put larger fields first, or fill the gap with a field", f.Name)
			}
			end += f.Type.Size()
			l, err = appendParts(l, f.Type, joinName(name, PartName(f)))
			if err != nil {
				return nil, err
			}
		}
		if end != t.Size() {
			return nil, fmt.Errorf("%v ends in %d bytes of padding; widen a field, or fill the gap with one", t, t.Size()-end)
		}
		return l, nil
	case reflect.Array:
		for i := range t.Len() {
			l, err = appendParts(l, t.Elem(), joinName(name, strconv.Itoa(i)))
			if err != nil {
				return nil, err
			}
		}
		return l, nil
	default:
		kind := Kind(t.Kind().String())
		if kind.Size() == 0 {
			return nil, fmt.Errorf("it holds a %v (%s); use bool, a sized number such as int64, or arrays and structs of them", t.Kind(), strings.TrimSpace(name+" "+t.String()))
		}
		return append(l, Part{Name: name, Kind: kind}), nil
	}
}

func joinName(outer, inner string) string {
	if outer == "" {
		return inner
	}
	return outer + "_" + inner
}

// PartName returns the name that lsd gives a struct field: that in its `lsd`
// tag, or else its Go name in snake case.
func PartName(f reflect.StructField) string {
	if name, _, _ := strings.Cut(f.Tag.Get("lsd"), ","); name != "" {
		return name
	}
	var b strings.Builder
	runes := []rune(f.Name)
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsWord {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// Matches reports whether two layouts have the same kinds in the same order,
// whatever their parts are called.
func (l Layout) Matches(other Layout) bool {
	return slices.EqualFunc(l, other, func(a, b Part) bool { return a.Kind == b.Kind })
}
