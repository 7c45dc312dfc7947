package calibration

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// unitLengthTolerance is how far from 1 the length of a measured quaternion may be, as in any table.
const unitLengthTolerance = 0.05

// log turns one member's table into measurements, and fails the load for its bad rows.
type log struct {
	l          *runtime.Loader
	member     *scene.Member
	weight     float64
	quantities []*quantity
	joints     []string
	columns    []*scene.Column // those that name a quantity
	bindings   map[target]*binding
}

// target is what a row is about. The zero value is the world.
type target struct {
	subject subject
	index   int // of the object or the joint
}

// binding is what the log's columns mean for one target.
type binding struct {
	probes []*probe
	// misfits are the columns that mean nothing for the target. They must be empty in its rows.
	misfits []misfit
}

type misfit struct {
	column  *scene.Column
	problem *fault.Error
}

func newLog(l *runtime.Loader, m *scene.Member, weight float64) (*log, error) {
	var fields []state.Field
	for _, raw := range l.Fields() {
		fields = append(fields, raw.Info())
	}
	g := &log{l: l, member: m, weight: weight, quantities: quantitiesOf(fields), bindings: map[target]*binding{}}
	var unknown []*scene.Column
	g.columns, unknown = splitColumns(m, g.quantities)
	if d := m.Table(portName); g.columns == nil && d != nil && d.Rows > 0 {
		if unknown != nil {
			return nil, unknownColumn(m, unknown[0].Name, g.quantities)
		}
		return nil, m.Errorf(portName, 0, "expected a measured column, found none with numbers").
			Hintf("add position, rotation, or the name of another field")
	}
	if !slices.ContainsFunc(g.quantities, func(q *quantity) bool { return q.subject == ofJoint }) {
		return g, nil
	}
	var err error
	g.joints, err = joint.Names(l.Bundle())
	return g, err
}

// splitColumns returns the columns of a member's table that name a quantity, and those that name nothing.
func splitColumns(m *scene.Member, quantities []*quantity) (measured, unknown []*scene.Column) {
	d := m.Table(portName)
	for i := 0; d != nil && i < len(d.Columns); i++ {
		switch c := &d.Columns[i]; {
		case c.Type != scene.TypeNumber: // the time, the oid or the joint
		case matches(quantities, c.Name) != nil:
			measured = append(measured, c)
		default:
			unknown = append(unknown, c)
		}
	}
	return measured, unknown
}

// measurements returns those of the rows that lie in the member's window. Rows of one time are
// ordered by their target, so that the order in the file does not change how a sum rounds.
func (g *log) measurements(rows []row) (all []measurement) {
	window := g.member.Window.Ticks(g.l.Bundle().Rate)
	for i, r := range rows {
		ticks := g.l.Bundle().Rate.Ticks(r.Time)
		probes, problem := g.probesOf(r, i)
		if problem != nil {
			g.l.Fail(g.member.Errorf(portName, i, "%s", problem.Message).Hintf("%s", problem.Hint))
			continue
		}
		if !inWindow(window, ticks) {
			continue
		}
		for _, p := range probes {
			all = append(all, measurement{ticks: ticks, probe: p, row: i})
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

// probesOf returns the probes for which the i-th row has a value.
func (g *log) probesOf(r row, i int) (measured []*probe, _ *fault.Error) {
	t, problem := g.targetOf(r)
	if problem != nil {
		return nil, problem
	}
	if g.bindings[t] == nil {
		g.bindings[t] = g.bind(t)
	}
	for _, m := range g.bindings[t].misfits {
		if m.column.Has(i) {
			return nil, m.problem
		}
	}
	for _, p := range g.bindings[t].probes {
		if !slices.ContainsFunc(p.columns, func(c probeColumn) bool { return c.Has(i) }) {
			continue
		}
		if problem := p.check(i); problem != nil {
			return nil, problem
		}
		measured = append(measured, p)
	}
	return measured, nil
}

func (g *log) targetOf(r row) (target, *fault.Error) {
	index := slices.Index(g.joints, r.Joint)
	hasJoint := index >= 0 || !table.IsMissing(r.Joint)
	switch {
	case hasJoint && r.Object.Set:
		return target{}, fault.New(fault.Scene, "expected an oid or a joint, found both").Hintf("give each a row of its own")
	case hasJoint && index < 0:
		return target{}, fault.New(fault.Scene, "there is no joint %q", r.Joint).Hintf("the scene has no joints").Suggest(r.Joint, g.joints)
	case hasJoint:
		return target{ofJoint, index}, nil
	case r.Object.Set:
		return target{ofObject, int(r.Object.Value)}, nil
	}
	return target{}, nil
}

// bind finds the quantity that each column is of a target. A target's own come before the world's.
func (g *log) bind(t target) *binding {
	var own, shared []*quantity
	for _, q := range g.quantities {
		switch {
		case q.subject == ofWorld:
			shared = append(shared, q)
		case q.subject == t.subject && (t.subject == ofJoint || q.field.Rows.Contains(scene.Row(t.index))):
			own = append(own, q)
		}
	}
	b := &binding{}
	for _, c := range g.columns {
		found := matches(own, c.Name)
		if found == nil {
			found = matches(shared, c.Name)
		}
		problem := g.lacks(t, c.Name, own)
		if found != nil {
			problem = b.add(g, t, c, found)
		}
		if problem != nil {
			b.misfits = append(b.misfits, misfit{c, problem})
		}
	}
	for _, p := range b.probes {
		slices.SortStableFunc(p.columns, func(a, b probeColumn) int { return cmp.Compare(a.part, b.part) })
	}
	return b
}

// lacks returns the error for a column that the target has no quantity for.
func (g *log) lacks(t target, column string, own []*quantity) *fault.Error {
	name := matches(g.quantities, column)[0].name
	var subject string
	switch t.subject {
	case ofWorld:
		return fault.New(fault.Scene, "%s: the row does not say whose %s this is", column, name).
			Hintf("give it an oid or a joint, or give params: {object: …} for every row")
	case ofJoint:
		subject = "the joint " + strconv.Quote(g.joints[t.index])
	case ofObject:
		subject = strconv.Quote(g.l.Bundle().Ref(scene.Row(t.index)))
	}
	if name == "position" { // a joint has one, but it has no parts
		name = column
	}
	return fault.New(fault.Scene, "%s has no %s", subject, name).Hintf("it has %s", strings.Join(namesOf(own), ", "))
}

// add gives a column to the probe of the quantity that it names.
func (b *binding) add(g *log, t target, c *scene.Column, found []match) *fault.Error {
	m := found[0]
	switch {
	case len(found) > 1:
		return fault.New(fault.Scene, "%s: several systems have such a field", c.Name).Hintf("name the column after %s or %s", m.fullName(), found[1].fullName())
	case m.part == whole:
		return fault.New(fault.Scene, "%s: expected a list of numbers, found one number", c.Name).
			Hintf("write a list, or name the column after one part, as in %s_%s", m.name, cmp.Or(m.parts[0].Name, "0"))
	case m.part >= len(m.parts) && !m.isArray():
		return fault.New(fault.Scene, "%s: expected %d numbers, found more", m.name, len(m.parts)).Hintf("%s is past its last part; they count from 0", c.Name)
	}
	i := slices.IndexFunc(b.probes, func(p *probe) bool { return p.quantity == m.quantity })
	if i < 0 {
		p := &probe{quantity: m.quantity, weight: g.weight}
		p.raw, _ = g.l.Field(m.field.Owner, m.field.Name)
		if m.subject != ofWorld {
			p.row = t.index
		}
		i, b.probes = len(b.probes), append(b.probes, p)
	}
	b.probes[i].columns = append(b.probes[i].columns, probeColumn{c, m.part, m.indexed})
	return nil
}

// check checks the value that a row of the log has for the probe.
func (p *probe) check(row int) *fault.Error {
	given, inList := 0, false
	var last probeColumn
	for _, c := range p.columns {
		if !c.Has(row) {
			continue
		}
		if given > 0 && c.part == last.part {
			return fault.New(fault.Scene, "%s and %s give the same number", last.Name, c.Name).Hintf("leave one of them empty")
		}
		given++
		last, inList = c, inList || c.indexed
	}
	switch {
	case given < len(p.parts) && p.form != plainNumbers:
		return fault.New(fault.Scene, "%s: expected %d numbers, found %d", p.name, len(p.parts), given).
			Hintf("write a quaternion as [x, y, z, w], or give three angles as rotation_deg; for a gap, leave them all out")
	case given < len(p.parts) && inList && p.isVector():
		return fault.New(fault.Scene, "%s: expected %d numbers, found %d", p.name, len(p.parts), given).
			Hintf("to measure only some parts, give each a column, such as %s_x", p.name)
	case p.form == quaternion && math.Abs(p.rotationAt(row).Len()-1) > unitLengthTolerance:
		return fault.New(fault.Scene, "rotation: expected a quaternion of length 1, found one of length %.3g", p.rotationAt(row).Len()).
			Hintf("write x, y, z, w, where [0, 0, 0, 1] is no turn, or give angles as rotation_deg")
	}
	return nil
}

// spread returns the widest range of any measured column, weighted.
func (g *log) spread() (widest float64) {
	for _, c := range g.columns {
		lo, hi := math.Inf(1), math.Inf(-1)
		for row := range g.member.Table(portName).Rows {
			if c.Has(row) {
				lo, hi = min(lo, c.Numbers(row)[0]), max(hi, c.Numbers(row)[0])
			}
		}
		widest = max(widest, hi-lo)
	}
	return g.weight * min(widest, largestError)
}
