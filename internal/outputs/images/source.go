package images

import (
	"context"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Source provides the frames of a trace or a scene. They can be read more than once.
type Source interface {
	Bundle() *scene.Bundle
	Ticks(tickrange.Range) (tickrange.Ticks, error)
	// Frames calls fn with the frame of each tick. verb labels the progress display.
	Frames(ticks tickrange.Ticks, verb string, fn func(*state.Frame) error) (warnings []*fault.Error, err error)
}

// Options returns the options for playing, with verb as the label of the progress display.
type Options func(verb string) replay.Options

type traceSource struct {
	ctx     context.Context
	reader  *trace.Reader
	options Options
}

// OfTrace returns a trace as a source.
func OfTrace(ctx context.Context, reader *trace.Reader, options Options) Source {
	return traceSource{ctx, reader, options}
}

func (s traceSource) Bundle() *scene.Bundle { return s.reader.Header().Bundle }

func (s traceSource) Ticks(chosen tickrange.Range) (tickrange.Ticks, error) {
	return chosen.Of(s.reader)
}

func (s traceSource) Frames(ticks tickrange.Ticks, verb string, fn func(*state.Frame) error) ([]*fault.Error, error) {
	warning, err := ticks.Frames(s.ctx, s.reader, s.options(verb), fn)
	if warning == nil {
		return nil, err
	}
	return []*fault.Error{warning}, err
}

type sceneSource struct {
	ctx     context.Context
	plan    replay.Plan
	length  int64
	options Options
}

// OfScene returns a scene as a source. The plan must be known to load, and length is its run's number of ticks.
func OfScene(ctx context.Context, plan replay.Plan, length int64, options Options) Source {
	return sceneSource{ctx, plan, length, options}
}

func (s sceneSource) Bundle() *scene.Bundle { return s.plan.Project.Bundle }

// Ticks lets a range go past the end of the run, because a scene can always be played further.
func (s sceneSource) Ticks(chosen tickrange.Range) (tickrange.Ticks, error) {
	first := chosen.From.Floor(s.Bundle().Rate)
	if chosen.To.IsSet() {
		return chosen.Between(first, chosen.To.Floor(s.Bundle().Rate))
	}
	if first > s.length {
		return tickrange.Ticks{}, fault.New(fault.Usage, "--from is tick %d, and the scene's run ends at tick %d", first, s.length).Hintf("give --to to play on")
	}
	return chosen.Between(first, s.length)
}

// Frames includes the tick at which a check fails, if that tick is selected.
func (s sceneSource) Frames(ticks tickrange.Ticks, verb string, fn func(*state.Frame) error) ([]*fault.Error, error) {
	opts := s.options(verb)
	if progress := opts.Progress; progress != nil {
		opts.Progress = func(tick, _ int64) { progress(tick, ticks.Last) }
	}
	run, err := s.plan.Load(s.ctx, opts)
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	for tick := ticks.First; tick <= ticks.Last; tick += ticks.Every {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if err := run.PlayTo(tick); err != nil && (run.World.Tick() != tick || !run.World.Whole()) {
			return run.Warnings, err
		}
		if err := fn(run.World.Frame()); err != nil {
			return nil, err
		}
	}
	return run.Warnings, nil
}
