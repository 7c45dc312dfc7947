package serve

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// maxViews is the size of each world's cache of observers.
const maxViews = 64

// observer is what a request observes, with its names resolved to rows and field indices.
type observer struct {
	objects          []object
	world            []column
	events, readouts bool
}

type object struct {
	key     []byte // as JSON
	row     int
	columns []column // the requested fields that it has
}

type column struct {
	key   []byte
	field int
}

func (e *env) observerFor(w *observeKeys) (*observer, error) {
	if w == nil {
		return nil, nil
	}
	key := fmt.Sprintf("%#v", *w) // %#v distinguishes an empty list from a missing one
	if v := e.observers[key]; v != nil {
		return v, nil
	}
	v, err := newObserver(w, e.world.Bundle(), e.world.Schema())
	if err != nil {
		return nil, err
	}
	if len(e.observers) == maxViews {
		clear(e.observers)
	}
	e.observers[key] = v
	return v, nil
}

func newObserver(w *observeKeys, b *scene.Bundle, schema *state.Schema) (*observer, error) {
	v := &observer{events: w.Events, readouts: w.Readouts}
	for _, name := range distinct(w.World) {
		fields, err := fieldsNamed(schema, name, false)
		if err != nil {
			return nil, err
		}
		if len(fields) > 1 {
			return nil, fault.New(fault.Usage, "several systems have a field %s", name).Hintf("name the system too, as in %s", schema.Fields[fields[0]].FullName())
		}
		v.world = append(v.world, column{appendJSON(nil, name), fields[0]})
	}
	if !w.ofObjects() && w.ofOthers() {
		return v, nil
	}
	return v, v.addObjects(orElse(w.Objects, "*"), orElse(w.Fields, "position", "rotation"), b, schema)
}

func (v *observer) addObjects(globs, fieldNames names, b *scene.Bundle, schema *state.Schema) error {
	var rows []scene.Row
	for _, glob := range globs {
		matched := b.Match(glob)
		if matched == nil {
			_, err := b.Find(glob) // for its suggestion
			return fault.New(fault.Usage, "no object matches %q", glob).Hintf("%s", fault.From(err, fault.Usage).Hint)
		}
		rows = append(rows, matched...)
	}
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		v.objects = append(v.objects, object{key: appendJSON(nil, b.Ref(row)), row: int(row)})
	}
	for _, name := range fieldNames {
		fields, err := fieldsNamed(schema, name, true)
		if err != nil {
			return err
		}
		key := appendJSON(nil, name)
		for i := range v.objects {
			o := &v.objects[i]
			if k := slices.IndexFunc(fields, func(f int) bool { return schema.Fields[f].Rows.Contains(scene.Row(o.row)) }); k >= 0 {
				o.columns = append(o.columns, column{key, fields[k]})
			}
		}
	}
	return nil
}

func distinct(list names) names { return slices.Compact(slices.Sorted(slices.Values(list))) }

func orElse(list names, fallback ...string) names {
	if list == nil {
		return fallback
	}
	return distinct(list)
}

// fieldsNamed returns the fields that match a name, which may be qualified by its system.
func fieldsNamed(schema *state.Schema, name string, perObject bool) ([]int, error) {
	var found []int
	var known []string
	for i := range schema.Fields {
		if f := &schema.Fields[i]; (f.Extent == state.PerObject) == perObject {
			known = append(known, f.Name)
			if f.Name == name || f.FullName() == name {
				found = append(found, i)
			}
		}
	}
	if found == nil {
		return nil, fault.New(fault.Usage, "there is no field %q to observe here", name).Suggest(name, distinct(known))
	}
	return found, nil
}

// appendTo adds the keys fields and world to an open JSON object.
func (v *observer) appendTo(b []byte, frame *state.Frame) []byte {
	if v == nil {
		return b
	}
	key := func(i int, key []byte) {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(append(b, key...), ':')
	}
	value := func(field, row int) {
		text, _ := frame.Value(field, row).MarshalJSON() // it never fails
		b = append(b, text...)
	}
	b = append(b, `,"fields":{`...)
	for i, o := range v.objects {
		key(i, o.key)
		b = append(b, '{')
		for k, c := range o.columns {
			key(k, c.key)
			value(c.field, o.row)
		}
		b = append(b, '}')
	}
	b = append(b, '}')
	if v.world == nil {
		return b
	}
	b = append(b, `,"world":{`...)
	for i, c := range v.world {
		key(i, c.key)
		if frame.Schema.Fields[c.field].Extent == state.PerWorld {
			value(c.field, 0)
			continue
		}
		b = append(b, '[')
		for row := range frame.Columns[c.field].Len() {
			if row > 0 {
				b = append(b, ',')
			}
			value(c.field, row)
		}
		b = append(b, ']')
	}
	return append(b, '}')
}
