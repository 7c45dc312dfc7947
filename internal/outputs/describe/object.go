package describe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Object is one object, or one entity of an attached world, with its fields.
type Object struct {
	Member string `json:"member"`
	OID    string `json:"oid"`
	EID    string `json:"eid,omitempty"`
	Row    int    `json:"row"`
	Name   string `json:"name,omitempty"`
	Mesh   string `json:"mesh,omitempty"`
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

// objectOf finds an oid, member/oid or world/#index in a frame.
func objectOf(frame *state.Frame, name string) (*Object, error) {
	b := frame.Bundle
	row, err := b.Find(name)
	if err != nil {
		if o := entityOf(frame, name); o != nil {
			return o, nil
		}
		e := fault.From(err, fault.Usage)
		e.Code = fault.Usage
		return nil, e
	}
	authored := b.Object(row)
	o := &Object{Member: b.MemberOf(row).ID, OID: authored.OID, EID: strconv.FormatInt(b.EID(row), 10), Row: int(row), Name: authored.Name, Mesh: authored.Mesh}
	o.addFields(frame, func(f *state.Field) bool { return f.Extent == state.PerObject })
	writer := func(field string) string {
		i, _ := frame.Schema.Index(state.OwnerScene, field)
		return frame.Schema.Fields[i].ClaimedBy(row)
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
		o.Details = append(o.Details, Detail{Name: name, Unit: f.Info.Unit, Writer: f.ClaimedBy(scene.Row(o.Row)), Value: o.Fields[name]})
	}
}
