package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"strconv"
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

type engine struct {
	name    string
	threads int // the most that it can use
	play    func(ctx context.Context, l layout, threads, ticks int) (result, error)
}

// engines returns lsd and then its peers, whose harness is in a folder.
func engines(folder string) []engine {
	return []engine{
		{"lsd", 2, playOwn},
		{"Jolt (wasm, SIMD)", 2, peer(folder, "jolt")},
		{"Rapier (wasm, SIMD)", 1, peer(folder, "rapier-simd")},
		{"Rapier (wasm, deterministic)", 1, peer(folder, "rapier-deterministic")},
	}
}

// playOwn hashes every tick, as a recording does.
func playOwn(ctx context.Context, l layout, threads, ticks int) (result, error) {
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
	r := result{Millis: time.Since(start).Seconds() * 1000 / float64(ticks)}
	for _, p := range w.Frame().Positions()[1:] {
		r.Height += p.Y / float64(len(l.Centers))
	}
	return r, nil
}

func peer(folder, name string) func(context.Context, layout, int, int) (result, error) {
	return func(ctx context.Context, l layout, threads, ticks int) (r result, err error) {
		input, err := json.Marshal(l)
		if err != nil {
			return r, err
		}
		// Without the flag, the first ticks would run on the quick baseline compiler's code.
		cmd := exec.CommandContext(ctx, "node", "--no-liftoff", "--no-wasm-lazy-compilation", filepath.Join(folder, "peer.js"), name, strconv.Itoa(threads), strconv.Itoa(ticks))
		var complaints bytes.Buffer
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
		output, err := cmd.Output()
		if err != nil {
			return r, fmt.Errorf("%w\n%shint: install Node, and run `npm ci` in %s", err, &complaints, folder)
		}
		return r, json.Unmarshal(output, &r)
	}
}
