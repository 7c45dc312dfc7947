package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// observations records what systems did in a step that their declarations do not reveal.
type observations struct {
	toggledEnabled bool // a system enabled or disabled an object
	usedGatedSpans bool // a system iterated over Spans of a set that skips disabled objects
}

// Pure reports whether the world's state, in the absence of commands, depends only on time. That
// requires no seats, no events, and that every system is [Loader.Pure].
func (w *World) Pure() bool {
	return len(w.seats.all) == 0 && len(w.events) == 0 && !w.dependsOnHistory(observations{}) &&
		!slices.ContainsFunc(w.systems, func(l *Loader) bool { return !l.pure })
}

// dependsOnHistory reports whether systems that are each pure together depend on earlier ticks.
// Spans skip disabled objects, so if something enables and disables objects, an object's state
// depends on when that happened. Such a scene cannot be seeked in constant time.
func (w *World) dependsOnHistory(s observations) bool {
	gated := func(t *task) bool { return t.set != nil && !t.set.ungated }
	return (s.toggledEnabled || len(w.core.enabledField.Claims) > 0) && (s.usedGatedSpans || slices.ContainsFunc(w.tasks, gated))
}

// SeekTo moves the world forwards or backwards to a tick of the run without any input. A
// [World.Pure] world gets there in constant time; any other plays the ticks in between. SeekTo(0)
// restores the authored state. Subscribers receive no events from the ticks on the way.
func (w *World) SeekTo(tick int64) error {
	if err := w.checkIdle(); err != nil {
		return err
	}
	if tick < 0 || tick > scene.MaxTicks {
		return fault.New(fault.Usage, "there is no tick %d", tick)
	}
	w.restores++
	w.beginWake()
	w.workQueue.setClosed(true)
	err := w.seek(tick)
	w.workQueue.setClosed(w.failure != nil || w.abortErr != nil)
	return w.endWake(true, err)
}

func (w *World) seek(tick int64) error {
	if tick < w.tick || w.changedExternally || w.failure != nil || w.abortErr != nil || w.endedErr != nil {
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
		err := w.stepBy(&state.Input{}, next-from)
		// A jump that failed does not tell at which tick the run fails, and one that depended on
		// history is wrong. Start again, one tick at a time.
		if next > from+1 && (w.failure != nil || w.dependsOnHistory(w.observed)) {
			jumps = false
			err = w.rewind()
		}
		if err != nil {
			return err
		}
	}
	return w.checkReady()
}

// rewind restores the world to its state just after the load.
func (w *World) rewind() error {
	if err := w.restore(w.initial); err != nil {
		return err
	}
	w.changedExternally, w.failure = false, w.initialCheck
	return nil
}

// nextSeekStop returns the next tick that a pure seek must not skip. A member's last writes remain
// after its window closes, so the seek stops on both sides of every window edge.
func (w *World) nextSeekStop() int64 {
	i, _ := slices.BinarySearch(w.windows.edges, w.tick+1)
	if i == len(w.windows.edges) {
		return scene.MaxTicks
	}
	return max(w.windows.edges[i]-1, w.tick+1)
}
