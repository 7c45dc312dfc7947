package replay

import (
	"cmp"
	"context"
	goruntime "runtime"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Options say how worlds are played. None changes a hash.
type Options struct {
	Registry runtime.Registry
	Workers  int  // 0 for one a processor
	Profile  bool // see [runtime.Options]
	// Progress, unless nil, is called as often as every tick and from any
	// goroutine, so it must be cheap and safe for that.
	Progress func(done, total int64)

	plain, backwards bool // for the self-test
}

// workers returns how many goroutines there are to share work among.
func (o Options) workers() int { return cmp.Or(max(o.Workers, 0), goruntime.GOMAXPROCS(0)) }

// load returns a world with the recorded systems, or for nil those that the bundle asks for.
func (o Options) load(ctx context.Context, b *scene.Bundle, recorded []state.System) (*runtime.World, error) {
	return runtime.Load(ctx, b, o.Registry, runtime.Options{Workers: o.Workers, Profile: o.Profile, Recorded: recorded, Plain: o.plain, Backwards: o.backwards})
}

func (o Options) progress(done, total int64) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}
