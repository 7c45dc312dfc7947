package runtime

import (
	"errors"
	"reflect"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// field is one declared column of a world.
type field struct {
	state.Field
	column *ecs.Column
	index  int // in World.fields

	// Writes by other systems' claims to the rows in redirected go to the field local instead.
	redirected state.Runs
	local      *field

	invalid  bool   // its type is not plain data, so the load will fail
	previous []byte // for an event: its rows in the previous tick
	listable bool   // see [writeList]
	listed   bool   // it is listable, and the list is in use
	blockCache
}

// Option changes how a field is declared.
type Option func(*state.Field) error

// Derived declares a field that is computed from state. It is neither hashed nor captured, so
// rebuild it in [Reconstruct]. It is published with every frame, so a derived table suits data that
// is only displayed.
func Derived() Option { return withClass(state.Derived) }

// Unhashed declares a field that is captured and stored but left out of
// state_hash, like a colour. No hashed field should depend on it.
func Unhashed() Option { return withClass(state.Unhashed) }

func withClass(class state.Class) Option {
	return func(f *state.Field) error {
		f.Class = class
		return nil
	}
}

// SolverMemory declares a field that a solver keeps for itself, such as contacts
// or warm starts. It is hashed, captured and restored like any state, but a
// comparison within a tolerance leaves it out.
func SolverMemory() Option {
	return func(f *state.Field) error {
		f.SolverMemory = true
		return nil
	}
}

// Tags describes a field with the struct tags of [scene.Info]. If the field's type is a struct, its
// parts are described by that struct's own tags.
func Tags(tag reflect.StructTag) Option {
	return func(f *state.Field) (err error) {
		f.Info, err = scene.ParseInfo(tag)
		return err
	}
}

func newField[T any](l *Loader, name string, extent state.Extent, rows int, opts ...Option) *field {
	layout, err := ecs.LayoutOf[T]()
	if err == nil && len(layout) == 0 {
		err = errors.New("its type is empty")
	}
	if err != nil {
		l.misuse("field %s: %w", name, err)
		// The system's Load continues and may write to the field, so allocate its memory anyway.
		layout = slices.Repeat(ecs.Layout{{Kind: ecs.Uint8}}, max(int(reflect.TypeFor[T]().Size()), 1))
	}
	f := l.declare(name, extent, ecs.NewColumn(layout, rows), opts...)
	f.invalid = err != nil
	f.Parts, err = scene.StructInfo[T]()
	if err != nil {
		l.misuse("field %s: %w", name, err)
	}
	return f
}

func (l *Loader) declare(name string, extent state.Extent, column *ecs.Column, opts ...Option) *field {
	if !validName(name) && !l.w.options.Verbatim {
		l.misuse("a field cannot be named %q", name).hintf(nameRule)
	}
	return l.addField(name, extent, column, opts...)
}

func (l *Loader) addField(name string, extent state.Extent, column *ecs.Column, opts ...Option) *field {
	l.beginDeclaration()
	f := &field{column: column, Field: state.Field{Owner: l.system.Name, Name: name, Layout: column.Layout(), Extent: extent, Class: state.Hashed}}
	for _, opt := range opts {
		if err := opt(&f.Field); err != nil {
			l.misuse("field %s: %w", name, err)
		}
	}
	if l.w.field(f.Owner, name) != nil {
		l.misuse("the field %s is declared twice", name)
	}
	f.index = len(l.w.fields)
	l.w.fields = append(l.w.fields, f)
	l.w.fieldsByName[fieldName{f.Owner, name}] = f
	return f
}

type fieldName struct{ owner, name string }

// field returns a field by its name, or nil.
func (w *World) field(owner, name string) *field { return w.fieldsByName[fieldName{owner, name}] }

func dense[T any](f *field) ecs.Dense[T] { return ecs.Dense[T]{Column: f.column} }

// layoutMatches reports whether rows with the given layout can be read as values of T.
func layoutMatches[T any](parts ecs.Layout) bool {
	layout, err := ecs.LayoutOf[T]()
	return err == nil && layout.Matches(parts)
}

// Value is a field with one row for the whole world.
type Value[T any] struct{ f *field }

// PerWorld declares a field with one value, such as a score or a [Random].
func PerWorld[T any](l *Loader, name string, initial T, opts ...Option) Value[T] {
	f := newField[T](l, name, state.PerWorld, 1, opts...)
	f.listable = true
	if !f.invalid {
		*dense[T](f).At(0) = initial
	}
	return Value[T]{f}
}

// Read returns the value.
func (v Value[T]) Read() T { return dense[T](v.f).Read()[0] }

// Write returns a writable pointer to the value. It is valid only during the current call.
func (v Value[T]) Write(t *Tick) *T {
	t.mustBeWritable(v.f)
	t.w.hasher.writes.note(v.f)
	return dense[T](v.f).At(0)
}

// Table is a field with any number of rows, such as contacts.
type Table[T any] struct{ f *field }

// NewTable declares a table, which starts empty.
func NewTable[T any](l *Loader, name string, opts ...Option) Table[T] {
	return Table[T]{newField[T](l, name, state.Table, 0, opts...)}
}

// Len returns the number of rows.
func (tb Table[T]) Len() int { return tb.f.column.Len() }

// Read returns the rows, for reading only.
func (tb Table[T]) Read() []T { return dense[T](tb.f).Read() }

// Write returns rows [lo, hi) for writing. The slice is valid until the current call ends or the
// table grows.
func (tb Table[T]) Write(t *Tick, lo, hi int) []T {
	t.mustBeWritable(tb.f)
	return dense[T](tb.f).Write(lo, hi)
}

// Append adds a row at the end.
func (tb Table[T]) Append(t *Tick, row T) {
	t.mustBeWritable(tb.f)
	dense[T](tb.f).Append(row)
}

// Resize sets the number of rows; new rows are zero. Shrinking keeps the memory, so a table stops
// allocating once it has reached its largest size.
func (tb Table[T]) Resize(t *Tick, rows int) {
	t.mustBeWritable(tb.f)
	tb.f.column.Resize(rows)
}
