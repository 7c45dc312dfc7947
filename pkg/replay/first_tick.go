package replay

import (
	"context"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// This file deals with a trace that holds only the end of a run. Its first checkpoint stands in for tick 0.

// firstTick returns the first tick that all of some traces hold.
func firstTick(readers ...*trace.Reader) (first int64) {
	for _, r := range readers {
		first = max(first, r.Header().FirstTick)
	}
	return first
}

// checkFromStart returns an error if a trace lacks the first inputs of its run.
func checkFromStart(r *trace.Reader) error {
	if first := firstTick(r); first > 0 {
		return fault.New(fault.Trace, "the trace starts at tick %d, so its inputs cannot be played from tick 0", first).At(r.Name()).
			Hintf("`lsd replay` plays it from its first checkpoint, with today's files too if you add --scene")
	}
	return nil
}

// savedDuring reports whether r is an earlier save of a run that goes on in the other trace. That r
// is shorter is then no difference. It applies only if one of the two holds just the end of its run.
func savedDuring(r, other *trace.Reader) bool {
	return firstTick(r, other) > 0 && r.Ending().Outcome == trace.Interrupted && r.Ending().Tick < other.Ending().Tick
}

// restoreFirstTick puts a checker's new world at the trace's first tick.
func (c *checker) restoreFirstTick() error {
	first := firstTick(c.reader)
	if first == 0 {
		return nil
	}
	frame, err := recording.Checkpoint(c.reader, first)
	if err == nil {
		err = c.world.Restore(frame)
	}
	if err != nil {
		return fault.New(fault.Trace, "the trace starts at tick %d, and that cannot be restored: %w", first, err).At(c.reader.Name()).
			Hintf("play it with the objects and the systems that it was recorded with")
	}
	return nil
}

// compareStarts checks what a replay from a later checkpoint would pass over: that today's scene has the
// state at tick 0 that the recorded one has. It returns a result only if it does not.
func compareStarts(ctx context.Context, r *trace.Reader, config runConfig, opts Options) (*Result, error) {
	old := recordedConfig(r)
	if firstTick(r) == 0 || sameScene(old.bundle, config.bundle) {
		return nil, nil
	}
	recorded, err := opts.load(ctx, old.bundle, old.systems)
	if err != nil {
		return nil, ctx.Err() // today's scene may load all the same, and then plays from the checkpoint
	}
	defer recorded.Close()
	today, err := opts.load(ctx, config.bundle, config.systems)
	if err != nil {
		return nil, err
	}
	defer today.Close()
	match := matchRuns(recorded.Schema(), today.Schema(), old.bundle, config.bundle)
	match.allow(config.compare)
	d := newDivergence(0)
	d.describe(match, nil, recorded.Frame(), today.Frame())
	if d.Differing == 0 {
		return nil, nil
	}
	d.Cause = SceneChanged
	d.compareVersions(recorded.Schema(), today.Schema())
	d.compareScenes(old.bundle, config.bundle, d.Differences)
	return &Result{Checked: 1, Hashes: today.Hashes(), Divergence: d, FieldsAdded: match.added, FieldsRemoved: match.removed}, nil
}

// splicedInputs are one trace's inputs, and before its first tick those of another.
type splicedInputs struct{ later, earlier traceInputs }

func (s *splicedInputs) at(tick int64) (state.Input, error) {
	if tick < firstTick(s.later.reader) {
		return s.earlier.at(tick)
	}
	return s.later.at(tick)
}

func (s *splicedInputs) end() int64 { return s.later.end() }
