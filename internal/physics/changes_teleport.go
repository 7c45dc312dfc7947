package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// teleportQueue holds the kinematic bodies and the parts that a teleport has moved
// since the last step. Other bodies need no entry: any change of their pose is a teleport.
type teleportQueue struct {
	rows runtime.Table[scene.Row] // sorted

	// lastTick is the tick of each row's last teleport. Only the step of that same tick reads it, so it need not be a field.
	lastTick map[scene.Row]int64
}

// declare declares the queue's field, and subscribes to teleports.
func (q *teleportQueue) declare(l *runtime.Loader, bodies *bodySet) {
	q.rows = runtime.NewTable[scene.Row](l, "teleported", hidden(), runtime.SolverMemory())
	q.lastTick = map[scene.Row]int64{}

	// A teleport of a row moves that row, and so does one of its ancestors. For a part, only those below its body count.
	kinematics, parts := newSubtreeIndex(), newSubtreeIndex()
	for _, i := range bodies.kinematics {
		kinematics.add(&bodies.hierarchy, bodies.all[i].row, scene.NoRow)
	}
	for i := range bodies.colliders {
		if c := &bodies.colliders[i]; c.row != bodies.all[c.body].row {
			parts.add(&bodies.hierarchy, c.row, bodies.all[c.body].row)
		}
	}
	l.BeforeSpawn(q.forget)
	var moved []scene.Row
	l.OnTeleport(func(t *runtime.Tick, object scene.Row) {
		moved = parts.appendUnder(kinematics.appendUnder(moved[:0], object), object)
		slices.Sort(moved) // so that an empty queue only grows at its end
		for _, row := range moved {
			q.add(t, row)
		}
	})
}

// subtreeIndex finds those of some rows that are under an object in the scene graph.
type subtreeIndex struct {
	listed   map[scene.Row]bool        // has the rows and their ancestors, and is true for the former
	children map[scene.Row][]scene.Row // those that are in listed
}

func newSubtreeIndex() subtreeIndex {
	return subtreeIndex{map[scene.Row]bool{}, map[scene.Row][]scene.Row{}}
}

// add lists a row, and links it to its ancestors below stop.
func (x subtreeIndex) add(h *hierarchy, row, stop scene.Row) {
	_, linked := x.listed[row]
	x.listed[row] = true
	for at := row; !linked && h.parentAt[at] != stop; at = h.parentAt[at] {
		parent := h.parentAt[at]
		x.children[parent] = append(x.children[parent], at)
		_, linked = x.listed[parent]
		if !linked {
			x.listed[parent] = false
		}
	}
}

// appendUnder appends the listed rows in an object's subtree, which includes the object.
func (x subtreeIndex) appendUnder(list []scene.Row, object scene.Row) []scene.Row {
	if x.listed[object] {
		list = append(list, object)
	}
	for _, child := range x.children[object] {
		list = x.appendUnder(list, child)
	}
	return list
}

func (q *teleportQueue) add(t *runtime.Tick, row scene.Row) {
	q.lastTick[row] = t.Tick
	at, found := slices.BinarySearch(q.rows.Read(), row)
	if !found {
		tables.Insert(t, q.rows, at, row)
	}
}

// applyTeleports takes the queued kinematic bodies and parts to where they now are.
func (c *changeTracker) applyTeleports(t *runtime.Tick) {
	bodies, q := c.bodies, &c.teleports
	if q.rows.Len() == 0 {
		return
	}
	defer bodies.hierarchy.forgetPoses()
	rows, kept := q.rows.Write(t, 0, q.rows.Len()), 0
	for _, row := range rows {
		i := bodies.bodyAt[row]
		if bodies.all[i].row != row {
			c.movePart(t, &bodies.colliders[bodies.colliderAt[row]])
			continue
		}
		c.jump(t, i)
		// If an ancestor was teleported earlier in this phase, the row's own pose has yet to follow. Keep it for the next step.
		if q.lastTick[row] == t.Tick && bodies.hierarchy.worldPose(t, row) != poseOf(t.View, row) {
			rows[kept] = row
			kept++
		}
	}
	q.rows.Resize(t, kept)
}

// movePart moves a teleported part on its body. The body's mass stays distributed as it was authored.
func (c *changeTracker) movePart(t *runtime.Tick, part *collider) {
	bodies, h := c.bodies, &c.bodies.hierarchy
	b := &bodies.all[part.body]
	local := h.localPose(part.row)
	for at := h.parentAt[part.row]; at != b.row; at = h.parentAt[at] {
		local = h.localPose(at).Mul(local)
	}
	index, _ := bodies.rows.Index(part.row)
	local = bodies.rows.Rows()[index].colliderPose(local)
	c.wakeAround(t, part.body)
	*bodies.settled.At(t, part.row) = local
	part.setLocalPose(b, local)
	if b.kind != dynamic {
		c.trees.placeAtRest(b, &bodies.settled.All()[b.row])
	}
}
