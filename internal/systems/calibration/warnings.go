package calibration

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// TimeHint is the hint for a run that reaches none of its measurements.
const TimeHint = "time is in seconds from the start of the run; to count from the earliest row, name the column timestamp"

// Warnings says which measurements a run of some ticks leaves out: the columns that name no field,
// and the rows that come after its end. A build cannot tell, because it knows neither.
func Warnings(registry runtime.Registry, w *runtime.World, ticks int64) (warnings []*fault.Error) {
	if !Plays(registry, w) {
		return nil
	}
	quantities := newCatalog(quantitiesOf(w.Schema().Fields))
	for _, m := range w.Bundle().Members {
		if !isOurs(m) || m.Table(portName).Rows == 0 {
			continue
		}
		_, unknown := splitColumns(m, quantities)
		for _, c := range unknown[:min(len(unknown), fault.MaxListed)] {
			warnings = append(warnings, unknownColumn(w.Bundle(), m, c, quantities.all))
		}
		if late := lateRows(m, w.Bundle().Rate, ticks); late != nil {
			warnings = append(warnings, late)
		}
	}
	return warnings
}

// ClosedEarly says which measurements are left out because a program has closed at the world's
// present tick, in a run that was to last for more ticks.
func ClosedEarly(registry runtime.Registry, w *runtime.World, ticks int64) (warnings []*fault.Error) {
	if !Plays(registry, w) {
		return nil
	}
	for _, m := range w.Bundle().Members {
		if !isOurs(m) {
			continue
		}
		first, late := rowsAfter(m, w.Bundle().Rate, w.Tick())
		_, alreadyWarnedOf := rowsAfter(m, w.Bundle().Rate, ticks)
		if late > alreadyWarnedOf {
			e := m.Errorf(portName, first, "the program closes at tick %d, so the residual leaves out %d of the %d rows, from this one on", w.Tick(), late, m.Table(portName).Rows)
			warnings = append(warnings, e.Hintf("let it play on, or end the window of %s sooner", m.ID))
		}
	}
	return warnings
}

// firstValue returns the first row of a member's table that has a value in a column, or else its last row.
func firstValue(m *scene.Member, c *scene.Column) (row int) {
	for row < m.Table(portName).Rows-1 && !c.Has(row) {
		row++
	}
	return row
}

// unknownColumn returns the fault for a column that names no quantity.
func unknownColumn(bundle *scene.Bundle, m *scene.Member, c *scene.Column, quantities []*quantity) *fault.Error {
	column := c.Name
	e := m.Errorf(portName, firstValue(m, c), "nothing reads the column %q, because no field has that name", column)
	if hint := wideLogHint(bundle, column, quantities); hint != "" {
		return e.Hintf("%s", hint)
	}
	if ours := jointSynonyms[column]; matches(quantities, ours) != nil && slices.ContainsFunc(quantities, isOfJoint) {
		return e.Hintf("for a joint, did you mean %q?", ours)
	}
	if cut := strings.LastIndexAny(column, partSeparators); cut > 0 { // it may end in a part, as velocty_x does
		if near, ok := fault.Nearest(column[:cut], namesOf(quantities)); ok && near != column[:cut] {
			return e.Hintf("did you mean %q?", near+column[cut:])
		}
	}
	return e.Suggest(column, namesOf(quantities))
}

// wideLogHint returns the hint for a column that is named after a joint or an object, as elbow and
// elbow.position are, or else "".
func wideLogHint(bundle *scene.Bundle, column string, quantities []*quantity) string {
	joints, _ := joint.Names(bundle) // without them, the hint is only less exact
	for end := len(column); end > 0; end = strings.LastIndexAny(column[:end], "_./ ") {
		name := column[:end]
		if end < len(column) && matches(quantities, column[end+1:]) == nil && jointSynonyms[column[end+1:]] == "" {
			continue
		}
		if i := slices.IndexFunc(joints, func(j string) bool { return strings.EqualFold(j, name) }); i >= 0 {
			return "a log has a row for each joint and time: put " + joints[i] + " in a column named joint, and its value in one such as position"
		}
		if _, err := bundle.Find(name); err == nil {
			return "a log has a row for each object and time: put " + name + " in a column named oid, and its value in one such as x"
		}
	}
	return ""
}

// rowsAfter counts the rows in a member's window that come after a tick, and returns the first of them.
func rowsAfter(m *scene.Member, rate scene.Rate, tick int64) (first, count int) {
	d, window := m.Table(portName), m.Window.Ticks(rate)
	times := d.Column("time")
	for row := d.Rows - 1; row >= 0; row-- { // the rows are sorted by time
		if at := rate.Ticks(scene.Seconds(times.Numbers(row)[0])); at > float64(tick) && inWindow(window, at) {
			first = row
			count++
		}
	}
	return first, count
}

// lateRows returns a warning if some of a member's rows come after the last tick of a run.
func lateRows(m *scene.Member, rate scene.Rate, ticks int64) *fault.Error {
	d := m.Table(portName)
	first, late := rowsAfter(m, rate, ticks)
	if late == 0 {
		return nil
	}
	e := m.Errorf(portName, first, "the run ends at %g s, so the residual leaves out %d of the %d rows, from this one on", rate.Seconds(ticks), late, d.Rows)
	if late == d.Rows {
		return e.Hintf(TimeHint)
	}
	return e.Hintf("raise the duration to %gs, or end the window of %s sooner", d.Column("time").Numbers(d.Rows - 1)[0], m.ID)
}
