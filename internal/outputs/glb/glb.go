// Package glb writes a run as an animated binary glTF 2.0 file.
//
// Each object is a node at the root, with its pose in the world, turned to
// glTF's y-up. A property gets keys only where it changes, so an object at rest
// costs nothing. The file is put together in memory, which [MaxBytes] bounds.
package glb

import (
	"context"
	"io"
	"math"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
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

// Write writes some objects of a trace at the given ticks, with the scene's
// cameras and lights. The animation's time 0 is the first of the ticks.
func Write(ctx context.Context, out io.Writer, r *trace.Reader, rows []scene.Row, ticks tickrange.Ticks, opts replay.Options) (Summary, error) {
	return write(ctx, out, r, rows, ticks, opts, MaxBytes)
}

func write(ctx context.Context, out io.Writer, r *trace.Reader, rows []scene.Row, ticks tickrange.Ticks, opts replay.Options, budget int) (Summary, error) {
	bundle := r.Header().Bundle
	if budget -= nodeBytes * len(rows); budget < 0 {
		return Summary{}, tooLarge()
	}
	t, summary := newTimeline(bundle, rows), Summary{Objects: len(rows)}
	warning, err := ticks.Frames(ctx, r, opts, func(f *state.Frame) error {
		if summary.Frames++; summary.Frames == 1 {
			ticks.First = f.Tick
		}
		if err := t.add(f, float64(f.Tick-ticks.First)/float64(bundle.Rate)); err != nil {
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

// fits reports whether a float32 holds each number.
func fitsFloat32(v value) bool {
	for _, x := range v {
		if !(math.Abs(float64(x)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
