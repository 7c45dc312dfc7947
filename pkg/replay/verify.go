package replay

import (
	"cmp"
	"context"
	"errors"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Check says what a replay compares.
type Check struct {
	// Scene, if not nil, is played instead of the scene embedded in the trace. It is played from the
	// trace's first tick, with the versions that its manifest asks for. See [BuildOptions]. If that
	// tick is not 0, the two scenes are compared at tick 0 too, and at no tick in between.
	//
	// A trace with a program can be played in no other way. So its checkpoints are used too, as long
	// as the scene has not changed.
	Scene *scene.Project
	// Seek, if set, replays only up to this moment, starting at the last checkpoint before it.
	Seek scene.Moment
	// Split replays the ranges between checkpoints in parallel. It has no effect if the checkpoints
	// cannot be used, as when Scene is set, or under a tolerance.
	Split bool
	// Shard, if set, selects one of several equal ranges of ticks.
	Shard Shard
}

// BuildOptions returns the options for building today's files with the rate and overrides that a
// trace was recorded with.
func BuildOptions(r *trace.Reader, opts Options) scene.Options {
	settings := r.Header().Settings
	return scene.Options{Roles: opts.Registry.Roles(), Rate: settings.Rate, Sets: settings.Sets}
}

// Result is the outcome of a replay.
type Result struct {
	Tick         int64 `json:"tick"`    // the last tick that was compared
	Checked      int64 `json:"checked"` // how many ticks were compared
	state.Hashes       // at Tick
	Closeness
	Divergence *Divergence `json:"divergence,omitempty"`
	// Failure is the failure that ended the run, if any. Reproduced says that the recording ended with
	// the same failure.
	Failure    *state.Failure `json:"failure,omitempty"`
	Reproduced bool           `json:"reproduced,omitempty"`
	// FieldsAdded lists the hashed fields that only today's systems have, and FieldsRemoved those that
	// only the trace has. A field that is removed is a divergence, unless an added one has its values at every tick.
	FieldsAdded   []string `json:"fields_added,omitempty"`
	FieldsRemoved []string `json:"fields_removed,omitempty"`

	programs []runtime.ProgramStatus
}

// OK reports whether every tick was as recorded and the run did not fail.
func (r *Result) OK() bool { return r.Checked > 0 && r.Divergence == nil && r.Failure == nil }

// Verify plays a trace's inputs again and compares every tick. An error means that there is no
// result, because the trace is damaged or this program cannot play it.
func Verify(ctx context.Context, r *trace.Reader, check Check, opts Options) (*Result, error) {
	config := recordedConfig(r)
	if check.Scene != nil {
		recorded, today := r.Header().Bundle, check.Scene.Bundle
		recorded.BorrowPrograms(today)
		config = runConfig{bundle: today, asRecorded: today.HasProgram() && sameScene(recorded, today)}
	}
	config.compare = overlay(config.bundle.Compare, opts.Compare)
	s, err := check.tickRange(r)
	if err != nil {
		return nil, err
	}
	if result, err := compareStarts(ctx, r, config, opts); result != nil || err != nil {
		return result, err
	}
	if check.Split && config.asRecorded && !config.compare.IsSet() {
		return verifySplit(ctx, r, config, s, opts)
	}
	return verify(ctx, r, config, s, opts)
}

func sameScene(a, b *scene.Bundle) bool {
	var changes Changes
	changes.compareScenes(a, b, nil)
	return changes.SceneChanged == 0
}

// tickRange returns the range of ticks that the check covers.
func (check Check) tickRange(r *trace.Reader) (tickRange, error) {
	first, last := firstTick(r), r.Ending().Tick
	ticks := last - first + 1
	switch shard := check.Shard; {
	case check.Seek.IsSet() && (check.Split || shard.IsSet()):
		return tickRange{}, fault.New(fault.Usage, "a seek cannot be split or sharded").Hintf("leave one of them out")
	case check.Seek.IsSet():
		tick, err := TickOf(r, check.Seek)
		return tickRange{first: tick, last: tick, isSeek: true}, err
	case !shard.IsSet():
		return tickRange{first: first, last: last, atEnding: true}, nil
	case int64(shard.count) > ticks:
		return tickRange{}, fault.New(fault.Usage, "%d shards are more than the trace's %d ticks", shard.count, ticks).Hintf("use fewer")
	default:
		i, n := int64(shard.index), int64(shard.count)
		return tickRange{first: first + ticks*(i-1)/n, last: first + ticks*i/n - 1, atEnding: true}, nil
	}
}

// TickOf converts a moment into a tick of a trace. One that is not set is the trace's first tick. It
// returns an error if the trace does not hold the tick.
func TickOf(r *trace.Reader, at scene.Moment) (int64, error) {
	tick, end := at.Floor(r.Header().Bundle.Rate), r.Ending().Tick
	switch first := firstTick(r); {
	case !at.IsSet():
		return first, nil
	case first > 0 && tick < first:
		return 0, fault.New(fault.Usage, "tick %d is before the start of the trace", tick).Hintf("it holds ticks %d to %d", first, end)
	case tick > end:
		return 0, fault.New(fault.Usage, "tick %d is past the end of the trace", tick).Hintf("its last tick is %d", end)
	}
	return tick, nil
}

// tickRange is the inclusive range of ticks that one checker verifies. The checker reaches the
// first tick by playing from the last checkpoint before it.
type tickRange struct {
	first, last   int64
	isSeek        bool // the ticks on the way to first count as checked
	lengthDiffers bool // today's run does not end where the trace does
	atEnding      bool // if the range reaches the trace's end, compare how the run ends too
}

// verify replays a range of ticks, and explains the divergence if there is one.
func verify(ctx context.Context, r *trace.Reader, config runConfig, s tickRange, opts Options) (*Result, error) {
	c, err := newChecker(ctx, r, config, opts)
	if err != nil {
		return nil, err
	}
	defer c.close()
	if config.inputs == nil {
		if err := checkRestores(r, c.world, s.last); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(checkCompare(config.compare, c.schemas.actual), checkCanResync(c.world, config.compare), checkResync(r, config.compare.Resync)); err != nil {
		return nil, err
	}
	result, err := c.verify(s, opts)
	switch {
	case err != nil:
	case result.Divergence != nil:
		err = explain(ctx, result.Divergence, c, config, s.last, opts)
	case result.Failure == nil:
		err = c.schemas.checkCompared(r, c.exact, result.Tick)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// verify replays a range of ticks. A divergence in the result is not explained yet.
func (c *checker) verify(s tickRange, opts Options) (*Result, error) {
	c.seeking = s.isSeek
	err := c.jumpTowards(max(s.first-1, firstTick(c.reader)))
	if err == nil {
		start := c.world.Tick()
		c.onTick = func() { opts.progress(c.world.Tick()-start, s.last-start) }
		err = c.playTo(s.last)
	}
	var failure *state.Failure
	if ignoreClosing(err) != nil && !errors.Is(err, errDiverged) && !errors.As(err, &failure) {
		return nil, err
	}
	result := &Result{Tick: c.world.Tick(), Checked: c.checked, FieldsAdded: c.schemas.added, FieldsRemoved: c.schemas.removed}
	result.Closeness = c.schemas.closeness(c.exact)
	result.programs = c.world.Programs()
	if !s.isSeek {
		result.Checked = max(result.Tick-s.first+1, 0)
	}
	result.Hashes = c.cursor.Record().Hashes
	if c.world.Whole() {
		result.Hashes = c.world.Hashes()
	}
	if errors.Is(err, errDiverged) {
		result.Divergence = newDivergence(result.Tick)
		return result, nil
	}
	if errors.Is(err, runtime.ErrEnded) {
		result.Divergence = c.closingDivergence()
		return result, nil
	}
	return result, c.compareEnding(result, s)
}

// compareEnding compares how the run ends with how the trace ends.
func (c *checker) compareEnding(result *Result, s tickRange) error {
	ending := c.reader.Ending()
	atEnding := s.atEnding && result.Tick == ending.Tick
	if atEnding && c.cursor.Record().Stepped && ending.Outcome != trace.Interrupted && c.world.Failure() == nil {
		// The trace ends with an input, so take the step during which the recording stopped.
		if err := ignoreClosing(c.step()); err != nil && c.world.Failure() == nil {
			return err
		}
		if c.world.Tick() > ending.Tick && closedByProgram(c.reader) {
			result.Divergence = c.closingDivergence()
			return nil
		}
	}
	if atEnding && !s.lengthDiffers && (ending.Outcome == trace.Complete || ending.Failure != nil && ending.Failure.AtEnd) {
		if err := c.world.End(); err != nil && c.world.Failure() == nil { // a failure is read from the world below
			return err
		}
	}
	result.Failure = c.world.Failure()
	result.Reproduced = result.Failure != nil && result.Failure.Same(ending.Failure)
	if atEnding && ending.Failure != nil && result.Failure == nil {
		result.Divergence = newDivergence(ending.Failure.Tick)
		result.Divergence.Unmet = ending.Failure
	}
	return nil
}
