package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Pure reports whether the world, left without commands, is a function of time
// alone: it has no seats and no events, and every system is [Loader.Pure].
func (w *World) Pure() bool {
	// A gated span holds still while its object is off, so where something
	// switches objects, its values tell when that was.
	remembers := func(t *task) bool { return t.set != nil && !t.set.ungated && len(w.core.enabledField.Claims) > 0 }
	return len(w.seats.all) == 0 && len(w.events) == 0 && !slices.ContainsFunc(w.tasks, remembers) &&
		!slices.ContainsFunc(w.systems, func(l *Loader) bool { return !l.pure })
}

// SeekTo puts the world at a tick, forwards or backwards, of the run in which no
// input arrives. A [World.Pure] world gets there in the same time however far
// it is; any other plays the ticks between. SeekTo(0) restores the authored state.
// The bus hears nothing of the ticks passed on the way.
func (w *World) SeekTo(tick int64) error {
	if err := w.idle(); err != nil {
		return err
	}
	if tick < 0 || tick > scene.MaxTicks {
		return fault.New(fault.Usage, "there is no tick %d", tick)
	}
	w.mailbox.shut(true)
	defer func() { w.mailbox.shut(w.failure != nil || w.spoilt != nil) }()
	if tick < w.tick || w.disturbed || w.failure != nil || w.spoilt != nil {
		if err := w.restore(w.initial); err != nil {
			return err
		}
		w.disturbed, w.failure = false, w.initialCheck
	}
	for pure := w.Pure(); w.tick < tick && w.failure == nil; {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		next := w.tick + 1
		if pure {
			next = min(w.nextStop(), tick)
		}
		if err := w.conclude(next, w.advance(state.Input{}, next-w.tick)); err != nil {
			return err
		}
	}
	if w.failure != nil {
		return w.endWake(1, true, w.failure)
	}
	return w.endWake(1, true, nil)
}

// nextStop returns the next tick that a pure seek cannot leave out. What a
// member last wrote stays once its window has closed, so those are the ticks on
// both sides of every edge.
func (w *World) nextStop() int64 {
	i, _ := slices.BinarySearch(w.windows.edges, w.tick+1)
	if i == len(w.windows.edges) {
		return scene.MaxTicks
	}
	return max(w.windows.edges[i]-1, w.tick+1)
}
