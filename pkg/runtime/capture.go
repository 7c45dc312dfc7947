package runtime

import (
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Capture returns a copy of all that is needed to go on from this tick. It
// is of use only while the world is [World.Whole].
func (w *World) Capture() *state.Frame { return w.Frame().Clone() }

// Restore puts the world in the state of a capture, which may come from another
// world of the same scene or from a trace, and clears any failure. A frame that
// lacks one of the world's saved fields is refused with nothing changed.
func (w *World) Restore(capture *state.Frame) error {
	if err := w.restore(capture); err != nil {
		return err
	}
	w.changedExternally = true
	w.workQueue.setClosed(false)
	return w.endWake(true, nil)
}

func (w *World) restore(capture *state.Frame) error {
	if err := w.checkIdle(); err != nil {
		return err
	}
	if err := w.checkStructure(); err != nil {
		return err
	}
	columns, err := w.matchColumns(capture)
	if err != nil {
		return err
	}
	// A step that broke off has checked and hashed blocks under the present
	// stamp, so what replaces them needs another.
	for _, f := range w.fields {
		f.column.Mark()
	}
	w.failure, w.failedCheck, w.abortErr, w.refusals = nil, nil, nil, nil
	w.view.Tick = capture.Tick
	return asFault(w.finishStep(capture.Tick, w.runGuarded(func() error { return w.loadColumns(columns) })))
}

// match returns the capture's column for each saved field of the world.
func (w *World) matchColumns(capture *state.Frame) ([]*ecs.Column, error) {
	columns := make([]*ecs.Column, len(w.fields))
	for i, f := range w.fields {
		if !f.Saved() {
			continue
		}
		c := capture.Column(f.Owner, f.Name)
		fixed := f.Extent == state.PerObject || f.Extent == state.PerWorld
		switch {
		case c == nil:
			return nil, fault.New(fault.Trace, "the capture lacks the field %s", f.FullName()).Hintf("restore a whole capture, made with the same systems")
		case !c.Layout().Matches(f.Layout) || fixed && c.Len() != f.column.Len():
			return nil, fault.New(fault.Trace, "the field %s has another shape in the capture", f.FullName()).Hintf("restore a capture of the same scene and systems")
		}
		columns[i] = c
	}
	if play := capture.Play(); play < 0 || play > scene.MaxTicks {
		return nil, fault.New(fault.Trace, "the capture of tick %d has a play time of %d ticks", capture.Tick, play)
	}
	return columns, nil
}

// overwrite loads the columns that are not nil, and rebuilds all that follows from state.
func (w *World) loadColumns(columns []*ecs.Column) error {
	for i, c := range columns {
		if c != nil {
			if err := w.fields[i].column.Load(c.Bytes()); err != nil {
				return err
			}
		}
	}
	for _, a := range w.attached {
		if err := a.scheduler.World().Reindex(); err != nil {
			return err
		}
	}
	if err := w.seats.syncFromField(); err != nil {
		return err
	}
	if err := w.syncPauses(); err != nil {
		return err
	}
	w.view.Play = w.core.clock.Read()[0]
	w.view.From = w.view.Play
	w.updateWindows(w.view.Play)
	w.running = w.runtimeLoader
	if err := w.afterWrite(); err != nil {
		return err
	}
	return w.rebuildDerived()
}

// rebuild brings the derived fields in line with the state.
func (w *World) rebuildDerived() error {
	for _, f := range w.events {
		f.previous = f.previous[:0]
	}
	if err := w.runPhase(Reconstruct); err != nil {
		return err
	}
	for _, t := range w.tasks {
		if t.derivedOnly() {
			if _, err := t.execute(); err != nil {
				return err
			}
		}
	}
	return nil
}

// reset starts play over. What comes from outside, the seats and the pauses, stays.
func (w *World) reset() error {
	columns := slices.Clone(w.initial.Columns)
	for i, f := range w.fields {
		if f == w.core.seatsField || f == w.core.pausedField {
			columns[i] = nil
		}
	}
	return w.loadColumns(columns)
}
