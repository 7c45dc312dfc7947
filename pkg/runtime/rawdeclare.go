package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Declare declares a field whose layout is known only at run time, as [PerObject], [PerWorld] and
// [NewTable] do for a Go type. The system becomes its owner, and claims the Rows of a per-object
// field. Its values start at zero, and a table starts empty. An empty Class is [state.Hashed].
func (l *Loader) Declare(declared state.Field) RawField {
	rows, known := map[state.Extent]int{state.PerObject: l.w.bundle.Len(), state.PerWorld: 1, state.Table: 0}[declared.Extent]
	if !known || declared.Layout.Size() == 0 {
		l.misuse("field %s: expected a layout, and the extent object, world or table", declared.Name)
	}
	f := l.declare(declared.Name, declared.Extent, ecs.NewColumn(declared.Layout, rows))
	declared.Owner, declared.Claims = f.Owner, nil
	if declared.Class == "" {
		declared.Class = state.Hashed
	}
	f.Field = declared
	l.noteSubsystem(f.Subsystem)
	if declared.Extent == state.PerObject {
		set := Select(l, slices.Collect(declared.Rows.All()), func(row scene.Row) scene.Row { return row })
		load := l.beginDeclaration()
		load.claims = append(load.claims, &claim{
			set: set.rowSet, owner: f.Owner, name: f.Name, subsystem: f.Subsystem, find: func(*Loader) *field { return f },
		})
	}
	return RawField{f}
}

// Write returns the bytes of rows [lo, hi) of one of the system's own fields, for writing. They
// are valid only during the current call. A bool must be left 0 or 1.
func (r RawField) Write(t *Tick, lo, hi int) []byte {
	r.mustBeOwn(t)
	t.w.hasher.writes.note(r.f)
	return r.f.column.WriteBytes(lo, hi)
}

// Resize sets the number of rows of one of the system's own tables, like [Table.Resize].
func (r RawField) Resize(t *Tick, rows int) {
	r.mustBeOwn(t)
	if r.f.Extent != state.Table {
		panic("lsd: " + r.f.FullName() + " is resized, and is no table")
	}
	r.f.column.Resize(rows)
}

func (r RawField) mustBeOwn(t *Tick) {
	if r.f.Owner != t.owner.system.Name {
		panic("lsd: " + r.f.FullName() + " is written by " + t.owner.system.Name + ", which does not own it")
	}
	t.mustBeWritable(r.f)
}

// SetSubsystem names the part of the system that writes the claimed rows, for reports. Call it
// during the load.
func (c *Column[T]) SetSubsystem(name string) {
	c.set.l.w.mustBeLoading()
	c.subsystem = name
	c.set.l.noteSubsystem(name)
}

// noteSubsystem lists a subsystem for the schema, unless it has no name or is listed already.
func (l *Loader) noteSubsystem(name string) {
	load := l.w.mustBeLoading()
	if full := l.system.Name + "/" + name; name != "" && !slices.Contains(load.subsystems, full) {
		load.subsystems = append(load.subsystems, full)
	}
}
