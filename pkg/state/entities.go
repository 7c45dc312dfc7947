package state

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/scene"
)

// Worlds returns the names of the attached worlds.
func (s *Schema) Worlds() []string {
	var names []string
	for _, f := range s.Fields {
		if f.World != "" && !slices.Contains(names, f.World) {
			names = append(names, f.World)
		}
	}
	return names
}

// Entities returns the indices of an attached world's live entities, in ascending order.
func (f *Frame) Entities(world string) []int {
	var alive []int
	for i, field := range f.Schema.Fields {
		if field.World != world || field.Name != world+".entity:alive" || f.Columns[i] == nil {
			continue
		}
		for index, bits := 0, f.Columns[i].Bytes(); index < 8*len(bits); index++ {
			if hasBit(bits, index) {
				alive = append(alive, index)
			}
		}
	}
	return alive
}

// Has reports whether the frame holds a value for the given row of Schema.Fields[field]. An object
// or an entity may lack a field that others have.
func (f *Frame) Has(field, row int) bool {
	info, c := &f.Schema.Fields[field], f.Columns[field]
	switch {
	case c == nil || row < 0 || row >= c.Len():
		return false
	case info.Extent == PerObject:
		return info.Rows.Contains(scene.Row(row))
	case info.Extent == PerEntity:
		present := f.Column(info.Owner, info.Name+":present")
		return present != nil && hasBit(present.Bytes(), row)
	}
	return true
}

func hasBit(bits []byte, i int) bool { return i/8 < len(bits) && bits[i/8]>>(i%8)&1 != 0 }

// ShortName returns the field's name without the prefix of its attached world.
func (f *Field) ShortName() string {
	if f.World == "" {
		return f.Name
	}
	return strings.TrimPrefix(f.Name, f.World+".")
}
