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
	with := recordedCast(r)
	if check.Scene != nil {
		with = cast{bundle: check.Scene.Bundle}
	}
	end := r.Ending().Tick
	s := stretch{to: end, closes: true}
	if check.Seek.IsSet() {
		tick, err := TickOf(r, check.Seek)
		if err != nil {
			return nil, err
		}
		s = stretch{from: tick, to: tick, seeks: true}
	}
	return verify(ctx, r, with, s, opts)
}

// TickOf returns the tick of a time argument, which must be in the trace.
func TickOf(r *trace.Reader, at scene.Moment) (int64, error) {
	tick, end := at.Floor(r.Header().Bundle.Rate), r.Ending().Tick
	if tick > end {
		return 0, fault.New(fault.Usage, "tick %d is past the end of the trace", tick).Hintf("its last tick is %d", end)
	}
	return tick, nil
}

// stretch is the ticks that one checker compares.
type stretch struct {
	from, to int64
	seeks    bool // it starts before from, so that from is reached by playing
	closes   bool // it goes on to the way in which the trace ends
}

func verify(ctx context.Context, r *trace.Reader, with cast, s stretch, opts Options) (*Result, error) {
	c, err := newChecker(ctx, r, with, opts)
	if err != nil {
		return nil, err
	}
	defer c.close()
	result, err := c.verify(s, opts)
	if err == nil && result.Divergence != nil {
		err = explain(ctx, result.Divergence, c, with, opts)
	}
	return result, err
}

func (c *checker) verify(s stretch, opts Options) (*Result, error) {
	near := s.from
	if s.seeks {
		near = max(s.from-1, 0)
	}
	err := c.approach(near)
	if first := c.world.Tick(); err == nil {
		c.tick = func() { opts.progress(c.world.Tick()-first, s.to-first) }
		err = c.playTo(s.to)
	}
	var failure *state.Failure
	if err != nil && !errors.Is(err, errDiverged) && !errors.As(err, &failure) {
		return nil, err
	}
	result := &Result{Tick: c.world.Tick(), Checked: c.checked, FieldsAdded: c.pairing.added, FieldsRemoved: c.pairing.removed}
	if result.Hashes = c.cursor.Record().Hashes; c.world.Whole() {
		result.Hashes = c.world.Hashes()
	}
	if errors.Is(err, errDiverged) {
		result.Divergence = &Divergence{Tick: result.Tick}
		return result, nil
	}
	return result, c.conclude(result, s)
}

// conclude compares how the run ends with how the trace does.
func (c *checker) conclude(result *Result, s stretch) error {
	ending := c.reader.Ending()
	closes := s.closes && result.Tick == ending.Tick
	if closes && c.cursor.Record().Stepped && ending.Outcome != trace.Interrupted && c.world.Failure() == nil {
		// The step that the recording did not live through.
		if err := c.step(); err != nil && c.world.Failure() == nil {
			return err
		}
	}
	result.Failure = c.world.Failure()
	result.Reproduced = result.Failure != nil && result.Failure.Same(ending.Failure)
	if closes && ending.Failure != nil && result.Failure == nil {
		result.Divergence = &Divergence{Tick: ending.Failure.Tick, Unmet: ending.Failure}
	}
	return nil
}
