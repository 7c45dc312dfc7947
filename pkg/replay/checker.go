package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// cast is what a trace is played with.
type runConfig struct {
	bundle  *scene.Bundle
	systems []state.System // nil for those that the bundle asks for
	// inputs, unless nil, gives the inputs in place of the trace.
	inputs func(*runtime.World) (inputSource, error)
}

func recordedConfig(r *trace.Reader) runConfig {
	// Never nil, since a trace of no systems is played with none.
	return runConfig{bundle: r.Header().Bundle, systems: append([]state.System{}, r.Header().Schema.Systems...)}
}

// errDiverged stops a checker at a tick that differs from the trace's.
const errDiverged = sentinel("the run differs from the trace")

type sentinel string

func (s sentinel) Error() string { return string(s) }

// checker plays a world beside a trace and compares every tick. Between calls
// the cursor, unless it is nil, is at the world's tick.
type checker struct {
	reader  *trace.Reader
	world   *runtime.World
	schemas *schemaMatch
	inputs  inputSource // nil for the trace's
	cursor  *trace.Cursor
	checked int64

	// restores says that the trace's checkpoints may be used.
	canRestore bool
	jumped     bool // the world did not get to its tick by playing all those before
	onTick     func()
	// seeks says that the world is only on its way somewhere, so the frames between
	// checkpoints are not decoded where the hashes can decide.
	seeking bool

	sameActions bool
	filtered    []state.Sample
}

func newChecker(ctx context.Context, r *trace.Reader, config runConfig, opts Options) (*checker, error) {
	if version := r.Header().Schema.Version; version > runtime.Version {
		return nil, fault.New(fault.Trace, "the trace needs version %d of the runtime, and this program has version %d", version, runtime.Version).Hintf("upgrade lsd")
	}
	w, err := opts.load(ctx, config.bundle, config.systems)
	if err != nil {
		return nil, err
	}
	c := &checker{reader: r, world: w, schemas: matchSchemas(r.Header().Schema, w.Schema()), onTick: func() {}}
	c.sameActions = slices.Equal(r.Header().Schema.Actions, w.Schema().Actions)
	c.canRestore = config.bundle == r.Header().Bundle && config.inputs == nil && restorable(r.Header().Schema, w.Schema())
	if config.inputs != nil {
		if c.inputs, err = config.inputs(w); err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	return c, nil
}

// restorable reports whether a recorded checkpoint holds all that a world needs.
func restorable(recorded, today *state.Schema) bool {
	missing := func(f state.Field) bool {
		i, found := recorded.Index(f.Owner, f.Name)
		return f.Saved() && (!found || !recorded.Fields[i].Saved() || !recorded.Fields[i].Layout.Matches(f.Layout))
	}
	dropped := func(a state.Action) bool { return !slices.Contains(today.Actions, a) }
	return !slices.ContainsFunc(today.Fields, missing) && !slices.ContainsFunc(recorded.Actions, dropped)
}

func (c *checker) close() { _ = c.world.Close() } // what a system's closing says changes no verdict

// seek brings the world to a tick by the shortest way, and compares each tick that it plays.
func (c *checker) seek(tick int64) error {
	if err := c.jumpTowards(tick); err != nil {
		return err
	}
	return c.playTo(tick)
}

// approach puts the world at the latest tick, not after the given one, that it
// can reach without playing.
func (c *checker) jumpTowards(tick int64) error {
	from, stored := c.reader.Checkpoint(tick)
	if stored = stored && c.canRestore && from > 0; !stored {
		from = 0
	}
	if now := c.world.Tick(); c.cursor != nil && c.world.Failure() == nil && from <= now+1 && now <= tick {
		from, stored = c.world.Tick(), false
	} else {
		c.cursor = nil
	}
	switch canSeek := c.canRestore && c.world.Pure() && c.reader.Ending().Commands == 0; {
	case canSeek && tick-from > trace.DefaultCheckpointEvery:
		return c.jumpTo(tick, false)
	case c.cursor != nil:
		return nil
	}
	return c.jumpTo(from, stored)
}

// start puts cursor and world at a tick, from its checkpoint or by a seek, and compares it.
func (c *checker) jumpTo(tick int64, checkpoint bool) (err error) {
	if c.cursor, err = cursorAt(c.reader, tick); err != nil {
		return err
	}
	if c.jumped = tick > 0; checkpoint {
		var frame *state.Frame
		if frame, err = c.cursor.Frame(); err == nil {
			err = c.restore(frame)
		}
	} else if tick > 0 || c.checked > 0 {
		err = c.world.SeekTo(tick)
	}
	if err != nil && (!c.world.Whole() || c.world.Failure() == nil) { // after a failed check the tick is whole
		return err
	}
	return c.compare()
}

func (c *checker) restore(frame *state.Frame) error {
	if frame == nil || frame.Rehash() != c.cursor.Record().Hashes {
		return errStoredState(c.cursor.Record().Tick)
	}
	return c.world.Restore(frame)
}

func cursorAt(r *trace.Reader, tick int64) (*trace.Cursor, error) {
	cursor, err := r.From(tick)
	if err == nil {
		err = advance(cursor)
	}
	return cursor, err
}

// advance moves a cursor to a tick that the trace's ending says it has.
func advance(cursor *trace.Cursor) error {
	if cursor.Next() {
		return nil
	}
	if err := cursor.Err(); err != nil {
		return err
	}
	return fault.New(fault.Trace, "the trace stops short of its own end")
}

// playTo plays on to a tick. It returns errDiverged with the world at the tick
// that differs, and a failure of the run as it is, once its tick has been compared.
func (c *checker) playTo(tick int64) error {
	for c.world.Tick() < tick {
		err := c.step()
		if c.world.Tick() == c.cursor.Record().Tick {
			return err
		}
		if err := advance(c.cursor); err != nil {
			return err
		}
		if differs := c.compare(); differs != nil || err != nil {
			return cmp.Or(differs, err)
		}
		c.onTick()
	}
	return nil
}

func (c *checker) step() error {
	if c.inputs == nil && c.sameActions {
		return c.world.Step(c.cursor.Record().Input)
	}
	in, err := c.input()
	if err != nil {
		return err
	}
	return c.world.Step(in)
}

// input returns what drives the next step. Recorded samples that nothing reads
// today are left out; the seats' state then shows the difference.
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

func (c *checker) compare() error {
	c.checked++
	if same := c.schemas.sameFields && c.cursor.Record().Hashes == c.world.Hashes(); !same && !c.schemas.hashesAgree(c.bothHashes()) {
		return errDiverged
	}
	if c.seeking && c.schemas.sameFields && !c.atCheckpoint() {
		return nil
	}
	stored, err := c.cursor.Frame()
	switch {
	case err != nil || stored == nil || c.schemas.framesAgree(stored, c.world.Frame()):
		return err
	case c.schemas.sameFields:
		return errStoredState(c.world.Tick())
	}
	return errDiverged
}

func (c *checker) atCheckpoint() bool {
	at, stored := c.reader.Checkpoint(c.world.Tick())
	return stored && at == c.world.Tick()
}

// forged is the error for stored state that is not what its tick's hashes say.
func errStoredState(tick int64) error {
	return fault.New(fault.Trace, "the stored state of tick %d is missing or does not have that tick's hashes", tick).
		Hintf("a system wrote through a slice that it had kept, which `lsd selftest` would name, or the trace was changed")
}
