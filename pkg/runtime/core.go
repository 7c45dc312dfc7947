package runtime

import (
	"reflect"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// core holds the fields that every world has.
type core struct {
	position       ecs.Dense[geom.Vec3]
	rotation       ecs.Dense[geom.Quat]
	enabled, alive ecs.Dense[bool]
	clock          ecs.Dense[int64]  // ticks of play
	paused         ecs.Dense[uint64] // sorted hashes of the paused systems' names; the hash of "" pauses all

	positionField, rotationField, scaleField, enabledField, colorField *field
	clockField, pausedField, seatsField                                *field
	enabledSyncedUpTo                                                  uint64
}

func (w *World) declareCore() {
	c, n := &w.core, w.bundle.Len()
	objects := w.newLoader(System{Name: state.OwnerScene})
	every := func(f *field) *field {
		if n > 0 {
			f.Rows = state.Runs{{0, scene.Row(n)}}
		}
		return f
	}
	unit := func(u string) Option { return Tags(reflect.StructTag(`unit:"` + u + `"`)) }
	c.positionField = every(newField[geom.Vec3](objects, "position", state.PerObject, n, unit("m")))
	c.rotationField = every(newField[geom.Quat](objects, "rotation", state.PerObject, n))
	c.enabledField = every(newField[bool](objects, "enabled", state.PerObject, n))
	c.clockField = newField[int64](w.runtimeLoader, "clock", state.PerWorld, 1, unit("ticks"))
	c.pausedField = newField[uint64](w.runtimeLoader, "paused", state.Table, 0)
	c.seatsField = newField[heldAction](w.runtimeLoader, "seats", state.Table, 0)

	c.position, c.rotation, c.enabled = dense[geom.Vec3](c.positionField), dense[geom.Quat](c.rotationField), dense[bool](c.enabledField)
	c.clock, c.paused = dense[int64](c.clockField), dense[uint64](c.pausedField)
	w.seats.held = dense[heldAction](c.seatsField)
	c.scaleField = every(newField[geom.Vec3](objects, "scale", state.PerObject, n))
	c.alive = dense[bool](every(newField[bool](objects, "alive", state.PerObject, n)))
	c.colorField = every(newField[scene.Color](objects, "color", state.PerObject, n, Unhashed()))

	position, rotation, scale := c.position.Write(0, n), c.rotation.Write(0, n), dense[geom.Vec3](c.scaleField).Write(0, n)
	enabled, color := c.enabled.Write(0, n), dense[scene.Color](c.colorField).Write(0, n)
	for row := range n {
		o := w.bundle.Object(scene.Row(row))
		position[row], rotation[row], scale[row], enabled[row], color[row] = o.Position, o.Rotation, o.Scale, o.Enabled, o.Color
	}
	w.declarePrefabs(objects)
	w.windows.init(w.bundle)
	w.refreshAlive(0, n)
}
