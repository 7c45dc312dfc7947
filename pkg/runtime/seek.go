package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// seen is what systems were seen to do that no declaration shows.
type observations struct {
	toggledEnabled bool // an object, on or off
	usedGatedSpans bool // went through the spans of a gated set
}

// Pure reports whether the world, left without commands, is a function of time
// alone: it has no seats and no events, and every system is [Loader.Pure].
func (w *World) Pure() bool {
	return len(w.seats.all) == 0 && len(w.events) == 0 && !w.dependsOnHistory(observations{}) &&
		!slices.ContainsFunc(w.systems, func(l *Loader) bool { return !l.pure })
}

// remembers reports whether pure systems have a memory between them. A gated
// span holds still while its object is off, so where something switches objects,
// its values tell when that was.
func (w *World) dependsOnHistory(s observations) bool {
	gated := func(t *task) bool { return t.set != nil && !t.set.ungated }
	return (s.toggledEnabled || len(w.core.enabledField.Claims) > 0) && (s.usedGatedSpans || slices.ContainsFunc(w.tasks, gated))
}

// SeekTo puts the world at a tick, forwards or backwards, of the run in which no
// input arrives. A [World.Pure] world gets there in the same time however far
// it is; any other plays the ticks between. SeekTo(0) restores the authored state.
// The bus hears nothing of the ticks passed on the way.
func (w *World) SeekTo(tick int64) error {
	if err := w.checkIdle(); err != nil {
		return err
	}
	if tick < 0 || tick > scene.MaxTicks {
		return fault.New(fault.Usage, "there is no tick %d", tick)
	}
	w.beginWake()
	w.workQueue.setClosed(true)
	err := w.seek(tick)
	w.workQueue.setClosed(w.failure != nil || w.abortErr != nil)
	return w.endWake(true, err)
}

func (w *World) seek(tick int64) error {
	if tick < w.tick || w.changedExternally || w.failure != nil || w.abortErr != nil {
		if err := w.rewind(); err != nil {
			return err
		}
	}
	for jumps := w.Pure(); w.tick < tick && w.failure == nil; {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		from, next := w.tick, w.tick+1
		if jumps {
			next = min(w.nextSeekStop(), tick)
		}
		w.observed = observations{}
		err := w.finishStep(next, w.advance(&state.Input{}, next-from))
		// A jump that fails cannot tell at which tick the run does.
		if next > from+1 && (w.failure != nil || w.dependsOnHistory(w.observed)) {
			jumps, err = false, w.rewind()
		}
		if err != nil {
			return err
		}
	}
	return w.checkReady()
}

// rewind puts the world back as it was loaded.
func (w *World) rewind() error {
	if err := w.restore(w.initial); err != nil {
		return err
	}
	w.changedExternally, w.failure = false, w.initialCheck
	return nil
}

// nextStop returns the next tick that a pure seek cannot leave out. What a
// member last wrote stays once its window has closed, so those are the ticks on
// both sides of every edge.
func (w *World) nextSeekStop() int64 {
	i, _ := slices.BinarySearch(w.windows.edges, w.tick+1)
	if i == len(w.windows.edges) {
		return scene.MaxTicks
	}
	return max(w.windows.edges[i]-1, w.tick+1)
}
