package export

import (
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// frameSource returns the function that provides frames. It replays the trace if stored frames lack a requested field.
func (j *job) frameSource(player *replay.Player) (func(int64) (*state.Frame, error), error) {
	lacks := player.Lacks()
	if j.unframed != nil && lacks == nil {
		return player.Played, nil
	}
	if i := slices.IndexFunc(j.unframed, func(f *state.Field) bool { return !f.Saved() }); i >= 0 {
		return nil, fault.New(fault.Trace, "%s is derived, so no trace stores it, and this program lacks the system %q to play it", j.unframed[i].FullName(), lacks[0]).
			Hintf("use the program that recorded the trace")
	}
	return player.Frame, nil
}

// isSystemTable reports whether a field is a table that a system keeps, a keyed table or an array.
func isSystemTable(f *state.Field) bool {
	return f.Extent == state.Table && f.World == "" && f.Owner != state.OwnerRuntime || f.Key != "" || fieldview.IsArray(f)
}

// systemTables returns the full names of the tables that systems keep.
func systemTables(schema *state.Schema) (names []string) {
	for _, f := range schema.Fields {
		if isSystemTable(&f) {
			names = append(names, f.FullName())
		}
	}
	return names
}

// fieldTable returns the table that is one field: a system's table, or a field of the world. The
// name may leave out the owner if that is unambiguous.
func fieldTable(schema *state.Schema, name string) (k kind, found bool) {
	var matches []int
	for i, f := range schema.Fields {
		if (isSystemTable(&f) || ofWorld(&f) && f.Owner != state.OwnerRuntime) && (f.FullName() == name || f.Name == name) {
			matches = append(matches, i)
		}
	}
	if len(matches) != 1 {
		return kind{}, false
	}
	k = kind{labels: true, ticks: true, every: true}
	switch f := &schema.Fields[matches[0]]; {
	case f.Key != "":
		k.fields, k.objects = true, true
		k.write = func(j *job) error { return j.keyedRows(matches) }
	case f.Extent == state.Table:
		k.write = func(j *job) error { return j.systemTable(matches[0]) }
	default:
		k.write = func(j *job) error {
			j.Fields = []string{name}
			return j.world()
		}
	}
	return k, true
}

// systemTable writes the rows of the table Schema.Fields[i] at each tick.
func (j *job) systemTable(i int) error {
	field, s := &j.header.Schema.Fields[i], j.out
	view := fieldview.Whole(field)
	tick, time, index := s.ints("tick"), s.ints("time_us"), s.ints("row")
	var columns []*column
	for _, part := range view.Layout {
		name := part.Name
		if name == "" || fieldview.IsArray(field) {
			name = partName(field.Name, part)
		}
		columns = append(columns, s.partColumn(name, part.Kind))
	}
	if !field.Framed() {
		j.unframed = append(j.unframed, field)
	}
	missed := false
	err := j.eachFrame(func(f *state.Frame) error {
		if f.Columns[i] == nil {
			missed = true
			return nil
		}
		for row := range f.Columns[i].Len() {
			tick.int(f.Tick)
			time.int(f.Micros())
			index.int(int64(row))
			putValue(columns, view.Value(f.Value(i, row)))
			if err := s.endRow(); err != nil {
				return err
			}
		}
		return nil
	})
	if missed {
		j.warnings = append(j.warnings, fault.New(fault.Trace, "%s is stored only at checkpoints, and this program cannot play it at the other ticks", j.Table).
			Hintf("for every tick, use the program that recorded the trace"))
	}
	return err
}
