// Package replay is all that needs both a world and a trace: recording a run,
// playing it again, seeking in it, and explaining where two runs part.
//
// A replay passes only if it compared at least one tick and reached the tick
// that it was asked to. It reads nothing but the trace, unless it is given a
// scene to compare against.
package replay

import (
	"context"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Options say how worlds are played. None changes a hash.
type Options struct {
	Registry runtime.Registry
	Workers  int  // 0 for one a processor
	Profile  bool // see [runtime.Options]
	// Progress, unless nil, is called after each tick, so it must be cheap.
	Progress func(done, total int64)
}

// load returns a world with the recorded systems, or for nil those that the bundle asks for.
func (o Options) load(ctx context.Context, b *scene.Bundle, recorded []state.System) (*runtime.World, error) {
	return runtime.Load(ctx, b, o.Registry, runtime.Options{Workers: o.Workers, Profile: o.Profile, Recorded: recorded})
}

func (o Options) progress(done, total int64) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}
