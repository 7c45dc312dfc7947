package calibration

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/state"
)

// subject is the kind of thing that has a quantity.
type subject int

const (
	ofWorld subject = iota
	ofObject
	ofJoint
)

// form says how a quantity's numbers are written in a log.
type form int

const (
	plainNumbers form = iota
	quaternion
	eulerDegrees
)

// quantity is something that can be measured: a field, or one reading of a joint.
type quantity struct {
	name    string // in lower case, as the names of columns are
	subject subject
	form    form
	field   state.Field
	first   int        // the index of its first part in a row of the field
	parts   ecs.Layout // as a log names them
}

// quantitiesOf returns what can be measured of a world's fields. A derived field is left out,
// because it is rebuilt only after this system has run.
func quantitiesOf(fields []state.Field) (all []*quantity) {
	for _, f := range fields {
		q := quantity{name: strings.ToLower(f.Name), field: f, parts: f.Layout}
		switch {
		case f.Owner == physics.System && (f.Name == joint.Field || f.Name == joint.ExtraField):
			for i, p := range f.Layout {
				all = append(all, &quantity{name: p.Name, subject: ofJoint, field: f, first: i, parts: ecs.Layout{{Kind: p.Kind}}})
			}
		case f.Info.Hidden || !f.Saved() || f.Owner == state.OwnerRuntime:
		case f.Owner == state.OwnerScene && f.Name == "rotation":
			q.subject, q.form = ofObject, quaternion
			all = append(all, &q, &quantity{name: "rotation_deg", subject: ofObject, form: eulerDegrees, field: f, parts: f.Layout[:3]})
		case f.Extent == state.PerObject:
			q.subject = ofObject
			all = append(all, &q)
		case f.Extent == state.PerWorld || fieldview.IsArray(&f):
			all = append(all, &q)
		}
	}
	return all
}

func isOfJoint(q *quantity) bool { return q.subject == ofJoint }

// isForce reports whether the quantity is one of physics' forces. Each is a mean over the tick that has
// just been played, so tick 0 has none.
func (q *quantity) isForce() bool {
	return q.field.Owner == physics.System && slices.Contains([]string{"force", "motor_force", "contact_force"}, q.name)
}

func (q *quantity) fullName() string { return strings.ToLower(q.field.Owner) + "." + q.name }

// isVector reports whether the parts are named x, y and so on.
func (q *quantity) isVector() bool { return len(q.parts) > 1 && q.parts[0].Name == "x" }

// isScalar reports whether the quantity is one number, and no list of one.
func (q *quantity) isScalar() bool { return len(q.parts) == 1 && q.parts[0].Name == "" && !q.isArray() }

// isArray reports whether the quantity is a program's large array, whose numbers run through the
// rows of its field.
func (q *quantity) isArray() bool { return q.subject == ofWorld && q.field.Extent == state.Table }

// partSeparators can stand between the name of a quantity and that of a part.
const partSeparators = "_. "

// whole is the part of a column that has the bare name of a quantity with several parts.
const whole = -1

// match is a quantity that a column names.
type match struct {
	*quantity
	part    int  // it may be whole, or past the quantity's last
	indexed bool // the part is given by its number, as it is for a cell that holds a list
}

// matches returns the quantities that a column names. It prefers a column's own name to its standard
// spelling, so that a program's field x is not taken for a part of a position.
func matches(quantities []*quantity, column string) (found []match) {
	for _, name := range []string{column, standardSpelling(column)} {
		for _, q := range quantities {
			if m, ok := q.match(name); ok {
				found = append(found, m)
			}
		}
		exact := func(m match) bool { return m.name == name }
		if slices.ContainsFunc(found, exact) { // a field force_x wins over the x of a field force
			return slices.DeleteFunc(found, func(m match) bool { return !exact(m) })
		}
		if found != nil {
			break
		}
	}
	return found
}

// standardSpelling turns the other names of a pose's columns into those of its fields.
func standardSpelling(column string) string {
	switch column {
	case "x", "y", "z", "tx", "ty", "tz":
		return "position_" + column[len(column)-1:]
	case "qx", "qy", "qz", "qw":
		return "rotation_" + column[1:]
	}
	if rest, ok := strings.CutPrefix(column, "orientation"); ok {
		return "rotation" + rest
	}
	return column
}

// match reports whether a column is the quantity's name or owner.name, with or without a part.
func (q *quantity) match(column string) (match, bool) {
	rest, ok := strings.CutPrefix(column, q.fullName())
	if !ok {
		rest, ok = strings.CutPrefix(column, q.name)
	}
	switch {
	case !ok:
		return match{}, false
	case rest == "" && len(q.parts) == 1 && !q.isArray():
		return match{quantity: q}, true
	case rest == "":
		return match{quantity: q, part: whole}, true
	case strings.IndexAny(rest, partSeparators) != 0 || len(rest) == 1:
		return match{}, false
	}
	if index, err := strconv.ParseUint(rest[1:], 10, 31); err == nil && !q.isScalar() {
		return match{quantity: q, part: int(index), indexed: true}, true
	}
	part := slices.IndexFunc(q.parts, func(p ecs.Part) bool { return strings.EqualFold(p.Name, rest[1:]) })
	return match{quantity: q, part: part}, part >= 0 && !q.isArray()
}

// jointSynonyms maps the names that other tools give to a joint's readings, as ROS's JointState does, to ours.
var jointSynonyms = map[string]string{"angle": "position", "velocity": "speed", "effort": "motor_force", "torque": "motor_force"}

// namesOf returns the names of some quantities, each once.
func namesOf(quantities []*quantity) (names []string) {
	for _, q := range quantities {
		if !slices.Contains(names, q.name) {
			names = append(names, q.name)
		}
	}
	return names
}
