package replay

import (
	"bytes"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// write is a system that changed some of the differing values of a field.
type write struct{ system, field string }

// watchedValues are the differing values of one field, as they were when last looked at.
type watchedValues struct {
	field  string
	column *ecs.Column
	rows   state.Runs // nil for all
	last   []byte
}

func (w *watchedValues) bytes() []byte {
	if w.rows == nil {
		return slices.Clone(w.column.Bytes())
	}
	var data []byte
	for _, run := range w.rows {
		data = append(data, w.column.Bytes()[int(run[0])*w.column.RowSize():int(run[1])*w.column.RowSize()]...)
	}
	return data
}

// findWrites plays a trace up to the diverging step, and takes that step while
// watching the differing values. It returns who changed them, in run order. A
// capability runs in its caller's turn, so what it writes counts as the caller's.
func (diag *diagnosis) findWrites(r *trace.Reader, config runConfig, found evidence) ([]write, error) {
	if diag.divergence.Tick == firstTick(r) || found.changed == nil {
		return nil, nil
	}
	var watched []watchedValues
	writes := diag.programWrites(r, found)
	opts := diag.options
	opts.afterCall = func(system string) {
		for i := range watched {
			w := &watched[i]
			now := w.bytes()
			if !bytes.Equal(now, w.last) && system != state.OwnerRuntime {
				writes = append(writes, write{system, w.field})
			}
			w.last = now
		}
	}
	c, err := diag.startUnchecked(r, config, opts)
	if err != nil {
		return nil, err
	}
	defer c.close()
	for c.world.Tick() < diag.divergence.Tick-1 {
		stepped, err := c.stepUnchecked()
		if !stepped || err != nil {
			return nil, err
		}
	}
	if err := c.resync(); err != nil {
		return nil, err
	}
	watched = found.watch(c.world.Frame())
	_, err = c.stepUnchecked()
	return writes, err
}

// programWrites returns the writes that are known without playing. Nothing but a program writes its
// fields, and it writes them all in every step.
func (diag *diagnosis) programWrites(r *trace.Reader, found evidence) (writes []write) {
	for _, c := range found.changed {
		if isProgram(r.Header().Bundle, c.system) {
			writes = append(writes, write{c.system, c.field.FullName()})
		}
	}
	return writes
}

// writerOf returns what a report calls the system of a write, which includes its subsystem.
func (found evidence) writerOf(w write) string {
	i := slices.IndexFunc(found.changed, func(c changedField) bool { return c.field.FullName() == w.field })
	return fieldview.Writer(found.changed[i].field, w.system)
}

// watch returns the differing values in a world's live frame: the rows that are
// known to differ, and otherwise all those of the system whose mark does.
func (found evidence) watch(live *state.Frame) []watchedValues {
	var watched []watchedValues
	for _, changed := range found.changed {
		f := changed.field
		i, exists := live.Schema.Index(f.Owner, f.Name)
		if !exists || f.Owner == state.OwnerRuntime || f.FullName() == state.OwnerScene+".alive" { // the runtime writes these between the calls
			continue
		}
		f = &live.Schema.Fields[i]
		w := watchedValues{field: f.FullName(), column: live.Columns[i]}
		if f.Extent == state.PerObject {
			w.rows = found.rowsOf(changed, f, live.Bundle)
		}
		if f.Extent != state.Events { // a step starts with none
			w.last = w.bytes()
		}
		watched = append(watched, w)
	}
	return watched
}

// noteWriters lists the writers in the divergence, and returns the first of them that
// did not come with lsd, or "".
func (diag *diagnosis) noteWriters(writes []write, systems []state.System, found evidence) (userWriter string) {
	d := diag.divergence
	for _, w := range writes {
		d.Writers = appendNew(d.Writers, found.writerOf(w))
		i := slices.IndexFunc(systems, func(s state.System) bool { return s.Name == w.system })
		if i < 0 || userWriter != "" {
			continue
		}
		if s, _ := diag.options.Registry.Find(w.system, systems[i].Version); !s.Builtin() {
			userWriter = w.system
		}
	}
	return userWriter
}

// listFirst puts a system first among the divergence's systems, and the fields and values that it wrote first among those.
func (d *Divergence) listFirst(system string, writes []write, found evidence) {
	wrote := func(c changedField) bool { return slices.Contains(writes, write{system, c.field.FullName()}) }
	changed := slices.Concat(slices.DeleteFunc(slices.Clone(found.changed), func(c changedField) bool { return !wrote(c) }),
		slices.DeleteFunc(slices.Clone(found.changed), wrote))
	d.Systems, d.Fields = []string{fieldview.Writer(changed[0].field, system)}, []string{}
	d.addNames(changed, found)
	if found.diff != nil && *d.ValuesTick == d.Tick {
		d.Differences = found.diff.differences(changed)
	}
}
