// Package glb writes a run as an animated binary glTF 2.0 file.
//
// Each object is a root node whose transform is its world pose, converted to glTF's
// y-up axes. Its shapes are its children. Each row of a keyed table is a root node too.
// A property gets keyframes only where it changes, so an object at rest
// needs no animation data. The file is assembled in memory, which [MaxBytes] bounds.
package glb

import (
	"context"
	"io"
	"math"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// MaxBytes bounds a file. The format allows 4 GiB, but no editor opens that.
const MaxBytes = 1 << 30

// Summary says what was written.
type Summary struct {
	Objects  int
	Frames   int64
	Warnings []*fault.Error
}

// Write writes the objects and the rows of keyed tables that a glob matches, at the given ticks,
// with the scene's cameras and lights. The animation's time 0 is the first of the ticks.
func Write(ctx context.Context, out io.Writer, r *trace.Reader, glob string, ticks tickrange.Ticks, opts replay.Options) (Summary, error) {
	return write(ctx, out, r, glob, ticks, opts, MaxBytes)
}

func write(ctx context.Context, out io.Writer, r *trace.Reader, glob string, ticks tickrange.Ticks, opts replay.Options, budget int) (Summary, error) {
	bundle := r.Header().Bundle
	model, err := appearance.NewModel(bundle)
	if err != nil {
		return Summary{}, err
	}
	rows := bundle.Match(glob)
	for _, row := range rows {
		budget -= nodeBytes * (1 + len(model.ShapesOf(row)))
	}
	if budget < 0 {
		return Summary{}, tooLarge()
	}
	t, summary := newTimeline(bundle, model, rows, glob), Summary{}
	warning, err := ticks.Frames(ctx, r, opts, func(f *state.Frame) error {
		summary.Frames++
		if summary.Frames == 1 {
			ticks.First = f.Tick
		}
		if err := t.add(f, bundle.Rate.Seconds(f.Tick-ticks.First)); err != nil {
			return err
		}
		if t.bytes > budget {
			return tooLarge()
		}
		return nil
	})
	if err != nil {
		return Summary{}, err
	}
	summary.Objects = len(rows) + len(t.entities.all)
	if warning != nil {
		summary.Warnings = append(summary.Warnings, warning)
	}
	b := &builder{up: bundle.Up}
	if err := b.build(t, ticks.First); err != nil {
		return Summary{}, err
	}
	return summary, b.writeTo(out)
}

func tooLarge() error {
	return fault.New(fault.Limit, "the glTF file would be larger than %d MiB", MaxBytes>>20).Hintf("choose fewer ticks with --from, --to or --every, or fewer objects with --object")
}

// fitsFloat32 reports whether every component is finite, which it is not if the conversion to float32 overflowed.
func fitsFloat32(v value) bool {
	for _, x := range v {
		if !(math.Abs(float64(x)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
