package physics

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// scenegraph is the name of the system that moves children with their parents.
const scenegraph = "scenegraph"

// hierarchy is physics' view of the scene graph: each object's parent, and its pose relative to that.
type hierarchy struct {
	bundle   *scene.Bundle
	parentAt []scene.Row // by row; NoRow for a root

	// These are the scenegraph system's fields. They are nil if the scene has none.
	localPosition *runtime.Readable[geom.Vec3]
	localRotation *runtime.Readable[geom.Quat]

	path []scene.Row // scratch for worldPose
}

// readParents returns each object's parent, or NoRow. It breaks any cycle, so
// that loading ends. The scenegraph system reports the cycle as an error.
func readParents(b *scene.Bundle) []scene.Row {
	parents := slices.Repeat([]scene.Row{scene.NoRow}, b.Len())
	for _, m := range b.Members {
		table := m.Table("parents")
		if m.Role != scenegraph || table == nil {
			continue
		}
		children, above := table.Column("oid"), table.Column("parent")
		if children == nil || above == nil || children.Type != scene.TypeObject || above.Type != scene.TypeObject {
			continue // only a forged trace has such a table, and scenegraph refuses it
		}
		for i := range table.Rows {
			if child := children.Int(i); child >= 0 {
				parents[child] = scene.Row(above.Int(i))
			}
		}
	}
	// Walk up from each object. A walk that comes to an object which it has visited itself has found a cycle.
	visitedBy := make([]int32, len(parents)) // the walk's number, from 1
	for start := range parents {
		for at := scene.Row(start); at != scene.NoRow && visitedBy[at] == 0; at = parents[at] {
			visitedBy[at] = int32(start + 1)
			if parents[at] != scene.NoRow && visitedBy[parents[at]] == visitedBy[at] {
				parents[at] = scene.NoRow
			}
		}
	}
	return parents
}

// readLocalPoses looks up the scenegraph system's fields, and reports false if the scene has none.
func (h *hierarchy) readLocalPoses(l *runtime.Loader) bool {
	if _, ok := l.Field(scenegraph, "local_position"); !ok {
		return false
	}
	h.localPosition = runtime.Reads(l, runtime.Property[geom.Vec3]{Owner: scenegraph, Name: "local_position"})
	h.localRotation = runtime.Reads(l, runtime.Property[geom.Quat]{Owner: scenegraph, Name: "local_rotation"})
	return true
}

// authoredPose returns an object's authored pose in the frame of an ancestor, or in the world if that is NoRow.
func (h *hierarchy) authoredPose(ancestor, object scene.Row) geom.Pose {
	o := h.bundle.Object(object)
	pose := geom.Pose{Position: o.Position, Rotation: o.Rotation}
	for at := h.parentAt[object]; at != ancestor; at = h.parentAt[at] {
		o = h.bundle.Object(at)
		pose = geom.Pose{Position: o.Position, Rotation: o.Rotation}.Mul(pose)
	}
	return pose
}

// worldPose returns the pose in the world that the scenegraph system will next
// give an object. That system has not yet run when physics starts.
func (h *hierarchy) worldPose(t *runtime.Tick, object scene.Row) geom.Pose {
	h.path = h.path[:0]
	for ; h.parentAt[object] != scene.NoRow && h.localPosition != nil; object = h.parentAt[object] {
		h.path = append(h.path, object)
	}
	pose := poseOf(t.View, object)
	for _, child := range slices.Backward(h.path) {
		pose = pose.Mul(h.localPose(child))
		pose.Rotation = pose.Rotation.Canonical()
	}
	return pose
}

// localPose returns a child's current pose in its parent's frame.
func (h *hierarchy) localPose(child scene.Row) geom.Pose {
	return geom.Pose{Position: h.localPosition.All()[child], Rotation: h.localRotation.All()[child]}
}

// refuseMovingParts fails the load if another system would move a part relative to its body.
func (s *bodySet) refuseMovingParts(l *runtime.Loader) {
	bundle := l.Bundle()
	for i, r := range s.rows.Rows() {
		root := s.of(r.Object).row
		for at := r.Object; at != root; at = s.hierarchy.parentAt[at] {
			for _, by := range []string{runtime.ClaimedBy(l, runtime.Position(), at), runtime.ClaimedBy(l, runtime.Rotation(), at)} {
				if by != scenegraph && by != "" {
					l.Fail(s.rows.Errorf(i, "%q is a part of the body %q, and %s moves it on that body", bundle.Ref(r.Object), bundle.Ref(root), by).
						Hintf("a body is rigid: give the part a body of its own, a kinematic one"))
					return
				}
			}
		}
	}
}
