package replay

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Recovery says what was saved of a trace, and what was lost.
type Recovery struct {
	FirstTick int64 `json:"first_tick,omitzero"` // above 0 for a trace that holds only the end of a run
	Tick      int64 `json:"tick"`                // the last tick that was saved
	// Journalled says that the input of the step from Tick was saved too. A replay then takes the step
	// during which the recording stopped.
	Journalled bool `json:"journalled"`
	// Whole says that the trace was not damaged, so the output is a copy.
	Whole bool `json:"whole"`
	// LostFrom is the first tick that was lost. LostTo is the last, which is known only if the file's
	// ending survived.
	LostFrom *int64 `json:"lost_from"`
	LostTo   *int64 `json:"lost_to"`
	Damage   string `json:"damage,omitempty"` // what was wrong
}

// Recover reads a truncated or damaged trace, and writes a valid trace of all the ticks before the
// damage. It needs none of the trace's systems.
func Recover(ctx context.Context, in io.ReaderAt, size int64, out io.Writer, opts Options) (*Recovery, error) {
	return salvage(ctx, in, size, out, func(scene string) string { return scene }, opts)
}

// RecoverFile is like [Recover], but reads and writes files. It adjusts the trace's relative path
// to its scene, so that the new file still finds it.
func RecoverFile(ctx context.Context, from, to string, opts Options) (recovery *Recovery, err error) {
	file, err := os.Open(from)
	if err != nil {
		return nil, fault.File("read", from, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, fault.File("read", from, err)
	}
	err = outfile.Write(to, func(out io.Writer) (err error) {
		recovery, err = salvage(ctx, file, info.Size(), out, func(scene string) string { return filename.Moved(scene, from, outfile.Location(to)) }, opts)
		return err
	})
	if err != nil {
		if e := fault.From(err, fault.Run); e.Place == "" {
			e.Place = from
		}
	}
	return recovery, err
}

// salvage implements Recover. rebase converts the recorded scene path into the one that the output
// should store.
func salvage(ctx context.Context, in io.ReaderAt, size int64, out io.Writer, rebase func(scene string) string, opts Options) (*Recovery, error) {
	r, damage := trace.Open(in, size)
	recovery := &Recovery{}
	if damage == nil {
		damage = readThrough(ctx, r)
		if damage == nil {
			var err error
			if scene := r.Header().Settings.Scene; rebase(scene) == scene {
				_, err = io.Copy(out, io.NewSectionReader(in, 0, size))
			} else {
				_, err = rewrite(ctx, r, out, rebase, opts)
			}
			return &Recovery{FirstTick: firstTick(r), Tick: r.Ending().Tick, Whole: true, Journalled: r.Ending().Outcome == trace.Recovered && endsWithInput(r)}, err
		}
		recovery.LostTo = new(r.Ending().Tick)
	}
	if fault.From(damage, fault.Run).Code != fault.Trace {
		return nil, damage
	}
	r, err := trace.Salvage(in, size)
	if err != nil {
		return nil, err
	}
	recovery.FirstTick, recovery.Tick = firstTick(r), r.Ending().Tick
	recovery.LostFrom = new(recovery.Tick + 1)
	recovery.Damage = damage.Error()
	if recovery.LostTo != nil && *recovery.LostTo <= recovery.Tick {
		recovery.LostFrom, recovery.LostTo = nil, nil
	}
	recovery.Journalled, err = rewrite(ctx, r, out, rebase, opts)
	return recovery, err
}

// readThrough reads every tick of a trace, and returns the first error.
func readThrough(ctx context.Context, r *trace.Reader) error {
	cursor, err := r.From(firstTick(r))
	if err != nil {
		return err
	}
	for ctx.Err() == nil && cursor.Next() {
	}
	return cmp.Or(ctx.Err(), cursor.Err())
}

// rewrite copies a trace tick by tick, and reports whether its last tick is followed by an input.
func rewrite(ctx context.Context, r *trace.Reader, out io.Writer, rebase func(scene string) string, opts Options) (stepped bool, err error) {
	h, end := r.Header(), r.Ending().Tick
	h.Settings.Scene = rebase(h.Settings.Scene)
	w, err := trace.NewWriter(out, h)
	if err != nil {
		return false, err
	}
	cursor, err := r.From(firstTick(r))
	if err != nil {
		return false, err
	}
	var last *state.Frame
	for cursor.Next() {
		record := cursor.Record()
		frame, err := cursor.Frame()
		if at, ok := r.Checkpoint(end); ok && at == end && record.Tick == end {
			last = frame
		}
		if frame == nil {
			frame = &state.Frame{Bundle: h.Bundle, Schema: h.Schema, Tick: record.Tick, Hashes: record.Hashes}
		}
		if err == nil {
			err = w.Tick(frame, record.Marks)
		}
		if err == nil {
			err = copyParity(cursor, w)
		}
		stepped = record.Stepped
		if err == nil && stepped {
			err = w.Input(record.Input)
		}
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return false, err
		}
		opts.progress(record.Tick, end)
	}
	if err := cursor.Err(); err != nil {
		return false, err
	}
	if r.Ending().Outcome == trace.Interrupted {
		return stepped, w.Interrupt(r.Ending().Reason, last)
	}
	return stepped, w.End(r.Ending().Outcome, r.Ending().Failure, last)
}

// copyParity copies the parity of a cursor's tick, if there is any.
func copyParity(from *trace.Cursor, to *trace.Writer) error {
	parity, err := from.Parity()
	if parity == nil || err != nil {
		return err
	}
	return to.Parity(parity)
}
