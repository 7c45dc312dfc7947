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

// SceneSource is a scene as a [Source]. Each pass over its frames needs a run at tick 0. The first pass
// uses the run that [OfScene] loaded to find the scene's length, so a single picture costs one load.
type SceneSource struct {
	ctx      context.Context
	load     func(replay.Options) (*replay.Run, error)
	options  Options
	bundle   *scene.Bundle
	length   int64            // of the scene's run, in ticks
	unplayed *replay.Run      // nil once a pass has taken it
	progress func(tick int64) // of the current pass, or nil
}

// OfScene calls load, and returns the scene that it loads as a source. The caller closes the source.
func OfScene(ctx context.Context, load func(replay.Options) (*replay.Run, error), options Options) (*SceneSource, error) {
	s := &SceneSource{ctx: ctx, load: load, options: options}
	run, err := s.nextRun()
	if err != nil {
		return nil, err
	}
	s.bundle, s.length = run.World.Bundle(), run.Ticks
	s.unplayed = run
	return s, nil
}

// nextRun returns a run at tick 0, which the caller closes.
func (s *SceneSource) nextRun() (*replay.Run, error) {
	if run := s.unplayed; run != nil {
		s.unplayed = nil
		return run, nil
	}
	// A run's options are fixed when it loads, which may be before its pass is known.
	opts := s.options("loading")
	opts.Progress = func(tick, _ int64) {
		if s.progress != nil {
			s.progress(tick)
		}
	}
	return s.load(opts)
}

// Close releases the loaded run, if no pass has used it.
func (s *SceneSource) Close() {
	if s.unplayed != nil {
		_ = s.unplayed.World.Close() // it was never played
		s.unplayed = nil
	}
}

// Bundle returns the built scene.
func (s *SceneSource) Bundle() *scene.Bundle { return s.bundle }

// Ticks lets a range go past the end of the run, because a scene can always be played further.
func (s *SceneSource) Ticks(chosen tickrange.Range) (tickrange.Ticks, error) {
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
func (s *SceneSource) Frames(ticks tickrange.Ticks, verb string, fn func(*state.Frame) error) ([]*fault.Error, error) {
	s.progress = nil
	if progress := s.options(verb).Progress; progress != nil {
		s.progress = func(tick int64) { progress(tick, ticks.Last) }
	}
	run, err := s.nextRun()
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
