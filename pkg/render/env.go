package render

import (
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/state"
)

// Authored is the tick of a picture whose time was unset.
const Authored int64 = -1

// Env is one world's view of a renderer's scene. All environments share the meshes, and
// the instance of every object that is still as authored. Instances are copied on write:
// an object that changes gets a separate instance in that environment alone.
type Env struct {
	renderer     *Renderer
	ownInstances []stream.Handle // by row; nil until one changes
	slots        []int32         // by row, the slot of the instance to draw
	ownSlots     bool            // slots is not shared, so it may be modified
	tick         int64
	lights       []appearance.Light
	changed      bool // since the last picture was asked for

	commits   int
	last      *job
	shownTick int64 // the tick that Read reports for last's picture
}

// Update sets the environment's time to a frame's, and copies whatever differs from the
// frame: transforms, visibility, colours and lights. It keeps no reference to the frame,
// draws nothing and does not wait for a picture.
func (e *Env) Update(f *state.Frame) error {
	r := e.renderer
	if err := r.check(f); err != nil {
		return err
	}
	lights := appearance.Lights(f)
	r.mu.Lock()
	defer r.mu.Unlock()
	for row, o := range frameObjects(f) {
		if r.meshes[row] != nil {
			o.material = r.floorMaterial(row, o.material)
			e.edit(row, o)
		}
	}
	if !slices.Equal(lights, e.lights) {
		e.lights = lights
		e.changed = true
	}
	e.setTime(f.Tick)
	return nil
}

// UnsetTime shows the objects as they were authored. That differs from tick 0, at which
// tracks, clips and windows have already been applied. The lights stay as they are.
func (e *Env) UnsetTime() {
	r := e.renderer
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, h := range e.ownInstances {
		e.changed = r.scene.Remove(h) || e.changed
	}
	e.ownInstances, e.slots, e.ownSlots = nil, r.slots, false
	e.setTime(Authored)
}

// setTime is the cheapest dirty path. If nothing else changes, the last picture is reused with the new tick.
func (e *Env) setTime(tick int64) {
	if tick != e.tick {
		e.tick = tick
		e.renderer.stats.Times++
	}
}

func (e *Env) edit(row int, o object) {
	r := e.renderer
	was := objectOf(&r.scene.Instances()[e.slots[row]])
	if o == was {
		return
	}
	if e.slots[row] == r.slots[row] {
		e.copyOnWrite(row, was)
	}
	e.changed = true
	if r.scene.SetTransform(e.ownInstances[row], o.transform) {
		r.stats.Transforms++
	}
	if r.scene.SetVisible(e.ownInstances[row], o.visible) {
		r.stats.Visibility++
	}
	if r.scene.SetMaterial(e.ownInstances[row], o.material) {
		r.stats.Colors++
	}
}

// copyOnWrite gives the environment its own instance of a row.
func (e *Env) copyOnWrite(row int, o object) {
	if e.ownInstances == nil {
		e.ownInstances = make([]stream.Handle, len(e.slots))
	}
	if !e.ownSlots {
		e.slots, e.ownSlots = slices.Clone(e.slots), true
	}
	e.ownInstances[row] = e.renderer.add(e.renderer.meshes[row], o)
	e.slots[row] = int32(e.ownInstances[row].Slot())
}
