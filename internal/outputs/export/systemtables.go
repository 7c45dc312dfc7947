package export

import (
	"slices"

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

// systemTables returns the full names of the tables that systems keep.
func systemTables(schema *state.Schema) (names []string) {
	for _, f := range schema.Fields {
		if f.Extent == state.Table && f.World == "" && f.Owner != state.OwnerRuntime {
			names = append(names, f.FullName())
		}
	}
	return names
}

// systemTable writes the rows of one system's table at each tick.
func (j *job) systemTable() error {
	i := slices.IndexFunc(j.header.Schema.Fields, func(f state.Field) bool { return f.FullName() == j.Table })
	field, s := &j.header.Schema.Fields[i], j.out
	tick, time, index := s.ints("tick"), s.ints("time_us"), s.ints("row")
	e := fieldColumns{fields: []int{i}, layout: field.Layout}
	for _, part := range e.layout {
		name := part.Name
		if name == "" {
			name = field.Name
		}
		e.columns = append(e.columns, s.partColumn(name, part.Kind))
	}
	j.unframed = append(j.unframed, field)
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
			e.put(f, "", row)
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
