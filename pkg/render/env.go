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
	ownInstances []stream.Handle   // by item; nil until one changes
	slots        []int32           // by item, the slot of the instance to draw
	ownSlots     bool              // slots is not shared, so it may be modified
	tableRows    [][]stream.Handle // for each keyed table, an instance for each of its rows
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
	for item, o := range r.frameItems(f) {
		if r.meshes[item] != nil {
			o.material = r.floorMaterial(item, o.material)
			e.edit(item, o)
		}
	}
	for table := range e.tableRows {
		e.updateTable(f, table)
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
	for table := range e.tableRows {
		e.truncateTable(table, 0)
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

func (e *Env) edit(item int, o object) {
	r := e.renderer
	was := objectOf(&r.scene.Instances()[e.slots[item]])
	if o == was {
		return
	}
	if e.slots[item] == r.slots[item] {
		e.copyOnWrite(item, was)
	}
	e.changed = true
	if r.scene.SetTransform(e.ownInstances[item], o.transform) {
		r.stats.Transforms++
	}
	if r.scene.SetVisible(e.ownInstances[item], o.visible) {
		r.stats.Visibility++
	}
	if r.scene.SetMaterial(e.ownInstances[item], o.material) {
		r.stats.Colors++
	}
}

// copyOnWrite gives the environment its own instance of an item.
func (e *Env) copyOnWrite(item int, o object) {
	if e.ownInstances == nil {
		e.ownInstances = make([]stream.Handle, len(e.slots))
	}
	if !e.ownSlots {
		e.slots, e.ownSlots = slices.Clone(e.slots), true
	}
	e.ownInstances[item] = e.renderer.add(e.renderer.meshes[item], o)
	e.slots[item] = int32(e.ownInstances[item].Slot())
}

// updateTable gives the rows of a keyed table their instances. The rows all look alike, so the nth instance simply goes to the nth row.
func (e *Env) updateTable(f *state.Frame, table int) {
	r, rows := e.renderer, 0
	if r.meshes[r.tableItem(table)] == nil {
		return
	}
	for item, o := range r.tableRows(f, table) {
		if rows == len(e.tableRows[table]) {
			e.tableRows[table] = append(e.tableRows[table], r.add(r.meshes[item], o))
			e.changed = true
		}
		if r.scene.SetTransform(e.tableRows[table][rows], o.transform) {
			r.stats.Transforms++
			e.changed = true
		}
		rows++
	}
	e.truncateTable(table, rows)
}

// truncateTable removes a keyed table's instances beyond the given number of rows.
func (e *Env) truncateTable(table, rows int) {
	for _, h := range e.tableRows[table][rows:] {
		e.renderer.scene.Remove(h)
		e.changed = true
	}
	e.tableRows[table] = e.tableRows[table][:rows]
}

// tableSlots returns the slots of each keyed table's instances.
func (e *Env) tableSlots() [][]int32 {
	slots := make([][]int32, len(e.tableRows))
	for table, handles := range e.tableRows {
		for _, h := range handles {
			slots[table] = append(slots[table], int32(h.Slot()))
		}
	}
	return slots
}
