package replay

import (
	"cmp"
	"context"
	"maps"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Comparison describes how two traces differ. The first trace is the expected one.
type Comparison struct {
	Ticks [2]int64 `json:"last_ticks"` // the last tick of each trace
	// FirstTick is the first that was compared. It is 0 unless a trace holds only the end of its run.
	FirstTick int64 `json:"first_tick,omitzero"`
	// Changes lists what differs in scene, inputs and versions, whether or not it changes state.
	Changes
	Closeness
	Divergence    *Divergence `json:"divergence,omitempty"`
	Drift         *Drift      `json:"drift,omitempty"`
	FieldsAdded   []string    `json:"fields_added,omitempty"`
	FieldsRemoved []string    `json:"fields_removed,omitempty"`
}

// OK reports whether the two traces have the same state at every tick and end in the same way.
func (c *Comparison) OK() bool { return c.Divergence == nil }

// Diff compares two traces. It reads both to their ends, even if they diverge earlier. State that
// only one of them has is a difference. Swapping the traces only swaps expected and actual.
//
// The tolerances are those of the options, laid over the scenes' own if both scenes have the same.
func Diff(ctx context.Context, a, b *trace.Reader, opts Options) (*Comparison, error) {
	// The search for a cause treats the two traces differently. Sorting them by their content makes
	// the answer independent of the order of the arguments.
	if a.Checksum() <= b.Checksum() {
		return diffInOrder(ctx, a, b, opts)
	}
	c, err := diffInOrder(ctx, b, a, opts)
	if err != nil {
		return nil, err
	}
	c.swapSides()
	return c, nil
}

func diffInOrder(ctx context.Context, a, b *trace.Reader, opts Options) (*Comparison, error) {
	x, y := a.Header(), b.Header()
	match, compare, err := matchTraces(x, y, opts)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Ticks: [2]int64{a.Ending().Tick, b.Ending().Tick}, FieldsAdded: match.added, FieldsRemoved: match.removed}
	c.FirstTick = firstTick(a, b)
	if end := min(c.Ticks[0], c.Ticks[1]); end < c.FirstTick {
		return nil, fault.New(fault.Usage, "the traces have no tick in common: one ends at tick %d, and the other starts at tick %d", end, c.FirstTick).
			Hintf("compare recordings of the same stretch of play")
	}
	tick, changed, err := c.firstDifference(ctx, a, b, match, opts)
	if err != nil {
		return nil, err
	}
	c.compareVersions(x.Schema, y.Schema)
	c.compareScenes(x.Bundle, y.Bundle, nil)
	first, second := &traceInputs{reader: a}, &traceInputs{reader: b}
	startsLater := a
	if firstTick(b) > firstTick(a) {
		startsLater = b
	}
	if err := c.compareInputs(first, second, startsLater, min(first.end(), second.end())); err != nil {
		return nil, err
	}
	opts.Progress, opts.Profile = nil, false
	unmet := diffFailures(failureWithin(a, b), failureWithin(b, a))
	var found evidence
	switch {
	case tick >= 0:
		c.Divergence = newDivergence(tick)
		found, err = c.describeValues(ctx, a, b, match, changed, opts)
	case unmet != nil:
		c.Divergence = unmet
	case c.Ticks[0] != c.Ticks[1] && !savedDuring(a, b) && !savedDuring(b, a):
		c.Divergence = lengthDivergence(c.Ticks[0], c.Ticks[1], c.Changes)
		if x.Settings.Imported || y.Settings.Imported {
			c.Divergence.Cause = LogChanged
		}
		return c, nil
	default:
		sparser := a // the trace that an error names
		if x.Detail != trace.Hashes {
			sparser = b
		}
		if err := match.checkCompared(sparser, c.Exact, min(c.Ticks[0], c.Ticks[1])); err != nil {
			return nil, err
		}
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	return c, c.explain(ctx, a, b, compare, found, opts)
}

// matchTraces pairs the fields of two traces, and returns the tolerances that it compares them with.
func matchTraces(x, y trace.Header, opts Options) (*schemaMatch, scene.Compare, error) {
	var shared scene.Compare
	if maps.Equal(x.Bundle.Compare.Tolerance, y.Bundle.Compare.Tolerance) {
		shared.Tolerance = x.Bundle.Compare.Tolerance
	}
	compare := overlay(shared, scene.Compare{Tolerance: opts.Compare.Tolerance})
	match := matchRuns(x.Schema, y.Schema, x.Bundle, y.Bundle)
	match.extraDiffers = true
	if x.Settings.Imported && y.Settings.Imported {
		match.pairLogColumns()
	}
	if err := cmp.Or(compare.Check(), checkCompare(scene.Compare{Tolerance: match.withoutLogColumns(compare.Tolerance)}, x.Schema, y.Schema)); err != nil {
		return nil, compare, err
	}
	match.allow(compare)
	return match, compare, nil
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

// firstDifference returns the first tick whose state differs by more than the tolerances, and the
// fields whose marks differ there. The tick is −1 if there is none. It fills in the closeness.
func (c *Comparison) firstDifference(ctx context.Context, a, b *trace.Reader, match *schemaMatch, opts Options) (int64, []changedField, error) {
	var cursors [2]*trace.Cursor
	var frames [2]frameSource
	var players [2]*Player
	for i, r := range [2]*trace.Reader{a, b} {
		cursor, err := r.From(c.FirstTick)
		if err != nil {
			return 0, nil, err
		}
		cursors[i] = cursor
		frames[i], players[i] = framesOf(ctx, r, opts)
		defer players[i].Close()
	}
	tick, exact := int64(-1), true
	var changed []changedField
	for at := c.FirstTick; ctx.Err() == nil; at++ {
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
		agree := match.pairsAgree(expected, actual) && !match.hasUnpaired()
		if agree && !match.sameFields {
			stored, _ := cursors[0].Frame() // the cursor keeps the error, which is returned below
			other, _ := cursors[1].Frame()
			agree = stored == nil || other == nil || match.framesAgree(stored, other)
		}
		exact = exact && agree
		wasStored := match.tolerance != nil && players[0].Stores(at) && players[1].Stores(at)
		switch {
		case match.tolerance == nil:
		case agree && wasStored:
			match.countCompared(at)
		case !exact:
			p, q, err := bothFrames(frames[0], frames[1], at)
			if err != nil {
				return 0, nil, err
			}
			agree = match.withinTolerance(expected, actual, p, q)
		}
		if !agree {
			tick, changed = at, match.changed(expected, actual)
		}
	}
	c.Closeness = match.closeness(exact)
	return tick, changed, cmp.Or(ctx.Err(), cursors[0].Err(), cursors[1].Err())
}
