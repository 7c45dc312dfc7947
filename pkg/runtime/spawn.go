package runtime

import (
	"bytes"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Placement says where [Tick.Spawn] starts a copy. What is nil stays as authored.
type Placement struct {
	// Position and Rotation are those of the prefab's root. The other objects keep their poses
	// relative to it, and the authored velocities turn with it.
	Position *geom.Vec3
	Rotation *geom.Quat
	// Velocity replaces every per-object field named velocity, of any system, for the objects that have no parent.
	Velocity *geom.Vec3
}

// Spawn starts the lowest free copy of a prefab, which is named by its member's id, and emits the
// event spawned. The copy's rows of every saved per-object field get their values of tick 0, and
// the caller may then change those that it claims. Spawn returns the copy's root. If no copy is
// free, it changes nothing and returns [scene.NoRow] and false. It panics if there is no such prefab.
func (t *Tick) Spawn(prefab string, at Placement) (scene.Row, bool) {
	w, p := t.w, &t.w.prefabs
	t.mustBeWritable(w.core.enabledField)
	from, err := p.find(prefab)
	if err != nil {
		panic("lsd: " + err.Error())
	}
	c := p.lowestFree(from)
	if c == nil {
		return scene.NoRow, false
	}
	for _, hook := range p.beforeHooks {
		hook(c.Objects)
	}
	w.restoreCopy(c)
	w.placeCopy(c, at)
	w.hasher.writes.complete = false
	for i, row := range c.Objects {
		*p.free.At(int(row)) = false
		t.setEnabled(row, c.Enabled[i])
	}
	for _, hook := range p.afterHooks {
		hook(c.Objects)
	}
	p.spawned.Emit(t, c.Root, scene.NoRow, struct{}{})
	return c.Root, true
}

// Despawn disables all the objects of the copy that an object belongs to, and frees it for a later
// [Tick.Spawn]. It does nothing and reports false if the copy is free already, or the object is of no prefab.
func (t *Tick) Despawn(object scene.Row) bool {
	p := &t.w.prefabs
	t.mustBeWritable(t.w.core.enabledField)
	if object < 0 || int(object) >= len(p.copyAt) || p.copyAt[object] == nil || p.isFree(object) {
		return false
	}
	objects := p.copyAt[object].Objects
	for _, hook := range p.despawnHooks {
		hook(objects)
	}
	for _, row := range objects {
		*p.free.At(int(row)) = true
		t.setEnabled(row, false)
	}
	return true
}

// OnSpawn registers fn to run at the end of every [Tick.Spawn], by any system or command, with the
// copy's objects in rising order. The runtime resets per-object fields itself, so fn is for what a
// system keeps about objects elsewhere, as in a table. The rules of [Loader.OnTeleport] apply.
func (l *Loader) OnSpawn(fn func(t *Tick, objects []scene.Row)) {
	l.beginDeclaration()
	l.w.prefabs.afterHooks = append(l.w.prefabs.afterHooks, func(objects []scene.Row) { fn(&l.tick, objects) })
}

// BeforeSpawn is like [Loader.OnSpawn], but fn runs while the copy's fields are as its last life left them.
func (l *Loader) BeforeSpawn(fn func(t *Tick, objects []scene.Row)) {
	l.beginDeclaration()
	l.w.prefabs.beforeHooks = append(l.w.prefabs.beforeHooks, func(objects []scene.Row) { fn(&l.tick, objects) })
}

// OnDespawn is like [Loader.OnSpawn], but fn runs when [Tick.Despawn] is about to free a copy.
func (l *Loader) OnDespawn(fn func(t *Tick, objects []scene.Row)) {
	l.beginDeclaration()
	l.w.prefabs.despawnHooks = append(l.w.prefabs.despawnHooks, func(objects []scene.Row) { fn(&l.tick, objects) })
}

// restoreCopy gives a copy's rows their authored values.
func (w *World) restoreCopy(c *scene.Copy) {
	p := &w.prefabs
	kept, isKept := p.spawnedAtStart[c.Root]
	if w.initial == nil && !isKept { // this is Start, so they have them, and tick 0 will not
		for _, f := range p.fields {
			for _, row := range c.Objects {
				kept = append(kept, RawField{f}.Value(int(row)).Bytes...)
			}
		}
		p.spawnedAtStart[c.Root] = kept
		return
	}
	for _, f := range p.fields {
		size, source := f.column.RowSize(), kept
		if isKept {
			kept = kept[size*len(c.Objects):]
		} else {
			source = w.initial.Column(f.Owner, f.Name).Bytes()
		}
		for i, row := range c.Objects {
			at := int(row)
			if isKept {
				at = i
			}
			if authored := source[at*size:][:size]; !bytes.Equal(authored, f.column.Bytes()[int(row)*size:][:size]) {
				copy(f.column.WriteBytes(int(row), int(row)+1), authored)
			}
		}
	}
}

// placeCopy moves a copy as one rigid thing, from where it was authored. Children follow their parents.
func (w *World) placeCopy(c *scene.Copy, at Placement) {
	positions, rotations := w.core.positionField, w.core.rotationField
	from := geom.Pose{Position: *redirectedAt[geom.Vec3](positions, c.Root), Rotation: *redirectedAt[geom.Quat](rotations, c.Root)}
	to := from
	if at.Position != nil {
		to.Position = *at.Position
	}
	if at.Rotation != nil && *at.Rotation != (geom.Quat{}) {
		to.Rotation = at.Rotation.Canonical()
	}
	turns, turn := to.Rotation != from.Rotation, to.Rotation.Mul(from.Rotation.Conj())
	for _, row := range c.Objects {
		if row != c.Root && positions.target(row) != positions {
			continue
		}
		position, rotation := redirectedAt[geom.Vec3](positions, row), redirectedAt[geom.Quat](rotations, row)
		switch {
		case row == c.Root:
			*position, *rotation = to.Position, to.Rotation
		case turns:
			*position, *rotation = to.Position.Add(turn.Rotate(position.Sub(from.Position))), turn.Mul(*rotation).Canonical()
		case to != from:
			*position = to.Position.Add(position.Sub(from.Position))
		}
		if turns {
			turnVectors(w.prefabs.velocities, row, turn)
			turnVectors(w.prefabs.spins, row, turn)
		}
		for _, f := range w.prefabs.velocities {
			if at.Velocity != nil && f.Rows.Contains(row) {
				*dense[geom.Vec3](f).At(int(row)) = *at.Velocity
			}
		}
	}
}

func turnVectors(fields []*field, row scene.Row, turn geom.Quat) {
	for _, f := range fields {
		if v := dense[geom.Vec3](f).Read()[row]; v != (geom.Vec3{}) {
			*dense[geom.Vec3](f).At(int(row)) = turn.Rotate(v)
		}
	}
}
