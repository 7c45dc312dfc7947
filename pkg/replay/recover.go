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
	Tick int64 `json:"tick"` // the last that was saved
	// Journalled says that the input of the step from Tick was saved too, so that
	// a replay takes the step which the recording did not live through.
	Journalled bool `json:"journalled"`
	// Whole says that nothing was wrong: the trace is a copy.
	Whole bool `json:"whole"`
	// LostFrom is the first tick that was lost, and LostTo the last, where the
	// file's ending is still there to tell.
	LostFrom *int64 `json:"lost_from"`
	LostTo   *int64 `json:"lost_to"`
	Damage   string `json:"damage,omitempty"` // what was wrong
}

// Recover writes a whole trace of all that comes before the damage in what a
// killed or damaged recording left. It needs none of the trace's systems.
func Recover(ctx context.Context, in io.ReaderAt, size int64, out io.Writer, opts Options) (*Recovery, error) {
	return salvage(ctx, in, size, out, func(scene string) string { return scene }, opts)
}

// RecoverFile is [Recover] from one file to another, which still finds its scene from where it is.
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
		recovery, err = salvage(ctx, file, info.Size(), out, func(scene string) string { return filename.Moved(scene, from, to) }, opts)
		return err
	})
	if err != nil {
		if e := fault.From(err, fault.Run); e.Place == "" {
			e.Place = from
		}
	}
	return recovery, err
}

func salvage(ctx context.Context, in io.ReaderAt, size int64, out io.Writer, rebase func(scene string) string, opts Options) (*Recovery, error) {
	r, damage := trace.Open(in, size)
	recovery := &Recovery{}
	if damage == nil {
		if damage = readThrough(ctx, r); damage == nil {
			var err error
			if scene := r.Header().Settings.Scene; rebase(scene) == scene {
				_, err = io.Copy(out, io.NewSectionReader(in, 0, size))
			} else {
				_, err = rewrite(ctx, r, out, rebase, opts)
			}
			return &Recovery{Tick: r.Ending().Tick, Whole: true}, err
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
	recovery.Tick, recovery.LostFrom, recovery.Damage = r.Ending().Tick, new(r.Ending().Tick+1), damage.Error()
	if recovery.LostTo != nil && *recovery.LostTo <= recovery.Tick {
		recovery.LostFrom, recovery.LostTo = nil, nil
	}
	recovery.Journalled, err = rewrite(ctx, r, out, rebase, opts)
	return recovery, err
}

func readThrough(ctx context.Context, r *trace.Reader) error {
	cursor, err := r.From(0)
	if err != nil {
		return err
	}
	for ctx.Err() == nil && cursor.Next() {
	}
	return cmp.Or(ctx.Err(), cursor.Err())
}

// rewrite copies a trace tick by tick, and reports whether it ends in an input.
func rewrite(ctx context.Context, r *trace.Reader, out io.Writer, rebase func(scene string) string, opts Options) (stepped bool, err error) {
	h, end := r.Header(), r.Ending().Tick
	h.Settings.Scene = rebase(h.Settings.Scene)
	w, err := trace.NewWriter(out, h)
	if err != nil {
		return false, err
	}
	cursor, err := r.From(0)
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
		if stepped = record.Stepped; err == nil && stepped {
			err = w.Input(record.Input)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		opts.progress(record.Tick, end)
	}
	if err := cursor.Err(); err != nil {
		return false, err
	}
	return stepped, w.End(r.Ending().Outcome, r.Ending().Failure, last)
}
