package replay

import (
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// repeatTicks is how far past a divergence two runs are compared with each
	// other. A system that errs one time in eight is sure to show it by then.
	repeatTicks = 300
	// inputsBefore is how many ticks with input a report shows, and inputsWindow how far back it looks for them.
	inputsBefore = 5
	inputsWindow = 600
)

// inquiry works out a divergence by experiment: it plays the stretch again with
// one thing changed at a time.
type inquiry struct {
	ctx     context.Context
	reader  *trace.Reader
	options Options
	with    cast
	d       *Divergence

	found   *state.Hashes // that with gave at the divergence, if it was played from the start
	skipped bool          // it was found after a restore or a seek
}

// explain completes the divergence at which a checker has stopped. It plays that checker's world on.
func explain(ctx context.Context, d *Divergence, c *checker, with cast, opts Options) error {
	opts.Progress, opts.Profile = nil, false
	q := inquiry{ctx: ctx, reader: c.reader, options: opts, with: with, d: d}
	d.compareVersions(c.pairing.expected, c.pairing.actual)
	if c.inputs != nil {
		if err := d.compareInputs(&recorded{reader: c.reader}, c.inputs, d.Tick); err != nil {
			return err
		}
	}
	reference, reproduces, err := q.attempt(recordedCast(c.reader))
	if err != nil {
		return err
	}
	var expected *state.Frame
	if reference != nil {
		defer reference.close()
		if reproduces && reference.pairing.same && d.Unmet == nil {
			expected = reference.world.Frame()
		}
	}
	if q.skipped = c.skipped; !c.skipped && d.Unmet == nil {
		q.found = new(c.world.Hashes())
	}
	if d.Unmet != nil {
		d.Systems = []string{d.Unmet.System}
	} else if err := q.values(c, expected); err != nil {
		return err
	}
	d.compareScenes(c.reader.Header().Bundle, with.bundle, d.Differences)
	if d.Cause, err = q.cause(reference != nil, reproduces); err != nil {
		return err
	}
	d.Inputs, err = lastInputs(c.reader, d.Tick)
	return err
}

// attempt plays the trace from its start with a cast, and reports whether all
// is as recorded up to and with the divergence. The checker is nil where the
// cast cannot be loaded, and otherwise the caller closes it.
func (q *inquiry) attempt(with cast) (c *checker, agrees bool, err error) {
	if c, err = newChecker(q.ctx, q.reader, with, q.options); err != nil {
		return nil, false, q.ctx.Err()
	}
	c.restores = false
	result, err := c.verify(stretch{last: min(q.d.Tick, q.reader.Ending().Tick), closes: q.d.Unmet != nil}, q.options)
	if err != nil {
		c.close()
		return nil, false, err
	}
	return c, result.Divergence == nil && (result.Failure == nil || result.Reproduced), nil
}

func (q *inquiry) agrees(with cast) (bool, error) {
	c, agrees, err := q.attempt(with)
	if c != nil {
		c.close()
	}
	return agrees, err
}

// cause takes whether the trace's own cast can be loaded, and whether it plays as recorded.
func (q *inquiry) cause(loads, reproduces bool) (Cause, error) {
	d, r := q.d, q.reader
	if reproduces && len(d.Input) > 0 {
		if agrees, err := q.agrees(cast{bundle: q.with.bundle, systems: q.with.systems}); agrees || err != nil {
			return InputsChanged, err
		}
	}
	if reproduces && len(d.Version) > 0 {
		old := recordedCast(r)
		for _, change := range d.Version {
			if i := slices.IndexFunc(old.systems, func(s state.System) bool { return s.Name == change.System }); i >= 0 {
				old.systems[i].Version = change.Actual
			}
		}
		if agrees, err := q.agrees(old); !agrees || err != nil {
			return VersionChanged, err
		}
	}
	if repeats, err := q.repeats(); !repeats || err != nil {
		return NotRepeatable, err
	}
	switch {
	case reproduces && q.skipped:
		return UnsavedState, nil
	case (reproduces || !loads) && d.SceneChanged > 0:
		return SceneChanged, nil
	case d.leadChangedVersion():
		return VersionChanged, nil
	}
	return BehaviourChanged, nil
}

// leadChangedVersion reports whether a new version can account for the first
// system that differs. One system's new version excuses no other's new bits.
func (d *Divergence) leadChangedVersion() bool {
	return slices.ContainsFunc(d.Version, func(c VersionChange) bool {
		return len(d.Systems) == 0 || slices.Contains([]string{c.System, state.OwnerScene, state.OwnerRuntime}, d.Systems[0]) || c.System == state.OwnerRuntime
	})
}

// repeats reports whether two more runs from the start, on different numbers of
// workers, agree with each other and with what was found.
func (q *inquiry) repeats() (bool, error) {
	var runs [2]*checker
	for i, workers := range [2]int{q.options.Workers, otherWorkers(q.options.Workers)} {
		opts := q.options
		opts.Workers = workers
		run, err := newChecker(q.ctx, q.reader, q.with, opts)
		if err != nil {
			return false, err
		}
		defer run.close()
		if run.cursor, err = cursorAt(q.reader, 0); err != nil {
			return false, err
		}
		runs[i] = run
	}
	for tick := int64(0); ; tick++ {
		hashes := runs[0].world.Hashes()
		if hashes != runs[1].world.Hashes() || tick == q.d.Tick && q.found != nil && hashes != *q.found {
			return false, nil
		}
		if tick == min(q.d.Tick+repeatTicks, q.reader.Ending().Tick) {
			return true, nil
		}
		first, err := runs[0].coast()
		second, otherErr := runs[1].coast()
		if err = errors.Join(err, otherErr); err != nil || !first || !second {
			return first == second, err
		}
	}
}

func otherWorkers(workers int) int {
	if workers == 1 {
		return 2
	}
	return 1
}

// coast takes one step without comparing, and reports whether it reached the next tick.
func (c *checker) coast() (bool, error) {
	if c.world.Failure() != nil || c.world.Tick() == c.reader.Ending().Tick {
		return false, nil
	}
	if err := c.step(); !c.world.Whole() || err != nil && c.world.Failure() == nil {
		if c.world.Failure() != nil {
			err = nil
		}
		return false, err
	}
	return true, advance(c.cursor)
}

// values names the systems and fields, and lists the values at the first tick
// at which both sides can be had. expected is the recorded side, if it could be played.
func (q *inquiry) values(c *checker, expected *state.Frame) (err error) {
	d := q.d
	suspects := c.pairing.suspects(c.sides())
	for more := true; more && expected == nil; {
		if expected, err = c.cursor.Frame(); err != nil {
			return err
		}
		if expected == nil && q.reader.Header().Detail != trace.Hashes {
			more, err = c.coast()
		} else {
			more = false
		}
		if err != nil {
			return err
		}
	}
	d.describe(c.pairing, suspects, expected, c.world.Frame())
	return nil
}

// describe fills in what differs, from the marks and, unless expected is nil, from two frames.
func (d *Divergence) describe(p *pairing, suspects []suspect, expected, actual *state.Frame) {
	if expected != nil {
		contrast := contrastFrames(p, expected, actual)
		d.ValuesTick, d.Differing, d.Differences = new(expected.Tick), contrast.count, contrast.differences()
		if expected.Tick == d.Tick && contrast.count > 0 { // values are surer than marks, where there are any
			unseen := slices.DeleteFunc(suspects, func(s suspect) bool {
				return expected.Column(s.field.Owner, s.field.Name) != nil && actual.Column(s.field.Owner, s.field.Name) != nil
			})
			suspects = slices.Concat(contrast.suspects, unseen)
		}
	}
	for _, s := range inRunOrder(suspects, p.actual) {
		if !slices.Contains(d.Systems, s.system) {
			d.Systems = append(d.Systems, s.system)
		}
		if name := s.field.ShortName(); !slices.Contains(d.Fields, name) {
			d.Fields = append(d.Fields, name)
		}
	}
}

// lastInputs returns the last few inputs of the steps that lead to a tick.
func lastInputs(r *trace.Reader, tick int64) ([]TimedInput, error) {
	inputs, from := []TimedInput{}, &recorded{reader: r}
	for at := max(tick-inputsWindow, 0); at < tick; at++ {
		in, err := from.at(at)
		if err != nil {
			return nil, err
		}
		if in.Empty() {
			continue
		}
		kept := TimedInput{Tick: at, Input: state.Input{Samples: slices.Clone(in.Samples)}}
		for _, c := range in.Commands {
			kept.Commands = append(kept.Commands, printable(c))
		}
		inputs = append(inputs[max(len(inputs)-inputsBefore+1, 0):], kept)
	}
	return inputs, nil
}
