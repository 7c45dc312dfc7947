package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// shownScalars is how much of an array a page holds. It is more than a plot can tell apart.
const shownScalars = 512

// arrayCells is the place of an array's first rows among the cells.
type arrayCells struct {
	index, at, rows int
	view            fieldview.Column
	count           int // the cell of a table's number of rows; −1 for an array
}

// isPlainTable reports whether a field is a system's table that has no key, and is meant to be read.
// What those of physics and the cameras hold is shown in the picture.
func isPlainTable(f *state.Field) bool {
	isOwn := slices.Contains([]string{state.OwnerRuntime, state.OwnerScene, physics.System, "cameras"}, f.Owner)
	return f.Extent == state.Table && f.World == "" && f.Class == state.Hashed && !f.SolverMemory && !f.Info.Hidden && !isOwn
}

// addArray adds an array or a plain table as one field of the world. A table may grow, so it gets
// all the cells that it may need, and a field that counts its rows.
func (l *layout) addArray(f *state.Frame, index int) {
	info := &f.Schema.Fields[index]
	name, all := report.EscapeControls(info.FullName()), fieldview.Rows(f, index)
	a := arrayCells{index: index, view: fieldview.Whole(info), rows: max(shownScalars/max(len(info.Layout), 1), 1), count: -1}
	out := field{Name: name, Unit: report.EscapeControls(info.Info.Unit), Table: isPlainTable(info)}
	if out.Table {
		a.count = l.reserve(1)
		l.fields = append(l.fields, field{Name: name + " rows", At: a.count, Parts: []part{{Kind: kindInt}}})
	} else {
		a.rows = min(a.rows, all)
	}
	if a.rows*len(info.Layout) == 0 {
		return
	}
	if a.rows < all && !out.Table {
		out.Name += fmt.Sprintf(" (the first %d of %d rows)", a.rows, all)
	}
	for row := range a.rows {
		for _, p := range a.view.Layout {
			p.Name = strings.TrimSuffix(strconv.Itoa(row)+"."+p.Name, ".")
			out.Parts = append(out.Parts, partOf(p))
		}
	}
	a.at = l.reserve(len(out.Parts))
	out.At = a.at
	l.fields = append(l.fields, out)
	l.arrays = append(l.arrays, a)
}

func (l *layout) putArray(f *state.Frame, a arrayCells) {
	if a.count >= 0 && f.Columns[a.index] != nil {
		l.put(a.count, float64(fieldview.Rows(f, a.index)))
	}
	cells := l.scratch[a.at:a.at] // appending fills the cells in place
	for row := range min(a.rows, fieldview.Rows(f, a.index)) {
		cells = a.view.AppendFloats(cells, f.Value(a.index, row))
	}
}

// entitySlots is the place of a table's or a world's entities among the slots.
type entitySlots struct {
	firstSlot int
	places    map[fieldview.Key]int // each entity's slot, counted from firstSlot
	// poses holds each entity's nearest known pose, so that a camera that follows it waits there while it is absent.
	poses []geom.Pose
}

// slotsOf finds the slots of a table's or a world's entities, and notes which system moves them.
func (l *layout) slotsOf(table, mover string) entitySlots {
	e := entitySlots{places: map[fieldview.Key]int{}}
	for i, s := range l.slots {
		if s.row != scene.NoRow || s.isJoint || s.entity.table != table {
			continue
		}
		if e.poses == nil {
			e.firstSlot = i
		}
		e.places[s.entity.key] = len(e.poses)
		e.poses = append(e.poses, s.firstPose)
		l.movers[i] = report.EscapeControls(mover)
	}
	return e
}

func (e *entitySlots) rows() state.Runs {
	return state.Runs{{scene.Row(e.firstSlot), scene.Row(e.firstSlot + len(e.poses))}}
}

// tableCells is the place of a keyed table's entities among the slots and the cells.
type tableCells struct {
	entitySlots
	index   int
	pose    fieldview.PoseColumns
	columns []fieldview.Column // the other columns
	at      []int              // the first cell of each of those
}

// addTable adds a field for each column of a keyed table, apart from the pose.
func (l *layout) addTable(schema *state.Schema, index int) {
	info := &schema.Fields[index]
	name := fieldview.TableName(schema, info)
	t := tableCells{entitySlots: l.slotsOf(name, fieldview.Writer(info, info.Owner)), index: index, pose: fieldview.NewPoseColumns(info)}
	if t.poses == nil {
		return
	}
	for _, c := range fieldview.Columns(info) {
		if c.Name == "position" && t.pose.Position != nil || c.Name == "rotation" && t.pose.Rotation != nil {
			continue
		}
		out := field{Name: report.EscapeControls(c.Name), Unit: report.EscapeControls(c.Unit), At: l.reserve(len(t.poses) * len(c.Layout))}
		out.Rows = t.rows()
		if slices.ContainsFunc(l.fields[:aliveField+1], func(drawn field) bool { return drawn.Name == out.Name }) {
			out.Name = report.EscapeControls(name + "." + c.Name)
		}
		for _, p := range c.Layout {
			out.Parts = append(out.Parts, partOf(p))
		}
		l.fields = append(l.fields, out)
		t.columns = append(t.columns, c)
		t.at = append(t.at, out.At)
	}
	l.tables = append(l.tables, t)
}

func (l *layout) putTable(f *state.Frame, t *tableCells) {
	keyOf, alive := fieldview.Keys(&f.Schema.Fields[t.index]), make([]bool, len(t.poses))
	for row := range fieldview.Rows(f, t.index) {
		value := f.Value(t.index, row)
		place, shown := t.places[keyOf(value)]
		if !shown {
			continue
		}
		alive[place] = true
		t.poses[place] = t.pose.Pose(value)
		for i, c := range t.columns {
			at := t.at[i] + place*len(c.Layout)
			c.AppendFloats(l.scratch[at:at], value) // appending fills the cells in place
		}
	}
	for place, pose := range t.poses {
		scale, color := geom.Vec3{X: 1, Y: 1, Z: 1}, appearance.DefaultColor()
		if style := l.slots[t.firstSlot+place].style; style != nil {
			scale, color = style.Scale, style.Color
		}
		l.putDrawn(t.firstSlot+place, pose, scale, color, alive[place])
	}
}
