package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Comparison describes how two traces differ. The first trace is the expected one.
type Comparison struct {
	Ticks [2]int64 `json:"last_ticks"` // the last tick of each trace
	// Changes lists what differs in scene, inputs and versions, whether or not it changes state.
	Changes
	Divergence    *Divergence `json:"divergence,omitempty"`
	Drift         *Drift      `json:"drift,omitempty"`
	FieldsAdded   []string    `json:"fields_added,omitempty"`
	FieldsRemoved []string    `json:"fields_removed,omitempty"`
}

// OK reports whether the two traces have the same state at every tick and end in the same way.
func (c *Comparison) OK() bool { return c.Divergence == nil }

// Diff compares two traces. It reads both to their ends, even if they diverge earlier.
func Diff(ctx context.Context, a, b *trace.Reader, opts Options) (*Comparison, error) {
	p := matchSchemas(a.Header().Schema, b.Header().Schema)
	c := &Comparison{Ticks: [2]int64{a.Ending().Tick, b.Ending().Tick}, FieldsAdded: p.added, FieldsRemoved: p.removed}
	tick, changed, err := firstDifference(ctx, a, b, p, opts)
	if err != nil {
		return nil, err
	}
	c.compareVersions(p.expected, p.actual)
	c.compareScenes(a.Header().Bundle, b.Header().Bundle, nil)
	if err := c.compareInputs(&traceInputs{reader: a}, &traceInputs{reader: b}, min(c.Ticks[0], c.Ticks[1])+1); err != nil {
		return nil, err
	}
	opts.Progress, opts.Profile = nil, false
	unmet := diffFailures(failureWithin(a, b), failureWithin(b, a))
	switch {
	case tick >= 0:
		c.Divergence = newDivergence(tick)
		if err := c.describeValues(ctx, a, b, p, changed, opts); err != nil {
			return nil, err
		}
	case unmet != nil:
		c.Divergence = unmet
	case c.Ticks[0] != c.Ticks[1]:
		c.Divergence = lengthDivergence(c.Ticks[0], c.Ticks[1], c.Changes)
		return c, nil
	default:
		return c, nil
	}
	return c, c.explain(ctx, a, b, opts)
}

// failureWithin returns the failure of trace r, or nil if the other trace could not have had it:
// the other ends too early, or the failure is a check at the end and the other ends at a different
// tick.
func failureWithin(r, other *trace.Reader) *state.Failure {
	failure, end := r.Ending().Failure, (&traceInputs{reader: other}).end()
	if failure != nil && (failure.Tick > end || failure.AtEnd && failure.Tick != end) {
		return nil
	}
	return failure
}

// firstDifference returns the first tick whose state differs and the fields that differ there. The
// tick is −1 if there is none.
func firstDifference(ctx context.Context, a, b *trace.Reader, p *schemaMatch, opts Options) (tick int64, changed []changedField, err error) {
	var cursors [2]*trace.Cursor
	for i, r := range [2]*trace.Reader{a, b} {
		cursors[i], err = r.From(0)
		if err != nil {
			return 0, nil, err
		}
	}
	tick = -1
	for at := int64(0); ctx.Err() == nil; at++ {
		first, second := cursors[0].Next(), cursors[1].Next()
		if !first && !second {
			break
		}
		opts.progress(at, max(a.Ending().Tick, b.Ending().Tick))
		if !first || !second || tick >= 0 {
			continue
		}
		x, y := cursors[0].Record(), cursors[1].Record()
		expected, actual := tickHashes{x.Hashes, x.Marks}, tickHashes{y.Hashes, y.Marks}
		agree := p.hashesAgree(expected, actual)
		if agree && !p.sameFields {
			stored, _ := cursors[0].Frame() // the cursor keeps the error, which is returned below
			other, _ := cursors[1].Frame()
			agree = stored == nil || other == nil || p.framesAgree(stored, other)
		}
		if !agree {
			tick, changed = at, p.changed(expected, actual)
		}
	}
	return tick, changed, cmp.Or(ctx.Err(), cursors[0].Err(), cursors[1].Err())
}

// describeValues fills in the drift, and the differing values at the first tick from the divergence
// on at which the state of both traces is available.
func (c *Comparison) describeValues(ctx context.Context, a, b *trace.Reader, p *schemaMatch, changed []changedField, opts Options) (err error) {
	expected, first := framesOf(ctx, a, opts)
	defer first.Close()
	actual, second := framesOf(ctx, b, opts)
	defer second.Close()
	last := min(c.Ticks[0], c.Ticks[1])
	var x, y *state.Frame
	for tick := c.Divergence.Tick; tick <= last && x == nil; tick++ {
		x, y, err = bothFrames(expected, actual, tick)
		if err != nil {
			return err
		}
	}
	c.Divergence.describe(p, changed, x, y)
	expected, first = framesOf(ctx, a, opts)
	defer first.Close()
	actual, second = framesOf(ctx, b, opts)
	defer second.Close()
	c.Drift, err = measureDrift(expected, actual, c.Divergence.Tick, last)
	return err
}

// explain finds the cause of the divergence. The second trace's scene, versions and inputs take the
// place of today's.
func (c *Comparison) explain(ctx context.Context, a, b *trace.Reader, opts Options) (err error) {
	d := c.Divergence
	d.Version = c.Version
	d.Input = slices.DeleteFunc(slices.Clone(c.Input), func(change InputChange) bool { return change.Tick >= d.Tick })
	d.compareScenes(a.Header().Bundle, b.Header().Bundle, d.Differences)
	d.Inputs, err = lastInputs(a, min(d.Tick, c.Ticks[0]+1))
	if err != nil {
		return err
	}
	config := recordedConfig(b)
	config.inputs = func(*runtime.World) (inputSource, error) { return &traceInputs{reader: b}, nil }
	diag := diagnosis{ctx: ctx, reader: a, options: opts, config: config, divergence: d}
	second, secondReproduces, err := (&diagnosis{ctx: ctx, reader: b, options: opts, divergence: d}).rerun(recordedConfig(b))
	if err != nil {
		return err
	}
	if second == nil {
		d.Cause = d.likeliestCause()
		return nil
	}
	second.close()
	first, reproduces, err := diag.rerun(recordedConfig(a))
	if first != nil {
		first.close()
	}
	if err == nil {
		d.Cause, err = diag.findCause(first != nil, reproduces && secondReproduces)
	}
	return err
}

// likeliestCause guesses the cause from the listed changes alone. It is used when the second trace
// cannot be played.
func (d *Divergence) likeliestCause() Cause {
	switch {
	case slices.ContainsFunc(d.Input, func(c InputChange) bool { return c.Seat != nil || c.Tick == d.Tick-1 }):
		return InputsChanged // a changed sample changes the state of the very next tick
	case d.versionExplains():
		return VersionChanged
	case len(d.Scene) > 0 && !cosmetic(d.Scene[0]):
		return SceneChanged
	case len(d.Input) > 0:
		return InputsChanged
	}
	return BehaviourChanged
}
