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
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// shownScalars is how much of an array a page holds. It is more than a plot can tell apart.
const shownScalars = 512

// arrayCells is the place of an array's first rows among the cells.
type arrayCells struct {
	index, at, rows int
	view            fieldview.Column
}

// addArray adds an array as one field of the world.
func (l *layout) addArray(f *state.Frame, index int) {
	info := &f.Schema.Fields[index]
	all, view := fieldview.Rows(f, index), fieldview.Whole(info)
	rows := min(all, shownScalars/len(info.Layout))
	if rows == 0 {
		return
	}
	out := field{Name: report.EscapeControls(info.FullName()), Unit: report.EscapeControls(info.Info.Unit), At: l.reserve(rows * len(info.Layout))}
	if rows < all {
		out.Name += fmt.Sprintf(" (the first %d of %d rows)", rows, all)
	}
	for row := range rows {
		for _, p := range view.Layout {
			p.Name = strings.TrimSuffix(strconv.Itoa(row)+"."+p.Name, ".")
			out.Parts = append(out.Parts, partOf(p))
		}
	}
	l.fields = append(l.fields, out)
	l.arrays = append(l.arrays, arrayCells{index, out.At, rows, view})
}

func (l *layout) putArray(f *state.Frame, a arrayCells) {
	cells := l.scratch[a.at:a.at] // appending fills the cells in place
	for row := range min(a.rows, fieldview.Rows(f, a.index)) {
		cells = a.view.AppendFloats(cells, f.Value(a.index, row))
	}
}

// tableCells is the place of a keyed table's entities among the slots and the cells.
type tableCells struct {
	index     int
	firstSlot int
	places    map[fieldview.Key]int // each entity's slot, counted from firstSlot
	pose      fieldview.PoseColumns
	columns   []fieldview.Column // the other columns
	at        []int              // the first cell of each of those
	// poses holds each entity's nearest known pose, so that a camera that follows it waits there while it is absent.
	poses []geom.Pose
}

// addTable adds a field for each column of a keyed table, apart from the pose.
func (l *layout) addTable(schema *state.Schema, index int) {
	info := &schema.Fields[index]
	name := fieldview.TableName(schema, info)
	t := tableCells{index: index, places: map[fieldview.Key]int{}, pose: fieldview.NewPoseColumns(info)}
	for i, s := range l.slots {
		if s.row != scene.NoRow || s.entity.table != name {
			continue
		}
		if t.poses == nil {
			t.firstSlot = i
		}
		t.places[s.entity.key] = len(t.poses)
		t.poses = append(t.poses, s.firstPose)
		l.movers[i] = report.EscapeControls(fieldview.Writer(info, info.Owner))
	}
	if t.poses == nil {
		return
	}
	for _, c := range fieldview.Columns(info) {
		if c.Name == "position" && t.pose.Position != nil || c.Name == "rotation" && t.pose.Rotation != nil {
			continue
		}
		out := field{Name: report.EscapeControls(c.Name), Unit: report.EscapeControls(c.Unit), At: l.reserve(len(t.poses) * len(c.Layout))}
		out.Rows = state.Runs{{scene.Row(t.firstSlot), scene.Row(t.firstSlot + len(t.poses))}}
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
