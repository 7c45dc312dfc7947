package view

import (
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// An attached world's entity has no mesh, so it is drawn as a ball. markersAcross of those span the scene.
const (
	markersAcross = 80
	minMarkerSize = 0.1 // m
)

// attachedWorld is an ECS world of a system, whose entities are named as in "birds/#3".
type attachedWorld struct {
	name       string
	components []fieldview.Component
	position   *fieldview.Component // nil unless there is one of that name with two or three numbers
}

func attachedWorlds(schema *state.Schema) (worlds []attachedWorld) {
	for _, name := range schema.Worlds() {
		w := attachedWorld{name: name, components: fieldview.Components(schema, name)}
		if at := slices.IndexFunc(w.components, func(c fieldview.Component) bool { return c.Name == "position" && len(c.Layout)/2 == 1 }); at >= 0 {
			w.position = &w.components[at]
		}
		if w.components != nil { // a program's world has none
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// hasEntities reports whether a schema has keyed tables or attached worlds.
func hasEntities(schema *state.Schema) bool {
	return fieldview.Tables(schema) != nil || attachedWorlds(schema) != nil
}

// poseOf returns where an entity is, and false if it has no position.
func (w *attachedWorld) poseOf(f *state.Frame, index int) (geom.Pose, bool) {
	var n [3]float64 // appending to n[:0] fills it in place
	placed := w.position != nil && w.position.Has(f, index)
	if placed {
		w.position.AppendFloats(n[:0], f.Value(w.position.Values, index))
	}
	return geom.Pose{Position: geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, Rotation: geom.Identity()}, placed
}

// worldCells is the place of an attached world's entities among the slots and the cells.
type worldCells struct {
	attachedWorld
	entitySlots
	at   []int // the first cell of each component
	size float64
}

// addWorld adds a field for each component of an attached world. A tag is true or false.
func (l *layout) addWorld(f *state.Frame, world attachedWorld) {
	owner := f.Schema.Fields[slices.IndexFunc(f.Schema.Fields, func(f state.Field) bool { return f.World == world.name })].Owner
	w := worldCells{attachedWorld: world, entitySlots: l.slotsOf(world.name, owner), size: markerSize(f.Bundle)}
	if w.poses == nil {
		return
	}
	w.components = slices.DeleteFunc(slices.Clone(w.components), func(c fieldview.Component) bool {
		return c.Hidden || c.Name == "position" && world.position != nil
	})
	for _, c := range w.components {
		out := field{Name: report.EscapeControls(c.Name), Unit: report.EscapeControls(c.Unit), Rows: w.rows()}
		if c.Name == "position" || c.Name == "alive" {
			out.Name = report.EscapeControls(w.name + "." + c.Name)
		}
		for _, p := range c.Layout {
			out.Parts = append(out.Parts, partOf(p))
		}
		if c.Values < 0 {
			out.Parts = []part{{Kind: kindBool}}
		}
		out.At = l.reserve(len(w.poses) * len(out.Parts))
		l.fields = append(l.fields, out)
		w.at = append(w.at, out.At)
	}
	l.worlds = append(l.worlds, w)
}

// markerSize returns the diameter of an entity's ball, from the size of the scene as authored.
func markerSize(b *scene.Bundle) float64 {
	var low, high geom.Vec3
	for row := range scene.Row(b.Len()) {
		o := b.Object(row)
		if row == 0 {
			low, high = o.Position, o.Position
		}
		low, high = low.Min(o.Position), high.Max(o.Position)
	}
	return max(high.Sub(low).Len()/markersAcross, minMarkerSize)
}

func (l *layout) putWorld(f *state.Frame, w *worldCells) {
	alive, placed := make([]bool, len(w.poses)), make([]bool, len(w.poses))
	for _, index := range f.Entities(w.name) {
		place, shown := w.places[fieldview.EntityKey(index)]
		if !shown {
			continue
		}
		alive[place] = true
		if pose, ok := w.poseOf(f, index); ok {
			w.poses[place], placed[place] = pose, true
		}
		for i, c := range w.components {
			switch has, at := c.Has(f, index), w.at[i]+place*max(len(c.Layout), 1); {
			case c.Values < 0:
				l.put(at, number(has))
			case has:
				c.AppendFloats(l.scratch[at:at], f.Value(c.Values, index)) // appending fills the cells in place
			}
		}
	}
	for place, pose := range w.poses {
		color := scene.Color{R: 0.55, G: 0.64, B: 1, A: float32(number(placed[place]))}
		l.putDrawn(w.firstSlot+place, pose, geom.Vec3{X: w.size, Y: w.size, Z: w.size}, color, alive[place])
	}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
