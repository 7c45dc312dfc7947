package expr

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// isReadable reports whether an expression can name a field.
func isReadable(raw runtime.RawField) bool {
	f := raw.Info()
	return !f.Info.Hidden && f.World == "" && f.Owner != state.OwnerRuntime && (f.Extent == state.PerObject || f.Extent == state.PerWorld)
}

// owners returns the names of all that can own a readable field: the scene, and the systems.
func owners(l *runtime.Loader) []string {
	names := []string{state.OwnerScene}
	for _, s := range l.Systems() {
		names = append(names, s.Name)
	}
	return names
}

// fieldsNamed returns the readable fields with a name, of one owner or of all owners if owner is "".
func fieldsNamed(l *runtime.Loader, owner, name string) (fields []runtime.RawField) {
	for _, candidate := range owners(l) {
		if raw, found := l.Field(candidate, name); found && (owner == "" || candidate == owner) && isReadable(raw) {
			fields = append(fields, raw)
		}
	}
	return fields
}

// fieldNames lists the readable fields of one owner, or of all owners if owner is "". It looks at every
// field of the scene, so it is only for errors.
func fieldNames(l *runtime.Loader, owner string) (names []string) {
	seen := map[string]bool{}
	for _, raw := range l.Fields() {
		if f := raw.Info(); isReadable(raw) && (owner == "" || f.Owner == owner) && !seen[f.Name] {
			seen[f.Name] = true
			names = append(names, f.Name)
		}
	}
	return names
}

// lookupField compiles a read of a field, and reports whether any field has that name. It reads one
// object, or each of the scope's objects if object is NoRow. If several systems have a field of that
// name, each object reads the first one that it has.
func (c *compiler) lookupField(n ast.Node, object scene.Row, owner, name string) (value, bool) {
	sources := fieldsNamed(c.l, owner, name)
	if len(sources) == 0 {
		return value{}, false
	}
	rows := c.scope.Objects
	if object != scene.NoRow {
		rows = []scene.Row{object}
	}
	sources = slices.DeleteFunc(sources, func(raw runtime.RawField) bool {
		f := raw.Info()
		return f.Extent == state.PerObject && !slices.ContainsFunc(rows, f.Rows.Contains)
	})
	if len(sources) == 0 {
		const hint = "an object has a system's fields if it is in that system's table"
		switch {
		case len(rows) == 1:
			c.failWithHint(n, hint, "%q has no %s", c.l.Bundle().Ref(rows[0]), name)
		case c.requireObject(n, name):
			c.failWithHint(n, hint, "none of the objects has %s", name)
		}
		return value{}, true
	}
	slices.SortFunc(sources, func(a, b runtime.RawField) int { return a.Index() - b.Index() })
	first := sources[0].Info()
	for _, raw := range sources {
		switch f := raw.Info(); {
		case len(sources) > 1 && (f.Extent == state.PerWorld || !slices.Equal(f.Layout, first.Layout)):
			return c.failWithHint(n, "write "+first.FullName()+" or "+sources[1].Info().Owner+"."+name, "several systems have a field %s", name), true
		case f.Class != state.Hashed && !c.scope.Unhashed:
			return c.failWithHint(n, "only checks, readouts and kernels that set a color can read it", "%s is in no hash, so state cannot depend on it", name), true
		}
	}
	readsAlive := object == scene.NoRow && first.Owner == state.OwnerScene && (name == "enabled" || name == "alive" || name == runtime.FreeCopy().Name)
	if first.Extent == state.PerWorld {
		object = 0
	}
	v := c.fromLayout(name, first.Layout, 0, func(part int) valueID { return c.loadFirstOf(sources, object, part) })
	if readsAlive {
		c.aliveReads = append(c.aliveReads, v.parts[0])
	}
	return v, true
}

// fromLayout gives a type to the parts of a field's row. Parts named xyz, xyzw or rgba make a vector,
// a rotation or a color. Any other layout becomes a namespace, in which parts such as hub_x, hub_y and
// hub_z can be read singly or as hub. load emits the part with an index, and offset is the index of
// layout's first part.
func (c *compiler) fromLayout(what string, layout ecs.Layout, offset int, load func(part int) valueID) value {
	var names []string
	for _, p := range layout {
		names = append(names, p.Name)
	}
	for _, t := range []Type{Number, Vector, Rotation, Color} {
		if len(names) != t.Width() || strings.Join(names, "") != t.Parts() {
			continue
		}
		v := value{typ: t}
		for k := range names {
			v.parts[k] = load(offset + k)
		}
		if t == Number && layout[0].Kind == ecs.Bool {
			v.typ = Bool
		}
		return v
	}
	return value{namespace: &namespace{description: what, names: listOf(names...), attribute: func(_ ast.Node, name string) (value, bool) {
		if i := slices.Index(names, name); i >= 0 {
			return c.fromLayout(name, ecs.Layout{{Kind: layout[i].Kind}}, offset+i, load), true
		}
		var inner ecs.Layout
		lo := slices.IndexFunc(names, func(s string) bool { return strings.HasPrefix(s, name+"_") })
		for i := lo; i >= 0 && i < len(names) && strings.HasPrefix(names[i], name+"_"); i++ {
			inner = append(inner, ecs.Part{Name: names[i][len(name)+1:], Kind: layout[i].Kind})
		}
		return c.fromLayout(name, inner, offset+lo, load), lo >= 0
	}}}
}

// loadFirstOf emits a load of one part. Each object reads it from the first of the sources that it has.
func (c *compiler) loadFirstOf(sources []runtime.RawField, row scene.Row, part int) valueID {
	raw := sources[0]
	if row != scene.NoRow {
		return c.emitUniform(func(*runtime.View) float64 { return raw.Value(int(row)).Float(part) })
	}
	own := c.loadPart(raw, part)
	if len(sources) == 1 {
		return own
	}
	runs := raw.Info().Rows
	has := c.emitTable(func(_ int, row scene.Row) float64 { return boolToFloat(runs.Contains(row)) })
	return c.emitPure(selectValue, has, own, c.loadFirstOf(sources[1:], row, part))
}

// loadPart emits a load of one part of a field, for the scope's objects. A field of float64s is read
// in place, and any other is converted into a register.
func (c *compiler) loadPart(raw runtime.RawField, part int) valueID {
	layout := raw.Info().Layout
	if values := raw.Floats(); values != nil {
		width := len(layout)
		return c.emitAlias(func(first int) Column { return Column{Data: values[first*width+part:], Stride: width} })
	}
	size, offset, one := layout.Size(), layout[:part].Size(), layout[part:part+1]
	return c.emit(varying, func(op *boundOp) {
		out, data := op.out[0].Data[:op.n], raw.Bytes()[op.first*size+offset:]
		if kind := one[0].Kind; kind == ecs.Bool || kind == ecs.Uint8 {
			for i := range out {
				out[i] = float64(data[i*size])
			}
			return
		}
		for i := range out {
			out[i] = state.Value{Layout: one, Bytes: data[i*size:]}.Float(0)
		}
	}, 1)[0]
}
