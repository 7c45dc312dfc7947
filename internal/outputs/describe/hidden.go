package describe

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// visibleColumns returns the columns that are not tagged hidden.
func visibleColumns(columns []scene.ColumnInfo) []scene.ColumnInfo {
	return slices.DeleteFunc(append([]scene.ColumnInfo{}, columns...), func(c scene.ColumnInfo) bool { return c.Hidden })
}

// visibleComponents removes the hidden fields and parts from the scene's components, which are named after its fields.
func visibleComponents(components []ecs.ComponentInfo, schema *state.Schema) (kept []ecs.ComponentInfo) {
	for _, c := range components {
		owner, name, _ := strings.Cut(c.Name, ".")
		if i, ok := schema.Index(owner, name); ok {
			if schema.Fields[i].Info.Hidden {
				continue
			}
			c.Layout = slices.DeleteFunc(c.Layout, func(part ecs.Part) bool { return Hides(&schema.Fields[i], part) })
		}
		kept = append(kept, c)
	}
	return kept
}

// visibleValue returns a copy of one row without the parts that are tagged hidden, scaled if it is fixed-point.
func visibleValue(frame *state.Frame, field, row int) (kept state.Value) {
	f := &frame.Schema.Fields[field]
	whole := fieldview.Whole(f)
	for _, scalar := range fieldview.Scalars(whole.Value(frame.Value(field, row))) {
		if !Hides(f, scalar.Layout[0]) {
			kept.Layout = append(kept.Layout, scalar.Layout[0])
			kept.Bytes = append(kept.Bytes, scalar.Bytes...)
		}
	}
	return kept
}

// Hides reports whether a part of a field is tagged hidden, or is inside one that is.
func Hides(f *state.Field, part ecs.Part) bool {
	return slices.ContainsFunc(f.Parts, func(p scene.NamedInfo) bool {
		return p.Hidden && (part.Name == p.Name || strings.HasPrefix(part.Name, p.Name+"_"))
	})
}
