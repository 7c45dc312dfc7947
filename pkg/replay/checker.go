package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// runConfig is the scene, the systems and the inputs that a trace is replayed with.
type runConfig struct {
	bundle  *scene.Bundle
	systems []state.System // nil means the systems that the bundle asks for
	// asRecorded says that bundle is the trace's scene, so that the trace's checkpoints fit it.
	asRecorded bool
	// inputs, if not nil, replaces the trace's inputs.
	inputs func(*runtime.World) (inputSource, error)
	// compare is how close the run must be. The zero value asks for the same bits.
	compare scene.Compare
	// ignoreGone lets the run agree although recorded fields are gone. It is for a [Player], which judges nothing.
	ignoreGone bool
}

// recordedConfig returns the configuration that a trace was recorded with.
func recordedConfig(r *trace.Reader) runConfig {
	// The list must not be nil: a trace that was recorded with no systems is replayed with none.
	return runConfig{bundle: r.Header().Bundle, systems: append([]state.System{}, r.Header().Schema.Systems...), asRecorded: true}
}

// errDiverged stops a checker at a tick that differs from the trace's.
const errDiverged = sentinel("the run differs from the trace")

type sentinel string

func (s sentinel) Error() string { return string(s) }

// checker steps a world alongside a trace and compares every tick. Between calls, the cursor is
// either nil or at the world's tick.
type checker struct {
	reader  *trace.Reader
	world   *runtime.World
	schemas *schemaMatch
	inputs  inputSource // nil means the trace's inputs
	cursor  *trace.Cursor
	checked int64 // how many ticks have been compared
	exact   bool  // all of them had the same bits

	resyncEvery int64
	ignoreGone  bool
	paired      []int // a buffer that sameBits reuses

	// canRestore says that the world may be restored from the trace's checkpoints.
	canRestore bool
	jumped     bool   // the world was restored or seeked, instead of playing every tick from the first
	onTick     func() // called after each step that matches the trace
	// seeking says that only the final tick is wanted. Stored frames between checkpoints are then not
	// decoded, as long as the hashes are enough to compare a tick.
	seeking bool

	sameActions bool           // the world declares the same actions as the trace
	filtered    []state.Sample // a buffer that input reuses
}

func newChecker(ctx context.Context, r *trace.Reader, config runConfig, opts Options) (*checker, error) {
	if err := checkPlayable(r); err != nil {
		return nil, err
	}
	if version := r.Header().Schema.Version; version > runtime.Version {
		return nil, fault.New(fault.Trace, "the trace needs version %d of the runtime, and this program has version %d", version, runtime.Version).Hintf("upgrade lsd")
	}
	w, err := opts.load(ctx, config.bundle, config.systems)
	if err != nil {
		return nil, err
	}
	c := &checker{reader: r, world: w, exact: true, resyncEvery: config.compare.Resync, ignoreGone: config.ignoreGone, onTick: func() {}}
	c.schemas = matchRuns(r.Header().Schema, w.Schema(), r.Header().Bundle, config.bundle)
	c.schemas.allow(config.compare)
	c.sameActions = slices.Equal(r.Header().Schema.Actions, w.Schema().Actions)
	c.canRestore = config.asRecorded && config.inputs == nil && w.Restorable() && restorable(r.Header().Schema, w.Schema())
	if config.compare.IsSet() && c.resyncEvery != r.Header().CheckpointEvery {
		c.canRestore = false // it would forgive the drift so far, which only a resync may do
	}
	if config.inputs != nil {
		c.inputs, err = config.inputs(w)
		if err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	if err := c.restoreFirstTick(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return c, nil
}

// restorable reports whether a recorded checkpoint holds all the state that today's world needs.
func restorable(recorded, today *state.Schema) bool {
	missing := func(f state.Field) bool {
		i, found := recorded.Index(f.Owner, f.Name)
		return f.Saved() && (!found || !recorded.Fields[i].Saved() || recorded.Fields[i].Extent != f.Extent ||
			!recorded.Fields[i].Layout.Matches(f.Layout))
	}
	dropped := func(a state.Action) bool { return !slices.Contains(today.Actions, a) }
	return !slices.ContainsFunc(today.Fields, missing) && !slices.ContainsFunc(recorded.Actions, dropped)
}

// close closes the world. An error from closing a system cannot change the result, so it is ignored.
func (c *checker) close() { _ = c.world.Close() }

// seek brings the world to a tick in as few steps as possible, and compares each tick that it
// plays.
func (c *checker) seek(tick int64) error {
	if err := c.jumpTowards(tick); err != nil {
		return err
	}
	return c.playTo(tick)
}

// jumpTowards moves the world as close to a tick as it can get without stepping, and never past it.
// It stays where it is if that is about as close, restores a checkpoint, or seeks a pure world
// directly.
func (c *checker) jumpTowards(tick int64) error {
	from, stored := c.reader.Checkpoint(tick)
	first := firstTick(c.reader)
	if !stored || !c.canRestore {
		from = first
	}
	stored = from > 0
	now := c.world.Tick()
	if c.cursor != nil && c.world.Failure() == nil && from <= now+1 && now <= tick {
		from = now
		stored = false
	} else {
		c.cursor = nil
	}
	canSeek := c.canRestore && c.world.Pure() && c.reader.Ending().Commands == 0 && first == 0
	switch {
	case canSeek && tick-from > trace.DefaultCheckpointEvery:
		return c.jumpTo(tick, false)
	case c.cursor != nil:
		return nil
	}
	return c.jumpTo(from, stored)
}

// jumpTo moves the cursor and the world to a tick, and compares that tick. It restores the tick's
// checkpoint if checkpoint is set, and seeks otherwise.
func (c *checker) jumpTo(tick int64, checkpoint bool) (err error) {
	c.cursor, err = cursorAt(c.reader, tick)
	if err != nil {
		return err
	}
	c.jumped = tick > firstTick(c.reader)
	if checkpoint {
		var frame *state.Frame
		frame, err = recording.CheckpointAt(c.cursor)
		if err == nil {
			err = c.world.Restore(frame)
		}
	} else if tick > 0 || c.checked > 0 {
		err = c.world.SeekTo(tick)
	}
	if err != nil && (!c.world.Whole() || c.world.Failure() == nil) { // a failed check still leaves a complete tick to compare
		return err
	}
	return c.compare()
}

func cursorAt(r *trace.Reader, tick int64) (*trace.Cursor, error) {
	cursor, err := r.From(tick)
	if err == nil {
		err = advance(cursor)
	}
	return cursor, err
}

// advance moves a cursor to the next tick, which must exist according to the trace's ending.
func advance(cursor *trace.Cursor) error {
	if cursor.Next() {
		return nil
	}
	if err := cursor.Err(); err != nil {
		return err
	}
	return fault.New(fault.Trace, "the trace stops short of its own end")
}

// playTo steps the world up to a tick. If a tick differs, it returns errDiverged and leaves the
// world at that tick. If the run fails, it compares the failing tick and then returns the failure
// unchanged.
func (c *checker) playTo(tick int64) error {
	for c.world.Tick() < tick {
		err := c.step()
		if c.world.Tick() == c.cursor.Record().Tick {
			return err
		}
		if err := advance(c.cursor); err != nil {
			return err
		}
		differs := c.compare()
		if differs != nil || err != nil {
			return cmp.Or(differs, err)
		}
		c.onTick()
	}
	return nil
}

func (c *checker) step() error {
	if err := c.resync(); err != nil {
		return err
	}
	if c.inputs == nil && c.sameActions {
		return c.world.Step(c.cursor.Record().Input)
	}
	in, err := c.input()
	if err != nil {
		return err
	}
	return c.world.Step(in)
}

// input returns the input of the next step. It leaves out recorded samples of actions that no
// system reads today. The difference then shows up in the state of the seats.
func (c *checker) input() (state.Input, error) {
	if c.inputs != nil {
		return c.inputs.at(c.world.Tick())
	}
	in := c.cursor.Record().Input
	if len(in.Samples) > 0 && !c.sameActions {
		c.filtered = slices.DeleteFunc(append(c.filtered[:0], in.Samples...), func(s state.Sample) bool { return c.world.CheckSample(s) != nil })
		in.Samples = c.filtered
	}
	return in, nil
}

func (c *checker) bothHashes() (expected, actual tickHashes) {
	record := c.cursor.Record()
	return tickHashes{record.Hashes, record.Marks}, tickHashes{c.world.Hashes(), c.world.Marks()}
}

// compare checks the world's tick against the trace: first the hashes, then the stored frame if
// there is one.
func (c *checker) compare() error {
	c.checked++
	match := c.schemas
	if !c.sameBits() {
		return c.compareInexact()
	}
	if c.seeking && match.sameFields && match.tolerance == nil && !c.atCheckpoint() {
		return nil
	}
	stored, err := c.cursor.Frame()
	switch {
	case err != nil || stored == nil:
		return err
	case match.framesAgree(stored, c.world.Frame()):
		match.countCompared(stored.Tick)
		return nil
	case match.sameFields:
		return recording.ErrStoredState(c.world.Tick())
	}
	return c.compareInexact()
}

// sameBits reports whether the world has all the recorded state, with the recorded hash.
func (c *checker) sameBits() bool {
	match := c.schemas
	if match.sameFields {
		return c.cursor.Record().Hashes == c.world.Hashes()
	}
	agree := match.pairsAgree(c.bothHashes())
	if len(match.fields) < len(match.named)+len(match.renames) { // state_hash covers a field that is gone
		return agree && c.ignoreGone
	}
	c.paired = c.paired[:0]
	for _, pair := range match.fields {
		c.paired = append(c.paired, pair[1])
	}
	return agree && c.world.HashOf(c.paired) == c.cursor.Record().Hashes.State
}

// compareInexact compares a tick whose bits differ.
func (c *checker) compareInexact() error {
	c.exact = false
	if c.schemas.tolerance == nil {
		return errDiverged
	}
	stored, err := recording.StoredFrame(c.cursor)
	if err != nil {
		return err
	}
	expected, actual := c.bothHashes()
	if !c.schemas.withinTolerance(expected, actual, stored, c.world.Frame()) {
		return errDiverged
	}
	return nil
}

func (c *checker) atCheckpoint() bool {
	at, stored := c.reader.Checkpoint(c.world.Tick())
	return stored && at == c.world.Tick()
}
