package replay

import (
	"cmp"
	"context"
	goruntime "runtime"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Options control how worlds are played. No option changes a hash.
type Options struct {
	Registry runtime.Registry
	Workers  int  // 0 means one for each processor
	Profile  bool // see [runtime.Options]
	// Progress, if not nil, may be called at every tick and from any goroutine, so it must be cheap
	// and safe for concurrent use.
	Progress func(done, total int64)

	// Compare gives [Verify], [Diff] and the gate tolerances and a resync. Each replaces the scene's own
	// setting of that name.
	Compare scene.Compare
	// Against, if not nil, returns the recorded state of a tick, as an older build plays it. It is
	// called to explain a divergence if this program no longer plays the trace as recorded, and may
	// be called from any goroutine. A frame that does not have the recorded hashes is not used.
	Against func(ctx context.Context, golden *trace.Reader, tick int64) (*state.Frame, error)

	afterCall        func(system string) // see [runtime.Options]
	plain, backwards bool                // for the self-test
}

// workers returns the number of goroutines to spread work over.
func (o Options) workers() int { return cmp.Or(max(o.Workers, 0), goruntime.GOMAXPROCS(0)) }

// load returns a world with the recorded systems. If recorded is nil, it uses the systems that the
// bundle asks for.
func (o Options) load(ctx context.Context, b *scene.Bundle, recorded []state.System) (*runtime.World, error) {
	return runtime.Load(ctx, b, o.Registry, runtime.Options{
		Workers: o.Workers, Profile: o.Profile, Recorded: recorded, Plain: o.plain, Backwards: o.backwards, AfterCall: o.afterCall,
	})
}

func (o Options) progress(done, total int64) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}
