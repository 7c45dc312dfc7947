package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Player returns the state of a trace at any tick, in any order. It uses the state that the trace
// stores if that is enough. Otherwise it plays from the previous checkpoint and compares every tick
// on the way.
type Player struct {
	ctx            context.Context
	reader         *trace.Reader
	options        Options
	missingSystems []string
	checker        *checker
	cursor         *trace.Cursor
	frame          state.Frame // the world's columns, in the trace's schema
}

// NewPlayer returns a player, which the caller closes. It loads no world until one is needed.
func NewPlayer(ctx context.Context, r *trace.Reader, opts Options) *Player {
	p := &Player{ctx: ctx, reader: r, options: opts}
	for _, s := range r.Header().Schema.Systems {
		if r.Header().Settings.Imported || !opts.Registry.Plays(r.Header().Bundle, s.Name) {
			p.missingSystems = append(p.missingSystems, s.Name)
		}
	}
	return p
}

// Lacks returns the trace's systems that the registry does not have. If there are any, the player
// can return only the ticks that the trace stores.
func (p *Player) Lacks() []string { return slices.Clone(p.missingSystems) }

// CannotPlay says why the player can return only the ticks that the trace stores, with a hint. It
// returns nil if the player can play the other ticks too.
func (p *Player) CannotPlay() *fault.Error {
	switch {
	case p.missingSystems == nil:
		return nil
	case isProgram(p.reader.Header().Bundle, p.missingSystems[0]):
		return fault.New(fault.Trace, "only a manifest on disk starts the program %s", p.missingSystems[0]).Hintf("record with --detail frames")
	}
	return fault.New(fault.Trace, "this program lacks the system %q", p.missingSystems[0]).
		Hintf("use the program that recorded it, or record with --detail frames")
}

// Stores reports whether the trace holds state at a tick.
func (p *Player) Stores(tick int64) bool {
	at, ok := p.reader.Checkpoint(tick)
	return ok && at == tick || p.reader.Header().Detail == trace.Frames
}

// NextStored returns the first tick at or after the given one at which the trace holds state. It
// returns false if there is none.
func (p *Player) NextStored(tick int64) (int64, bool) {
	end, every := p.reader.Ending().Tick, p.reader.Header().CheckpointEvery
	tick = max(tick, firstTick(p.reader))
	if !p.Stores(tick) {
		tick = min((tick/every+1)*every, max(end, tick))
	}
	return tick, tick <= end && p.Stores(tick)
}

// Frame returns the state at a tick. The frame is read-only and valid until the next call. It has
// the trace's schema and holds the [state.Field.Framed] fields, except those that today's systems
// no longer declare.
func (p *Player) Frame(tick int64) (*state.Frame, error) {
	if err := cmp.Or(p.ctx.Err(), p.checkTick(tick)); err != nil {
		return nil, err
	}
	playing := p.checker != nil && p.checker.cursor != nil && p.checker.world.Tick() == tick-1
	if p.Stores(tick) && !playing {
		return p.storedFrame(tick)
	}
	return p.Played(tick)
}

// Played is like [Player.Frame], but always plays, so that the frame also holds
// the derived fields and the systems' own tables.
func (p *Player) Played(tick int64) (*state.Frame, error) {
	w, err := p.World(tick)
	if err != nil {
		return nil, err
	}
	live, h := w.Frame(), p.reader.Header()
	if p.frame.Columns == nil {
		p.frame = state.Frame{Bundle: h.Bundle, Schema: h.Schema}
		for _, f := range h.Schema.Fields {
			p.frame.Columns = append(p.frame.Columns, columnOf(live, &f))
		}
	}
	p.frame.Tick, p.frame.Hashes = tick, p.checker.cursor.Record().Hashes
	return &p.frame, nil
}

// World returns a world at a tick. The world is read-only and valid until the next call.
func (p *Player) World(tick int64) (*runtime.World, error) {
	if err := p.checkTick(tick); err != nil {
		return nil, err
	}
	if why := p.CannotPlay(); why != nil {
		return nil, fault.New(fault.Trace, "the trace does not store tick %d, and %s to play it", tick, why.Message).
			Hintf("it stores %s; for other ticks %s", p.StoredTicks(), why.Hint)
	}
	if p.checker == nil {
		config := recordedConfig(p.reader)
		config.ignoreGone = true
		c, err := newChecker(p.ctx, p.reader, config, p.options)
		if err != nil {
			return nil, err
		}
		c.seeking = true
		p.checker = c
	}
	w := p.checker.world
	err := p.checker.seek(tick)
	if err == nil || w.Failure() != nil && w.Whole() && w.Tick() == tick && !errors.Is(err, errDiverged) {
		return w, nil
	}
	p.checker.cursor = nil
	if errors.Is(err, errDiverged) {
		err = fault.New(fault.Trace, "tick %d does not play as it was recorded", w.Tick()).Hintf("`lsd replay --seek %d` says why", tick)
	}
	return nil, err
}

// StoredTicks describes the ticks at which the trace holds state, as a phrase for messages.
func (p *Player) StoredTicks() string {
	h := p.reader.Header()
	last, _ := p.reader.Checkpoint(p.reader.Ending().Tick)
	switch {
	case h.Detail == trace.Frames:
		return "every tick"
	case h.Detail == trace.Hashes:
		return "no tick's state"
	case last == h.FirstTick:
		return fmt.Sprintf("tick %d", last)
	case last <= h.FirstTick+h.CheckpointEvery:
		return fmt.Sprintf("ticks %d and %d", h.FirstTick, last)
	}
	return fmt.Sprintf("tick %d, one tick in every %d, and tick %d", h.FirstTick, h.CheckpointEvery, last)
}

// Close closes the world, if one was loaded. The reader stays open.
func (p *Player) Close() error {
	if p.checker == nil {
		return nil
	}
	return p.checker.world.Close()
}

func (p *Player) checkTick(tick int64) error {
	if tick < 0 {
		return fault.New(fault.Usage, "there is no tick %d", tick)
	}
	_, err := TickOf(p.reader, scene.Tick(tick))
	return err
}

func (p *Player) storedFrame(tick int64) (_ *state.Frame, err error) {
	if p.cursor == nil || tick < p.cursor.Record().Tick || tick-p.cursor.Record().Tick > p.reader.Header().CheckpointEvery {
		p.cursor, err = cursorAt(p.reader, tick)
	}
	for err == nil && p.cursor.Record().Tick < tick {
		err = advance(p.cursor)
	}
	var frame *state.Frame
	if err == nil {
		frame, err = recording.StoredFrame(p.cursor)
	}
	if err == nil && frame == nil {
		err = recording.ErrStoredState(tick)
	}
	if err != nil {
		p.cursor = nil
	}
	return frame, err
}
