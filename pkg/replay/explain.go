package replay

import (
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// repeatTicks is how far past a divergence two runs are compared with each other. A system that is
	// nondeterministic in one tick out of eight is practically certain to show it by then.
	repeatTicks = 300
	// A report shows the last inputsBefore ticks that have input, and searches inputsWindow ticks back
	// for them.
	inputsBefore = 5
	inputsWindow = 600
)

// diagnosis finds the cause of a divergence by experiment: it replays the trace with one thing
// changed at a time.
type diagnosis struct {
	ctx        context.Context
	reader     *trace.Reader
	options    Options
	config     runConfig
	divergence *Divergence

	foundHashes *state.Hashes // what config gave at the divergence, or nil unless it was played from tick 0
	afterJump   bool          // the divergence was found after a restore or a seek
}

// explain fills in the divergence at which a checker has stopped. It may step that checker's world
// further.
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
	diag.afterJump = c.jumped
	if !c.jumped && d.Unmet == nil {
		diag.foundHashes = new(c.world.Hashes())
	}
	if d.Unmet != nil {
		d.Systems = []string{d.Unmet.System}
	} else if err := diag.describeValues(c, expected); err != nil {
		return err
	}
	d.compareScenes(c.reader.Header().Bundle, config.bundle, d.Differences)
	d.Cause, err = diag.findCause(reference != nil, reproduces)
	if err != nil {
		return err
	}
	d.Inputs, err = lastInputs(c.reader, d.Tick)
	return err
}

// rerun plays the trace from tick 0 with a configuration, and reports whether it matches the
// recording up to and including the tick of the divergence. The checker is nil if the configuration
// cannot be loaded. Otherwise the caller closes it.
func (diag *diagnosis) rerun(config runConfig) (c *checker, agrees bool, err error) {
	c, err = newChecker(diag.ctx, diag.reader, config, diag.options)
	if err != nil {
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

// findCause tests the possible causes in turn. loads says whether the recorded configuration can be
// loaded, and reproduces whether it still matches the recording.
func (diag *diagnosis) findCause(loads, reproduces bool) (Cause, error) {
	d, r := diag.divergence, diag.reader
	// The inputs are the cause if today's scene matches the trace when it gets the recorded inputs.
	if reproduces && len(d.Input) > 0 {
		agrees, err := diag.rerunAgrees(runConfig{bundle: diag.config.bundle, systems: diag.config.systems})
		if agrees || err != nil {
			return InputsChanged, err
		}
	}
	// The versions are the cause if the recorded scene stops matching when it gets today's versions.
	if reproduces && len(d.Version) > 0 {
		old := recordedConfig(r)
		for _, change := range d.Version {
			if i := slices.IndexFunc(old.systems, func(s state.System) bool { return s.Name == change.System }); i >= 0 {
				old.systems[i].Version = change.Actual
			}
		}
		agrees, err := diag.rerunAgrees(old)
		if !agrees || err != nil {
			return VersionChanged, err
		}
	}
	repeats, err := diag.isRepeatable()
	if !repeats || err != nil {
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

// versionExplains reports whether a changed version can account for the first system that differs.
// A new version of one system does not explain a difference in another.
func (d *Divergence) versionExplains() bool {
	return slices.ContainsFunc(d.Version, func(c VersionChange) bool {
		return len(d.Systems) == 0 || slices.Contains([]string{c.System, state.OwnerScene, state.OwnerRuntime}, d.Systems[0]) || c.System == state.OwnerRuntime
	})
}

// isRepeatable plays two more runs from tick 0, with different numbers of workers. It reports
// whether they agree with each other and with the run that diverged.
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
		run.cursor, err = cursorAt(diag.reader, 0)
		if err != nil {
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

// stepUnchecked takes one step without comparing, and reports whether it reached the next tick.
func (c *checker) stepUnchecked() (bool, error) {
	if c.world.Failure() != nil || c.world.Tick() == c.reader.Ending().Tick {
		return false, nil
	}
	err := c.step()
	if !c.world.Whole() || err != nil && c.world.Failure() == nil {
		if c.world.Failure() != nil {
			err = nil
		}
		return false, err
	}
	return true, advance(c.cursor)
}

// describeValues names the systems and fields that differ, and lists the values at the first tick
// at which the state of both runs is available. expected is the recorded state at the divergence,
// if a replay could reproduce it. If it is nil, the world is stepped on to the trace's next stored
// frame.
func (diag *diagnosis) describeValues(c *checker, expected *state.Frame) (err error) {
	d := diag.divergence
	changed := c.schemas.changed(c.bothHashes())
	for more := true; more && expected == nil; {
		expected, err = c.cursor.Frame()
		if err != nil {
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

// describe fills in what differs. It uses the fields whose marks changed and, unless expected is
// nil, the values in the two frames.
func (d *Divergence) describe(p *schemaMatch, changed []changedField, expected, actual *state.Frame) {
	if expected != nil {
		diff := diffFrames(p, expected, actual)
		d.ValuesTick = new(expected.Tick)
		d.Differing, d.Differences = diff.count, diff.differences()
		if expected.Tick == d.Tick && diff.count > 0 { // values are more reliable than 2-byte marks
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
	inputs := []TimedInput{}
	from := &traceInputs{reader: r}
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
