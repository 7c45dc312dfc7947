package replay

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// goldenFolder is where the gate looks when it is given no path.
	goldenFolder = "golden"
	// Extension is that of a trace's file.
	Extension = ".lsdt"
)

// Gate replays golden traces, each against its scene as that is today.
type Gate struct {
	// Paths are traces, and folders to search for them.
	Paths []string
	// Update records again each golden that does not pass, unless today's run fails.
	Update bool
	// Strict fails a golden whose scene draws a warning, and does not record it.
	Strict bool
	// Shard, if set, takes one of several parts of the traces, even in ticks times objects.
	Shard Shard
	// Examples, unless nil, holds the scenes of traces that were recorded from an example.
	Examples fs.FS
}

// Verdict is what the gate found of one golden.
type Verdict struct {
	Path    string `json:"path"`
	OK      bool   `json:"ok"` // it passes, or does now that it is Updated
	Updated bool   `json:"updated,omitempty"`
	Scene   string `json:"scene,omitempty"`
	Checked int64  `json:"checked"`

	Divergence *Divergence    `json:"divergence,omitempty"`
	Drift      *Drift         `json:"drift,omitempty"`
	Failure    *state.Failure `json:"failure,omitempty"` // of today's run
	// Err is why the trace could not be compared, or not be recorded again.
	Err error `json:"-"`

	// Changes are those that made no difference to the state.
	Changes
	FieldsAdded   []string       `json:"fields_added,omitempty"`
	FieldsRemoved []string       `json:"fields_removed,omitempty"`
	Warnings      []*fault.Error `json:"-"`
	Reads         []string       `json:"-"` // the scene's files
	Elapsed       time.Duration  `json:"-"`

	rejected bool // Err says that the trace can be no golden
}

// Trouble reports whether the golden fails for want of an answer: it or its
// scene cannot be read, or a system broke down.
func (v *Verdict) Trouble() bool {
	if v.Failure != nil {
		return v.Failure.Kind != state.FailedCheck
	}
	return v.Err != nil && !v.rejected
}

// Run returns the verdict of each trace of the shard, by path. It goes on past
// those that fail; an error means that there are none, or that ctx ended.
func (gate Gate) Run(ctx context.Context, opts Options) ([]*Verdict, error) {
	paths, err := findTraces(gate.Paths)
	if err != nil {
		return nil, err
	}
	costs := make([]float64, len(paths))
	for i, path := range paths {
		costs[i] = estimateCost(path)
	}
	assigned := gate.Shard.assign(costs)
	perTrace := opts
	perTrace.Workers, perTrace.Progress = max(opts.workers()/max(len(assigned), 1), 1), nil
	verdicts := make([]*Verdict, len(paths))
	var done atomic.Int64
	var group errgroup.Group
	group.SetLimit(opts.workers())
	for _, i := range assigned {
		group.Go(func() error {
			verdicts[i] = gate.withTrace(ctx, paths[i], perTrace, gate.check)
			opts.progress(done.Add(1), int64(len(assigned)))
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(verdicts, func(v *Verdict) bool { return v == nil }), nil
}

// try opens a trace and has do fill in its verdict.
func (gate Gate) withTrace(ctx context.Context, path string, opts Options, do func(*golden) error) *Verdict {
	g, began := &golden{Verdict: &Verdict{Path: filepath.ToSlash(path)}, ctx: ctx, options: opts, strict: gate.Strict}, time.Now()
	if g.reader, g.Err = trace.OpenFile(path); g.Err == nil {
		defer g.reader.Close()
		g.Err = do(g)
	}
	g.Elapsed = time.Since(began)
	return g.Verdict
}

func (gate Gate) check(g *golden) error {
	if err := g.build(gate, ""); err != nil {
		return err
	}
	err := g.compare(true)
	if g.OK || !gate.Update || err != nil && !g.rejected {
		return err
	}
	return g.record()
}

// Adopt makes a golden of a trace from elsewhere: it records the scene at
// scenePath with that trace's inputs, overrides and length, under its name in the
// first of the gate's paths. Without Update, that run must match the trace, and
// no other golden may have the name. Adopting a golden in its own place only tells
// it where its scene is.
func (gate Gate) Adopt(ctx context.Context, tracePath, scenePath string, opts Options) *Verdict {
	to := append(slices.Clone(gate.Paths), goldenFolder)[0]
	if filepath.Ext(to) != Extension {
		name, _, _ := strings.Cut(filepath.Base(tracePath), Extension)
		to = filepath.Join(to, name+Extension)
	}
	return gate.withTrace(ctx, tracePath, opts, func(g *golden) error {
		inPlace := canonicalPath(to) == canonicalPath(tracePath)
		if _, err := os.Lstat(to); err == nil && !gate.Update && !inPlace {
			return fault.New(fault.Usage, "a golden has this name already").At(to).Hintf("name another file, or replace it with --update")
		}
		if err := g.build(gate, scenePath); err != nil {
			return err
		}
		s := &g.plan.Header.Settings
		s.Scene, s.Example = ScenePath(to, g.plan.Project.Path), ""
		if !inPlace { // a golden whose scene has moved goes on following that scene's inputs
			g.plan.Trace, s.Length = g.reader, PlanOf(g.reader).Header.Settings.Length
		}
		if err := g.compare(false); err != nil || !g.OK && !gate.Update {
			return err
		}
		g.Path, g.OK = filepath.ToSlash(to), false
		return g.record()
	})
}

// costOf guesses what a replay takes from the trace alone, so that every machine guesses alike.
func estimateCost(path string) float64 {
	const overhead = 10 // of a tick, in objects
	r, err := trace.OpenFile(path)
	if err != nil {
		return 1
	}
	defer r.Close()
	return float64(float64(r.Ending().Tick+1) * float64(r.Header().Bundle.Len()+overhead))
}
