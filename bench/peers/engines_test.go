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

// own is the engine that the others are compared with. Their names are those of peer.js.
const own = "lsd"

// heat is an engine on a number of threads.
type heat struct {
	engine  string
	threads int
}

func heats() []heat {
	return []heat{{own, 1}, {"jolt", 1}, {"rapier-simd", 1}, {"rapier-deterministic", 1}, {own, 2}, {"jolt", 2}}
}

func (h heat) String() string { return fmt.Sprint(h.engine, "-", h.threads) }

func (h heat) play(b *testing.B, l layout) (result, error) {
	if h.engine == own {
		return playOwn(b.Context(), l, h.threads)
	}
	return playPeer(b.Context(), l, h)
}

// playOwn hashes every tick, as a recording does.
func playOwn(ctx context.Context, l layout, threads int) (result, error) {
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

func playPeer(ctx context.Context, l layout, h heat) (r result, err error) {
	input, err := json.Marshal(l)
	if err != nil {
		return r, err
	}
	// Without the flag, the first ticks would run on the quick baseline compiler's code.
	cmd := exec.CommandContext(ctx, "node", "--no-liftoff", "--no-wasm-lazy-compilation", "peer.js", h.engine, strconv.Itoa(h.threads), strconv.Itoa(ticks))
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, &complaints)
	}
	return r, json.Unmarshal(output, &r)
}
