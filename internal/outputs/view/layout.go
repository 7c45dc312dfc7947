package view

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// The number of cells in a camera, a light and a readout.
const (
	cameraCells  = 8 // position, rotation, field of view in degrees
	lightCells   = 7 // kind, direction or position, linear colour times intensity
	readoutCells = 5 // whether it is inside its window, and its parts
)

// layout flattens each frame of a run into an array of float64 of a fixed width. An element of
// that array is called a cell. The objects' fields come first. A value that a frame lacks is NaN.
type layout struct {
	model   *appearance.Model
	slots   []slot
	movers  []string // by slot, the system that moves the object
	fields  []field
	copied  []copiedField
	arrays  []arrayCells
	tables  []tableCells
	worlds  []worldCells
	physics *physicsLayout // nil if the run has none
	cameras []camera
	lights  []int // the first cell of each
	clock   int   // the cell of the play time
	// readouts is the first cell of the first readout, and readoutNames gives their order.
	readouts     int
	readoutNames []string
	width        int
	scratch      []float64
}

// copiedField is a field of the schema whose parts are copied into cells.
type copiedField struct {
	index, at int
	parts     []int
	rows      []scene.Row
	step      float64 // of a fixed-point field, and otherwise 1
}

// The indices in layout.fields of the fields that the page needs for drawing.
const (
	positionField = iota
	rotationField
	scaleField
	colorField
	aliveField
)

func newLayout(f *state.Frame, model *appearance.Model, slots []slot) *layout {
	l := &layout{model: model, slots: slots, cameras: []camera{}, lights: []int{}, movers: make([]string, len(slots))}
	// Entities of attached worlds, and joints, have the cells of these fields, but do not show those that mean nothing for them.
	firstMarker := len(slots) - countSlots(slots, func(s slot) bool { return s.isMarker || s.isJoint })
	firstJoint := len(slots) - countSlots(slots, func(s slot) bool { return s.isJoint })
	for i, drawn := range []field{
		positionField: {Name: "position", Unit: "m", Parts: partsNamed("xyz", kindFloat)},
		rotationField: {Name: "rotation", Parts: partsNamed("xyzw", kindFloat)},
		scaleField:    {Name: "scale", Parts: partsNamed("xyz", kindFloat)},
		colorField:    {Name: "color", Parts: partsNamed("rgba", kindFloat32)},
		aliveField:    {Name: "alive", Parts: []part{{Kind: kindBool}}},
	} {
		drawn.Rows = state.Runs{{0, scene.Row(firstMarker)}}
		if i == positionField || i == aliveField {
			drawn.Rows = state.Runs{{0, scene.Row(firstJoint)}}
		}
		drawn.At = l.reserve(len(slots) * len(drawn.Parts))
		l.fields = append(l.fields, drawn)
	}
	drawn := len(l.fields)
	for i, info := range f.Schema.Fields {
		isDrawn := info.Owner == state.OwnerScene && slices.ContainsFunc(l.fields[:drawn], func(d field) bool { return d.Name == info.Name })
		if info.Extent == state.PerObject && !isDrawn {
			l.addField(f.Schema, i)
		}
	}
	for i, info := range f.Schema.Fields {
		switch {
		case info.Key != "":
			l.addTable(f.Schema, i)
		case fieldview.IsArray(&info) || isPlainTable(&info):
			l.addArray(f, i)
		case info.Extent != state.PerWorld || slices.Contains([]string{state.OwnerRuntime, "cameras", "lighting"}, info.Owner):
		case info.Owner == "ui":
			l.readoutNames = append(l.readoutNames, info.Info.Label)
		default:
			l.addField(f.Schema, i)
		}
	}
	for _, world := range attachedWorlds(f.Schema) {
		l.addWorld(f, world)
	}
	l.addPhysics(f, firstJoint)
	l.clock = l.reserve(1)
	l.readouts = l.reserve(readoutCells * len(l.readoutNames))
	for _, c := range appearance.Cameras(f) {
		l.cameras = append(l.cameras, camera{report.EscapeControls(c.Name), l.reserve(cameraCells)})
	}
	for range appearance.Lights(f) {
		l.lights = append(l.lights, l.reserve(lightCells))
	}
	writer := func(name string, row scene.Row) string {
		i, _ := f.Schema.Index(state.OwnerScene, name)
		return fieldview.Writer(&f.Schema.Fields[i], f.Schema.Fields[i].ClaimedBy(row))
	}
	for i, s := range slots {
		if s.row != scene.NoRow {
			l.movers[i] = report.EscapeControls(cmp.Or(writer("position", s.row), writer("rotation", s.row)))
		}
	}
	l.scratch = make([]float64, l.width)
	return l
}

// reserve adds cells to the layout, and returns the index of the first.
func (l *layout) reserve(cells int) int {
	l.width += cells
	return l.width - cells
}

// addField adds a field of the schema, leaving out whatever is tagged hidden.
func (l *layout) addField(schema *state.Schema, index int) {
	info, c := &schema.Fields[index], copiedField{index: index}
	c.step = cmp.Or(info.Info.Step, 1)
	out := field{Name: report.EscapeControls(info.Name), Unit: report.EscapeControls(info.Info.Unit)}
	if info.Extent == state.PerWorld || slices.ContainsFunc(l.fields, func(f field) bool { return f.Name == out.Name }) {
		out.Name = report.EscapeControls(info.FullName())
	}
	for i, p := range fieldview.Whole(info).Layout {
		if !describe.Hides(info, p) {
			c.parts = append(c.parts, i)
			out.Parts = append(out.Parts, partOf(p))
		}
	}
	if info.Extent == state.PerWorld {
		c.rows = []scene.Row{0}
	} else {
		for i, s := range l.slots {
			if s.shape == nil && info.Rows.Contains(s.row) {
				c.rows = append(c.rows, s.row)
				out.Rows = out.Rows.With(scene.Row(i))
			}
		}
	}
	if cells := len(c.rows) * len(c.parts); cells > 0 && !info.Info.Hidden {
		c.at = l.reserve(cells)
		out.At = c.at
		l.fields = append(l.fields, out)
		l.copied = append(l.copied, c)
	}
}

// cells flattens a frame. The result is valid until the next call.
func (l *layout) cells(f *state.Frame) []float64 {
	for i := range l.scratch {
		l.scratch[i] = math.NaN()
	}
	positions, rotations, scales, colors, alive := f.Positions(), f.Rotations(), appearance.Scales(f), appearance.Colors(f), f.Alive()
	for i, s := range l.slots {
		if s.row == scene.NoRow {
			break // the rest are entities and joints
		}
		pose, scale, color := geom.Pose{Position: positions[s.row], Rotation: rotations[s.row]}, scales[s.row], colors[s.row]
		if s.shape != nil {
			pose, scale = pose.Mul(s.shape.Pose), s.shape.Scale
			color = *cmp.Or(s.shape.Color, &colors[s.row])
		}
		l.putDrawn(i, pose, scale, color, alive[s.row])
	}
	for i := range l.tables {
		l.putTable(f, &l.tables[i])
	}
	for i := range l.worlds {
		l.putWorld(f, &l.worlds[i])
	}
	if l.physics != nil {
		l.putJoints(f)
	}
	for _, a := range l.arrays {
		l.putArray(f, a)
	}
	for _, c := range l.copied {
		if column := f.Columns[c.index]; column != nil {
			l.putCopied(c, column)
		}
	}
	l.put(l.clock, float64(f.Play()))
	l.putReadouts(f)
	if cameras := appearance.Cameras(f); len(cameras) == len(l.cameras) {
		for i, c := range cameras {
			p, q := c.Position, c.Rotation
			l.put(l.cameras[i].At, p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, c.FovDeg)
		}
	}
	lights := appearance.Lights(f)
	for i, light := range lights[:min(len(lights), len(l.lights))] {
		v, c := light.Direction, light.Color
		if light.Kind == appearance.Point {
			v = light.Position
		}
		radiance := geom.Vec3{X: appearance.Linear(c.R), Y: appearance.Linear(c.G), Z: appearance.Linear(c.B)}.Scale(light.Intensity)
		l.put(l.lights[i], float64(light.Kind), v.X, v.Y, v.Z, radiance.X, radiance.Y, radiance.Z)
	}
	return l.scratch
}

func (l *layout) put(at int, values ...float64) { copy(l.scratch[at:], values) }

// putDrawn writes the cells from which the page draws a slot.
func (l *layout) putDrawn(slot int, pose geom.Pose, s geom.Vec3, c scene.Color, alive bool) {
	p, q := pose.Position, pose.Rotation
	l.put(l.fields[positionField].At+3*slot, p.X, p.Y, p.Z)
	l.put(l.fields[rotationField].At+4*slot, q.X, q.Y, q.Z, q.W)
	l.put(l.fields[scaleField].At+3*slot, s.X, s.Y, s.Z)
	l.put(l.fields[colorField].At+4*slot, float64(c.R), float64(c.G), float64(c.B), float64(c.A))
	l.put(l.fields[aliveField].At+slot, number(alive))
}

func (l *layout) putCopied(c copiedField, column *ecs.Column) {
	kinds, bytes, size := column.Layout(), column.Bytes(), column.RowSize()
	offset, previous := 0, 0
	for k, p := range c.parts {
		offset += kinds[previous:p].Size()
		previous = p
		value := state.Value{Layout: kinds[p : p+1]}
		isFloat := kinds[p].Kind == ecs.Float64 && c.step == 1 // the common case, which has a fast path
		for i, row := range c.rows {
			if int(row) >= column.Len() {
				continue
			}
			cell := &l.scratch[c.at+i*len(c.parts)+k]
			value.Bytes = bytes[int(row)*size+offset:]
			if isFloat {
				*cell = math.Float64frombits(binary.LittleEndian.Uint64(value.Bytes))
			} else {
				*cell = value.Float(0) * c.step
			}
		}
	}
}

// putReadouts writes the readouts' cells. It adds a readout to l.fields when it is first
// seen, because the schema does not say which parts a readout has.
func (l *layout) putReadouts(f *state.Frame) {
	clear(l.scratch[l.readouts:][:readoutCells*len(l.readoutNames)])
	for _, r := range ui.Read(f) {
		i := slices.Index(l.readoutNames, r.Name)
		if i < 0 {
			continue
		}
		at := l.readouts + readoutCells*i + 1
		l.put(at-1, 1)
		l.put(at, r.Parts[:]...)
		if !slices.ContainsFunc(l.fields, func(f field) bool { return f.Readout && f.At == at }) {
			out := field{Name: report.EscapeControls(r.Name), At: at, Readout: true}
			for _, p := range r.Value().Layout {
				out.Parts = append(out.Parts, partOf(p))
			}
			l.fields = append(l.fields, out)
		}
	}
}
