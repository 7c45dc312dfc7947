package replay

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/objectids"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

const (
	// goldenFolder is where the gate looks when it is given no path.
	goldenFolder = "golden"
	// Extension is the file name extension of a trace.
	Extension = ".lsdt"
)

// Gate replays golden traces, each against the current files of its scene. It starts a program only
// if its manifest is under the working folder.
type Gate struct {
	// Paths are traces, and folders to search for them.
	Paths []string
	// Update records each failing golden again, unless today's run itself fails.
	Update bool
	// Strict fails a golden whose scene causes a warning, and does not record it.
	Strict bool
	// Shard, if set, selects a part of the traces. The parts are balanced by ticks times objects.
	Shard Shard
	// Examples, unless nil, holds the scenes of traces that were recorded from an example.
	Examples fs.FS
}

// Verdict is the gate's result for one golden.
type Verdict struct {
	Path    string `json:"path"`
	OK      bool   `json:"ok"` // the golden passes, or has been updated
	Updated bool   `json:"updated,omitempty"`
	Scene   string `json:"scene,omitempty"`
	Checked int64  `json:"checked"`
	Closeness

	Divergence *Divergence    `json:"divergence,omitempty"`
	Drift      *Drift         `json:"drift,omitempty"`
	Failure    *state.Failure `json:"failure,omitempty"` // of today's run
	// Err says why the trace could not be compared or could not be recorded again.
	Err error `json:"-"`

	// Changes lists the changes that made no difference to the state.
	Changes
	FieldsAdded   []string `json:"fields_added,omitempty"`
	FieldsRemoved []string `json:"fields_removed,omitempty"`
	// Unchanged lists the fields of programs that never changed, as member.field.
	Unchanged []string `json:"unchanged,omitempty"`
	// OffersDiffered lists the inputs for which a program was offered other values than the recorded ones.
	OffersDiffered []runtime.DifferingOffer `json:"offers_differed,omitempty"`

	Warnings []*fault.Error `json:"-"`
	Reads    []string       `json:"-"` // the scene's files
	Elapsed  time.Duration  `json:"-"`

	rejected bool // Err says that the trace or today's run is not usable as a golden
}

// Trouble reports whether the golden fails because it could not be checked: the trace or its scene
// cannot be read, or a system failed in some other way than by a check.
func (v *Verdict) Trouble() bool {
	if v.Failure != nil && (v.Divergence == nil || v.Err != nil) { // after a divergence, the golden has been checked
		return v.Failure.Kind != state.FailedCheck
	}
	return v.Err != nil && !v.rejected
}

// Run returns a verdict for each trace of the shard, sorted by path. A failing trace does not stop
// it. An error means that no traces were found, or that ctx was cancelled.
func (gate Gate) Run(ctx context.Context, opts Options) ([]*Verdict, error) {
	paths, err := findTraces(gate.Paths)
	if err != nil {
		return nil, err
	}
	if err := checkCompareFitsSome(opts.Compare, paths); err != nil {
		return nil, err
	}
	costs := make([]float64, len(paths))
	for i, path := range paths {
		costs[i] = estimateCost(path)
	}
	assigned := gate.Shard.assign(costs)
	perTrace := opts
	perTrace.Workers = max(opts.workers()/max(len(assigned), 1), 1)
	perTrace.Progress = nil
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

// checkCompareFitsSome refuses a tolerance that names no field of any of the goldens, as long as they can all be read.
func checkCompareFitsSome(compare scene.Compare, paths []string) error {
	if !compare.IsSet() {
		return nil
	}
	var schemas []*state.Schema
	for _, path := range paths {
		if r, err := trace.OpenFile(path); err == nil { // otherwise its verdict says why
			schemas = append(schemas, r.Header().Schema)
			r.Close()
		}
	}
	if len(schemas) < len(paths) {
		return compare.Check()
	}
	return checkCompare(compare, schemas...)
}

// withTrace opens a trace, calls do to fill in its verdict, and times both.
func (gate Gate) withTrace(ctx context.Context, path string, opts Options, do func(*golden) error) *Verdict {
	g := &golden{Verdict: &Verdict{Path: filepath.ToSlash(path)}, ctx: ctx, options: opts, strict: gate.Strict, update: gate.Update}
	began := time.Now()
	g.reader, g.Err = trace.OpenFile(path)
	if g.Err == nil {
		defer g.reader.Close()
		g.Err = do(g)
		g.rejected = g.rejected || errors.Is(g.Err, objectids.ErrOtherObjects) // the scene has changed, which is no trouble
	}
	g.Elapsed = time.Since(began)
	return g.Verdict
}

// check compares one golden, and records it again if it fails and the gate updates.
func (gate Gate) check(g *golden) error {
	if err := g.build(gate, ""); err != nil {
		return err
	}
	err := g.compare(true)
	if g.OK && !g.sparse || !gate.Update || err != nil && !g.rejected && !errors.Is(err, errStateNotStored) {
		return err
	}
	return g.record()
}

// Adopt turns a trace that was recorded elsewhere into a golden. It records the scene at scenePath
// with that trace's inputs, overrides and length, and writes the result under the trace's name in
// the first of the gate's paths.
//
// Without Update, the new run must match the trace, and no other golden may have that name.
// Adopting a golden onto itself only changes where it looks for its scene.
func (gate Gate) Adopt(ctx context.Context, tracePath, scenePath string, opts Options) *Verdict {
	to := append(slices.Clone(gate.Paths), goldenFolder)[0]
	if filepath.Ext(to) != Extension {
		name, _, _ := strings.Cut(filepath.Base(tracePath), Extension)
		to = filepath.Join(to, name+Extension)
	}
	return gate.withTrace(ctx, tracePath, opts, func(g *golden) error {
		inPlace := filename.Canonical(to) == filename.Canonical(tracePath)
		if _, err := os.Lstat(to); err == nil && !gate.Update && !inPlace {
			return fault.New(fault.Usage, "a golden has this name already").At(to).Hintf("name another file, or replace it with --update")
		}
		if err := g.build(gate, scenePath); err != nil {
			return err
		}
		s := &g.plan.Header.Settings
		s.Scene, s.Example = ScenePath(to, g.plan.Project.Path), ""
		if !inPlace { // a golden whose scene has only moved keeps using that scene's inputs
			g.plan.Trace = g.reader
			s.Length = PlanOf(g.reader).Header.Settings.Length
		}
		if err := g.compare(false); err != nil || !g.OK && !gate.Update {
			return err
		}
		g.Path = filepath.ToSlash(to)
		g.OK = false
		return g.record()
	})
}

// estimateCost estimates the work of a replay. It uses only the trace, so that every machine gets
// the same estimate.
func estimateCost(path string) float64 {
	const overhead = 10 // the fixed cost of a tick, as a number of objects
	r, err := trace.OpenFile(path)
	if err != nil {
		return 1
	}
	defer r.Close()
	return float64(float64(r.Ending().Tick+1) * float64(r.Header().Bundle.Len()+overhead))
}
