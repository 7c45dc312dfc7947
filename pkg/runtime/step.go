package runtime

import (
	"cmp"
	"errors"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Step is a wake of one tick.
//
// A sample that [World.CheckSample] refuses is an error and changes nothing. A
// command that is turned down is no error; see [World.Refusals]. If the run
// fails, the error is a [*state.Failure], and so is that of every later step.
func (w *World) Step(in state.Input) error {
	if w.options.Profile || w.workQueue.hasPending.Load() {
		return w.Wake(1, func(int64) state.Input { return in })
	}
	from := w.tick // with nothing to do ahead of the step, a small world is spared a tenth of its tick
	err := w.step(&in)
	return w.endWake(w.tick != from, err)
}

// Wake is one call into the driver: it runs what was scheduled, steps zero or
// more ticks, and publishes once if anything changed. input gives the input for
// the step from each tick; nil means none.
func (w *World) Wake(ticks int64, input func(tick int64) state.Input) error {
	if err := w.checkReady(); err != nil {
		return err
	}
	w.beginWake()
	from := w.tick
	redrawn, scheduled := w.runScheduled() // whose trouble holds up no step
	var err error
	for i := int64(0); i < ticks && err == nil; i++ {
		var in state.Input
		if input != nil {
			in = input(w.tick)
		}
		err = w.step(&in)
	}
	return w.endWake(redrawn || w.tick != from, cmp.Or(err, scheduled))
}

// Err says why the world would not take a step now, or returns nil.
func (w *World) Err() error {
	if err := w.checkReady(); err != nil {
		return err
	}
	return w.ctx.Err()
}

// ready says why the world cannot go on, if it cannot.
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
	if err := w.Err(); err != nil { // the function that gave the input may have used the world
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
	if err := w.finishStep(w.tick+1, w.advance(in, 1)); err != nil {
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

// conclude notes how an advance to a tick went.
func (w *World) finishStep(tick int64, err error) error {
	if err == nil {
		if w.tick, w.play, w.failure = tick, w.core.clock.Read()[0], w.failedCheck; w.failure != nil {
			w.workQueue.setClosed(true)
		}
		return nil
	}
	var failure *state.Failure
	if errors.As(err, &failure) { // without the scheduler's wrapping
		w.failure, err = failure, failure
	}
	w.abortErr = err
	w.workQueue.setClosed(true)
	return err
}

// advance runs one step that moves the clocks on by some ticks: one, except in a pure seek.
func (w *World) advance(in *state.Input, ticks int64) (err error) {
	w.running = w.runtimeLoader
	defer w.endCall(&err)
	play := w.core.clock.Read()[0]
	w.view.Tick, w.view.From, w.view.Play = w.tick+ticks, play, play
	w.refusals, w.resetRequested, w.restored, w.failedCheck = w.refusals[:0], false, false, nil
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
	if w.resetRequested && w.failedCheck == nil { // a failed check is shown with the state that failed it
		return w.reset()
	}
	return w.scheduler.RunBucket(ecs.Render, w.view.Dt)
}
