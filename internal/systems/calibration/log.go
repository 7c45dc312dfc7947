package calibration

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const listHint = "write it without brackets"

// logReader turns one member's table into measurements, and fails the load for its bad rows.
type logReader struct {
	l          *runtime.Loader
	member     *scene.Member
	weight     float64
	quantities catalog
	joints     []string
	jointIndex map[string]int
	columns    []*scene.Column // those that name a quantity
	bindings   map[target]*binding
	reported   map[string]bool // the faults that have been reported, each by its subject
}

func newLogReader(l *runtime.Loader, m *scene.Member, weight float64) (*logReader, error) {
	var fields []state.Field
	for _, raw := range l.Fields() {
		fields = append(fields, raw.Info())
	}
	log := &logReader{l: l, member: m, weight: weight, quantities: newCatalog(quantitiesOf(fields)), bindings: map[target]*binding{}, reported: map[string]bool{}}
	var unknown []*scene.Column
	log.columns, unknown = splitColumns(m, log.quantities)
	for _, c := range unknown { // the cell [0.5] is read as the column NAME_0
		if name, isItem := strings.CutSuffix(c.Name, "_0"); isItem && matches(log.quantities.all, name) != nil {
			return nil, m.Errorf(portName, firstValue(m, c), "%s: expected one number, found a list", name).Hintf(listHint)
		}
	}
	if d := m.Table(portName); log.columns == nil && d != nil && d.Rows > 0 {
		if unknown != nil {
			return nil, unknownColumn(l.Bundle(), m, unknown[0], log.quantities.all)
		}
		return nil, m.Errorf(portName, 0, "expected a measured column, found none with numbers").
			Hintf("add position, rotation, or the name of another field")
	}
	if !slices.ContainsFunc(log.quantities.all, isOfJoint) {
		return log, nil
	}
	var err error
	log.joints, err = joint.Names(l.Bundle())
	log.jointIndex = map[string]int{}
	for i, name := range slices.Backward(log.joints) { // the first of a name counts
		log.jointIndex[name] = i
	}
	return log, err
}

// splitColumns returns the columns of a member's table that name a quantity, and those that name nothing.
func splitColumns(m *scene.Member, quantities catalog) (measured, unknown []*scene.Column) {
	d := m.Table(portName)
	for i := 0; d != nil && i < len(d.Columns); i++ {
		switch c := &d.Columns[i]; {
		case c.Type != scene.TypeNumber: // the time, the oid or the joint
		case matches(quantities.candidates(c.Name), c.Name) != nil:
			measured = append(measured, c)
		default:
			unknown = append(unknown, c)
		}
	}
	return measured, unknown
}

// measurements returns those of the rows that lie in the member's window. Rows of one time are
// ordered by their target, so that the order in the file does not change how a sum rounds.
func (log *logReader) measurements(rows []row) (all []measurement) {
	window := log.member.Window.Ticks(log.l.Bundle().Rate)
	for i, r := range rows {
		ticks := log.l.Bundle().Rate.Ticks(r.Time)
		probes := log.probesOf(r, i)
		if !inWindow(window, ticks) {
			continue
		}
		for _, p := range probes {
			m := measurement{ticks: ticks, probe: p, row: i}
			if p.isForce() { // the first tick's is the earliest that there is
				m.ticks = max(ticks, 1)
			}
			all = append(all, m)
		}
	}
	slices.SortStableFunc(all, func(a, b measurement) int {
		return cmp.Or(cmp.Compare(a.ticks, b.ticks), cmp.Compare(a.probe.subject, b.probe.subject), cmp.Compare(a.probe.row, b.probe.row))
	})
	return all
}

// inWindow reports whether the ticks on both sides of a time are in a window.
func inWindow(window scene.Interval, ticks float64) bool {
	return ticks >= float64(window.Start) && (window.End == math.MaxInt64 || ticks <= float64(window.End-1))
}

// probesOf returns the probes for which the i-th row has a value. It fails the load for a bad row.
func (log *logReader) probesOf(r row, i int) (measured []*probe) {
	t, problem := log.targetOf(r)
	if problem != nil {
		log.failOnce(problem.Message, i, problem)
		return nil
	}
	if log.bindings[t] == nil {
		log.bindings[t] = log.bind(t)
	}
	for _, u := range log.bindings[t].unbound {
		if u.column.Has(i) {
			if !log.reported[u.column.Name] { // the error takes long to work out
				log.failOnce(u.column.Name, i, u.problem())
			}
			return nil
		}
	}
	for _, p := range log.bindings[t].probes {
		if !slices.ContainsFunc(p.columns, func(c probeColumn) bool { return c.Has(i) }) {
			continue
		}
		if problem := p.check(i); problem != nil {
			log.failOnce(problem.Message, i, problem)
			return nil
		}
		measured = append(measured, p)
	}
	return measured
}

// failOnce fails the load at a row, unless it has already failed for the same subject, such as a
// column. A program writes a log, so a mistake in one row is in hundreds.
func (log *logReader) failOnce(subject string, row int, problem *fault.Error) {
	if !log.reported[subject] {
		log.reported[subject] = true
		log.l.Fail(log.member.Errorf(portName, row, "%s", problem.Message).Hintf("%s", problem.Hint))
	}
}

func (log *logReader) targetOf(r row) (target, *fault.Error) {
	index, known := log.jointIndex[r.Joint]
	hasJoint := known || !table.IsMissing(r.Joint)
	switch {
	case hasJoint && r.Object.Set:
		return target{}, fault.New(fault.Scene, "expected an oid or a joint, found both").Hintf("give each a row of its own")
	case hasJoint && !known:
		return target{}, fault.New(fault.Scene, "there is no joint %q", r.Joint).Hintf("the scene has no joints").Suggest(r.Joint, log.joints)
	case hasJoint:
		return target{ofJoint, index}, nil
	case r.Object.Set:
		return target{ofObject, int(r.Object.Value)}, nil
	}
	return target{}, nil
}

// spread returns the widest range of any measured column, weighted.
func (log *logReader) spread() (widest float64) {
	for _, c := range log.columns {
		lo, hi := math.Inf(1), math.Inf(-1)
		for row := range log.member.Table(portName).Rows {
			if c.Has(row) {
				lo, hi = min(lo, c.Numbers(row)[0]), max(hi, c.Numbers(row)[0])
			}
		}
		widest = max(widest, hi-lo)
	}
	return log.weight * min(widest, largestError)
}
