package runtime

import (
	"cmp"
	"errors"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Step advances the world by one tick. It is [World.Wake] with a count of 1.
//
// If [World.CheckSample] refuses a sample, Step returns that error and changes nothing. A refused
// command is not an error; see [World.Refusals]. If the run fails, this step and every later one
// return a [*state.Failure]. If a program closes, they return an error that wraps [ErrEnded].
func (w *World) Step(in state.Input) error {
	if w.options.Profile || w.workQueue.hasPending.Load() {
		return w.Wake(1, func(int64) state.Input { return in })
	}
	// This fast path saves a small world a tenth of the time of a tick.
	from := w.tick
	err := w.step(&in)
	return w.endWake(w.tick != from, err)
}

// Wake is one iteration of the host's main loop. It runs the scheduled functions, steps zero or
// more ticks, and publishes once if anything changed. input returns the input for the step from
// each tick; nil means no input.
func (w *World) Wake(ticks int64, input func(tick int64) state.Input) error {
	if err := w.checkReady(); err != nil {
		return err
	}
	w.beginWake()
	from := w.tick
	changed, scheduledErr := w.runScheduled() // an error here does not prevent the steps
	var err error
	for i := int64(0); i < ticks && err == nil; i++ {
		var in state.Input
		if input != nil {
			in = input(w.tick)
		}
		err = w.step(&in)
	}
	return w.endWake(changed || w.tick != from, cmp.Or(err, scheduledErr))
}

// Err returns the reason why the world cannot step now, or nil if it can.
func (w *World) Err() error {
	if err := w.checkReady(); err != nil {
		return err
	}
	if w.endedErr != nil {
		return w.endedErr
	}
	return w.ctx.Err()
}

// checkReady returns an error if the world is closed or busy, has failed, or has aborted a step.
func (w *World) checkReady() error {
	if err := w.checkIdle(); err != nil {
		return err
	}
	if w.failure != nil {
		return w.failure
	}
	return w.abortErr
}

func (w *World) beginWake() {
	if w.options.Profile {
		w.wakeStart = w.Profile()
	}
}

func (w *World) endWake(changed bool, err error) error {
	if changed && w.abortErr == nil && !w.closed && w.hasListeners() {
		if failed := w.runGuarded(w.publish); err == nil {
			return outsideStepError(failed)
		}
	}
	return err
}

// step takes the world from one tick to the next.
func (w *World) step(in *state.Input) error {
	if err := w.Err(); err != nil { // check again: Wake's input function may have used the world
		return err
	}
	if w.tick >= scene.MaxTicks {
		return fault.New(fault.Limit, "the run has reached the limit of %d ticks", w.tick)
	}
	for _, sample := range in.Samples {
		if err := w.CheckSample(sample); err != nil {
			return err
		}
	}
	w.changedExternally = w.changedExternally || !in.Empty()
	if err := w.stepBy(in, 1); err != nil {
		return err
	}
	if len(w.subscribers) > 0 {
		if err := w.runGuarded(w.deliverEvents); err != nil {
			return outsideStepError(err)
		}
	}
	if w.failure != nil {
		return w.failure
	}
	return nil
}

// stepBy advances by a number of ticks and records the result. If a program closes, the world stays
// where it was.
func (w *World) stepBy(in *state.Input, ticks int64) error {
	if len(w.programs) > 0 {
		w.noteForUndo(in)
	}
	err := w.advance(in, ticks)
	if w.endedErr != nil {
		return w.undoStep()
	}
	return w.finishStep(w.tick+ticks, err)
}

// finishStep records the result of advancing to a tick. An error leaves the state invalid until a
// restore.
func (w *World) finishStep(tick int64, err error) error {
	if err == nil {
		w.tick, w.play = tick, w.core.clock.Read()[0]
		w.failure = w.failedCheck
		if w.failure != nil {
			w.workQueue.setClosed(true)
		}
		return nil
	}
	var failure *state.Failure
	if errors.As(err, &failure) { // drop the scheduler's wrapping
		w.failure, err = failure, failure
	}
	w.abortErr = err
	w.workQueue.setClosed(true)
	return err
}

// advance runs one step: it applies the input, and runs the four phases. The clocks move forward by
// ticks, which is 1 except in a pure seek.
func (w *World) advance(in *state.Input, ticks int64) (err error) {
	w.running = w.runtimeLoader
	defer w.endCall(&err)
	play := w.core.clock.Read()[0]
	w.view.Tick, w.view.From, w.view.Play = w.tick+ticks, play, play
	w.refusals = w.refusals[:0]
	w.resetRequested, w.restored = false, false
	w.failedCheck = nil
	w.hasher.eager, w.hasher.requested = w.hasher.requested, false
	w.rotateEvents()
	w.seats.latch(in.Samples)
	if err := w.applyCommands(in.Commands); err != nil || w.restored {
		return err
	}
	if !w.pausedAll {
		w.view.Play += ticks
		*w.core.clock.At(0) = w.view.Play
		w.updateWindows(w.view.Play - 1)
	}
	if err := w.scheduler.RunBucket(ecs.PreUpdate, w.view.Dt); err != nil {
		return err
	}
	if err := w.scheduler.RunBucket(ecs.Update, w.view.Dt); err != nil {
		return err
	}
	w.updateWindows(w.view.Play)
	if err := w.scheduler.RunBucket(ecs.PostUpdate, w.view.Dt); err != nil {
		return err
	}
	if w.resetRequested && w.failedCheck == nil { // after a failed check, keep the state that failed it
		return w.reset()
	}
	return w.scheduler.RunBucket(ecs.Render, w.view.Dt)
}
