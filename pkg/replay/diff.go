package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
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
	// Finding a cause takes experiments in which the traces play different parts. Giving out those
	// parts by the traces' content makes the answer independent of the order of the arguments.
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
		return nil, err
	}
	match.allow(compare)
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
		lacking := a
		if x.Detail != trace.Hashes {
			lacking = b
		}
		if err := match.checkCompared(lacking, c.Exact, min(c.Ticks[0], c.Ticks[1])); err != nil {
			return nil, err
		}
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	return c, c.explain(ctx, a, b, compare, found, opts)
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

// describeValues fills in the differing values and the drift.
func (c *Comparison) describeValues(ctx context.Context, a, b *trace.Reader, match *schemaMatch, changed []changedField, opts Options) (evidence, error) {
	found, err := c.findValues(ctx, [2]*trace.Reader{a, b}, match, evidence{changed: changed}, opts)
	if err != nil {
		return found, err
	}
	expected, first := framesOf(ctx, a, opts)
	defer first.Close()
	actual, second := framesOf(ctx, b, opts)
	defer second.Close()
	c.Drift, err = measureDrift(expected, actual, c.FirstTick, c.Divergence.Tick, min(c.Ticks[0], c.Ticks[1]))
	return found, err
}

// findValues lists the values at the divergence, if one trace stores or plays that tick and the other
// does too or has parity. Otherwise it lists those of the next tick that both traces store.
func (c *Comparison) findValues(ctx context.Context, readers [2]*trace.Reader, match *schemaMatch, found evidence, opts Options) (evidence, error) {
	d, source := c.Divergence, FromFrames
	var sources [2]frameSource
	var frames [2]*state.Frame
	for i, r := range readers {
		var player *Player
		sources[i], player = framesOf(ctx, r, opts)
		defer player.Close()
		frame, err := sources[i](d.Tick)
		if err != nil {
			return found, err
		}
		frames[i] = frame
		if !player.Stores(d.Tick) {
			source = FromReplay
		} else if source == FromFrames {
			source = storedSource(r)
		}
	}
	for i, r := range readers {
		if frames[1-i] == nil {
			continue
		}
		cursor, err := cursorAt(r, d.Tick)
		if err != nil {
			return found, err
		}
		completed, several, err := completeByParity(match, i, traceTick{r, cursor}, frames[i], frames[1-i])
		if err != nil {
			return found, err
		}
		if frames[i] == nil {
			source = FromParity
		}
		frames[i], found.several = completed, append(found.several, several...)
	}
	x, y := frames[0], frames[1]
	if x != nil && y != nil && (source != FromParity || diffFrames(match, x, y).count > 0) {
		return d.describeFrom(source, match, found, x, y), nil
	}
	x = nil
	for tick := d.Tick + 1; tick <= min(c.Ticks[0], c.Ticks[1]) && x == nil; tick++ {
		var err error
		x, y, err = bothFrames(sources[0], sources[1], tick)
		if err != nil {
			return found, err
		}
	}
	return d.describeFrom(FromCheckpoint, match, found, x, y), nil
}

// explain finds the writers and the cause of the divergence. The second trace's scene, versions and
// inputs take the place of today's.
func (c *Comparison) explain(ctx context.Context, a, b *trace.Reader, compare scene.Compare, found evidence, opts Options) (err error) {
	d := c.Divergence
	d.Version = slices.Clone(c.Version)
	d.Input = slices.DeleteFunc(slices.Clone(c.Input), func(change InputChange) bool { return change.Tick >= d.Tick })
	d.compareScenes(a.Header().Bundle, b.Header().Bundle, d.Differences)
	d.Inputs, err = lastInputs(min(d.Tick, c.Ticks[0]+1, c.Ticks[1]+1), a, b)
	if err != nil {
		return err
	}
	if a.Header().Settings.Imported || b.Header().Settings.Imported {
		d.Cause = LogChanged
		return nil
	}
	if c.FirstTick > 0 && d.Tick == c.FirstTick {
		d.Cause = DifferedEarlier
		return nil
	}
	config := recordedConfig(b)
	config.inputs = func(*runtime.World) (inputSource, error) {
		return &splicedInputs{later: traceInputs{reader: b}, earlier: traceInputs{reader: a}}, nil
	}
	config.compare = compare
	diag := diagnosis{ctx: ctx, reader: a, options: opts, config: config, divergence: d}
	bothLoad, bothReproduce := true, true
	var writes []write
	for _, r := range [2]*trace.Reader{a, b} {
		run, reproduces, err := (&diagnosis{ctx: ctx, reader: r, options: opts, divergence: d}).rerun(recordedConfig(r))
		if err != nil {
			return err
		}
		if run != nil {
			run.close()
		}
		bothLoad, bothReproduce = bothLoad && run != nil, bothReproduce && reproduces
		if !reproduces {
			continue
		}
		more, err := diag.findWrites(r, recordedConfig(r), found)
		if err != nil {
			return err
		}
		if len(more) > len(writes) { // a write that one run makes and the other does not is the one to name
			writes = more
			d.Writers = []string{}
			diag.userWriter = diag.noteWriters(writes, r.Header().Schema.Systems, found)
		}
	}
	if writes == nil {
		writes = diag.programWrites(b, found)
		diag.userWriter = diag.noteWriters(writes, b.Header().Schema.Systems, found)
	}
	d.Cause = d.likeliestCause()
	if bothLoad {
		d.Cause, err = diag.findCause(true, bothReproduce)
	}
	diag.listUserWriterFirst(writes, found)
	return err
}

// likeliestCause guesses the cause from the listed changes alone. It is used when one of the traces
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
