package calibration

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// unitLengthTolerance is how far from 1 the length of a measured quaternion may be, as in any table.
const unitLengthTolerance = 0.05

// target is what a row is about. The zero value is the world.
type target struct {
	subject subject
	index   int // of the object or the joint
}

// split returns those of some quantities that the target has, and those of the world.
func (t target) split(quantities []*quantity) (own, shared []*quantity) {
	for _, q := range quantities {
		switch {
		case q.subject == ofWorld:
			shared = append(shared, q)
		case q.subject == t.subject && (t.subject == ofJoint || q.field.Rows.Contains(scene.Row(t.index))):
			own = append(own, q)
		}
	}
	return own, shared
}

// binding is what the log's columns mean for one target.
type binding struct {
	probes  []*probe
	probeOf map[*quantity]*probe
	// unbound has the columns that mean nothing for the target. They must be empty in its rows.
	unbound []unboundColumn
}

type unboundColumn struct {
	column  *scene.Column
	problem func() *fault.Error
}

// bind finds the quantity that each column is of a target. A target's own come before the world's.
func (log *logReader) bind(t target) *binding {
	b := &binding{probeOf: map[*quantity]*probe{}}
	for _, c := range log.columns {
		own, shared := t.split(log.quantities.candidates(c.Name))
		found := matches(own, c.Name)
		if found == nil {
			found = matches(shared, c.Name)
		}
		if found == nil {
			b.unbound = append(b.unbound, unboundColumn{c, func() *fault.Error { return log.lacks(t, c.Name) }})
		} else if problem := b.add(log, t, c, found); problem != nil {
			b.unbound = append(b.unbound, unboundColumn{c, func() *fault.Error { return problem }})
		}
	}
	for _, p := range b.probes {
		slices.SortStableFunc(p.columns, func(a, b probeColumn) int { return cmp.Compare(a.part, b.part) })
	}
	return b
}

// lacks returns the error for a column that the target has no quantity for.
func (log *logReader) lacks(t target, column string) *fault.Error {
	own, _ := t.split(log.quantities.all)
	name := matches(log.quantities.all, column)[0].name
	var subject string
	switch t.subject {
	case ofWorld:
		return fault.New(fault.Scene, "%s: the row does not say whose %s this is", column, name).
			Hintf("give it an oid or a joint, or give params: {object: …} for every row")
	case ofJoint:
		subject = "the joint " + strconv.Quote(log.joints[t.index])
	case ofObject:
		subject = strconv.Quote(log.l.Bundle().Ref(scene.Row(t.index)))
	}
	if stem, isItem := strings.CutSuffix(column, "_0"); isItem && matches(own, stem) != nil {
		return fault.New(fault.Scene, "%s: expected one number for %s, found a list", stem, subject).Hintf(listHint)
	}
	if name == "position" { // a joint has one, but it has no parts
		name = column
	}
	e := fault.New(fault.Scene, "%s has no %s", subject, name)
	if ours := jointSynonyms[column]; t.subject == ofJoint && matches(own, ours) != nil {
		return e.Hintf("did you mean %q?", ours)
	}
	return e.Hintf("it has %s", strings.Join(namesOf(own), ", "))
}

// add gives a column to the probe of the quantity that it names.
func (b *binding) add(log *logReader, t target, c *scene.Column, found []match) *fault.Error {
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
	p := b.probeOf[m.quantity]
	if p == nil {
		p = &probe{quantity: m.quantity, weight: log.weight}
		p.raw, _ = log.l.Field(m.field.Owner, m.field.Name)
		if m.subject != ofWorld {
			p.row = t.index
		}
		b.probes = append(b.probes, p)
		b.probeOf[m.quantity] = p
	}
	p.columns = append(p.columns, probeColumn{c, m.part, m.indexed})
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
