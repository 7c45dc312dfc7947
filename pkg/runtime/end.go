package runtime

import (
	"errors"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// OnEnd registers fn to run when a run reaches its planned end, for checks on the run as a whole.
// fn may only read. It returns the name of a failed check, or "" if all pass, and the object at
// fault or [scene.NoRow].
func (l *Loader) OnEnd(fn func(*View) (check string, row scene.Row)) {
	l.beginDeclaration()
	l.endHooks = append(l.endHooks, fn)
}

// End tells the world that the run has reached its planned end at the current tick, and runs the
// [Loader.OnEnd] checks. It returns the run's failure if there already is one, or if one of those
// checks fails. It changes no state, but a program exits, and cannot step again until a restore.
func (w *World) End() error {
	if err := w.checkReady(); err != nil {
		return err
	}
	var failure *state.Failure
	err := w.runGuarded(func() error {
		for _, l := range w.systems {
			for _, fn := range l.endHooks {
				w.running, w.derivedOnly = l, true
				if name, row := fn(&w.view); name != "" {
					failure = w.checkFailure(l, name, row)
					return nil
				}
			}
		}
		return w.endPrograms()
	})
	if w.cancelled(err) {
		return err
	}
	if !errors.As(err, &failure) && failure == nil {
		return nil
	}
	failure.AtEnd = true
	w.failure = failure
	w.workQueue.setClosed(true)
	return failure
}

func (w *World) checkFailure(l *Loader, name string, row scene.Row) *state.Failure {
	failure := &state.Failure{Kind: state.FailedCheck, Tick: w.view.Tick, System: l.system.Name, Name: name}
	if row != scene.NoRow {
		failure.Member, failure.OID = w.bundle.MemberOf(row).ID, w.bundle.OID(row)
	}
	return failure
}
