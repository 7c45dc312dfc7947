package kernels

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// allParts is the value of kernel.part when the kernel sets a whole value, not one part such as position.z.
const allParts = -1

// kernel is one compiled row: it sets a target to the expression to, wherever the expression when is true.
type kernel struct {
	*sourceRow
	l             *runtime.Loader
	objectSet     *runtime.Set[scene.Row]
	part          int
	to, when      *expr.Program
	includesDead  bool // it also runs for objects that are not alive
	ignoresWindow bool // it also runs outside its member's window
}

type span = runtime.Span[scene.Row]

func newKernel(l *runtime.Loader, source *sourceRow) *kernel {
	return &kernel{sourceRow: source, l: l, part: allParts, objectSet: runtime.Select(l, source.objects, func(row scene.Row) scene.Row { return row })}
}

func (k *kernel) visitedSet() *runtime.Set[scene.Row] {
	if k.includesDead {
		return k.objectSet.InPlay()
	}
	return k.objectSet
}

func (k *kernel) inWindow(v *runtime.View) bool { return k.ignoresWindow || v.Active(k.member) }

// idle reports whether the kernel sets no object in this tick. Call it after k.when.Begin.
func (k *kernel) idle(v *runtime.View) bool {
	return !k.inWindow(v) || k.when.Uniform() && k.when.UniformResult()[0] == 0
}

// begin computes the uniform values of both expressions, before the spans run in parallel.
func (k *kernel) begin(t *runtime.Tick) error {
	if k.inWindow(t.View) {
		k.when.Begin(t.View)
	}
	if !k.idle(t.View) {
		k.to.Begin(t.View)
	}
	return nil
}

// run evaluates the kernel for a span and passes the results to write. If when is false for the whole
// span, write is not called, so the span is not hashed again.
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

// bindObjects returns the function that schedules a kernel which writes a per-object field.
func bindObjects[T any](column *runtime.Column[T], storeFn store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		write := func(s *span, to []expr.Column, when expr.Column) { storeFn(column.Write(s), k.part, to, when) }
		k.l.On(phase, k.begin)
		k.visitedSet().Each(phase, func(s *span) { k.run(s, write) })
	}
}

// bindWorld returns the function that schedules a kernel which writes a per-world field. Such a kernel
// has at most one object.
func bindWorld[T any](field runtime.Value[T], storeFn store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		object, value, parts := scene.NoRow, make([]T, 1), new(expr.Value)
		if k.objects != nil {
			object = k.objects[0]
		}
		to, always := columnsOf(parts), alwaysTrue()
		k.l.On(phase, func(t *runtime.Tick) error {
			if k.inWindow(t.View) && (object == scene.NoRow || k.includesDead || t.Alive(object)) && k.when.Eval(t.View, object)[0] != 0 {
				*parts = k.to.Eval(t.View, object)
				value[0] = field.Read()
				storeFn(value, k.part, to, always)
				*field.Write(t) = value[0]
			}
			return nil
		})
	}
}

// columnsOf returns uniform columns that alias the parts of v.
func columnsOf(v *expr.Value) []expr.Column {
	return []expr.Column{{Data: v[0:]}, {Data: v[1:]}, {Data: v[2:]}, {Data: v[3:]}}
}

func alwaysTrue() expr.Column { return expr.Column{Data: []float64{1}} }
