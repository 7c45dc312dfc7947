package describe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Object is one object, one entity of an attached world or one row of a keyed table, with its fields.
type Object struct {
	Member string `json:"member"`
	OID    string `json:"oid"`
	EID    string `json:"eid,omitempty"`
	Row    int    `json:"row"`
	Name   string `json:"name,omitempty"`
	Mesh   string `json:"mesh,omitempty"`
	// Shapes are the meshes of an object that is drawn as several shapes. It then has no Mesh.
	Shapes []string `json:"shapes,omitempty"`
	// ClaimedBy is the system that writes its position, or else its rotation.
	ClaimedBy *string                `json:"claimed_by"`
	Fields    map[string]state.Value `json:"fields"`
	// Details are the same fields in order, for the text output.
	Details []Detail `json:"-"`
}

// Detail is one field of an object.
type Detail struct {
	Name, Unit, Writer string
	Value              state.Value
}

// objectOf finds an oid, member/oid, world/#index or table/#key in a frame.
func objectOf(frame *state.Frame, name string) (*Object, error) {
	b := frame.Bundle
	row, err := b.Find(name)
	if err != nil {
		if o := entityOf(frame, name); o != nil {
			return o, nil
		}
		if o, err := keyedRowOf(frame, name); o != nil || err != nil {
			return o, err
		}
		e := fault.From(err, fault.Usage)
		e.Code = fault.Usage
		return nil, e
	}
	authored := b.Object(row)
	o := &Object{Member: b.MemberOf(row).ID, OID: authored.OID, EID: strconv.FormatInt(b.EID(row), 10), Row: int(row), Name: authored.Name, Mesh: authored.Mesh}
	o.Shapes = appearance.ShapeMeshes(b, row)
	if o.Shapes != nil {
		o.Mesh = ""
	}
	o.addFields(frame, func(f *state.Field) bool { return f.Extent == state.PerObject })
	writer := func(field string) string {
		i, _ := frame.Schema.Index(state.OwnerScene, field)
		return writerOf(&frame.Schema.Fields[i], row)
	}
	if by := cmp.Or(writer("position"), writer("rotation")); by != "" {
		o.ClaimedBy = &by
	}
	return o, nil
}

func entityOf(frame *state.Frame, name string) *Object {
	for _, world := range frame.Schema.Worlds() {
		digits, ok := strings.CutPrefix(strings.TrimPrefix(name, world+"/"), "#")
		if index, err := strconv.Atoi(digits); ok && err == nil && slices.Contains(frame.Entities(world), index) {
			o := &Object{Member: world, OID: "#" + strconv.Itoa(index), Row: index}
			o.addFields(frame, func(f *state.Field) bool { return f.Extent == state.PerEntity && f.World == world })
			return o
		}
	}
	return nil
}

func writerOf(f *state.Field, row scene.Row) string { return fieldview.Writer(f, f.ClaimedBy(row)) }

// keyedRowOf finds table/#key, or #key in the first table that has it. It returns neither a row nor
// an error if the name is not of that form.
func keyedRowOf(frame *state.Frame, name string) (*Object, error) {
	var missing error
	for _, i := range fieldview.Tables(frame.Schema) {
		f := &frame.Schema.Fields[i]
		table, keyOf := fieldview.TableName(frame.Schema, f), fieldview.Keys(f)
		oid := strings.TrimPrefix(name, table+"/")
		if oid == name && !strings.HasPrefix(name, "#") {
			continue
		}
		for row := range fieldview.Rows(frame, i) {
			if keyOf(frame.Value(i, row)).OID() != oid {
				continue
			}
			o := &Object{Member: table, OID: oid, Row: row, ClaimedBy: new(fieldview.Writer(f, f.Owner)), Fields: map[string]state.Value{}}
			for _, c := range fieldview.Columns(f) {
				o.Fields[c.Name] = c.Value(frame.Value(i, row)).Clone()
				o.Details = append(o.Details, Detail{Name: c.Name, Unit: c.Unit, Writer: *o.ClaimedBy, Value: o.Fields[c.Name]})
			}
			return o, nil
		}
		missing = fault.New(fault.Usage, "the table %s has no row %q at tick %d", table, oid, frame.Tick).
			Hintf("write its %s after a #; choose another tick with --at; `lsd export --table %s` lists the rows of every tick", f.Key, table)
	}
	return nil, missing
}

// addFields adds the object's fields, with the scene's own first. If a short name is already taken, the field gets its full name.
func (o *Object) addFields(frame *state.Frame, fits func(*state.Field) bool) {
	var fields []int
	for i := range frame.Schema.Fields {
		if f := &frame.Schema.Fields[i]; fits(f) && !f.Info.Hidden && frame.Has(i, o.Row) {
			fields = append(fields, i)
		}
	}
	leadingFields := []string{"scene.color", "scene.enabled", "scene.alive", "scene.scale", "scene.rotation", "scene.position"}
	rank := func(i int) int { return -slices.Index(leadingFields, frame.Schema.Fields[i].FullName()) }
	slices.SortStableFunc(fields, func(a, b int) int { return rank(a) - rank(b) })
	o.Fields = map[string]state.Value{}
	for _, i := range fields {
		f := &frame.Schema.Fields[i]
		name := f.ShortName()
		if _, taken := o.Fields[name]; taken {
			name = f.FullName()
		}
		o.Fields[name] = visibleValue(frame, i, o.Row)
		o.Details = append(o.Details, Detail{Name: name, Unit: f.Info.Unit, Writer: writerOf(f, scene.Row(o.Row)), Value: o.Fields[name]})
	}
}
