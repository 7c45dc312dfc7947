package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// builtinNames returns the identifiers that are defined in every scene.
func builtinNames() []string {
	return []string{"time", "tick", "dt", "pi", "up", "index", "authored", "penetration"}
}

// Reserved reports whether a name is unavailable for a new field, because expressions already use it:
// as a keyword, a built-in, a system's name or another field's name.
func Reserved(l *runtime.Loader, name string) bool {
	keywords := []string{"true", "false", "nil", "and", "or", "not", "in", "let", "if", "else", "matches", "contains"}
	return slices.Contains(keywords, name) || slices.Contains(builtinNames(), name) ||
		fieldsNamed(l, "", name) != nil || slices.Contains(owners(l), name) && fieldNames(l, name) != nil
}

// ValidName reports whether a name is well formed for a field or an action; see [NameRule].
func ValidName(name string) bool {
	for i, c := range name {
		if (c < 'a' || c > 'z') && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != ""
}

// NameRule is the hint for a name that is not valid.
const NameRule = "a name has lower-case letters, digits and _, and starts with a letter"

// identifier resolves a bare name. It tries let bindings, innermost first, then built-ins, then the
// event's data, then fields and systems.
func (c *compiler) identifier(n *ast.IdentifierNode) value {
	for _, b := range slices.Backward(c.lets) {
		if b.name == n.Value && b.outOfScope {
			return c.failWithHint(n, "move the let inside the call", "%s is from outside this aggregate", b.name)
		} else if b.name == n.Value {
			return b.value
		}
	}
	switch n.Value {
	case "True", "TRUE":
		return boolean(c.constant(1))
	case "False", "FALSE":
		return boolean(c.constant(0))
	case "time":
		return number(c.emitUniform((*runtime.View).Time))
	case "tick":
		return number(c.emitUniform(func(v *runtime.View) float64 { return float64(v.Play) }))
	case "dt":
		return number(c.constant(c.l.Bundle().Rate.Seconds(1)))
	case "pi":
		return number(c.constant(math.Pi))
	case "up":
		up := c.l.Bundle().Up.Vector()
		return c.literal(Vector, Value{up.X, up.Y, up.Z})
	case "index":
		c.requireObject(n, "index")
		return number(c.emitTable(func(i int, _ scene.Row) float64 { return float64(i) }))
	}
	if v, found := c.lookupEventData(n, n.Value); found {
		return v
	}
	if v, found := c.lookupProperty(n, scene.NoRow, n.Value); found {
		return v
	}
	known := slices.Concat(c.eventNames(), builtinNames(), fieldNames(c.l, ""))
	for _, b := range c.lets {
		known = append(known, b.name)
	}
	err := c.fail(n, "there is no %q", n.Value).Suggest(n.Value, known)
	if _, missing := c.l.Bundle().Find(n.Value); missing == nil {
		err.Hint = fmt.Sprintf("for that object's fields, write object(%q).position", n.Value)
	} else if slices.ContainsFunc(c.l.Actions(), func(a state.Action) bool { return a.Name == n.Value }) {
		err.Hint = fmt.Sprintf("for that action, write action(%q)", n.Value)
	}
	return value{}
}

// lookupProperty resolves a name on one object, or on each of the scope's objects if object is NoRow.
// A system's name gives a namespace of that system's fields.
func (c *compiler) lookupProperty(n ast.Node, object scene.Row, name string) (value, bool) {
	switch name {
	case "authored":
		return c.authored(n, object), true
	case "penetration":
		return c.penetration(n, object), true
	}
	if v, found := c.lookupField(n, object, "", name); found {
		return v, true
	}
	names := func() []string { return fieldNames(c.l, name) }
	return value{namespace: &namespace{description: name, names: names, attribute: func(at ast.Node, field string) (value, bool) {
		return c.lookupField(at, object, name, field)
	}}}, slices.Contains(owners(c.l), name)
}

// requireObject reports whether the scope has objects, and records an error if it has none.
func (c *compiler) requireObject(n ast.Node, name string) bool {
	if c.scope.Objects == nil {
		c.failWithHint(n, `name one, as in object("ball").position, or give the row its objects`, "%s needs an object, and this expression is about none", name)
	}
	return c.scope.Objects != nil
}

// object compiles object("oid") to a namespace of that object's properties.
func (c *compiler) object(n ast.Node, args []ast.Node) value {
	oid, ok := c.stringArgument(n, args, "an oid", `object("ball")`)
	if !ok {
		return value{}
	}
	row, err := c.l.Bundle().Find(oid)
	if err != nil {
		cause := fault.From(err, fault.Scene)
		return c.failWithHint(args[0], cause.Hint, "%s", cause.Message)
	}
	return value{namespace: &namespace{
		description: "an object", names: func() []string { return append(fieldNames(c.l, ""), "authored", "penetration") },
		attribute: func(at ast.Node, name string) (value, bool) { return c.lookupProperty(at, row, name) },
		method: func(at ast.Node, name string, args []ast.Node) (value, bool) {
			if name != "touching" {
				return value{}, false
			}
			return c.touching(at, row, args), true
		},
	}}
}

// emitTable emits a per-object value that never changes, as a lookup table that is filled at load.
func (c *compiler) emitTable(of func(i int, row scene.Row) float64) valueID {
	rows := c.scope.Objects
	switch len(rows) {
	case 0:
		return 0
	case 1:
		return c.constant(of(0, rows[0]))
	}
	first := int(rows[0])
	values := make([]float64, int(rows[len(rows)-1])+1-first)
	for i, row := range rows {
		values[int(row)-first] = of(i, row)
	}
	return c.emitAlias(func(at int) Column { return Column{Data: values[at-first:], Stride: 1} })
}

// authored returns the namespace of an object's values as written in the scene, before any system changed them.
func (c *compiler) authored(n ast.Node, object scene.Row) value {
	if object == scene.NoRow && !c.requireObject(n, "authored") {
		return value{}
	}
	names, types, b := []string{"position", "rotation", "scale", "color"}, []Type{Vector, Rotation, Vector, Color}, c.l.Bundle()
	get := func(row scene.Row, property int) Value {
		o := b.Object(row)
		return [...]Value{
			{o.Position.X, o.Position.Y, o.Position.Z}, {o.Rotation.X, o.Rotation.Y, o.Rotation.Z, o.Rotation.W},
			{o.Scale.X, o.Scale.Y, o.Scale.Z}, colorValue([4]float32{o.Color.R, o.Color.G, o.Color.B, o.Color.A}),
		}[property]
	}
	made := make([]value, len(names))
	return value{namespace: &namespace{description: "authored", names: listOf(names...), attribute: func(_ ast.Node, name string) (value, bool) {
		property := slices.Index(names, name)
		switch {
		case property < 0:
			return value{}, false
		case object != scene.NoRow:
			return c.literal(types[property], get(object, property)), true
		}
		v := &made[property]
		for k := 0; v.typ == Any && k < types[property].Width(); k++ {
			v.parts[k] = c.emitTable(func(_ int, row scene.Row) float64 { return get(row, property)[k] })
		}
		v.typ = types[property]
		return *v, true
	}}}
}
