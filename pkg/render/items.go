package render

import (
	"cmp"
	"iter"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// An item is something that has a mesh of its own. The objects are the first items, by row. Their
// shapes follow, and then one item for each keyed table. A table's item is never visible: it keeps
// the mesh loaded, so that a row can appear while an earlier picture is still being drawn.

// itemMeshes returns each item's index in the model's meshes.
func itemMeshes(model *appearance.Model) []int32 {
	of := slices.Clone(model.MeshOf)
	for _, s := range model.Shapes {
		of = append(of, s.Mesh)
	}
	for _, style := range model.Entities {
		of = append(of, style.Mesh)
	}
	return of
}

func (r *Renderer) tableItem(table int) int { return r.bundle.Len() + len(r.model.Shapes) + table }

// objectState is what decides how an object and its shapes are drawn.
type objectState struct {
	pose    geom.Pose
	scale   geom.Vec3
	color   scene.Color
	visible bool
}

// items yields the items of the objects and of their shapes.
func (r *Renderer) items(stateOf func(scene.Row) objectState) iter.Seq2[int, object] {
	return func(yield func(int, object) bool) {
		for row := range r.bundle.Len() {
			o := stateOf(scene.Row(row))
			if !yield(row, object{stream.PoseMatrix(o.pose, o.scale), stream.Material{Color: o.color}, o.visible}) {
				return
			}
		}
		for i := range r.model.Shapes {
			s := &r.model.Shapes[i]
			o := stateOf(s.Object)
			transform, color := stream.PoseMatrix(o.pose.Mul(s.Pose), s.Scale), *cmp.Or(s.Color, &o.color)
			if !yield(r.bundle.Len()+i, object{transform, stream.Material{Color: color}, o.visible}) {
				return
			}
		}
	}
}

// frameItems yields the objects and their shapes as they are in a frame.
func (r *Renderer) frameItems(f *state.Frame) iter.Seq2[int, object] {
	positions, rotations, scales, colors, alive := f.Positions(), f.Rotations(), appearance.Scales(f), appearance.Colors(f), f.Alive()
	return r.items(func(row scene.Row) objectState {
		return objectState{geom.Pose{Position: positions[row], Rotation: rotations[row]}, scales[row], colors[row], alive[row]}
	})
}

// tableRows yields the rows of one keyed table in a frame, each with the table's item.
func (r *Renderer) tableRows(f *state.Frame, table int) iter.Seq2[int, object] {
	return func(yield func(int, object) bool) {
		style := &r.model.Entities[table]
		for _, pose := range style.Poses(f) {
			if !yield(r.tableItem(table), object{stream.PoseMatrix(pose, style.Scale), stream.Material{Color: style.Color}, true}) {
				return
			}
		}
	}
}

// relabel turns the rasteriser's segmentation, which has indices into a job's slots, into the IDs of [Picture.Segmentation].
func (r *Renderer) relabel(segmentation []int32, tableRows [][]int32) {
	objects := int32(r.bundle.Len())
	if len(r.meshes) == int(objects) || segmentation == nil {
		return
	}
	ids := make([]int32, len(r.meshes)-int(objects))
	for i, s := range r.model.Shapes {
		ids[i] = int32(s.Object)
	}
	for table, rows := range tableRows {
		ids = append(ids, slices.Repeat([]int32{objects + int32(table)}, len(rows))...)
	}
	for pixel, index := range segmentation {
		if index >= objects {
			segmentation[pixel] = ids[index-objects]
		}
	}
}
