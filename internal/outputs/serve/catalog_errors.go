package serve

import (
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// errNotFound returns the error for a name of which the catalog has nothing. key is that of the layout.
func (c *catalog) errNotFound(key, name string) error {
	for i := range len(name) {
		if name[i] != '.' {
			continue
		}
		if rows := c.frame.Bundle.Match(name[:i]); rows != nil && c.anyObjectHas(name[i+1:]) {
			return c.errLacksField(key, rows[0], name[i+1:])
		}
	}
	var known []string
	for _, s := range c.defaults() {
		known = append(known, s.name)
		if last := strings.LastIndex(s.name, "."); last >= 0 {
			known = append(known, s.name[:last])
		}
	}
	e := fault.New(fault.Usage, "%s: there is no readout, field or joint reading %q", key, name).
		Hintf("write OBJECT.FIELD or JOINT.READING, as in ball.position.z or elbow.speed; to use an expression, make it a readout")
	if near, ok := fault.Nearest(name, distinct(known)); ok {
		return e.Hintf("did you mean %q?", near)
	}
	return e
}

// anyObjectHas reports whether some object has FIELD or FIELD.PART.
func (c *catalog) anyObjectHas(field string) bool {
	for i := range c.frame.Schema.Fields {
		for row := range c.frame.Schema.Fields[i].Rows.All() {
			if c.inFields(state.PerObject, row, "", field) != nil {
				return true
			}
			break // the rows of one field are all alike
		}
	}
	return false
}

// errLacksField returns the error for an object without a field that others have. Most often it is a
// part of a body, such as a robot's foot, so the hint names the nearest ancestor that has the field.
func (c *catalog) errLacksField(key string, row scene.Row, field string) error {
	bundle := c.frame.Bundle
	e := fault.New(fault.Usage, "%s: %s has no field %s, though other objects have", key, bundle.Ref(row), field)
	parents := parentsOf(bundle)
	for child := row; ; {
		above, found := parents[child]
		if !found {
			return e.Hintf("`lsd describe` lists each field and its objects")
		}
		delete(parents, child) // so that even a loop of parents ends
		child = above
		if c.inFields(state.PerObject, above, "", field) != nil {
			return e.Hintf("it is attached to %s, so write %[1]s.%s; for the contacts of %s alone, make a readout of touching()", bundle.Ref(above), field, bundle.Ref(row))
		}
	}
}

// parentsOf returns the parent of each object that has one.
func parentsOf(bundle *scene.Bundle) map[scene.Row]scene.Row {
	parents := map[scene.Row]scene.Row{}
	for _, m := range bundle.Members {
		d := m.Table("parents")
		child, parent := d.Column("oid"), d.Column("parent")
		if m.Role != "scenegraph" || child == nil || parent == nil || child.Type != scene.TypeObject || parent.Type != scene.TypeObject {
			continue
		}
		for i := range d.Rows {
			parents[scene.Row(child.Int(i))] = scene.Row(parent.Int(i))
		}
	}
	return parents
}
