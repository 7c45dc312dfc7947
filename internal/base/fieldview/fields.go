package fieldview

import (
	"iter"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
)

// Scalars yields each part of a value as a value of its own. It takes time in proportion to the
// value's width, whereas [state.Value.Float] takes that long for every part.
func Scalars(v state.Value) iter.Seq2[int, state.Value] {
	return func(yield func(int, state.Value) bool) {
		offset := 0
		for i, p := range v.Layout {
			if !yield(i, state.Value{Layout: v.Layout[i : i+1], Bytes: v.Bytes[offset:][:p.Kind.Size()]}) {
				return
			}
			offset += p.Kind.Size()
		}
	}
}

// IsArray reports whether a field is a large array of a program's world, which is stored as a
// table. The tables of an attached ECS world differ in that their names start with the world's.
func IsArray(f *state.Field) bool {
	return f.Extent == state.Table && f.World != "" && f.Key == "" && !strings.HasPrefix(f.Name, f.World+".")
}

// Flatten returns the first rows of an array as one list, scaled if it is fixed-point.
func Flatten(frame *state.Frame, field, rows int) (list state.Value) {
	column := Whole(&frame.Schema.Fields[field])
	for row := range rows {
		list.Bytes = append(list.Bytes, column.Value(frame.Value(field, row)).Bytes...)
		for _, p := range column.Layout {
			list.Layout = append(list.Layout, ecs.Part{Name: strconv.Itoa(len(list.Layout)), Kind: p.Kind})
		}
	}
	return list
}

// Writer returns what reports call a system as the writer of a field: "sim/combat" if it names a
// subsystem for the field, and otherwise "sim".
func Writer(f *state.Field, system string) string {
	for _, c := range f.Claims {
		if c.System == system && c.Subsystem != "" {
			return system + "/" + c.Subsystem
		}
	}
	if system == f.Owner && f.Subsystem != "" {
		return system + "/" + f.Subsystem
	}
	return system
}
