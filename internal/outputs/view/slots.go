package view

import (
	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// slot is one mesh that a run draws. Each shown object has a slot, which also holds its fields,
// and the slots of its shapes follow. The entities come last, with one slot each.
type slot struct {
	object int   // the page's index of the object or entity
	mesh   int32 // in the run's model

	row   scene.Row         // of the object; scene.NoRow for an entity
	shape *appearance.Shape // nil for the object's own slot

	entity    entity
	firstPose geom.Pose
	style     *appearance.EntityStyle // nil for an entity that is not drawn
}

// slotsIn returns the slots of one run.
func (set *objectSet) slotsIn(run int, model *appearance.Model, schema *state.Schema) (slots []slot) {
	for index, pair := range set.shown {
		row := pair[run]
		if row == scene.NoRow {
			continue
		}
		slots = append(slots, slot{object: index, mesh: model.MeshOf[row], row: row})
		shapes := model.ShapesOf(row)
		for i := range shapes {
			slots = append(slots, slot{object: index, mesh: shapes[i].Mesh, row: row, shape: &shapes[i]})
		}
	}
	styles := map[string]*appearance.EntityStyle{}
	for i, style := range model.Entities {
		if k, found := schema.Index(style.Member, style.Table); found && fieldview.NewPoseColumns(&schema.Fields[k]).Position != nil {
			styles[fieldview.TableName(schema, &schema.Fields[k])] = &model.Entities[i]
		}
	}
	for i, e := range set.entities {
		s := slot{object: len(set.shown) + i, mesh: appearance.NoMesh, row: scene.NoRow, entity: e, style: styles[e.table]}
		if s.style != nil {
			s.mesh = s.style.Mesh
		}
		if found := set.census.found[e]; found.runs[run] {
			s.firstPose = found.firstPose
			slots = append(slots, s)
		}
	}
	return slots
}
