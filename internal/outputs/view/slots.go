package view

import (
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// These meshes are in no model.
const (
	markerMesh = appearance.NoMesh - 1 - iota // the ball that shows an entity of an attached world
	jointMesh                                 // has no triangles and no name
)

// slot is one mesh that a run draws. Each shown object has a slot, which also holds its fields,
// and the slots of its shapes follow. Then come the rows of keyed tables, the entities of attached
// worlds and the joints, with one slot each.
type slot struct {
	object int   // the page's index of the object or entity
	mesh   int32 // in the run's model

	row   scene.Row         // of the object; scene.NoRow for an entity
	shape *appearance.Shape // nil for the object's own slot

	entity    entity
	firstPose geom.Pose
	style     *appearance.EntityStyle // nil for an entity that is not drawn
	isMarker  bool                    // it is an entity of an attached world

	isJoint bool
	joint   int // its row in the table of joints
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
	var markers []slot
	worlds := attachedWorlds(schema)
	for i, e := range set.entities {
		s := slot{object: len(set.shown) + i, mesh: appearance.NoMesh, row: scene.NoRow, entity: e, style: styles[e.table]}
		if s.style != nil {
			s.mesh = s.style.Mesh
		}
		found, world := set.known.found[e], slices.IndexFunc(worlds, func(w attachedWorld) bool { return w.name == e.table })
		s.firstPose, s.isMarker = found.firstPose, world >= 0
		if s.isMarker && worlds[world].position != nil {
			s.mesh = markerMesh
		}
		switch {
		case !found.runs[run]:
		case s.isMarker:
			markers = append(markers, s)
		default:
			slots = append(slots, s)
		}
	}
	slots = append(slots, markers...)
	for i, j := range set.joints() {
		if j.rows[run] >= 0 {
			slots = append(slots, slot{object: set.len() + i, mesh: jointMesh, row: scene.NoRow, isJoint: true, joint: j.rows[run]})
		}
	}
	return slots
}

func countSlots(slots []slot, counts func(slot) bool) (n int) {
	for _, s := range slots {
		if counts(s) {
			n++
		}
	}
	return n
}
