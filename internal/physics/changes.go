package physics

import (
	"github.com/lsd/lsd/internal/physics/broadphase"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// changeTracker is the [changeStage]. It compares the rows that others may have written with how the last step left them.
type changeTracker struct {
	bodies   *bodySet
	active   *activeSet
	trees    *aabbTrees
	sleepers *sleeperSet
	testers  *testerPool

	watcher        runtime.Watcher // tells which rows were written
	aliveWatcher   runtime.Watcher // likewise, for the field alive alone
	windows        []memberWindow
	checkAll       bool                 // the next step must examine every row, written or not
	authoredMotion map[scene.Row]motion // of the dynamic bodies for which it is not zero
	teleports      teleportQueue
	jumps          jumpDetector
	drift          copyDrift

	beforeRelocating func(t *runtime.Tick, body int32) // may be nil

	query  broadphase.Query
	nearby []int32
}

// memberWindow records whether a member that has a window was inside it at the last step.
type memberWindow struct {
	member *scene.Member
	open   bool
}

func newChangeTracker(
	l *runtime.Loader, bodies *bodySet, active *activeSet, trees *aabbTrees, sleepers *sleeperSet, testers *testerPool,
) *changeTracker {
	c := &changeTracker{bodies: bodies, active: active, trees: trees, sleepers: sleepers, testers: testers}
	for _, m := range l.Members() {
		if m.Window != (scene.Window{}) {
			c.windows = append(c.windows, memberWindow{member: m})
		}
	}
	c.authoredMotion = map[scene.Row]motion{}
	for _, r := range bodies.rows.Rows() {
		b, authored := bodies.of(r.Object), motion{r.Velocity, r.Spin}
		if b.row == r.Object && b.kind == dynamic && authored != (motion{}) {
			c.authoredMotion[r.Object] = authored
		}
	}
	runtime.Watch(l, &c.watcher, runtime.Position())
	runtime.Watch(l, &c.watcher, runtime.Rotation())
	runtime.Watch(l, &c.watcher, runtime.Alive())
	runtime.Watch(l, &c.aliveWatcher, runtime.Alive())
	kinematics := bodies.bodyRowsOf(kinematic)
	c.teleports.declare(l, bodies)
	c.jumps.declare(l, kinematics)
	l.OnSpawn(c.afterSpawn)
	l.Prepare(func() error {
		c.drift.declare(l, kinematics)
		moveUnclaimedKinematics(l, kinematics)
		c.jumps.findCounters(l, bodies)
		return nil
	})
	return c
}

func (c *changeTracker) start(t *runtime.Tick) { c.jumps.start(t) }

func (c *changeTracker) reconstruct() {
	c.checkAll = true
	clear(c.teleports.lastTick)
}

func (c *changeTracker) ignoreOwnWrites(t *runtime.Tick) { c.watcher.Skip(t) }

func (c *changeTracker) apply(t *runtime.Tick) {
	c.active.clearChanged()
	c.stopKinematics(t)
	c.applyTeleports(t)
	c.applyJumps(t)

	for i := range c.windows {
		w := &c.windows[i]
		if open := t.Active(w.member); open != w.open {
			w.open = open
			c.checkAll = true
		}
	}
	if c.checkAll {
		c.checkAll = false
		c.watcher.Skip(t)
		c.checkRows(t, 0, scene.Row(len(c.bodies.bodyAt)), true)
		return
	}
	anySwitched := false
	for range c.aliveWatcher.Written(t) {
		anySwitched = true
		break
	}
	for lo, hi := range c.watcher.Written(t) {
		c.checkRows(t, lo, hi, anySwitched)
	}
}

// checkRows applies the changes of presence and pose in the rows from lo to below hi. A part has no pose
// of its own to follow, so it needs no check unless an object may have been enabled or disabled.
func (c *changeTracker) checkRows(t *runtime.Tick, lo, hi scene.Row, anySwitched bool) {
	bodies := c.bodies
	for row := lo; row < hi; row++ {
		i := bodies.bodyAt[row]
		if i == none || bodies.isFree(row) && bodies.presence.All()[row] == absent {
			continue
		}
		b := &bodies.all[i]
		if row != b.row && !anySwitched {
			continue
		}
		if bodies.presence.All()[row] == presentAtStart {
			*bodies.presence.At(t, row) = present
			if b.kind == kinematic {
				c.active.markChanged(i)
			}
		}
		if b.kind == dynamic && row == b.row && !t.Alive(row) {
			c.resetMotion(t, b)
		}
		isPresent, wasPresent := bodies.isPresentNow(t.View, row), bodies.presence.All()[row] == present
		switch {
		case isPresent != wasPresent:
			c.setPresence(t, row, isPresent)
		case row != b.row || !isPresent || bodies.isAwake(b):
			// An awake body's pose is read in every step.
		case poseOf(t.View, row) != bodies.settled.All()[row]:
			c.followPose(t, i)
		}
	}
}

// resetMotion gives a disabled body its authored velocities. To wait until it is
// enabled would undo the impulses and velocities that it is given in that tick.
func (c *changeTracker) resetMotion(t *runtime.Tick, b *body) {
	if authored := c.authoredMotion[b.row]; authored != c.bodies.motionOf(b) {
		c.bodies.setMotion(t, b, authored)
	}
}

// setPresence adds a body or a part to the simulation, or removes it.
func (c *changeTracker) setPresence(t *runtime.Tick, row scene.Row, isPresent bool) {
	bodies := c.bodies
	value := absent
	if isPresent {
		value = present
	}
	*bodies.presence.At(t, row) = value
	i := bodies.bodyAt[row]
	b := &bodies.all[i]
	if row == b.row {
		c.relocate(t, i, poseOf(t.View, row))
		return
	}
	// The body has gained or lost a part. A change of its pose is handled at its own row.
	c.wakeAround(t, i)
	for _, k := range b.colliders {
		part := &bodies.colliders[k]
		part.present = b.present && bodies.presence.All()[part.row] != absent
		c.bodies.sweepAABB(part, b)
		c.trees.update(k)
	}
}

// followPose takes a body that is not awake to the new pose of its row. A kinematic
// body moves there with a velocity. Any other body is there at once.
func (c *changeTracker) followPose(t *runtime.Tick, i int32) {
	b := &c.bodies.all[i]
	to := poseOf(t.View, b.row)
	if b.kind == kinematic {
		moved := c.moveKinematic(t, i, to)
		if moved {
			return
		}
	}
	c.relocate(t, i, to)
}

// relocate puts a body at a pose at once, without sweeping it through what lies between.
func (c *changeTracker) relocate(t *runtime.Tick, i int32, to geom.Pose) {
	if c.beforeRelocating != nil {
		c.beforeRelocating(t, i)
	}
	b := &c.bodies.all[i]
	c.wakeAround(t, i)
	c.bodies.readPresence(b)
	*c.bodies.settled.At(t, b.row) = to
	c.trees.placeAtRest(b, &to)
}

// wakeAround marks a body that is about to change, and wakes it and the bodies that sleep against it.
func (c *changeTracker) wakeAround(t *runtime.Tick, i int32) {
	bodies := c.bodies
	b := &bodies.all[i]
	c.active.markChanged(i)
	if b.kind == dynamic { // what sleeps against it is in its island
		c.sleepers.wake(t, b)
		c.active.addAwake(i)
		return
	}
	if !c.sleepers.haveContacts() {
		return
	}
	tester := c.testers.get()
	defer c.testers.put(tester)
	c.trees.moving.Refit()
	for _, k := range b.colliders {
		own := &bodies.colliders[k]
		c.nearby = c.query.Overlapping(c.trees.moving, &own.aabb, c.nearby[:0])
		for _, near := range c.trees.keepOverlapping(c.nearby, &own.aabb) {
			other := &bodies.colliders[near]
			sleeper := &bodies.all[other.body]
			if own.present && bodies.isAsleep(sleeper) && tester.within(own, other, speculativeMargin) {
				c.sleepers.wake(t, sleeper)
			}
		}
	}
}
