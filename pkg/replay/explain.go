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
	userWriter  string        // the first writer of what differs that did not come with lsd, or ""
}

// explain fills in the divergence at which a checker has stopped. It may step that checker's world
// further. last is the last tick that the checker was to compare.
func explain(ctx context.Context, d *Divergence, c *checker, config runConfig, last int64, opts Options) error {
	opts.Progress, opts.Profile = nil, false
	diag := diagnosis{ctx: ctx, reader: c.reader, options: opts, config: config, divergence: d}
	d.compareVersions(c.schemas.expected, c.schemas.actual)
	if c.inputs != nil {
		if err := d.compareInputs(&traceInputs{reader: c.reader}, c.inputs, c.reader, d.Tick); err != nil {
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
		if reproduces && reference.exact && reference.schemas.sameFields && !d.endsDifferently() {
			expected = reference.world.Frame()
		}
	}
	diag.afterJump = c.jumped
	if !c.jumped && !d.endsDifferently() && !config.compare.IsSet() {
		diag.foundHashes = new(c.world.Hashes())
	}
	var found evidence
	if d.Unmet != nil {
		d.Systems = []string{d.Unmet.System}
	} else if d.Closing == nil {
		found, err = diag.describeValues(c, expected)
	}
	if err != nil {
		return err
	}
	d.compareScenes(c.reader.Header().Bundle, config.bundle, d.Differences)
	writes, err := diag.findWrites(c.reader, config, found)
	if err != nil {
		return err
	}
	diag.userWriter = diag.noteWriters(writes, c.schemas.actual.Systems, found)
	d.Cause, err = diag.findCause(reference != nil, reproduces)
	if err != nil {
		return err
	}
	diag.listUserWriterFirst(writes, found)
	d.noteProgram(config.bundle)
	if reproduces && (d.Cause == SceneChanged || d.Cause == InputsChanged || d.Cause == VersionChanged) {
		d.CodeChange, err = reference.laterDivergence(last)
		if err != nil {
			return err
		}
	}
	d.Inputs, err = lastInputs(d.Tick, c.reader)
	return err
}

// laterDivergence plays the recorded configuration on to a tick, and returns where it stops matching,
// or nil. That shows a change of code which an earlier difference would otherwise hide.
func (c *checker) laterDivergence(last int64) (*CodeChange, error) {
	if c.world.Failure() != nil || c.world.Tick() >= last {
		return nil, nil
	}
	if err := c.playTo(last); !errors.Is(err, errDiverged) {
		return nil, ignoreFailure(c.world, err)
	}
	change := &CodeChange{Tick: c.world.Tick(), Systems: []string{}}
	for _, field := range inRunOrder(c.schemas.changed(c.bothHashes()), c.schemas.actual) {
		change.Systems = appendNew(change.Systems, field.writer())
	}
	return change, nil
}

// listUserWriterFirst names the user's system first where a change of code is the cause. The
// built-in systems are frozen, so what they did differently was asked of them.
func (diag *diagnosis) listUserWriterFirst(writes []write, found evidence) {
	d := diag.divergence
	if diag.userWriter != "" && (d.Cause == BehaviourChanged || d.Cause == VersionChanged && d.hasNewVersion(diag.userWriter)) {
		d.listFirst(diag.userWriter, writes, found)
	}
}

// rerun plays the trace from tick 0 with a configuration, and reports whether it matches the
// recording up to and including the tick of the divergence. The checker is nil if the configuration
// cannot be loaded. Otherwise the caller closes it.
func (diag *diagnosis) rerun(config runConfig) (c *checker, agrees bool, err error) {
	config.compare = diag.config.compare
	c, err = newChecker(diag.ctx, diag.reader, config, diag.options)
	if err != nil {
		return nil, false, diag.ctx.Err()
	}
	c.canRestore = false
	result, err := c.verify(tickRange{last: min(diag.divergence.Tick, diag.reader.Ending().Tick), atEnding: diag.divergence.endsDifferently()}, diag.options)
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
	case (reproduces || !loads) && d.SceneChanged > 0 && !diag.versionsChangedScene():
		return SceneChanged, nil
	case d.versionExplains() || d.hasNewVersion(diag.userWriter) || (reproduces || !loads) && diag.versionsChangedScene():
		return VersionChanged, nil
	}
	return BehaviourChanged, nil
}

func (d *Divergence) hasNewVersion(system string) bool {
	return slices.ContainsFunc(d.Version, func(c VersionChange) bool { return c.System == system })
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
		run, err := diag.startUnchecked(diag.reader, diag.config, opts)
		if err != nil {
			return false, err
		}
		defer run.close()
		runs[i] = run
	}
	a, b := runs[0].world, runs[1].world
	match := matchSchemas(a.Schema(), b.Schema(), diag.config.bundle)
	match.allow(diag.config.compare)
	for tick := a.Tick(); ; tick++ {
		hashes := a.Hashes()
		alike := hashes == b.Hashes() || match.tolerance != nil && match.withinTolerance(hashesOf(a), hashesOf(b), a.Frame(), b.Frame())
		if !alike || tick == diag.divergence.Tick && diag.foundHashes != nil && hashes != *diag.foundHashes {
			return false, nil
		}
		if tick == min(diag.divergence.Tick+repeatTicks, diag.reader.Ending().Tick) {
			return true, nil
		}
		first, err := runs[0].stepUnchecked()
		second, otherErr := runs[1].stepUnchecked()
		err = errors.Join(err, otherErr)
		if err != nil || !first || !second {
			return first == second, err
		}
	}
}

// startUnchecked returns a checker at the first tick that is ready for stepUnchecked. The caller closes it.
func (diag *diagnosis) startUnchecked(r *trace.Reader, config runConfig, opts Options) (*checker, error) {
	c, err := newChecker(diag.ctx, r, config, opts)
	if err != nil {
		return nil, err
	}
	c.cursor, err = cursorAt(r, firstTick(r))
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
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
		return false, ignoreClosing(err)
	}
	return true, advance(c.cursor)
}
