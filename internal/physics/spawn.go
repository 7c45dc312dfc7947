package physics

import (
	"slices"

	"github.com/lsd/lsd/internal/physics/tables"
	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// A copy of a prefab may be despawned and spawned again between two steps, so a step cannot tell
// from its rows that it is new. Physics therefore takes it out of the simulation just before it is
// spawned, and the next step finds it absent and alive, exactly like a copy that has never played.
//
// The runtime resets the per-object fields. Each method named forget removes what one part of
// physics keeps about the copy's objects in tables. A capture may be taken before the next step,
// so they leave all derived memory as a restore would rebuild it.

// isAmong reports whether a row is one of some objects, which are sorted.
func isAmong(objects []scene.Row, row scene.Row) bool {
	if row < objects[0] || row > objects[len(objects)-1] {
		return false
	}
	_, found := slices.BinarySearch(objects, row)
	return found
}

func (p rowPair) involves(objects []scene.Row) bool {
	return isAmong(objects, p.A) || isAmong(objects, p.B)
}

// forget makes a copy's bodies and parts absent, and gives its joints their authored state.
func (m *model) forget(t *runtime.Tick, objects []scene.Row) {
	m.joints.set.Forget(t, objects, m.sleepers.wakeAt)
	for _, row := range objects {
		m.makeAbsent(t, row)
	}
	m.dropContacts(t, objects)
}

// detachJoints releases the joints that were moved to a copy.
func (m *model) detachJoints(t *runtime.Tick, objects []scene.Row) {
	m.joints.set.DetachFrom(t, objects, m.sleepers.wakeAt)
	m.sleepers.commitWakes(t)
}

// reenable treats a body or a part that was disabled and enabled again since the last step as one that
// has left and comes back. It keeps its velocities, and loses its contacts, warm starts and sleep.
func (m *model) reenable(t *runtime.Tick, row scene.Row) {
	bodies := m.bodies
	if bodies.bodyAt[row] == none || bodies.presence.All()[row] == absent {
		return
	}
	objects := []scene.Row{row}
	if b := bodies.of(row); b.row == row {
		for _, i := range b.colliders {
			objects = append(objects, bodies.colliders[i].row)
		}
		slices.Sort(objects)
	}
	m.joints.set.ClearWarmStarts(t, objects, m.sleepers.wakeAt)
	m.makeAbsent(t, row)
	m.dropContacts(t, objects)
}

// makeAbsent takes a body or a part out of the simulation at once.
func (m *model) makeAbsent(t *runtime.Tick, row scene.Row) {
	bodies := m.bodies
	if bodies.bodyAt[row] == none || bodies.presence.All()[row] == absent {
		return
	}
	m.wakeDynamic(t, row)
	*bodies.presence.At(t, row) = absent
	b := bodies.of(row)
	bodies.readPresence(b)
	m.active.stale = true
	if b.row == row {
		m.trees.placeAtRest(b, &bodies.settled.All()[row])
	} else if i := bodies.colliderAt[row]; i != none {
		bodies.sweepAABB(&bodies.colliders[i], b)
		m.trees.update(i)
	}
}

// dropContacts ends the contacts and overlaps of some objects, and wakes the bodies that had them.
func (m *model) dropContacts(t *runtime.Tick, objects []scene.Row) {
	for _, table := range [...][]contact{m.contacts.awake.Read(), m.contacts.resting.Read()} {
		for i := range table {
			if c := &table[i]; c.pair().involves(objects) {
				m.wakeDynamic(t, c.A)
				m.wakeDynamic(t, c.B)
			}
		}
	}
	m.sleepers.commitWakes(t) // all their contacts are now among the awake ones
	for _, forget := range m.contacts.beforeDrop {
		forget(t, objects)
	}
	tables.DeleteFunc(t, m.contacts.awake, func(c *contact) bool { return c.pair().involves(objects) })
	tables.DeleteFunc(t, m.contacts.rolling, func(r *rollingImpulse) bool { return rowPair{r.A, r.B}.involves(objects) })
	m.contacts.revision++
}

func (m *model) wakeDynamic(t *runtime.Tick, object scene.Row) {
	if b := m.bodies.of(object); b.kind == dynamic {
		m.sleepers.wake(t, b)
	}
}

// forget emits the end of each contact that is about to be dropped.
func (e *contactEvents) forget(t *runtime.Tick, contacts []contact, objects []scene.Row) {
	for i := range contacts {
		if c := &contacts[i]; c.Touching && c.Part == 0 && c.pair().involves(objects) {
			e.end.Emit(t, min(c.A, c.B), max(c.A, c.B), api.Parted{})
		}
	}
}

// forget ends the overlaps of some objects.
func (s *sensorTracker) forget(t *runtime.Tick, objects []scene.Row) {
	for _, p := range s.contacts.overlaps.Read() {
		if p.involves(objects) {
			s.end.Emit(t, p.A, p.B, api.Overlap{})
		}
	}
	tables.DeleteFunc(t, s.contacts.overlaps, func(p *rowPair) bool { return p.involves(objects) })
}

func (c *narrowCache) forget(t *runtime.Tick, objects []scene.Row) {
	tables.DeleteFunc(t, c.manifolds, func(m *cachedManifold) bool { return rowPair{m.A, m.B}.involves(objects) })
}

func (c *limbCarrier) forget(t *runtime.Tick, objects []scene.Row) {
	tables.DeleteFunc(t, c.placed, func(p *placedBody) bool { return isAmong(objects, scene.Row(p.Object)) })
}

func (q *teleportQueue) forget(t *runtime.Tick, objects []scene.Row) {
	tables.DeleteFunc(t, q.rows, func(row *scene.Row) bool { return isAmong(objects, *row) })
}

// forget undoes what physics.set did to a copy.
func (s *bodySettings) forget(t *runtime.Tick, objects []scene.Row) {
	for _, row := range objects {
		if at, found := s.find(row); found {
			s.apply(s.asAuthored(row))
			s.applied = slices.Delete(s.applied, at, at+1)
		}
	}
	tables.DeleteFunc(t, s.table, func(setting *bodySetting) bool { return isAmong(objects, scene.Row(setting.Object)) })
}

// afterSpawn follows the fields of a copy that the runtime has just reset and placed.
func (c *changeTracker) afterSpawn(t *runtime.Tick, objects []scene.Row) {
	bodies := c.bodies
	for _, row := range objects {
		i := bodies.bodyAt[row]
		if i == none {
			continue
		}
		switch b := &bodies.all[i]; {
		case b.row != row:
			part := bodies.colliderAt[row]
			if part == none {
				continue
			}
			bodies.colliders[part].setLocalPose(b, bodies.settled.All()[row])
			if !isAmong(objects, b.row) { // the spawn may have placed it on a body that stays
				c.teleports.add(t, row)
			}
		case b.kind != dynamic:
			c.drift.launch(t, row, bodies.motionOf(b))
			bodies.setMotion(t, b, motion{}) // the step works those out from the poses
			c.active.movingKinematics = slices.DeleteFunc(c.active.movingKinematics, func(k int32) bool { return k == i })
		}
	}
}

// hasPrefabs reports whether a scene has the field [runtime.FreeCopy].
func hasPrefabs(l *runtime.Loader) bool {
	_, found := l.Field(runtime.FreeCopy().Owner, runtime.FreeCopy().Name)
	return found
}

// isFree reports whether an object is in a copy that is not in play.
func (s *bodySet) isFree(row scene.Row) bool { return s.free != nil && s.free.All()[row] }
