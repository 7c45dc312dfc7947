package render

import (
	"iter"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// authoredItems yields each item as its table defines it, before any track, clip or window applies.
func (r *Renderer) authoredItems() iter.Seq2[int, object] {
	childPoses := worldPoses(r.bundle)
	stateOf := func(row scene.Row) objectState {
		o := r.bundle.Object(row)
		pose, child := childPoses[row]
		if !child {
			pose = geom.Pose{Position: o.Position, Rotation: o.Rotation}
		}
		return objectState{pose, o.Scale, o.Color, o.Enabled}
	}
	return func(yield func(int, object) bool) {
		for item, o := range r.items(stateOf) {
			if !yield(item, o) {
				return
			}
		}
		for table := range r.model.Entities {
			if !yield(r.tableItem(table), object{}) {
				return
			}
		}
	}
}

// worldPoses returns the world pose of each object that has a parent. Its authored pose is relative to that parent.
func worldPoses(b *scene.Bundle) map[scene.Row]geom.Pose {
	own := func(row scene.Row) geom.Pose {
		o := b.Object(row)
		return geom.Pose{Position: o.Position, Rotation: o.Rotation}
	}
	children, parents := parentsOf(b)
	poses := make(map[scene.Row]geom.Pose, len(children))
	var path []scene.Row
	for _, row := range children {
		path = path[:0]
		for parent, child := parents[row]; child; parent, child = parents[row] {
			delete(parents, row) // so that each link is followed once, even in a cycle
			path = append(path, row)
			row = parent
		}
		pose, known := poses[row]
		if !known {
			pose = own(row)
		}
		for _, child := range slices.Backward(path) {
			pose = pose.Mul(own(child))
			pose.Rotation = pose.Rotation.Canonical()
			poses[child] = pose
		}
	}
	return poses
}

func parentsOf(b *scene.Bundle) (children []scene.Row, parents map[scene.Row]scene.Row) {
	parents = map[scene.Row]scene.Row{}
	for _, m := range b.Members {
		table := m.Table("parents")
		oid, parent := table.Column("oid"), table.Column("parent")
		if m.Role != "scenegraph" || oid == nil || parent == nil || oid.Type != scene.TypeObject || parent.Type != scene.TypeObject {
			continue
		}
		for i := range table.Rows {
			if child, above := scene.Row(oid.Int(i)), scene.Row(parent.Int(i)); min(child, above) >= 0 {
				children = append(children, child)
				parents[child] = above
			}
		}
	}
	return children, parents
}
