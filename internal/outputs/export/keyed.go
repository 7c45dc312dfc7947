package export

import (
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

// keyedColumn is the output columns for the columns of one name and type in some keyed tables.
type keyedColumn struct {
	name    string
	layout  ecs.Layout
	sources map[int]fieldview.Column // by the table's index in the schema
	columns []*column
}

// keyedRows writes the rows of some keyed tables at each tick. It includes every column unless --fields names some.
func (j *job) keyedRows(tables []int) error {
	s, schema := j.out, j.header.Schema
	tick, time, member, oid := s.ints("tick"), s.ints("time_us"), s.texts("member"), s.texts("oid")
	columns, err := j.addKeyedColumns(tables)
	if err != nil {
		return err
	}
	matched := j.Object == ""
	err = j.eachFrame(func(f *state.Frame) error {
		for _, i := range tables {
			name, keyOf := fieldview.TableName(schema, &schema.Fields[i]), fieldview.Keys(&schema.Fields[i])
			for row := range fieldview.Rows(f, i) {
				value := f.Value(i, row)
				if j.Object != "" && !keyOf(value).Matches(name, j.Object) {
					continue
				}
				matched = true
				tick.int(f.Tick)
				time.int(f.Micros())
				member.text(name)
				oid.text(keyOf(value).OID())
				for _, c := range columns {
					if source, has := c.sources[i]; has {
						putValue(c.columns, source.Value(value))
					} else {
						putNulls(c.columns, c.layout)
					}
				}
				if err := s.endRow(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && !matched {
		return fault.New(fault.Usage, "no row matches %q", j.Object).Hintf("write a key after a #, as in '#7'; * stands for any text")
	}
	return err
}

func (j *job) addKeyedColumns(tables []int) ([]keyedColumn, error) {
	var chosen []keyedColumn
	var known []string
	for _, i := range tables {
		f := &j.header.Schema.Fields[i]
		for _, source := range fieldview.Columns(f) {
			known = append(known, source.Name)
			if j.Fields != nil && source.Name != f.Key && !slices.Contains(j.Fields, source.Name) {
				continue
			}
			at := slices.IndexFunc(chosen, func(c keyedColumn) bool { return c.name == source.Name && slices.Equal(c.layout, source.Layout) })
			if at < 0 {
				at = len(chosen)
				chosen = append(chosen, keyedColumn{name: source.Name, layout: source.Layout, sources: map[int]fieldview.Column{}})
				for _, p := range source.Layout {
					chosen[at].columns = append(chosen[at].columns, j.out.partColumn(partName(source.Name, p), p.Kind))
				}
			}
			chosen[at].sources[i] = source
		}
	}
	for _, name := range j.Fields {
		if slices.Contains(known, name) {
			continue
		}
		if err := j.wrongTableError(name); err != nil {
			return nil, err
		}
		return nil, fault.New(fault.Usage, "the table %s has no field %q", j.Table, name).Suggest(name, known)
	}
	return chosen, nil
}
