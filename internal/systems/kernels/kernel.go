package kernels

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// whole stands for every part of a value.
const whole = -1

// kernel is one row at work.
type kernel struct {
	*site
	l        *runtime.Loader
	set      *runtime.Set[scene.Row]
	part     int
	to, when *expr.Program
	ungated  bool // it visits objects that are not alive too
	timeless bool // it ignores its member's window
}

type span = runtime.Span[scene.Row]

func newKernel(l *runtime.Loader, at *site) *kernel {
	return &kernel{site: at, l: l, part: whole, set: runtime.Select(l, at.objects, func(row scene.Row) scene.Row { return row })}
}

func (k *kernel) visited() *runtime.Set[scene.Row] {
	if k.ungated {
		return k.set.Ungated()
	}
	return k.set
}

func (k *kernel) plays(v *runtime.View) bool { return k.timeless || v.Active(k.member) }

// idle reports whether no object is to be set in this tick, once when has begun.
func (k *kernel) idle(v *runtime.View) bool {
	return !k.plays(v) || k.when.Uniform() && k.when.Shared()[0] == 0
}

func (k *kernel) begin(t *runtime.Tick) error {
	if k.plays(t.View) {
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
	gate := k.when.Acquire(s.First)
	defer gate.Release()
	when := gate.Run(s.View, batch)[0]
	if !holdsOnce(when, batch.Len) {
		return
	}
	m := k.to.Acquire(s.First)
	defer m.Release()
	write(s, m.Run(s.View, batch), when)
}

func holdsOnce(when expr.Column, n int) bool {
	for i := range n {
		if when.At(i) != 0 {
			return true
		}
	}
	return false
}

// bindObjects has a kernel write a per-object field.
func bindObjects[T any](column *runtime.Column[T], put store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		write := func(s *span, to []expr.Column, when expr.Column) { put(column.Write(s), k.part, to, when) }
		k.l.On(phase, k.begin)
		k.visited().Each(phase, func(s *span) { k.run(s, write) })
	}
}

// bindWorld has a kernel about one object or none write a per-world field.
func bindWorld[T any](field runtime.Value[T], put store[T]) func(*kernel, runtime.Phase) {
	return func(k *kernel, phase runtime.Phase) {
		object, value, parts := scene.NoRow, make([]T, 1), new(expr.Value)
		if k.objects != nil {
			object = k.objects[0]
		}
		to, always := columnsOf(parts), everywhere()
		k.l.On(phase, func(t *runtime.Tick) error {
			if k.plays(t.View) && (object == scene.NoRow || k.ungated || t.Alive(object)) && k.when.One(t.View, object)[0] != 0 {
				*parts, value[0] = k.to.One(t.View, object), field.Read()
				put(value, k.part, to, always)
				*field.Write(t) = value[0]
			}
			return nil
		})
	}
}

func columnsOf(v *expr.Value) []expr.Column {
	return []expr.Column{{Data: v[0:]}, {Data: v[1:]}, {Data: v[2:]}, {Data: v[3:]}}
}

func everywhere() expr.Column { return expr.Column{Data: []float64{1}} }
