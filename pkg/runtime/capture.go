package runtime

import (
	"slices"

	"github.com/lsd/lsd/internal/base/objectids"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Capture returns a copy of all the state that is needed to continue from this tick. It is valid
// only while [World.Whole] is true.
func (w *World) Capture() *state.Frame {
	w.Save()
	return w.Frame().Clone()
}

// Restore sets the world's state to a capture, and clears any failure. The capture may come from
// another world of the same scene, or from a trace. If it lacks one of the world's saved fields,
// or its rows are other objects, Restore returns an error and changes nothing.
func (w *World) Restore(capture *state.Frame) error {
	if err := w.restore(capture); err != nil {
		return err
	}
	w.restores++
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
	if capture.Bundle != nil && capture.Bundle != w.bundle {
		if err := objectids.Check(objectids.Of(capture.Bundle), w.bundle); err != nil {
			return err
		}
	}
	// An aborted step may have cached checks and hashes under the current change stamps. Advance
	// the stamps, so that the restored blocks do not match those stale entries.
	for _, f := range w.fields {
		f.column.Mark()
	}
	w.failure, w.failedCheck, w.abortErr, w.refusals = nil, nil, nil, nil
	w.endedErr = nil
	w.view.Tick = capture.Tick
	return asFault(w.finishStep(capture.Tick, w.runGuarded(func() error { return w.loadColumns(columns) })))
}

// matchColumns returns the capture's column for each saved field of the world, after checking its
// shape.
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
	return columns, w.checkRestorable(capture)
}

// loadColumns puts the world and its programs in the state of the columns that are not nil.
func (w *World) loadColumns(columns []*ecs.Column) error {
	if err := w.copyColumns(columns); err != nil {
		return err
	}
	return w.restorePrograms()
}

// copyColumns copies in the columns that are not nil, and rebuilds everything that is derived from
// state.
func (w *World) copyColumns(columns []*ecs.Column) error {
	w.hasher.writes.complete = false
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

// rebuildDerived recomputes the derived fields from the state.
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

// reset restores the state of tick 0. The seats and pauses are kept, because they are set from
// outside.
func (w *World) reset() error {
	columns := slices.Clone(w.initial.Columns)
	for i, f := range w.fields {
		if f == w.core.seatsField || f == w.core.pausedField {
			columns[i] = nil
		}
	}
	return w.loadColumns(columns)
}
