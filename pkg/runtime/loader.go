package runtime

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Loader is what a system declares itself to, in its Load and [Loader.Prepare]
// functions. No declaration returns an error: the loader keeps each, and the
// load fails with all of them.
type Loader struct {
	w             *World
	system        System
	members       []*scene.Member
	memberIndices []int // of members, in the bundle

	tick         Tick
	declared     bool
	declined     bool
	pure         bool
	round        Round // of the functions being bound
	prepares     []func() error
	publishHooks []func(*Publishing)
	endHooks     []func(*View) (string, scene.Row)
	closers      []func() error
	describe     func() any
	counters     []*Counter
	attached     []*Attached
}

// Bundle returns the scene.
func (l *Loader) Bundle() *scene.Bundle { return l.w.bundle }

// Members returns the members of the system's role, in the manifest's order.
func (l *Loader) Members() []*scene.Member { return l.members }

// Systems returns the systems that have loaded so far, in run order. In
// [Loader.Prepare] that is all that play.
func (l *Loader) Systems() []state.System {
	systems := make([]state.System, len(l.w.systems))
	for i, other := range l.w.systems {
		systems[i] = state.System{Name: other.system.Name, Version: other.system.Version}
	}
	return systems
}

// Plain reports whether the system is to leave out its vector code, so that a
// self-test can compare the two paths.
func (l *Loader) Plain() bool { return l.w.options.Plain }

// Fail adds an error, unless it is nil, to those that the load will fail with.
// One that is no [fault.Error] is placed at the system.
func (l *Loader) Fail(err error) {
	var placed *fault.Error
	if err != nil && !errors.As(err, &placed) {
		err = fault.From(err, fault.Scene).At("system " + l.system.Name)
	}
	l.w.mustBeLoading().faults.Add(err)
}

// declaring begins each declaration.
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

// listed is a fault that the load will fail with, and that can still take a hint.
type loadError struct{ err *fault.Error }

func (f loadError) hintf(format string, args ...any) { f.err.Hint = fmt.Sprintf(format, args...) }

// Decline takes a system with no ports out of this scene. A system that
// declines may declare nothing.
func (l *Loader) Decline() {
	l.w.mustBeLoading()
	l.declined = true
}

// Prepare has fn called once every system has loaded, in rank order. By then
// the others' claims, fields and capabilities can be looked up, and fn may
// still declare.
func (l *Loader) Prepare(fn func() error) {
	l.beginDeclaration()
	l.prepares = append(l.prepares, fn)
}

// Pure promises that what the system writes in a step depends on the scene and
// [View.Play] alone, and that it neither resets play nor fails a check, so that
// ticks can be left out; see [World.SeekTo].
func (l *Loader) Pure() {
	l.w.mustBeLoading()
	l.pure = true
}

// Lasts says that the system has something to play up to a tick, which a run
// of no stated length will then reach.
func (l *Loader) Lasts(ticks int64) {
	l.beginDeclaration()
	l.w.lasts = max(l.w.lasts, min(ticks, scene.MaxTicks))
}

// OnClose has fn called when the world closes or its load fails. Systems close
// in the reverse of the order that they loaded in.
func (l *Loader) OnClose(fn func() error) {
	l.beginDeclaration()
	l.closers = append(l.closers, fn)
}

// Describe has fn's result, which must have a JSON form, shown in [World.Describe].
func (l *Loader) Describe(fn func() any) {
	l.beginDeclaration()
	l.describe = fn
}

// Counter is a figure for people to read, such as pairs tested. It is no state:
// nothing hashes, captures or resets it, and no step can read it.
type Counter struct {
	name  string
	count atomic.Int64
}

// Counter declares a figure that [World.Describe] shows.
func (l *Loader) Counter(name string) *Counter {
	l.beginDeclaration()
	c := &Counter{name: name}
	l.counters = append(l.counters, c)
	return c
}

// Add adds to the figure. Spans may call it.
func (c *Counter) Add(n int) { c.count.Add(int64(n)) }

// Offer gives the other systems a capability, named "system.name".
func Offer[T any](l *Loader, name string, value T) {
	l.beginDeclaration()
	name = l.system.Name + "." + name
	if _, taken := l.w.capabilities[name]; taken {
		l.misuse("the capability %s is offered twice", name)
	}
	l.w.capabilities[name] = value
}

// Capability returns what another system has offered, and false if none has.
// Look it up in [Loader.Prepare], when every offer is in.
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

// Len returns the present number of rows.
func (r RawField) Len() int { return r.f.column.Len() }

// Value returns one row, for reading only.
func (r RawField) Value(row int) state.Value {
	c := r.f.column
	return state.Value{Layout: c.Layout(), Bytes: c.Bytes()[row*c.RowSize():][:c.RowSize()]}
}

// BindNative adds a plain [ecs.System] to the scheduler that drives the scene,
// right after this system's own work in the same bucket. bind is called once
// all fields exist, with the scene's entity world: entity index is object row,
// and each per-object field is a component named "owner.name".
//
// Nothing holds such a system to its claims, so claim what it writes. It may
// not create or destroy entities, nor register, add or remove components. Its
// id, order and pause are those of the system that binds it.
func (l *Loader) BindNative(bind func(*ecs.World) (ecs.System, error)) {
	l.beginDeclaration()
	l.w.tasks = append(l.w.tasks, &task{owner: l, native: bind})
}
