package runtime

import (
	"cmp"
	"encoding/binary"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// eventHeaderBytes is the size of the two object rows, a and b, that precede an event's data.
const eventHeaderBytes = 8

// Occurrence is one emitted event. A and B are the objects involved, or [scene.NoRow].
type Occurrence[T any] struct {
	A, B scene.Row
	Data T
}

// Listener reads one kind of event.
type Listener[T any] struct{ f *field }

// Event is a kind of event that a system emits.
type Event[T any] struct{ Listener[T] }

// NewEvent declares a kind of event whose data is a T: plain data, or struct{}
// for none. The events of a tick are part of its state. They reach other
// systems through [Listen], and the host through [World.Subscribe].
func NewEvent[T any](l *Loader, name string) *Event[T] {
	data, err := ecs.LayoutOf[T]()
	if err != nil {
		l.misuse("event %s: %w", name, err)
	}
	layout := slices.Concat(ecs.Layout{{Name: "a", Kind: ecs.Int32}, {Name: "b", Kind: ecs.Int32}}, data)
	f := l.declare(name, state.Events, ecs.NewColumn(layout, 0))
	l.w.events = append(l.w.events, f)
	return &Event[T]{Listener[T]{f}}
}

// Listen returns a listener for another system's event. In a scene without that system, the
// listener yields nothing.
func Listen[T any](l *Loader, system, name string) *Listener[T] {
	listener := &Listener[T]{&field{column: ecs.NewColumn(nil, 0)}}
	load := l.beginDeclaration()
	load.deferred = append(load.deferred, func() {
		f := l.w.field(system, name)
		plays := f != nil || slices.ContainsFunc(l.w.systems, func(other *Loader) bool { return other.system.Name == system })
		if plays && (f == nil || f.Extent != state.Events || !layoutMatches[T](f.Layout[2:])) {
			l.misuse("%s has no event %s whose data is a %v", system, name, reflect.TypeFor[T]())
		}
		listener.f = cmp.Or(f, listener.f)
	})
	return listener
}

// Emit adds one occurrence of the event to the current tick.
func (e *Event[T]) Emit(t *Tick, a, b scene.Row, data T) {
	t.mustBeWritable(e.f)
	if n := scene.Row(t.w.bundle.Len()); min(a, b) < scene.NoRow || max(a, b) >= n {
		panic("lsd: the event " + e.f.FullName() + " is about a row that the scene does not have")
	}
	c := e.f.column
	c.Resize(c.Len() + 1)
	row := c.WriteBytes(c.Len()-1, c.Len())
	binary.LittleEndian.PutUint32(row, uint32(a))
	binary.LittleEndian.PutUint32(row[4:], uint32(b))
	copy(row[eventHeaderBytes:], bytesOf(&data))
}

// Now yields the occurrences emitted so far in this step, which include all those from earlier in
// the run order.
func (l *Listener[T]) Now(Reader) iter.Seq[Occurrence[T]] {
	return occurrences[T](l.f.column.Bytes())
}

// Last yields the occurrences of the previous step. A capture does not hold those, so use it only
// in Before, Step, After and commands, and not to compute derived fields.
func (l *Listener[T]) Last(Reader) iter.Seq[Occurrence[T]] {
	return occurrences[T](l.f.previous)
}

// occurrences iterates over stored event rows. Now and Last must do nothing but call it; otherwise
// a loop over them is not inlined, and allocates.
func occurrences[T any](rows []byte) iter.Seq[Occurrence[T]] {
	return func(yield func(Occurrence[T]) bool) {
		for rest := rows; len(rest) > 0; {
			o := Occurrence[T]{A: scene.Row(binary.LittleEndian.Uint32(rest)), B: scene.Row(binary.LittleEndian.Uint32(rest[4:]))}
			rest = rest[eventHeaderBytes+copy(bytesOf(&o.Data), rest[eventHeaderBytes:]):]
			if !yield(o) {
				return
			}
		}
	}
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// rotateEvents moves each event's rows to previous, so that a step starts with none.
func (w *World) rotateEvents() {
	for _, f := range w.events {
		f.previous = append(f.previous[:0], f.column.Bytes()...)
		f.column.Resize(0)
	}
}
