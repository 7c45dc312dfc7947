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
type diagnosis struct {
	ctx        context.Context
	reader     *trace.Reader
	options    Options
	config     runConfig
	divergence *Divergence

	foundHashes *state.Hashes // that with gave at the divergence, if it was played from the start
	afterJump   bool          // it was found after a restore or a seek
}

// explain completes the divergence at which a checker has stopped. It plays that checker's world on.
func explain(ctx context.Context, d *Divergence, c *checker, config runConfig, opts Options) error {
	opts.Progress, opts.Profile = nil, false
	diag := diagnosis{ctx: ctx, reader: c.reader, options: opts, config: config, divergence: d}
	d.compareVersions(c.schemas.expected, c.schemas.actual)
	if c.inputs != nil {
		if err := d.compareInputs(&traceInputs{reader: c.reader}, c.inputs, d.Tick); err != nil {
			return err
		}
	}
	reference, reproduces, err := diag.rerun(recordedConfig(c.reader))
	if err != nil {
		return err
	}
	var expected *state.Frame
	if reference != nil {
		defer reference.close()
		if reproduces && reference.schemas.sameFields && d.Unmet == nil {
			expected = reference.world.Frame()
		}
	}
	if diag.afterJump = c.jumped; !c.jumped && d.Unmet == nil {
		diag.foundHashes = new(c.world.Hashes())
	}
	if d.Unmet != nil {
		d.Systems = []string{d.Unmet.System}
	} else if err := diag.describeValues(c, expected); err != nil {
		return err
	}
	d.compareScenes(c.reader.Header().Bundle, config.bundle, d.Differences)
	if d.Cause, err = diag.findCause(reference != nil, reproduces); err != nil {
		return err
	}
	d.Inputs, err = lastInputs(c.reader, d.Tick)
	return err
}

// attempt plays the trace from its start with a cast, and reports whether all
// is as recorded up to and with the divergence. The checker is nil where the
// cast cannot be loaded, and otherwise the caller closes it.
func (diag *diagnosis) rerun(config runConfig) (c *checker, agrees bool, err error) {
	if c, err = newChecker(diag.ctx, diag.reader, config, diag.options); err != nil {
		return nil, false, diag.ctx.Err()
	}
	c.canRestore = false
	result, err := c.verify(tickRange{last: min(diag.divergence.Tick, diag.reader.Ending().Tick), atEnding: diag.divergence.Unmet != nil}, diag.options)
	if err != nil {
		c.close()
		return nil, false, err
	}
	return c, result.Divergence == nil && (result.Failure == nil || result.Reproduced), nil
}

func (diag *diagnosis) rerunAgrees(config runConfig) (bool, error) {
	c, agrees, err := diag.rerun(config)
	if c != nil {
		c.close()
	}
	return agrees, err
}

// cause takes whether the trace's own cast can be loaded, and whether it plays as recorded.
func (diag *diagnosis) findCause(loads, reproduces bool) (Cause, error) {
	d, r := diag.divergence, diag.reader
	if reproduces && len(d.Input) > 0 {
		if agrees, err := diag.rerunAgrees(runConfig{bundle: diag.config.bundle, systems: diag.config.systems}); agrees || err != nil {
			return InputsChanged, err
		}
	}
	if reproduces && len(d.Version) > 0 {
		old := recordedConfig(r)
		for _, change := range d.Version {
			if i := slices.IndexFunc(old.systems, func(s state.System) bool { return s.Name == change.System }); i >= 0 {
				old.systems[i].Version = change.Actual
			}
		}
		if agrees, err := diag.rerunAgrees(old); !agrees || err != nil {
			return VersionChanged, err
		}
	}
	if repeats, err := diag.isRepeatable(); !repeats || err != nil {
		return NotRepeatable, err
	}
	switch {
	case reproduces && diag.afterJump:
		return UnsavedState, nil
	case (reproduces || !loads) && d.SceneChanged > 0:
		return SceneChanged, nil
	case d.versionExplains():
		return VersionChanged, nil
	}
	return BehaviourChanged, nil
}

// leadChangedVersion reports whether a new version can account for the first
// system that differs. One system's new version excuses no other's new bits.
func (d *Divergence) versionExplains() bool {
	return slices.ContainsFunc(d.Version, func(c VersionChange) bool {
		return len(d.Systems) == 0 || slices.Contains([]string{c.System, state.OwnerScene, state.OwnerRuntime}, d.Systems[0]) || c.System == state.OwnerRuntime
	})
}

// repeats reports whether two more runs from the start, on different numbers of
// workers, agree with each other and with what was found.
func (diag *diagnosis) isRepeatable() (bool, error) {
	var runs [2]*checker
	for i, workers := range [2]int{diag.options.Workers, otherWorkers(diag.options.Workers)} {
		opts := diag.options
		opts.Workers = workers
		run, err := newChecker(diag.ctx, diag.reader, diag.config, opts)
		if err != nil {
			return false, err
		}
		defer run.close()
		if run.cursor, err = cursorAt(diag.reader, 0); err != nil {
			return false, err
		}
		runs[i] = run
	}
	for tick := int64(0); ; tick++ {
		hashes := runs[0].world.Hashes()
		if hashes != runs[1].world.Hashes() || tick == diag.divergence.Tick && diag.foundHashes != nil && hashes != *diag.foundHashes {
			return false, nil
		}
		if tick == min(diag.divergence.Tick+repeatTicks, diag.reader.Ending().Tick) {
			return true, nil
		}
		first, err := runs[0].stepUnchecked()
		second, otherErr := runs[1].stepUnchecked()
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
func (c *checker) stepUnchecked() (bool, error) {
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
func (diag *diagnosis) describeValues(c *checker, expected *state.Frame) (err error) {
	d := diag.divergence
	changed := c.schemas.changed(c.bothHashes())
	for more := true; more && expected == nil; {
		if expected, err = c.cursor.Frame(); err != nil {
			return err
		}
		if expected == nil && diag.reader.Header().Detail != trace.Hashes {
			more, err = c.stepUnchecked()
		} else {
			more = false
		}
		if err != nil {
			return err
		}
	}
	d.describe(c.schemas, changed, expected, c.world.Frame())
	return nil
}

// describe fills in what differs, from the marks and, unless expected is nil, from two frames.
func (d *Divergence) describe(p *schemaMatch, changed []changedField, expected, actual *state.Frame) {
	if expected != nil {
		diff := diffFrames(p, expected, actual)
		d.ValuesTick, d.Differing, d.Differences = new(expected.Tick), diff.count, diff.differences()
		if expected.Tick == d.Tick && diff.count > 0 { // values are surer than marks, where there are any
			unseen := slices.DeleteFunc(changed, func(s changedField) bool {
				return expected.Column(s.field.Owner, s.field.Name) != nil && actual.Column(s.field.Owner, s.field.Name) != nil
			})
			changed = slices.Concat(diff.changed, unseen)
		}
	}
	for _, s := range inRunOrder(changed, p.actual) {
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
	inputs, from := []TimedInput{}, &traceInputs{reader: r}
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
			kept.Commands = append(kept.Commands, withJSONPayload(c))
		}
		inputs = append(inputs[max(len(inputs)-inputsBefore+1, 0):], kept)
	}
	return inputs, nil
}
