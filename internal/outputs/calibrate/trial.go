package calibrate

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/lsd/lsd/internal/outputs/calibrate/leastsq"
	"github.com/lsd/lsd/internal/systems/calibration"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// trial is one run of the scene.
type trial struct {
	values []float64 // of the parameters; nil for the scene as it is authored
	err    error     // why it has no residual
	calibration.Record
	residual float64
	bundle   *scene.Bundle
	// The warnings of playing, such as one of a refused command, may depend on the values.
	loadWarnings, playWarnings []*fault.Error
}

// runner plays trials, one on each worker, and keeps count of them.
type runner struct {
	*Job
	ctx     context.Context
	workers chan struct{} // holds a token for each trial that is playing

	mu           sync.Mutex
	runs, failed int
	best         *trial // of those with values
	failure      *trial // the failed one with the lowest values, so that it is the same one every time
}

// run plays one trial, once a worker is free. Any goroutine may call it.
func (r *runner) run(values []float64) *trial {
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	t := &trial{values: values, err: r.ctx.Err()}
	if t.err == nil {
		t.err = r.play(t)
	}
	if r.ctx.Err() == nil {
		r.count(t)
	}
	return t
}

// runAll plays some trials side by side.
func (r *runner) runAll(values ...[]float64) []*trial {
	trials := make([]*trial, len(values))
	var all sync.WaitGroup
	for i := range trials {
		all.Go(func() { trials[i] = r.run(values[i]) })
	}
	all.Wait()
	return trials
}

// errorsAt is the function that the search minimises. After an interrupt it fails at once, which
// brings the search to its end.
func (r *runner) errorsAt(point []float64) []float64 {
	t := r.run(r.valuesAt(point))
	if t.err != nil {
		return nil
	}
	return t.Errors
}

// play builds the scene with a trial's values, and plays it up to the last measurement.
func (r *runner) play(t *trial) (err error) {
	plan := r.Plan
	plan.Project, err = r.Build(r.sets(t.values))
	if err != nil {
		return err
	}
	t.bundle = plan.Project.Bundle
	opts := replay.Options{Registry: r.Registry, Workers: 1}
	if s, found := r.Registry.Find(calibration.Name, 0); found && s.Builtin() {
		opts.Registry = r.Registry.Without(calibration.Name).WithBuiltin(calibration.Edition, calibration.Recording(&t.Record))
	}
	run, err := plan.Load(r.ctx, opts)
	if err != nil {
		return err
	}
	defer run.World.Close()
	if !calibration.Plays(opts.Registry, run.World) {
		return fault.New(fault.Scene, "the scene has no measurements to fit to").At(plan.Project.Path).
			Hintf("add a member such as {id: log, measurements: log.csv}")
	}
	t.loadWarnings = run.Warnings
	// A reset or a pause makes play time lag behind the tick, so one stretch may not be enough.
	for err == nil && run.World.Tick() < run.Ticks && run.World.Frame().Play() < t.LastTick {
		err = run.PlayTo(min(run.World.Tick()+t.LastTick-run.World.Frame().Play(), run.Ticks))
	}
	t.playWarnings = slices.Clip(run.Warnings[len(t.loadWarnings):])
	if failure := run.World.Failure(); failure != nil {
		return failure
	}
	if err != nil && !errors.Is(err, runtime.ErrEnded) {
		return err
	}
	residual := calibration.Residual(opts.Registry, run.World)
	if residual == nil {
		return fault.New(fault.Scene, "the run ends at tick %d, and has reached no measurement", run.World.Tick()).At(plan.Project.Path).
			Hintf(calibration.TimeHint)
	}
	t.residual = *residual
	return nil
}

func (r *runner) count(t *trial) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs++
	switch {
	case t.values == nil:
	case t.err != nil:
		r.failed++
		if r.failure == nil || slices.Compare(t.values, r.failure.values) < 0 {
			r.failure = t
		}
	case r.best == nil || t.isBetterThan(r.best):
		r.best = t
	}
	if r.Progress != nil {
		least := math.NaN()
		if r.best != nil {
			least = r.best.residual
		}
		r.Progress(r.runs, max(leastsq.TypicalEvaluations(len(r.Parameters)), r.runs+r.runs/8+1), least)
	}
}

// isBetterThan prefers the trial that has reached more measurements, and then the lower residual.
func (t *trial) isBetterThan(other *trial) bool {
	if len(t.Errors) != len(other.Errors) {
		return len(t.Errors) > len(other.Errors)
	}
	return t.residual < other.residual
}
