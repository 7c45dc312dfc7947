package appearance

import (
	"iter"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// EntityStyle is a row of a member's table entities. It says how the rows of one of that member's keyed tables are drawn.
type EntityStyle struct {
	Member, Table string
	Mesh          int32
	Scale         geom.Vec3
	Color         scene.Color
}

// DefaultColor is the colour of an object that is given none.
func DefaultColor() scene.Color {
	return scene.Color{R: 0xb8 / 255.0, G: 0xbc / 255.0, B: 0xc4 / 255.0, A: 1}
}

func (model *Model) addEntities(m *scene.Member, loader *meshLoader) {
	table := m.Table("entities")
	for i, name := range EntityTables(m) {
		style := EntityStyle{
			Member: m.ID, Table: name, Mesh: loader.load(table.Column("mesh").Text(i)),
			Scale: vector(table.Column("scale").Numbers(i)), Color: DefaultColor(),
		}
		if colors := table.Column("color"); colors.Has(i) {
			style.Color = color(colors.Numbers(i))
		}
		model.Entities = append(model.Entities, style)
	}
}

// EntityTables returns the names of the keyed tables that a member has a style for, in the order of [Model.Entities].
func EntityTables(m *scene.Member) (tables []string) {
	table := m.Table("entities")
	names, meshes := typed(table, "name", scene.TypeText), typed(table, "mesh", scene.TypeText)
	if slices.Contains([]*scene.Column{names, meshes, typed(table, "scale", scene.TypeVector), typed(table, "color", scene.TypeColor)}, nil) {
		return nil
	}
	for i := range table.Rows {
		tables = append(tables, names.Text(i))
	}
	return tables
}

// Poses yields the key and the pose of each row of the style's table. It yields nothing if the table has no position.
func (s *EntityStyle) Poses(f *state.Frame) iter.Seq2[fieldview.Key, geom.Pose] {
	return func(yield func(fieldview.Key, geom.Pose) bool) {
		i, found := f.Schema.Index(s.Member, s.Table)
		if !found || f.Schema.Fields[i].Key == "" {
			return
		}
		keyOf, columns := fieldview.Keys(&f.Schema.Fields[i]), fieldview.NewPoseColumns(&f.Schema.Fields[i])
		for row := 0; columns.Position != nil && row < fieldview.Rows(f, i); row++ {
			if !yield(keyOf(f.Value(i, row)), columns.Pose(f.Value(i, row))) {
				return
			}
		}
	}
}
