package runtime

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Loader collects a system's declarations, in its Load and [Loader.Prepare] functions. Declarations
// do not return errors. The loader collects them, and the load fails with all of them at once.
type Loader struct {
	w             *World
	system        System
	members       []*scene.Member
	memberIndices []int // the index of each of members in the bundle

	tick         Tick
	declared     bool
	declined     bool
	pure         bool
	round        Round // the round given to functions that are registered now
	prepares     []func() error
	publishHooks []func(*Publishing)
	endHooks     []func(*View) (string, scene.Row)
	closers      []func() error
	describe     func() any
	counters     []*Counter
	attached     []*Attached
	claimed      []*field // nil until earlyFields is called
	program      *Program // nil unless the system is one
}

// Bundle returns the scene.
func (l *Loader) Bundle() *scene.Bundle { return l.w.bundle }

// Context is cancelled when the run is. A long load may return its error.
func (l *Loader) Context() context.Context { return l.w.ctx }

// Members returns the members of the system's role, in the manifest's order.
func (l *Loader) Members() []*scene.Member { return l.members }

// Systems returns the systems that have loaded so far, in run order. In [Loader.Prepare] the list
// is complete.
func (l *Loader) Systems() []state.System {
	systems := make([]state.System, len(l.w.systems))
	for i, other := range l.w.systems {
		systems[i] = state.System{Name: other.system.Name, Version: other.system.Version}
	}
	return systems
}

// Plain reports whether the system should use its scalar code instead of SIMD, so that a self-test
// can compare the two. Call it only if the system has SIMD code that this processor can run: the
// self-test shows that trial as skipped if no system calls it.
func (l *Loader) Plain() bool {
	l.w.seen.Vector.Store(true)
	return l.w.options.Plain
}

// Fail records an error that will fail the load; nil is ignored. An error that is not a
// [fault.Error] gets the system as its location.
func (l *Loader) Fail(err error) {
	var placed *fault.Error
	if err != nil && !errors.As(err, &placed) {
		err = fault.From(err, fault.Scene).At("system " + l.system.Name)
	}
	l.w.mustBeLoading().faults.Add(err)
}

// beginDeclaration is called first by every declaration. It panics if the load is over, and notes
// that the system can no longer decline.
func (l *Loader) beginDeclaration() *loadState {
	load := l.w.mustBeLoading()
	l.declared = true
	return load
}

// misuse fails the load for a mistake in the system's code.
func (l *Loader) misuse(format string, args ...any) loadError {
	e := fault.New(fault.Usage, format, args...).At("system " + l.system.Name)
	l.Fail(e)
	return loadError{e}
}

// loadError is an error that the loader has recorded, to which a hint can still be added.
type loadError struct{ err *fault.Error }

func (f loadError) hintf(format string, args ...any) { f.err.Hint = fmt.Sprintf(format, args...) }

// Decline opts a system out of this scene. Only a system with no ports may decline, and it must
// declare nothing.
func (l *Loader) Decline() {
	l.w.mustBeLoading()
	l.declined = true
}

// Prepare registers fn to run after every system has loaded, in rank order. By then the other
// systems' claims, fields and capabilities can be looked up. fn may still make declarations.
func (l *Loader) Prepare(fn func() error) {
	l.beginDeclaration()
	l.prepares = append(l.prepares, fn)
}

// Pure promises that what the system writes in a step depends only on the scene and [View.Play],
// and that it never resets play or fails a check. A seek can then skip ticks; see [World.SeekTo].
func (l *Loader) Pure() {
	l.w.mustBeLoading()
	l.pure = true
}

// Lasts declares that the system has content up to the given tick, such as the end of an animation.
// A run with no explicit length lasts at least that long.
func (l *Loader) Lasts(ticks int64) {
	l.beginDeclaration()
	l.w.lasts = max(l.w.lasts, min(ticks, scene.MaxTicks))
}

// OnClose registers fn to run when the world closes or its load fails. Systems close in the reverse
// of their load order.
func (l *Loader) OnClose(fn func() error) {
	l.beginDeclaration()
	l.closers = append(l.closers, fn)
}

// Describe registers fn, whose result is shown in [World.Describe]. The result must be encodable as
// JSON.
func (l *Loader) Describe(fn func() any) {
	l.beginDeclaration()
	l.describe = fn
}

// Counter is a diagnostic statistic, such as the number of pairs tested. It is not state: it is
// never hashed, captured or reset, and a step cannot read it.
type Counter struct {
	name  string
	count atomic.Int64
}

// Counter declares a counter that [World.Describe] shows.
func (l *Loader) Counter(name string) *Counter {
	l.beginDeclaration()
	c := &Counter{name: name}
	l.counters = append(l.counters, c)
	return c
}

// Add adds n to the counter. It is safe to call from parallel spans.
func (c *Counter) Add(n int) { c.count.Add(int64(n)) }

// Offer makes a value available to other systems as the capability "system.name".
func Offer[T any](l *Loader, name string, value T) {
	l.beginDeclaration()
	name = l.system.Name + "." + name
	if _, taken := l.w.capabilities[name]; taken {
		l.misuse("the capability %s is offered twice", name)
	}
	l.w.capabilities[name] = value
}

// Capability returns the value that another system has offered under a name, or false if none has.
// Call it in [Loader.Prepare], after every system has loaded.
func Capability[T any](l *Loader, name string) (T, bool) {
	offered, found := l.w.capabilities[name]
	value, ok := offered.(T)
	if found && !ok {
		l.misuse("the capability %s is a %T, not a %v", name, offered, reflect.TypeFor[T]())
	}
	return value, ok
}

// RawField is a field of any system, for code that learns its name from the scene.
type RawField struct{ f *field }

// Fields returns every field that has been declared so far.
func (l *Loader) Fields() []RawField {
	fields := make([]RawField, len(l.w.fields))
	for i, f := range l.w.fields {
		fields[i] = RawField{f}
	}
	return fields
}

// Field returns a field by its name, and false if there is none so far.
func (l *Loader) Field(owner, name string) (RawField, bool) {
	f := l.w.field(owner, name)
	return RawField{f}, f != nil
}

// Info returns the field's name, layout, extent and class.
func (r RawField) Info() state.Field { return r.f.Field }

// Index returns the field's place in [Loader.Fields], which is the order of declaration.
func (r RawField) Index() int { return r.f.index }

// Len returns the current number of rows.
func (r RawField) Len() int { return r.f.column.Len() }

// Value returns one row, for reading only.
func (r RawField) Value(row int) state.Value {
	c := r.f.column
	return state.Value{Layout: c.Layout(), Bytes: c.Bytes()[row*c.RowSize():][:c.RowSize()]}
}

// BindNative adds a plain [ecs.System] to the scheduler that drives the scene. It runs right after
// this system's own work in the same bucket. bind is called once all fields exist, with the scene's
// entity world. There, an entity's index is its object's row, and each per-object field is a
// component named "owner.name".
//
// Claims are not enforced for such a system, so take care to claim what it writes. It must not
// create or destroy entities, or register, add or remove components. Its id, order and pause state
// come from the system that binds it.
func (l *Loader) BindNative(bind func(*ecs.World) (ecs.System, error)) {
	l.beginDeclaration()
	l.w.tasks = append(l.w.tasks, &task{owner: l, native: bind})
}
