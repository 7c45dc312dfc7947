package replay

import (
	"context"
	"slices"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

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
