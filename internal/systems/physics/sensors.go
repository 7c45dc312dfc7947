package physics

import (
	"slices"

	api "github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type sensing struct{ inside []pair }

// sense stores what was inside each sensor as the tick began, and emits the changes.
// A pair of which neither has stirred was not looked at, and stays as it is.
func (w *world) sense(t *runtime.Tick) {
	if !w.senses {
		return
	}
	isQuiet := func(row scene.Row) bool {
		b := &w.bodies[w.bodyAt[row]]
		return !b.stirred && !w.isAwake(b)
	}
	old := w.overlaps.Read()
	w.inside = w.inside[:0]
	for _, p := range old {
		if isQuiet(p.A) && isQuiet(p.B) {
			w.inside = append(w.inside, p)
		}
	}
	for job := range w.sections {
		w.inside = append(w.inside, w.sections[job].inside...)
	}
	slices.SortFunc(w.inside, comparePairs)
	if w.inside = slices.Compact(w.inside); slices.Equal(w.inside, old) {
		return
	}
	emitMissing(t, w.sensorBegin, w.inside, old)
	emitMissing(t, w.sensorEnd, old, w.inside)
	w.overlaps.Resize(t, len(w.inside))
	copy(w.overlaps.Write(t, 0, len(w.inside)), w.inside)
}

// emitMissing emits an event for each of some sorted pairs that others lack.
func emitMissing(t *runtime.Tick, event *runtime.Event[api.Overlap], pairs, others []pair) {
	for _, p := range pairs {
		for len(others) > 0 && others[0].key() < p.key() {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != p {
			event.Emit(t, p.A, p.B, api.Overlap{})
		}
	}
}
