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
func readable(l *runtime.Loader) []runtime.RawField {
	return slices.DeleteFunc(l.Fields(), func(raw runtime.RawField) bool {
		f := raw.Info()
		return f.Info.Hidden || f.World != "" || f.Owner == state.OwnerRuntime || f.Extent != state.PerObject && f.Extent != state.PerWorld
	})
}

// fieldNames lists the fields of one owner, or with "" of all.
func (c *compiler) fieldNames(owner string) (names []string) {
	for _, raw := range readable(c.l) {
		if f := raw.Info(); (owner == "" || f.Owner == owner) && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// field looks a field up for one object, or with NoRow for the scope's own.
// Where systems share a name, each object has that of the first to give it one.
func (c *compiler) field(n ast.Node, of scene.Row, owner, name string) (value, bool) {
	sources := slices.DeleteFunc(readable(c.l), func(raw runtime.RawField) bool {
		return raw.Info().Name != name || owner != "" && raw.Info().Owner != owner
	})
	if len(sources) == 0 {
		return value{}, false
	}
	rows := c.scope.Objects
	if of != scene.NoRow {
		rows = []scene.Row{of}
	}
	sources = slices.DeleteFunc(sources, func(raw runtime.RawField) bool {
		f := raw.Info()
		return f.Extent == state.PerObject && !slices.ContainsFunc(rows, f.Rows.Contains)
	})
	if len(sources) == 0 {
		switch hint := "an object has a system's fields if it is in that system's table"; {
		case len(rows) == 1:
			c.hint(n, hint, "%q has no %s", c.l.Bundle().Ref(rows[0]), name)
		case c.needObject(n, name):
			c.hint(n, hint, "none of the objects has %s", name)
		}
		return value{}, true
	}
	first := sources[0].Info()
	for _, raw := range sources {
		switch f := raw.Info(); {
		case len(sources) > 1 && (f.Extent == state.PerWorld || !slices.Equal(f.Layout, first.Layout)):
			return c.hint(n, "write "+first.FullName()+" or "+sources[1].Info().Owner+"."+name, "several systems have a field %s", name), true
		case f.Class != state.Hashed && !c.scope.Unhashed:
			return c.hint(n, "only checks, readouts and kernels that set a color can read it", "%s is in no hash, so state cannot depend on it", name), true
		}
	}
	life := of == scene.NoRow && first.Owner == state.OwnerScene && (name == "enabled" || name == "alive")
	if first.Extent == state.PerWorld {
		of = 0
	}
	v := c.parts(name, first.Layout, 0, func(part int) id { return c.merged(sources, of, part) })
	if life {
		c.life = append(c.life, v.at[0])
	}
	return v, true
}

// parts returns the value that some parts of a row spell, or the group of their names.
func (c *compiler) parts(what string, layout ecs.Layout, offset int, load func(part int) id) value {
	var names []string
	for _, p := range layout {
		names = append(names, p.Name)
	}
	for _, t := range []Type{Real, Vector, Rotation, Color} {
		if len(names) != t.Width() || strings.Join(names, "") != t.Parts() {
			continue
		}
		v := value{typ: t}
		for k := range names {
			v.at[k] = load(offset + k)
		}
		if t == Real && layout[0].Kind == ecs.Bool {
			v.typ = Bool
		}
		return v
	}
	return value{group: &group{what: what, names: names, member: func(_ ast.Node, name string) (value, bool) {
		if i := slices.Index(names, name); i >= 0 {
			return c.parts(name, ecs.Layout{{Kind: layout[i].Kind}}, offset+i, load), true
		}
		var inner ecs.Layout
		lo := slices.IndexFunc(names, func(s string) bool { return strings.HasPrefix(s, name+"_") })
		for i := lo; i >= 0 && i < len(names) && strings.HasPrefix(names[i], name+"_"); i++ {
			inner = append(inner, ecs.Part{Name: names[i][len(name)+1:], Kind: layout[i].Kind})
		}
		return c.parts(name, inner, offset+lo, load), lo >= 0
	}}}
}

// merged emits one part of the first of some fields that an object has.
func (c *compiler) merged(sources []runtime.RawField, row scene.Row, part int) id {
	raw := sources[0]
	if row != scene.NoRow {
		return c.read(func(*runtime.View) float64 { return raw.Value(int(row)).Float(part) })
	}
	own := c.load(raw, part)
	if len(sources) == 1 {
		return own
	}
	runs := raw.Info().Rows
	has := c.table(func(_ int, row scene.Row) float64 { return truth(runs.Contains(row)) })
	return c.apply(choose, has, own, c.merged(sources[1:], row, part))
}

// load emits one part of a field of the scope's objects.
func (c *compiler) load(raw runtime.RawField, part int) id {
	layout := raw.Info().Layout
	if width := len(layout); raw.Floats() != nil {
		values := raw.Floats()
		return c.point(func(first int) Column { return Column{Data: values[first*width+part:], Step: width} })
	}
	size, offset, one := layout.Size(), layout[:part].Size(), layout[part:part+1]
	return c.emit(varying, func(f *frame) {
		out, data := f.out[0].Data[:f.n], raw.Bytes()[f.first*size+offset:]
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
