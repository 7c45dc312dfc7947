package physics

import (
	"slices"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const scenegraph = "scenegraph"

// readParents returns each object's parent, or NoRow. It cuts any cycle, for
// which the scenegraph system fails the load.
func readParents(b *scene.Bundle) []scene.Row {
	parents := slices.Repeat([]scene.Row{scene.NoRow}, b.Len())
	for _, m := range b.Members {
		if table := m.Table("parents"); m.Role == scenegraph && table != nil {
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
	}
	climber := make([]int32, len(parents)) // from 1, the first object whose climb came by
	for start := range parents {
		for at := scene.Row(start); at != scene.NoRow && climber[at] == 0; at = parents[at] {
			if climber[at] = int32(start + 1); parents[at] != scene.NoRow && climber[parents[at]] == climber[at] {
				parents[at] = scene.NoRow
			}
		}
	}
	return parents
}

// authoredPoses gives the poses of objects, which are local for those with a parent.
type authoredPoses struct {
	bundle        *scene.Bundle
	localPosition *runtime.Readable[geom.Vec3]
	localRotation *runtime.Readable[geom.Quat]
}

// authoredIn returns an object's authored pose in the frame of an ancestor, or of the world for NoRow.
func (w *world) authoredIn(ancestor, object scene.Row) geom.Pose {
	o := w.authored.bundle.Object(object)
	pose := geom.Pose{Position: o.Position, Rotation: o.Rotation}
	for at := w.parentAt[object]; at != ancestor; at = w.parentAt[at] {
		o = w.authored.bundle.Object(at)
		pose = geom.Pose{Position: o.Position, Rotation: o.Rotation}.Mul(pose)
	}
	return pose
}

// carriedPose returns an object's pose in the world once the scenegraph system
// has next carried it, which that has yet to do when physics starts.
func (w *world) carriedPose(t *runtime.Tick, object scene.Row) geom.Pose {
	w.lineage = w.lineage[:0]
	for ; w.parentAt[object] != scene.NoRow && w.authored.localPosition != nil; object = w.parentAt[object] {
		w.lineage = append(w.lineage, object)
	}
	pose := poseOf(t.View, object)
	for _, child := range slices.Backward(w.lineage) {
		pose = pose.Mul(w.localOf(child))
		pose.Rotation = pose.Rotation.Canonical()
	}
	return pose
}

// localOf returns the present pose of a child in its parent's frame.
func (w *world) localOf(child scene.Row) geom.Pose {
	return geom.Pose{Position: w.authored.localPosition.All()[child], Rotation: w.authored.localRotation.All()[child]}
}

// findLocalPoses looks up the scenegraph's fields, and refuses a part that another system would move on its body.
func (w *world) findLocalPoses(l *runtime.Loader, rows *runtime.Set[row]) {
	if _, ok := l.Field(scenegraph, "local_position"); !ok {
		return
	}
	w.authored.localPosition = runtime.Reads(l, runtime.Property[geom.Vec3]{Owner: scenegraph, Name: "local_position"})
	w.authored.localRotation = runtime.Reads(l, runtime.Property[geom.Quat]{Owner: scenegraph, Name: "local_rotation"})
	for i, r := range rows.Rows() {
		whole := w.bodies[w.bodyAt[r.Object]].row
		for at := r.Object; at != whole; at = w.parentAt[at] {
			for _, by := range []string{runtime.ClaimedBy(l, runtime.Position(), at), runtime.ClaimedBy(l, runtime.Rotation(), at)} {
				if b := l.Bundle(); by != scenegraph && by != "" {
					l.Fail(rows.Errorf(i, "%q is a part of the body %q, and %s moves it on that body", b.Ref(r.Object), b.Ref(whole), by).
						Hintf("a body is rigid: give the part a body of its own, a kinematic one"))
					return
				}
			}
		}
	}
}
