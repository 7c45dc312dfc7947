package export

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// extra is the columns of one requested name. Several systems may have a field
// of that name, such as velocity; each row takes the one that it has.
type extra struct {
	fields  []int // in the schema
	layout  ecs.Layout
	columns []*column
}

// extras adds a column for each part of each name, among the fields that fit.
func (j *job) extras(names []string, fits func(*state.Field) bool) ([]extra, error) {
	var extras []extra
	for _, name := range names {
		var e extra
		var known []string
		for i := range j.header.Schema.Fields {
			f := &j.header.Schema.Fields[i]
			if !fits(f) {
				continue
			}
			if known = append(known, f.ShortName()); !slices.Contains([]string{f.ShortName(), f.Name, f.FullName()}, name) {
				continue
			}
			if e.fields != nil && (!f.Layout.Matches(e.layout) || f.Extent == state.PerWorld) {
				return nil, fault.New(fault.Usage, "several systems have a field %s", name).Hintf("name the system too, as in %s", f.FullName())
			}
			e.fields, e.layout = append(e.fields, i), f.Layout
		}
		if e.fields == nil {
			return nil, fault.New(fault.Usage, "the table %s has no field %q", j.Table, name).Suggest(name, slices.Compact(slices.Sorted(slices.Values(known))))
		}
		for _, part := range e.layout {
			full := strings.TrimSuffix(strings.ReplaceAll(name, ".", "_")+"_"+part.Name, "_")
			e.columns = append(e.columns, j.out.add(table.Field{Name: full, Type: typeOf(part.Kind), Quoted: part.Kind == ecs.Uint64}))
		}
		extras = append(extras, e)
	}
	return extras, nil
}

func typeOf(kind ecs.Kind) table.Type {
	switch kind {
	case ecs.Bool:
		return table.Bool
	case ecs.Float32, ecs.Float64:
		return table.Float64
	case ecs.Uint64:
		return table.Uint64
	default:
		return table.Int64
	}
}

// put gives the cells of one object or entity, if it belongs to world ("" for the scene).
func (e extra) put(frame *state.Frame, world string, row int) {
	value, has := state.Value{}, false
	for _, i := range e.fields {
		f, at := &frame.Schema.Fields[i], row
		if f.Extent == state.PerWorld {
			at = 0
		}
		if has = (f.Extent != state.PerEntity || f.World == world) && frame.Has(i, at); has {
			value = frame.Value(i, at)
			break
		}
	}
	for part, c := range e.columns {
		var bits uint64
		var number float64
		if c.set(has); has {
			bits, number = value.Uint(part), value.Float(part)
		}
		switch typeOf(e.layout[part].Kind) {
		case table.Bool:
			c.bool(bits != 0)
		case table.Float64:
			c.float(number)
		case table.Uint64:
			c.Uints = append(c.Uints, bits)
		default:
			c.int(int64(bits))
		}
	}
}
