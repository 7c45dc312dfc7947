package physics

import (
	"slices"

	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// jumpDetector tells when a kinematic body's new pose is a jump, and not a move.
// A body that jumps has no velocity in that tick, so it flings nothing.
type jumpDetector struct {
	watched  []watchedBody
	hashes   *runtime.Column[int64] // each kinematic body's [jumpCounter.hash] at the last step
	lastStep runtime.Value[int64]   // the play time of the last step, if there are kinematic bodies
	polls    uint64                 // how many times the counters have been read
}

// watchedBody is a kinematic body that is moved, or whose ancestor is moved, by systems that offer [api.Jumps].
type watchedBody struct {
	row      scene.Row
	counters *jumpCounter
}

// jumpCounter is a number that a system changes whenever an object jumps. The counters of a body and
// its ancestors form a linked list, whose tail it shares with the other descendants of those.
type jumpCounter struct {
	read api.Take
	next *jumpCounter

	// These cache what read has returned, and affect no result.
	value, listHash               int64
	polledAt, changedAt, hashedAt uint64 // in [jumpDetector.polls]; changedAt is of the whole list from here on
}

func (d *jumpDetector) declare(l *runtime.Loader, kinematics *runtime.Set[bodyRow]) {
	d.hashes = runtime.PerObject[int64](kinematics, "take", nil, hidden(), runtime.SolverMemory())
	d.lastStep = runtime.PerWorld[int64](l, "stepped", 0, hidden(), runtime.SolverMemory())
}

// findCounters asks the systems that move each kinematic body and its ancestors for their counters.
func (d *jumpDetector) findCounters(l *runtime.Loader, bodies *bodySet) {
	lists := map[scene.Row]*jumpCounter{scene.NoRow: nil}
	var listOf func(scene.Row) *jumpCounter
	listOf = func(object scene.Row) *jumpCounter {
		if _, known := lists[object]; !known {
			own := offeredCounters(l, object)
			list := listOf(bodies.hierarchy.parentAt[object])
			for _, read := range slices.Backward(own) {
				list = &jumpCounter{read: read, next: list}
			}
			lists[object] = list
		}
		return lists[object]
	}
	for _, i := range bodies.kinematics {
		row := bodies.all[i].row
		if list := listOf(row); list != nil {
			d.watched = append(d.watched, watchedBody{row, list})
		}
	}
}

// offeredCounters returns what the systems that claim an object's position or rotation offer to count its jumps.
func offeredCounters(l *runtime.Loader, object scene.Row) (counters []api.Take) {
	systems := []string{runtime.ClaimedBy(l, runtime.Position(), object), runtime.ClaimedBy(l, runtime.Rotation(), object)}
	for _, system := range slices.Compact(systems) {
		if jumps, ok := runtime.Capability[api.Jumps](l, system+"."+api.JumpsName); ok {
			if read := jumps(object); read != nil {
				counters = append(counters, read)
			}
		}
	}
	return counters
}

func (d *jumpDetector) start(t *runtime.Tick) {
	d.polls++
	for _, b := range d.watched {
		*d.hashes.At(t, b.row) = b.counters.hash(t.View, d.polls)
	}
}

// poll reads those counters of a list that have not been read in this poll.
func (c *jumpCounter) poll(v *runtime.View, poll uint64) {
	if c.polledAt == poll {
		return
	}
	c.polledAt = poll
	if value := c.read(v); value != c.value {
		c.value, c.changedAt = value, poll
	}
	if c.next != nil {
		c.next.poll(v, poll)
		c.changedAt = max(c.changedAt, c.next.changedAt)
	}
}

// hash combines a list's counters into one number, which changes when one of them does.
func (c *jumpCounter) hash(v *runtime.View, poll uint64) int64 {
	c.poll(v, poll)
	if c.hashedAt < c.changedAt {
		var hash int64
		for at := c; at != nil; at = at.next {
			// The shift keeps two changes in the high bits from cancelling.
			hash = (hash^hash>>32)*0x5851f42d4c957f2d + at.value
		}
		c.listHash, c.hashedAt = hash, poll
	}
	return c.listHash
}

// applyJumps relocates the kinematic bodies that have jumped. After a pause of physics, all of them have.
func (c *changeTracker) applyJumps(t *runtime.Tick) {
	if len(c.bodies.kinematics) == 0 {
		return
	}
	d := &c.jumps
	d.polls++
	for _, b := range d.watched {
		if c.bodies.isFree(b.row) {
			continue
		}
		if hash := b.counters.hash(t.View, d.polls); hash != d.hashes.All()[b.row] {
			*d.hashes.At(t, b.row) = hash
			c.jump(t, c.bodies.bodyAt[b.row])
		}
	}
	if d.lastStep.Read() != t.From {
		for _, i := range c.bodies.kinematics {
			c.jump(t, i)
		}
	}
	*d.lastStep.Write(t) = t.Play
}

// jump puts a kinematic body at its row's pose at once, with no velocity.
func (c *changeTracker) jump(t *runtime.Tick, i int32) {
	b := &c.bodies.all[i]
	to := poseOf(t.View, b.row)
	if b.present && to != c.bodies.settled.All()[b.row] {
		c.relocate(t, i, to)
	}
}
