package kernels

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// whole stands for every part of a value.
const allParts = -1

// kernel is one row at work.
type kernel struct {
	*sourceRow
	l             *runtime.Loader
	objectSet     *runtime.Set[scene.Row]
	part          int
	to, when      *expr.Program
	includesDead  bool // it visits objects that are not alive too
	ignoresWindow bool // it ignores its member's window
}

type span = runtime.Span[scene.Row]

func newKernel(l *runtime.Loader, source *sourceRow) *kernel {
	return &kernel{sourceRow: source, l: l, part: allParts, objectSet: runtime.Select(l, source.objects, func(row scene.Row) scene.Row { return row })}
}

func (k *kernel) visitedSet() *runtime.Set[scene.Row] {
	if k.includesDead {
		return k.objectSet.Ungated()
	}
	return k.objectSet
}

func (k *kernel) inWindow(v *runtime.View) bool { return k.ignoresWindow || v.Active(k.member) }

// idle reports whether no object is to be set in this tick, once when has begun.
func (k *kernel) idle(v *runtime.View) bool {
	return !k.inWindow(v) || k.when.Uniform() && k.when.UniformResult()[0] == 0
}

func (k *kernel) begin(t *runtime.Tick) error {
	if k.inWindow(t.View) {
		k.when.Begin(t.View)
	}
	if !k.idle(t.View) {
		k.to.Begin(t.View)
	}
	return nil
}

// run hands a span's new values to write, unless when is false for all of it.
func (k *kernel) run(s *span, write func(s *span, to []expr.Column, when expr.Column)) {
	if k.idle(s.View) {
		return
	}
	batch := expr.Batch{First: s.First, Len: len(s.Rows)}
	whenMachine := k.when.Acquire(s.First)
	defer whenMachine.Release()
	when := whenMachine.Run(s.View, batch)[0]
	if !anyTrue(when, batch.Len) {
		return
	}
	m := k.to.Acquire(s.First)
	defer m.Release()
	write(s, m.Run(s.View, batch), when)
}

func anyTrue(when expr.Column, n int) bool {
	for i := range n {
		if when.At(i) != 0 {
			return true
		}
	}
	return false
}

// bindObjects has a kernel write a per-object field.
func bindObjects[T any](column *runtime.Column[T], storeFn store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		write := func(s *span, to []expr.Column, when expr.Column) { storeFn(column.Write(s), k.part, to, when) }
		k.l.On(phase, k.begin)
		k.visitedSet().Each(phase, func(s *span) { k.run(s, write) })
	}
}

// bindWorld has a kernel about one object or none write a per-world field.
func bindWorld[T any](field runtime.Value[T], storeFn store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		object, value, parts := scene.NoRow, make([]T, 1), new(expr.Value)
		if k.objects != nil {
			object = k.objects[0]
		}
		to, always := columnsOf(parts), alwaysTrue()
		k.l.On(phase, func(t *runtime.Tick) error {
			if k.inWindow(t.View) && (object == scene.NoRow || k.includesDead || t.Alive(object)) && k.when.Eval(t.View, object)[0] != 0 {
				*parts, value[0] = k.to.Eval(t.View, object), field.Read()
				storeFn(value, k.part, to, always)
				*field.Write(t) = value[0]
			}
			return nil
		})
	}
}

func columnsOf(v *expr.Value) []expr.Column {
	return []expr.Column{{Data: v[0:]}, {Data: v[1:]}, {Data: v[2:]}, {Data: v[3:]}}
}

func alwaysTrue() expr.Column { return expr.Column{Data: []float64{1}} }
