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

// readable returns the fields that an expression can name, as they were declared.
func readableFields(l *runtime.Loader) []runtime.RawField {
	return slices.DeleteFunc(l.Fields(), func(raw runtime.RawField) bool {
		f := raw.Info()
		return f.Info.Hidden || f.World != "" || f.Owner == state.OwnerRuntime || f.Extent != state.PerObject && f.Extent != state.PerWorld
	})
}

// fieldNames lists the fields of one owner, or with "" of all.
func (c *compiler) fieldNames(owner string) (names []string) {
	for _, raw := range readableFields(c.l) {
		if f := raw.Info(); (owner == "" || f.Owner == owner) && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// field looks a field up for one object, or with NoRow for the scope's own.
// Where systems share a name, each object has that of the first to give it one.
func (c *compiler) lookupField(n ast.Node, object scene.Row, owner, name string) (value, bool) {
	sources := slices.DeleteFunc(readableFields(c.l), func(raw runtime.RawField) bool {
		return raw.Info().Name != name || owner != "" && raw.Info().Owner != owner
	})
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
		switch hint := "an object has a system's fields if it is in that system's table"; {
		case len(rows) == 1:
			c.failWithHint(n, hint, "%q has no %s", c.l.Bundle().Ref(rows[0]), name)
		case c.requireObject(n, name):
			c.failWithHint(n, hint, "none of the objects has %s", name)
		}
		return value{}, true
	}
	first := sources[0].Info()
	for _, raw := range sources {
		switch f := raw.Info(); {
		case len(sources) > 1 && (f.Extent == state.PerWorld || !slices.Equal(f.Layout, first.Layout)):
			return c.failWithHint(n, "write "+first.FullName()+" or "+sources[1].Info().Owner+"."+name, "several systems have a field %s", name), true
		case f.Class != state.Hashed && !c.scope.Unhashed:
			return c.failWithHint(n, "only checks, readouts and kernels that set a color can read it", "%s is in no hash, so state cannot depend on it", name), true
		}
	}
	readsAlive := object == scene.NoRow && first.Owner == state.OwnerScene && (name == "enabled" || name == "alive")
	if first.Extent == state.PerWorld {
		object = 0
	}
	v := c.fromLayout(name, first.Layout, 0, func(part int) valueID { return c.loadFirstOf(sources, object, part) })
	if readsAlive {
		c.aliveReads = append(c.aliveReads, v.parts[0])
	}
	return v, true
}

// parts returns the value that some parts of a row spell, or the group of their names.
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
	return value{namespace: &namespace{description: what, names: names, attribute: func(_ ast.Node, name string) (value, bool) {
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

// merged emits one part of the first of some fields that an object has.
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

// load emits one part of a field of the scope's objects.
func (c *compiler) loadPart(raw runtime.RawField, part int) valueID {
	layout := raw.Info().Layout
	if width := len(layout); raw.Floats() != nil {
		values := raw.Floats()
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
