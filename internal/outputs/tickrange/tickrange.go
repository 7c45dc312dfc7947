// Package tickrange iterates over the ticks of a trace that --from, --to and --every
// select. If the program lacks one of the trace's systems, it cannot replay the
// trace. It then visits only the ticks that the trace stores, and returns a warning.
package tickrange

import (
	"context"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Range is a choice of ticks as a user gave it. From and To default to the trace's first and last tick.
type Range struct {
	From, To scene.Moment
	Every    int64
}

// Ticks is First and every Every-th tick after it, up to Last.
type Ticks struct{ First, Last, Every int64 }

// Of returns the ticks that the range chooses from a trace.
func (r Range) Of(reader *trace.Reader) (Ticks, error) {
	first, err := replay.TickOf(reader, r.From)
	if err != nil {
		return Ticks{}, err
	}
	last := reader.Ending().Tick
	if r.To.IsSet() {
		last = min(last, r.To.Floor(reader.Header().Bundle.Rate))
	}
	return r.Between(first, last)
}

// Between returns the range's ticks once its ends are known.
func (r Range) Between(first, last int64) (Ticks, error) {
	if r.Every < 1 || r.Every > scene.MaxTicks {
		return Ticks{}, fault.New(fault.Usage, "--every: expected a number of ticks from 1, found %d", r.Every).Hintf("1 takes every tick")
	}
	if last < first && first > 0 && !r.From.IsSet() {
		return Ticks{}, fault.New(fault.Usage, "--to is tick %d, and the trace starts at tick %d", last, first).Hintf("it holds only the end of its run")
	}
	if last < first {
		return Ticks{}, fault.New(fault.Usage, "--from is tick %d and --to is tick %d", first, last).Hintf("--to cannot come before --from")
	}
	return Ticks{first, last, r.Every}, nil
}

// Len returns the number of ticks.
func (t Ticks) Len() int64 { return (t.Last-t.First)/t.Every + 1 }

// Each calls fn with each of the ticks that the player can provide. If it had to skip
// some, the warning says which ticks the trace stores.
func (t Ticks) Each(ctx context.Context, player *replay.Player, fn func(tick int64) error) (warning *fault.Error, err error) {
	lacks, seen, missed := player.Lacks(), false, false
	for tick := t.First; tick <= t.Last && ctx.Err() == nil; tick += t.Every {
		if lacks != nil && !player.Stores(tick) {
			next, ok := player.NextStored(tick)
			missed = true
			if !ok {
				break
			}
			tick += (next - tick - 1) / t.Every * t.Every // skip to the last selected tick before next
			continue
		}
		if err := fn(tick); err != nil {
			return nil, err
		}
		seen = true
	}
	why := player.CannotPlay()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !seen && missed:
		return nil, fault.New(fault.Trace, "the trace stores none of the ticks asked for, and %s to play them", why.Message).
			Hintf("it stores %s; for other ticks %s", player.StoredTicks(), why.Hint)
	case missed:
		return fault.New(fault.Trace, "%s, so only what the trace stores is used: %s", why.Message, player.StoredTicks()).Hintf("for every tick, %s", why.Hint), nil
	}
	return nil, nil
}

// Frames is like [Ticks.Each], but creates its own player and passes fn each tick's frame.
// The frame is read-only, and valid until fn returns. Progress is reported through opts.
func (t Ticks) Frames(ctx context.Context, r *trace.Reader, opts replay.Options, fn func(*state.Frame) error) (warning *fault.Error, err error) {
	progress := opts.Progress
	opts.Progress = nil
	player := replay.NewPlayer(ctx, r, opts)
	defer player.Close()
	return t.Each(ctx, player, func(tick int64) error {
		frame, err := player.Frame(tick)
		if err != nil {
			return err
		}
		if progress != nil {
			progress(tick-t.First, t.Last-t.First)
		}
		return fn(frame)
	})
}
