package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// source gives the frames of one run.
type source interface {
	// frame returns the state at a record's tick, or nil if it is not available. It must be
	// called for every record in order. If wanted is false, it may return nil and save the work.
	frame(record *trace.Record, wanted bool) (*state.Frame, error)
	// failedToPlay reports whether the replay stopped although this program has all of the trace's systems.
	failedToPlay() bool
	// gaps says which ticks were missing, if any were, and why.
	gaps() *fault.Error
	failure() *state.Failure
	close()
}

func (s side) open(ctx context.Context, opts replay.Options) (source, error) {
	opts.Progress = nil
	if !s.isRerun {
		return &recording{ctx: ctx, reader: s.reader, player: replay.NewPlayer(ctx, s.reader, opts)}, nil
	}
	w, err := runtime.Load(ctx, s.bundle, opts.Registry, runtime.Options{Workers: opts.Workers, Recorded: s.systems})
	if err != nil {
		return nil, err
	}
	first := s.reader.Header().FirstTick
	if first > 0 {
		player := replay.NewPlayer(ctx, s.reader, opts)
		defer player.Close()
		checkpoint, err := player.Frame(first)
		if err == nil {
			err = w.Restore(checkpoint)
		}
		if err != nil {
			return nil, cmp.Or(err, w.Close())
		}
	}
	return &rerun{world: w, first: first}, nil
}

// recording replays a trace for as long as it matches the recorded hashes. After that, it gives only the frames that the trace stores.
type recording struct {
	ctx     context.Context
	reader  *trace.Reader
	player  *replay.Player
	stopped error // why the replay stopped
	missed  bool  // some wanted frame was not available
}

func (r *recording) frame(record *trace.Record, wanted bool) (*state.Frame, error) {
	if !wanted {
		return nil, nil
	}
	if r.stopped == nil && r.player.Lacks() == nil {
		f, err := r.player.Played(record.Tick)
		r.stopped = err
		if err == nil || r.ctx.Err() != nil {
			return f, r.ctx.Err()
		}
	}
	if !r.player.Stores(record.Tick) {
		r.missed = true
		return nil, nil
	}
	return r.player.Frame(record.Tick)
}

func (r *recording) failedToPlay() bool { return r.stopped != nil }

func (r *recording) gaps() *fault.Error {
	switch why := r.player.CannotPlay(); {
	case !r.missed:
		return nil
	case why != nil:
		return fault.New(fault.Trace, "%s, so only what the trace stores is shown: %s", why.Message, r.player.StoredTicks()).Hintf("for every tick, %s", why.Hint)
	}
	return fault.New(fault.Trace, "%s; from there on the recording is shown only where the trace stores it: %s", r.stopped.Error(), r.player.StoredTicks()).
		Hintf("for every tick, record with --detail frames")
}

func (r *recording) failure() *state.Failure { return r.reader.Ending().Failure }
func (r *recording) close()                  { _ = r.player.Close() } // all frames have been read, so an error no longer matters

// rerun simulates a trace's inputs anew, without checking any hash.
type rerun struct {
	world *runtime.World
	first int64       // the tick at which the world starts
	input state.Input // for the step that leads to the next record
}

func (r *rerun) frame(record *trace.Record, _ bool) (*state.Frame, error) {
	w := r.world
	if record.Tick > r.first && w.Failure() == nil {
		if err := w.Step(r.input); err != nil && w.Failure() == nil {
			return nil, err
		}
	}
	// As in a replay, samples that no current system reads are dropped.
	r.input.Samples = append(r.input.Samples[:0], record.Input.Samples...)
	r.input.Samples = slices.DeleteFunc(r.input.Samples, func(s state.Sample) bool { return w.CheckSample(s) != nil })
	r.input.Commands = r.input.Commands[:0]
	for _, c := range record.Input.Commands {
		r.input.Commands = append(r.input.Commands, state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)})
	}
	if w.Tick() != record.Tick || !w.Whole() {
		return nil, nil
	}
	return w.Frame(), nil
}

func (*rerun) failedToPlay() bool        { return false }
func (*rerun) gaps() *fault.Error        { return nil }
func (r *rerun) failure() *state.Failure { return r.world.Failure() }
func (r *rerun) close()                  { _ = r.world.Close() } // all frames have been read, so an error no longer matters

// failureOf returns the failure that ended a run early, or nil.
func (j *job) failureOf(pb *playback) *state.Failure {
	if pb.isRerun {
		return cmp.Or(pb.source.failure(), j.newFailure)
	}
	return pb.source.failure()
}
