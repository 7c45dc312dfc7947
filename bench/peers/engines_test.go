package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	goruntime "runtime"
	"strconv"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// result is one run of one scene.
type result struct {
	Millis float64 `json:"ms"`     // for a tick, on average
	Height float64 `json:"height"` // of the bodies at the end, on average
}

// lsdEngine is the engine that the others are compared with. Their names are defined in peer.js.
const lsdEngine = "lsd"

// contender is an engine with a thread count.
type contender struct {
	engine  string
	threads int
}

func contenders() []contender {
	return []contender{{lsdEngine, 1}, {"jolt", 1}, {"rapier-simd", 1}, {"rapier-deterministic", 1}, {lsdEngine, 2}, {"jolt", 2}}
}

func (c contender) String() string { return fmt.Sprint(c.engine, "-", c.threads) }

func (c contender) play(b *testing.B, l benchScene) (result, error) {
	if c.engine == lsdEngine {
		return playLSD(b.Context(), l, c.threads)
	}
	return playPeer(b.Context(), l, c)
}

// playLSD plays a scene on lsd. It hashes every tick, as a recording does.
func playLSD(ctx context.Context, l benchScene, threads int) (result, error) {
	bundle, err := l.bundle()
	if err != nil {
		return result{}, err
	}
	w, err := runtime.Load(ctx, bundle, systems.Builtin(), runtime.Options{Workers: threads})
	if err != nil {
		return result{}, err
	}
	defer w.Close()
	goruntime.GC()
	start := time.Now()
	for range ticks {
		if err := w.Step(state.Input{}); err != nil {
			return result{}, err
		}
		w.Hashes()
	}
	r := result{Millis: time.Since(start).Seconds() * 1000 / ticks}
	for _, p := range w.Frame().Positions()[1:] {
		r.Height += p.Y / float64(len(l.Centers))
	}
	return r, nil
}

func playPeer(ctx context.Context, l benchScene, c contender) (r result, err error) {
	input, err := json.Marshal(l)
	if err != nil {
		return r, err
	}
	// Without these flags, V8 would run the first ticks on unoptimised code from its baseline compiler.
	cmd := exec.CommandContext(ctx, "node", "--no-liftoff", "--no-wasm-lazy-compilation", "peer.js", c.engine, strconv.Itoa(c.threads), strconv.Itoa(ticks))
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return r, json.Unmarshal(output, &r)
}
