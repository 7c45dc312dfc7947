package runtime

import (
	"iter"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Alive is whether an object is enabled and inside its member's window. Nothing may claim it.
func Alive() Property[bool] { return Property[bool]{state.OwnerScene, "alive"} }

// Watcher reports which rows of per-object fields may have been written, so that a system can find
// other systems' changes without scanning every object.
//
// Its answer is not deterministic state: it includes rows that did not change, and differs after a
// restore. Use it only to choose which rows to look at.
type Watcher struct {
	fields      []*field
	since, upTo []uint64 // by field: the change stamps that bound the interval being reported
}

// Watch adds a field to those that a watcher covers. At first every row counts as written.
func Watch[T any](l *Loader, w *Watcher, p Property[T]) {
	load := l.beginDeclaration()
	load.deferred = append(load.deferred, func() {
		if f := p.find(l); f != nil {
			w.fields = append(w.fields, f)
			w.since, w.upTo = append(w.since, 0), append(w.upTo, 0)
		}
	})
}

// Written yields ascending ranges [lo, hi) that cover every row written since the last call of
// Written or [Watcher.Skip].
func (w *Watcher) Written(t *Tick) iter.Seq2[scene.Row, scene.Row] {
	return func(yield func(lo, hi scene.Row) bool) {
		if !w.nextInterval(t) {
			return
		}
		rows := w.fields[0].column.Len()
		for block := range ecs.Blocks(rows) {
			if w.wasWritten(block) && !yield(scene.Row(block*ecs.BlockRows), scene.Row(min((block+1)*ecs.BlockRows, rows))) {
				return
			}
		}
	}
}

// Skip discards the writes so far, such as the system's own.
func (w *Watcher) Skip(t *Tick) { w.nextInterval(t) }

// nextInterval closes the current interval of writes, and reports whether anything was written in
// it.
func (w *Watcher) nextInterval(t *Tick) (written bool) {
	if t.w.parallel {
		panic("lsd: a Watcher is used inside the parallel part")
	}
	for i, f := range w.fields {
		w.since[i] = w.upTo[i]
		if f.column.Latest() > w.since[i] {
			w.upTo[i] = f.column.Mark()
			written = true
		}
	}
	return written
}

func (w *Watcher) wasWritten(block int) bool {
	for i, f := range w.fields {
		if f.column.Stamps()[block] > w.since[i] {
			return true
		}
	}
	return false
}
