package physics

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/physics/tables"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// limbCarrier is the [changeStage] that also takes along what hangs on a teleported body.
//
// Take the teleported body out of the graph of joints, and the rest falls into branches. A branch
// is carried unless it is jointed to something else that stays: the world, or a body that is not dynamic.
//
// A pose for a whole robot is several teleports between two steps, in any order. So a body that
// has been teleported since the last step is never carried, and a branch between two such bodies
// goes with the heavier. If they are equally heavy, it goes with the later.
type limbCarrier struct {
	changeStage
	bodies   *bodySet
	joints   *jointSet
	sleepers *sleeperSet

	placed   runtime.Table[placedBody] // the jointed bodies that were teleported since the last step, sorted
	carrying bool                      // the teleport that is running is a limb's

	branch   []int32  // scratch for findBranch
	visited  []uint64 // for each body, the last search that reached it
	searches uint64
}

// placedBody is a teleported body, and the pose that its limbs are at. The names of its fields are stored in traces.
type placedBody struct {
	Object int64
	Pose   geom.Pose
}

func newLimbCarrier(l *runtime.Loader, tracker *changeTracker, joints *jointSet) *limbCarrier {
	c := &limbCarrier{changeStage: tracker, bodies: tracker.bodies, joints: joints, sleepers: tracker.sleepers}
	c.placed = runtime.NewTable[placedBody](l, "placed", hidden(), runtime.SolverMemory())
	l.BeforeTeleport(c.beforeTeleport)
	l.BeforeSpawn(c.forget)
	tracker.beforeRelocating = c.beforeRelocating
	return c
}

// beforeTeleport carries the limbs at once, so that no system and no frame sees them left behind.
func (c *limbCarrier) beforeTeleport(t *runtime.Tick, object scene.Row, to geom.Pose) {
	i := c.bodies.bodyAt[object]
	if c.carrying || i == none || !c.joints.jointed[i] || c.bodies.all[i].row != object || c.bodies.hierarchy.parentAt[object] != scene.NoRow {
		return
	}
	at := c.place(t, &c.bodies.all[i], poseOf(t.View, object))
	c.carry(t, at, to)
}

// beforeRelocating notes a static or kinematic body that jumps for any other reason, such as a teleport of its parent.
func (c *limbCarrier) beforeRelocating(t *runtime.Tick, i int32) {
	if b := &c.bodies.all[i]; c.joints.jointed[i] && b.kind != dynamic && b.present {
		c.place(t, b, c.bodies.settled.All()[b.row])
	}
}

func (c *limbCarrier) apply(t *runtime.Tick) {
	c.changeStage.apply(t)
	if c.placed.Len() == 0 {
		return
	}
	for at, p := range c.placed.Read() {
		if b := c.bodies.of(scene.Row(p.Object)); b.kind != dynamic {
			c.carry(t, at, poseOf(t.View, b.row))
		}
	}
	rotationOf := func(i int) geom.Quat { return t.Rotations()[c.bodies.all[i].row] }
	for _, p := range c.placed.Read() {
		c.joints.set.ChooseTurns(t, int(c.bodies.bodyAt[p.Object]), rotationOf)
	}
	c.placed.Resize(t, 0)
}

func (c *limbCarrier) find(b *body) (int, bool) {
	return slices.BinarySearchFunc(c.placed.Read(), int64(b.row), func(p placedBody, object int64) int { return cmp.Compare(p.Object, object) })
}

// place returns a body's index in the table. If it has none, it is added, with its limbs at a pose.
func (c *limbCarrier) place(t *runtime.Tick, b *body, pose geom.Pose) int {
	at, found := c.find(b)
	if !found {
		tables.Insert(t, c.placed, at, placedBody{int64(b.row), pose})
	} else if b.kind == dynamic { // a command may have moved it and its limbs since
		c.placed.Write(t, at, at+1)[0].Pose = pose
	}
	return at
}

// carry takes the limbs of the body at an index in the table to where they are when that body is at a pose.
func (c *limbCarrier) carry(t *runtime.Tick, at int, to geom.Pose) {
	entry := &c.placed.Write(t, at, at+1)[0]
	from, root := entry.Pose, c.bodies.bodyAt[entry.Object]
	entry.Pose = to
	if from == to {
		return
	}
	c.visited = resized(c.visited, len(c.bodies.all))
	c.carrying = true
	defer func() { c.carrying = false }()
	before := c.searches
	for start := range c.joints.set.Neighbours(t.View, int(root)) {
		if start == joint.World || c.visited[start] > before {
			continue
		}
		for _, i := range c.findBranch(t.View, root, int32(start), before) {
			c.move(t, &c.bodies.all[i], &c.bodies.all[root], from, to)
		}
	}
}

// findBranch returns the bodies of root's branch that has start, or nothing if the branch stays.
// Searches numbered above before are for the same root. To meet one of them means that it gave up on this branch.
func (c *limbCarrier) findBranch(v *runtime.View, root, start int32, before uint64) []int32 {
	c.searches++
	c.branch = c.branch[:0]
	reach := func(i int) (mayGo bool) {
		if i == joint.World {
			return false
		}
		b := &c.bodies.all[i]
		_, isPlaced := c.find(b)
		switch {
		case isPlaced:
			return b.inverseMass >= c.bodies.all[root].inverseMass
		case c.visited[i] == c.searches:
			return true
		case b.kind != dynamic || c.visited[i] > before:
			return false
		}
		c.visited[i] = c.searches
		c.branch = append(c.branch, int32(i))
		return true
	}
	mayGo := reach(int(start))
	for next := 0; next < len(c.branch) && mayGo; next++ {
		for i := range c.joints.set.Neighbours(v, int(c.branch[next])) {
			mayGo = mayGo && reach(i)
		}
	}
	if !mayGo {
		return nil
	}
	return c.branch
}

// move teleports a limb, so that it keeps its pose and its motion relative to a root that goes from one pose to another.
func (c *limbCarrier) move(t *runtime.Tick, limb, root *body, from, to geom.Pose) {
	pose := poseOf(t.View, limb.row)
	offset := pose.Position.Sub(from.Position)
	c.sleepers.wake(t, limb)
	if from.Rotation == to.Rotation {
		t.Teleport(limb.row, geom.Pose{Position: to.Position.Add(offset)})
		return
	}
	turn := to.Rotation.Mul(from.Rotation.Conj())
	t.Teleport(limb.row, geom.Pose{Position: to.Position.Add(turn.Rotate(offset)), Rotation: turn.Mul(pose.Rotation).Unit()})

	// The root keeps its velocities in the world's axes, and what the limb has beyond them turns.
	own, base := c.bodies.motionOf(limb), c.bodies.motionOf(root)
	arm := limb.centreAt(&pose).Sub(root.centreAt(&from))
	relative := own.velocity.Sub(base.velocity).Sub(base.spin.Cross(arm))
	own.velocity = base.velocity.Add(base.spin.Cross(turn.Rotate(arm))).Add(turn.Rotate(relative))
	if !limb.rotationLocked {
		own.spin = base.spin.Add(turn.Rotate(own.spin.Sub(base.spin)))
	}
	c.bodies.setMotion(t, limb, own)
}
