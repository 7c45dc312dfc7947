package replay

import (
	"context"
	"errors"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Check says what a replay compares.
type Check struct {
	// Scene, unless nil, is played in place of the embedded one, from tick 0 and
	// with the versions that its manifest asks for; see [BuildOptions].
	Scene *scene.Project
	// Seek, if set, is the tick to reach from the last checkpoint before it.
	Seek scene.Moment
	// Split plays the stretches between checkpoints side by side. Where the
	// checkpoints cannot be used, as with Scene, there is just one stretch.
	Split bool
	// Shard, if set, takes one of several even parts of the ticks.
	Shard Shard
}

// BuildOptions returns the options that build today's files as a trace's scene was built.
func BuildOptions(r *trace.Reader, opts Options) scene.Options {
	settings := r.Header().Settings
	return scene.Options{Roles: opts.Registry.Roles(), Rate: settings.Rate, Sets: settings.Sets}
}

// Result is the verdict of a replay.
type Result struct {
	Tick         int64       `json:"tick"`    // the last that was compared
	Checked      int64       `json:"checked"` // how many were
	state.Hashes             // at Tick
	Divergence   *Divergence `json:"divergence,omitempty"`
	// Failure is what ended the run, and Reproduced whether it ended the recording too.
	Failure    *state.Failure `json:"failure,omitempty"`
	Reproduced bool           `json:"reproduced,omitempty"`
	// The hashed fields that only today's systems have, and those that only the
	// trace has. The shared ones decide.
	FieldsAdded   []string `json:"fields_added,omitempty"`
	FieldsRemoved []string `json:"fields_removed,omitempty"`
}

// OK reports whether every tick was as recorded and the run did not fail.
func (r *Result) OK() bool { return r.Checked > 0 && r.Divergence == nil && r.Failure == nil }

// Verify plays a trace's inputs again and compares every tick. An error means
// that there is no verdict: the trace is damaged, or cannot be played here.
func Verify(ctx context.Context, r *trace.Reader, check Check, opts Options) (*Result, error) {
	config := recordedConfig(r)
	if check.Scene != nil {
		config = runConfig{bundle: check.Scene.Bundle}
	}
	s, err := check.tickRange(r)
	if err != nil {
		return nil, err
	}
	if check.Split && check.Scene == nil {
		return verifySplit(ctx, r, s, opts)
	}
	return verify(ctx, r, config, s, opts)
}

// stretch returns the ticks that the check is about.
func (check Check) tickRange(r *trace.Reader) (tickRange, error) {
	ticks := r.Ending().Tick + 1
	switch shard := check.Shard; {
	case check.Seek.IsSet() && (check.Split || shard.IsSet()):
		return tickRange{}, fault.New(fault.Usage, "a seek cannot be split or sharded").Hintf("leave one of them out")
	case check.Seek.IsSet():
		tick, err := TickOf(r, check.Seek)
		return tickRange{first: tick, last: tick, isSeek: true}, err
	case !shard.IsSet():
		return tickRange{last: ticks - 1, atEnding: true}, nil
	case int64(shard.count) > ticks:
		return tickRange{}, fault.New(fault.Usage, "%d shards are more than the trace's %d ticks", shard.count, ticks).Hintf("use fewer")
	default:
		i, n := int64(shard.index), int64(shard.count)
		return tickRange{first: ticks * (i - 1) / n, last: ticks*i/n - 1, atEnding: true}, nil
	}
}

// TickOf returns the tick of a time argument, which must be in the trace.
func TickOf(r *trace.Reader, at scene.Moment) (int64, error) {
	tick, end := at.Floor(r.Header().Bundle.Rate), r.Ending().Tick
	if tick > end {
		return 0, fault.New(fault.Usage, "tick %d is past the end of the trace", tick).Hintf("its last tick is %d", end)
	}
	return tick, nil
}

// stretch is the ticks that one checker answers for. It reaches the first by
// playing, from the last checkpoint before it.
type tickRange struct {
	first, last   int64
	isSeek        bool // the ticks on the way to first count as checked
	lengthDiffers bool // today's run does not end where the trace does
	atEnding      bool // at the end of the trace, it goes on to how the run ended
}

func verify(ctx context.Context, r *trace.Reader, config runConfig, s tickRange, opts Options) (*Result, error) {
	c, err := newChecker(ctx, r, config, opts)
	if err != nil {
		return nil, err
	}
	defer c.close()
	result, err := c.verify(s, opts)
	if err == nil && result.Divergence != nil {
		err = explain(ctx, result.Divergence, c, config, opts)
	}
	return result, err
}

func (c *checker) verify(s tickRange, opts Options) (*Result, error) {
	c.seeking = s.isSeek
	err := c.jumpTowards(max(s.first-1, 0))
	if start := c.world.Tick(); err == nil {
		c.onTick = func() { opts.progress(c.world.Tick()-start, s.last-start) }
		err = c.playTo(s.last)
	}
	var failure *state.Failure
	if err != nil && !errors.Is(err, errDiverged) && !errors.As(err, &failure) {
		return nil, err
	}
	result := &Result{Tick: c.world.Tick(), Checked: c.checked, FieldsAdded: c.schemas.added, FieldsRemoved: c.schemas.removed}
	if !s.isSeek {
		result.Checked = max(result.Tick-s.first+1, 0)
	}
	if result.Hashes = c.cursor.Record().Hashes; c.world.Whole() {
		result.Hashes = c.world.Hashes()
	}
	if errors.Is(err, errDiverged) {
		result.Divergence = newDivergence(result.Tick)
		return result, nil
	}
	return result, c.compareEnding(result, s)
}

// conclude compares how the run ends with how the trace does.
func (c *checker) compareEnding(result *Result, s tickRange) error {
	ending := c.reader.Ending()
	atEnding := s.atEnding && result.Tick == ending.Tick
	if atEnding && c.cursor.Record().Stepped && ending.Outcome != trace.Interrupted && c.world.Failure() == nil {
		// The step that the recording did not live through.
		if err := c.step(); err != nil && c.world.Failure() == nil {
			return err
		}
	}
	if atEnding && !s.lengthDiffers && (ending.Outcome == trace.Complete || ending.Failure != nil && ending.Failure.AtEnd) {
		_ = c.world.End() // a failure shows below
	}
	result.Failure = c.world.Failure()
	result.Reproduced = result.Failure != nil && result.Failure.Same(ending.Failure)
	if atEnding && ending.Failure != nil && result.Failure == nil {
		result.Divergence = newDivergence(ending.Failure.Tick)
		result.Divergence.Unmet = ending.Failure
	}
	return nil
}
