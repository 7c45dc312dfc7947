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
	bundle      *scene.Bundle
	parentAt    []scene.Row // by row; NoRow for a root
	parentPoses []geom.Pose // by row, the authored pose of each object that has a child

	// These are the scenegraph system's fields. They are nil if the scene has none.
	localPosition *runtime.Readable[geom.Vec3]
	localRotation *runtime.Readable[geom.Quat]

	// These are for partPose.
	levelsPerProduct int
	depths           map[scene.Row]int
	restartPoses     map[scene.Row]geom.Pose // in the frames of their bodies

	// These are for worldPose.
	path          []scene.Row
	ancestorPoses map[scene.Row]geom.Pose // those that it has found since forgetPoses
}

func newHierarchy(b *scene.Bundle, levelsPerProduct int) hierarchy {
	h := hierarchy{
		bundle: b, parentAt: readParents(b), levelsPerProduct: levelsPerProduct,
		depths: map[scene.Row]int{}, restartPoses: map[scene.Row]geom.Pose{}, ancestorPoses: map[scene.Row]geom.Pose{},
	}
	for _, parent := range h.parentAt {
		if parent != scene.NoRow {
			o := b.Object(parent)
			h.parentPoses = resized(h.parentPoses, max(len(h.parentPoses), int(parent)+1))
			h.parentPoses[parent] = geom.Pose{Position: o.Position, Rotation: o.Rotation}
		}
	}
	return h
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
//
// It multiplies from the object upwards. That order decides the rounding, so no part of the
// product can be shared with the object's parent, and the cost is in proportion to the depth.
func (h *hierarchy) authoredPose(ancestor, object scene.Row) geom.Pose {
	o := h.bundle.Object(object)
	position, rotation := o.Position, o.Rotation
	for at := h.parentAt[object]; at != ancestor; at = h.parentAt[at] {
		above := &h.parentPoses[at]
		position, rotation = above.Position.Add(above.Rotation.Rotate(position)), above.Rotation.Mul(rotation)
	}
	return geom.Pose{Position: position, Rotation: rotation}
}

// partPose returns a part's authored pose in the frame of its body. Every levelsPerProduct levels
// below the body, the product starts again from a remembered pose, so a long chain costs linear time.
func (h *hierarchy) partPose(body, part scene.Row) geom.Pose {
	level := h.depthOf(part) - h.depthOf(body)
	if level <= h.levelsPerProduct {
		return h.authoredPose(body, part)
	}
	restart := part
	for range (level-1)%h.levelsPerProduct + 1 {
		restart = h.parentAt[restart]
	}
	if _, known := h.restartPoses[restart]; !known {
		h.restartPoses[restart] = h.partPose(body, restart)
	}
	return h.restartPoses[restart].Mul(h.authoredPose(restart, part))
}

// depthOf returns the number of an object's ancestors.
func (h *hierarchy) depthOf(object scene.Row) int {
	parent := h.parentAt[object]
	if parent == scene.NoRow {
		return 0
	}
	if _, known := h.depths[parent]; !known {
		h.depths[parent] = h.depthOf(parent)
	}
	return h.depths[parent] + 1
}

// worldPose returns the pose in the world that the scenegraph system will next give an object.
// That system has not yet run when physics starts. worldPose remembers the poses of the object's
// ancestors, so call forgetPoses before anything moves.
func (h *hierarchy) worldPose(t *runtime.Tick, object scene.Row) geom.Pose {
	h.path = h.path[:0]
	var pose geom.Pose
	for known := false; !known; {
		if h.parentAt[object] == scene.NoRow || h.localPosition == nil {
			pose = poseOf(t.View, object)
			break
		}
		h.path = append(h.path, object)
		object = h.parentAt[object]
		pose, known = h.ancestorPoses[object]
	}
	for k, child := range slices.Backward(h.path) {
		pose = pose.Mul(h.localPose(child))
		pose.Rotation = pose.Rotation.Canonical()
		if k > 0 {
			h.ancestorPoses[child] = pose
		}
	}
	return pose
}

func (h *hierarchy) forgetPoses() { clear(h.ancestorPoses) }

// nearestMarked returns a function that finds the first marked row on the way up from an object, or
// NoRow. The object itself counts. The function remembers its answers, so it climbs past no row twice.
func (h *hierarchy) nearestMarked(isMarked func(scene.Row) bool) func(object scene.Row) scene.Row {
	answers := map[scene.Row]scene.Row{}
	var find func(scene.Row) scene.Row
	find = func(object scene.Row) scene.Row {
		answer, known := answers[object]
		switch {
		case known:
			return answer
		case isMarked(object):
			return object
		case h.parentAt[object] == scene.NoRow:
			return scene.NoRow
		}
		answer = find(h.parentAt[object])
		answers[object] = answer
		return answer
	}
	return find
}

// localPose returns a child's current pose in its parent's frame.
func (h *hierarchy) localPose(child scene.Row) geom.Pose {
	return geom.Pose{Position: h.localPosition.All()[child], Rotation: h.localRotation.All()[child]}
}

// refuseMovingParts fails the load if another system would move a part relative to its body.
func (s *bodySet) refuseMovingParts(l *runtime.Loader) {
	moverOf := func(row scene.Row) string {
		if by := runtime.ClaimedBy(l, runtime.Position(), row); !unclaimed(by) {
			return by
		}
		return runtime.ClaimedBy(l, runtime.Rotation(), row)
	}
	bodyOrMoved := s.hierarchy.nearestMarked(func(row scene.Row) bool {
		return s.bodyAt[row] != none && s.of(row).row == row || !unclaimed(moverOf(row))
	})
	bundle := l.Bundle()
	for i, r := range s.rows.Rows() {
		if root, at := s.of(r.Object).row, bodyOrMoved(r.Object); at != root {
			l.Fail(s.rows.Errorf(i, "%q is a part of the body %q, and %s moves it on that body", bundle.Ref(r.Object), bundle.Ref(root), moverOf(at)).
				Hintf("a body is rigid: give the part a body of its own, a kinematic one"))
			return
		}
	}
}
