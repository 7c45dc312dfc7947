package export

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// fieldColumns is the output columns for one name in --fields. Several systems may have a field
// of that name, such as velocity. Each row uses whichever of them its object has.
type fieldColumns struct {
	fields  []int // indices into the schema
	layout  ecs.Layout
	columns []*column
	views   []fieldview.Column // for each of fields
	rows    int                // of an array, which is written as one long row; otherwise 0
	tag     bool               // the fields are the presence bitsets of a tag component
}

// addFieldColumns adds a column for each part of each named field. It considers only the fields that fits accepts.
func (j *job) addFieldColumns(names []string, fits func(*state.Field) bool) ([]fieldColumns, error) {
	var known []string
	byName := map[string][]int{}
	for i := range j.header.Schema.Fields {
		if f := &j.header.Schema.Fields[i]; fits(f) {
			known = append(known, trimPresence(f.ShortName()))
			for _, name := range []string{trimPresence(f.ShortName()), trimPresence(f.Name), trimPresence(f.FullName())} {
				byName[name] = append(byName[name], i)
			}
		}
	}
	var extraFields []fieldColumns
	for _, name := range names {
		var e fieldColumns
		for _, i := range slices.Compact(slices.Clone(byName[name])) {
			f := &j.header.Schema.Fields[i]
			view, tag := fieldview.Whole(f), j.isTag(f)
			layout := view.Layout
			if tag {
				layout = ecs.Layout{{Kind: ecs.Bool}}
			}
			if e.fields != nil && (!layout.Matches(e.layout) || ofWorld(f) || tag != e.tag) {
				return nil, fault.New(fault.Usage, "several systems have a field %s", name).Hintf("name the system too, as in %s", f.FullName())
			}
			e.fields = append(e.fields, i)
			e.views = append(e.views, view)
			e.layout, e.tag = layout, tag
			if !f.Framed() {
				j.unframed = append(j.unframed, f)
			}
		}
		if e.fields == nil {
			if err := j.wrongTableError(name); err != nil {
				return nil, err
			}
			return nil, fault.New(fault.Usage, "the table %s has no field %q", j.Table, name).Suggest(name, slices.Compact(slices.Sorted(slices.Values(known))))
		}
		if err := j.flattenArray(&e); err != nil {
			return nil, err
		}
		for _, part := range e.layout {
			e.columns = append(e.columns, j.out.partColumn(partName(strings.ReplaceAll(name, ".", "_"), part), part.Kind))
		}
		extraFields = append(extraFields, e)
	}
	return extraFields, nil
}

// partName returns the name of the column for one part of a named value, as in position_x.
func partName(name string, p ecs.Part) string { return strings.TrimSuffix(name+"_"+p.Name, "_") }

// wrongTableError returns an error that points to the table that has a field, or nil if no table has it.
func (j *job) wrongTableError(name string) error {
	for _, f := range j.header.Schema.Fields {
		owningTable := map[state.Extent]string{state.PerObject: "poses", state.PerEntity: "entities", state.Events: "events"}[f.Extent]
		if slices.Contains(systemTables(j.header.Schema), f.FullName()) {
			owningTable = f.FullName()
		}
		if ofWorld(&f) && f.Owner != state.OwnerRuntime {
			owningTable = "world"
		}
		isColumn := f.Key != "" && fieldview.Find(fieldview.Columns(&f), name) != nil
		if owningTable != "" && (isColumn || slices.Contains([]string{f.ShortName(), f.Name, f.FullName()}, name)) {
			return fault.New(fault.Usage, "the table %s has no field %q", j.Table, name).Hintf("export it with --table %s", owningTable)
		}
	}
	return nil
}

// trimPresence turns the name of a component's presence bitset into the component's name. Other names are unchanged.
func trimPresence(name string) string { return strings.TrimSuffix(name, ":present") }

// isTag reports whether a field is the presence bitset of a component that has no values.
func (j *job) isTag(f *state.Field) bool {
	_, hasValues := j.header.Schema.Index(f.Owner, trimPresence(f.Name))
	return !hasValues
}

// partColumn adds the column for one part of a field.
func (s *tableBuilder) partColumn(name string, kind ecs.Kind) *column {
	return s.add(table.Field{Name: name, Type: typeOf(kind), Quoted: kind == ecs.Uint64})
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

// putTag appends whether an entity has a tag, or a null if its world has no such tag.
func (e fieldColumns) putTag(frame *state.Frame, world string, index int) {
	i := slices.IndexFunc(e.fields, func(i int) bool { return frame.Schema.Fields[i].World == world && frame.Columns[i] != nil })
	var bits []byte
	if i >= 0 {
		bits = frame.Columns[e.fields[i]].Bytes()
	}
	e.columns[0].valid(i >= 0)
	e.columns[0].bool(index/8 < len(bits) && bits[index/8]>>(index%8)&1 != 0)
}

// put appends the cells of one object or entity, or nulls if it lacks the field. world is the entity's world, or "" for the scene.
func (e fieldColumns) put(frame *state.Frame, world string, row int) {
	if e.tag {
		e.putTag(frame, world, row)
		return
	}
	for k, i := range e.fields {
		f, at := &frame.Schema.Fields[i], row
		if f.Extent == state.PerWorld {
			at = 0
		}
		switch {
		case e.rows > 0 && fieldview.Rows(frame, i) == e.rows:
			for row, columns := range slices.Collect(slices.Chunk(e.columns, len(f.Layout))) {
				putValue(columns, e.views[k].Value(frame.Value(i, row)))
			}
			return
		case e.rows == 0 && (f.Extent != state.PerEntity || f.World == world) && frame.Has(i, at):
			putValue(e.columns, e.views[k].Value(frame.Value(i, at)))
			return
		}
	}
	putNulls(e.columns, e.layout)
}

// putValue appends each part of a value to its column.
func putValue(columns []*column, value state.Value) {
	for part, scalar := range fieldview.Scalars(value) {
		columns[part].valid(!table.IsEmpty(scalar.Float(0))) // only an imported log has empty cells
		columns[part].put(scalar.Layout[0].Kind, scalar.Uint(0), scalar.Float(0))
	}
}

func putNulls(columns []*column, layout ecs.Layout) {
	for part, c := range columns {
		c.valid(false)
		c.put(layout[part].Kind, 0, 0)
	}
}

// put appends a scalar, which is given both as its bits and as a number.
func (c *column) put(kind ecs.Kind, bits uint64, number float64) {
	switch typeOf(kind) {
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
