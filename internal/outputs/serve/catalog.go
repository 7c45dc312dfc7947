package serve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// scalar is where one number of a world's state is.
type scalar struct {
	name   string
	field  int
	offset int        // in the field's bytes
	kind   ecs.Layout // of one part
}

func (s *scalar) read(columns []*ecs.Column) float64 {
	return state.Value{Layout: s.kind, Bytes: columns[s.field].Bytes()[s.offset:]}.Float(0)
}

// catalog finds the numbers of a world by name. A name is a readout, a field of the world,
// OBJECT.FIELD or JOINT.READING, where the object or the joint may be a glob. It may end in .PART.
type catalog struct {
	frame    *state.Frame
	joints   []jointRow // by name, in lower case, which is the order of the actions that are named after them
	readouts []scalar
}

type jointRow struct {
	joint.RowV1
	row int // in the fields of joints
}

func newCatalog(frame *state.Frame) (*catalog, error) {
	c := &catalog{frame: frame}
	joints, err := joint.Rows(frame.Bundle)
	for i, j := range joints {
		c.joints = append(c.joints, jointRow{j, i})
	}
	slices.SortStableFunc(c.joints, func(a, b jointRow) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	for _, p := range ui.Places(frame) {
		c.readouts = append(c.readouts, scalar{name: p.Name, field: p.Field, offset: p.Offset, kind: ecs.Layout{{Kind: ecs.Float64}}})
	}
	return c, err
}

// parts returns the parts of one row of a field, each named base or base.PART.
func (c *catalog) parts(base string, field, row int) []scalar {
	layout := c.frame.Schema.Fields[field].Layout
	all, offset := make([]scalar, len(layout)), row*layout.Size()
	for i, p := range layout {
		all[i] = scalar{name: base, field: field, offset: offset, kind: layout[i : i+1]}
		if p.Name != "" || len(layout) > 1 {
			all[i].name += "." + cmp.Or(p.Name, strconv.Itoa(i))
		}
		offset += p.Kind.Size()
	}
	return all
}

// named returns the scalars that have a name, or are the parts of what has it.
func named(all []scalar, name string) (found []scalar) {
	for _, s := range all {
		if s.name == name || strings.HasPrefix(s.name, name+".") {
			found = append(found, s)
		}
	}
	return found
}

// inFields returns what FIELD or FIELD.PART names in one row, from the first field that has it. The field
// may be qualified by its system. The names of the result start with prefix.
func (c *catalog) inFields(extent state.Extent, row scene.Row, prefix, name string) []scalar {
	for i := range c.frame.Schema.Fields {
		f := &c.frame.Schema.Fields[i]
		if f.Extent != extent || extent == state.PerObject && !f.Rows.Contains(row) {
			continue
		}
		for _, spelling := range []string{f.Name, f.FullName()} {
			if !strings.HasPrefix(name, spelling) {
				continue
			}
			if found := named(c.parts(prefix+spelling, i, int(row)), prefix+name); found != nil {
				return found
			}
		}
	}
	return nil
}

// readings returns all that a joint has.
func (c *catalog) readings(j jointRow) (all []scalar) {
	for _, name := range []string{joint.Field, joint.ExtraField, joint.EnabledField} {
		field, found := c.frame.Schema.Index(physics.System, name)
		if !found || j.row >= c.frame.Columns[field].Len() {
			continue
		}
		base := j.Name
		if name == joint.EnabledField {
			base += ".enabled"
		}
		all = append(all, c.parts(base, field, j.row)...)
	}
	return all
}

// find returns the scalars of a name, or nil. Objects go before joints, unless it is written joint("GLOB").READING.
func (c *catalog) find(name string) (found []scalar) {
	if rest, ok := strings.CutPrefix(name, `joint("`); ok {
		glob, reading, _ := strings.Cut(rest, `").`)
		return c.ofJoints(glob, reading)
	}
	found = named(c.readouts, name)
	if found == nil {
		found = c.inFields(state.PerWorld, 0, "", name)
	}
	for i := 0; i < len(name) && found == nil; i++ { // an oid may have dots, so any dot may be the one before the field
		if name[i] != '.' {
			continue
		}
		for _, row := range c.frame.Bundle.Match(name[:i]) {
			found = append(found, c.inFields(state.PerObject, row, c.frame.Bundle.Ref(row)+".", name[i+1:])...)
		}
		if found == nil {
			found = c.ofJoints(name[:i], name[i+1:])
		}
	}
	return found
}

// ofJoints returns one reading of each joint that matches. A fixed joint matches only its exact name.
func (c *catalog) ofJoints(glob, reading string) (found []scalar) {
	for _, j := range c.joints {
		if j.Name == glob || wildcard.Match(glob, j.Name) && !j.IsFixed() {
			found = append(found, named(c.readings(j), j.Name+"."+reading)...)
		}
	}
	return found
}

func (c *catalog) findAll(list names) (all []scalar, _ error) {
	for _, name := range list {
		found := c.find(name)
		if found == nil {
			return nil, c.errNotFound("observation", name)
		}
		all = append(all, found...)
		if len(all) > MaxObservation {
			return nil, errLongObservation()
		}
	}
	return all, nil
}

// findOne returns the one number that a key of the layout names. If the key is not given, it returns the
// number that is named like the key, or nil.
func (c *catalog) findOne(key, name string) (*scalar, error) {
	found := c.find(cmp.Or(name, key))
	switch {
	case len(found) == 1:
		return &found[0], nil
	case len(found) > 1:
		return nil, fault.New(fault.Usage, "%s: expected one number, and %s has %d", key, cmp.Or(name, key), len(found)).Hintf("name one, such as %s", found[0].name)
	case name != "":
		return nil, c.errNotFound(key, name)
	}
	return nil, nil
}

// defaults returns the observation of a layout that names none: the position and speed of each joint, the
// pose and velocities of each object that moves freely, the variables and fields of kernels and programs,
// and the readouts.
func (c *catalog) defaults() (all []scalar) {
	bundle, schema := c.frame.Bundle, c.frame.Schema
	held := map[scene.Row]bool{} // the objects whose poses follow from the positions of joints
	for _, j := range c.joints {
		held[j.A] = held[j.A] || j.FixesPose()
		if !j.IsFixed() {
			readings := c.readings(j)
			all = append(all, slices.Concat(named(readings, j.Name+".position"), named(readings, j.Name+".speed"))...)
		}
	}
	positionField, _ := schema.Index(state.OwnerScene, "position")
	rotationField, _ := schema.Index(state.OwnerScene, "rotation")
	for row := range scene.Row(bundle.Len()) {
		mover := cmp.Or(schema.Fields[positionField].ClaimedBy(row), schema.Fields[rotationField].ClaimedBy(row))
		if mover == "" || mover == "scenegraph" || held[row] {
			continue
		}
		for _, name := range []string{"position", "rotation", "velocity", "angular_velocity"} {
			all = append(all, c.inFields(state.PerObject, row, bundle.Ref(row)+".", name)...)
		}
	}
	return slices.Concat(all, c.variables(all), c.readouts)
}

// variables returns the fields of kernels and programs, without those that are already listed.
func (c *catalog) variables(listed []scalar) (all []scalar) {
	seen := map[[2]int]bool{}
	for _, s := range listed {
		seen[[2]int{s.field, s.offset}] = true
	}
	for i := range c.frame.Schema.Fields {
		f := &c.frame.Schema.Fields[i]
		member := c.frame.Bundle.Member(f.Owner)
		if f.Class != state.Hashed || f.Owner != "kernels" && (member == nil || member.Program == nil) {
			continue
		}
		if f.Extent == state.PerWorld {
			all = append(all, c.parts(f.Name, i, 0)...)
		}
		for row := range f.Rows.All() {
			all = append(all, c.parts(c.frame.Bundle.Ref(row)+"."+f.Name, i, int(row))...)
		}
	}
	return slices.DeleteFunc(all, func(s scalar) bool { return seen[[2]int{s.field, s.offset}] })
}
