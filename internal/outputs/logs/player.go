package logs

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// loggedField says whether an object has a row at this tick. If it has none, its other fields keep
// their values.
const loggedField = "logged"

// player is the system that writes a log's rows into a world, each at its tick.
type player struct {
	*Log
	next      int     // in the schedule's order
	previous  []int32 // the rows of the last tick
	remaining []int32 // by object: how many of its rows are still to come

	fields          []runtime.RawField
	logged          runtime.RawField
	position, scale *runtime.Column[geom.Vec3]
	rotation        *runtime.Column[geom.Quat]
	color           *runtime.Column[scene.Color]
	enabled         *runtime.Column[bool]
}

func (l *Log) load(loader *runtime.Loader) error {
	p := &player{Log: l, remaining: make([]int32, len(l.oids))}
	for _, object := range l.objects {
		p.remaining[object]++
	}
	everyObject := state.Runs{{0, scene.Row(len(l.oids))}}
	declare := func(f field) runtime.RawField {
		return loader.Declare(state.Field{Name: f.name, Extent: state.PerObject, Rows: everyObject, Layout: f.layout, Info: scene.Info{Unit: f.unit}})
	}
	for _, f := range l.columns.fields {
		p.fields = append(p.fields, declare(f))
	}
	logged := field{name: loggedField, layout: ecs.Layout{{Kind: ecs.Bool}}}
	for slices.Contains(l.Fields, logged.name) {
		logged.name += "_"
	}
	p.logged = declare(logged)
	objects := runtime.Select(loader, slices.Collect(everyObject.All()), func(row scene.Row) scene.Row { return row })
	p.position, p.rotation = runtime.Claims(objects, runtime.Position()), runtime.Claims(objects, runtime.Rotation())
	p.scale, p.color = runtime.Claims(objects, runtime.Scale()), runtime.Claims(objects, runtime.Color())
	p.enabled = runtime.Claims(objects, runtime.Enabled())
	loader.On(runtime.Start, p.start)
	loader.On(runtime.Before, p.step)
	return nil
}

// start hides every object until its first row.
func (p *player) start(t *runtime.Tick) error {
	for object := range p.oids {
		*p.enabled.At(t, scene.Row(object)) = false
	}
	return p.step(t)
}

func (p *player) step(t *runtime.Tick) error {
	for _, row := range p.previous {
		object := p.objects[row]
		p.logged.Write(t, int(object), int(object)+1)[0] = 0
		if p.remaining[object] == 0 {
			*p.enabled.At(t, object) = false
		}
	}
	order, first := p.schedule.order, p.next
	for p.next < len(order) && p.schedule.ticks[order[p.next]] == t.Tick {
		p.write(t, order[p.next])
		p.next++
	}
	p.previous = order[first:p.next]
	return nil
}

// write copies a row of the log into its object.
func (p *player) write(t *runtime.Tick, row int32) {
	object := p.objects[row]
	p.remaining[object]--
	p.logged.Write(t, int(object), int(object)+1)[0] = 1
	for i, f := range p.columns.fields {
		f.put(p.fields[i].Write(t, int(object), int(object)+1), row)
	}
	c, drawn := &p.columns, true
	read := func(parts []*table.Series) geom.Quat {
		n, finite := numbersAt(parts, row, 0)
		drawn = drawn && finite
		return geom.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]}
	}
	vector := func(q geom.Quat) geom.Vec3 { return geom.Vec3{X: q.X, Y: q.Y, Z: q.Z} }
	if c.position != nil {
		*p.position.At(t, object) = vector(read(c.position))
	}
	if c.scale != nil {
		*p.scale.At(t, object) = vector(read(c.scale))
	}
	if c.rotation != nil {
		*p.rotation.At(t, object) = read(c.rotation)
	} else if n, finite := numbersAt(c.degrees, row, 0); c.degrees != nil && finite {
		*p.rotation.At(t, object) = geom.EulerDegrees(geom.Vec3{X: n[0], Y: n[1], Z: n[2]})
	}
	if n, finite := numbersAt(c.color, row, 1); c.color != nil && finite {
		*p.color.At(t, object) = colorOf(n)
	}
	enabled, _ := numbersAt(c.enabled, row, 1)
	*p.enabled.At(t, object) = drawn && enabled[0] != 0
}

// colorOf returns the colour of levels from 0 to 1, or from 0 to 255 if one is above 1.
func colorOf(levels [4]float64) scene.Color {
	full := 1.0
	if slices.Max(levels[:3]) > 1 {
		full = 255
	}
	level := func(x float64) float32 { return float32(min(max(x, 0), 1)) }
	if levels[3] > 1 {
		levels[3] /= 255
	}
	return scene.Color{R: level(levels[0] / full), G: level(levels[1] / full), B: level(levels[2] / full), A: level(levels[3])}
}
