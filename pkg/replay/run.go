package replay

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/internal/systems/calibration"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// defaultDuration is how long a run lasts when nothing says otherwise.
const defaultDuration = 10 * time.Second

// Plan describes one run of a scene.
type Plan struct {
	Project *scene.Project
	// Table, Trace or Seed, if one is set, replaces the manifest's inputs. A seed generates random
	// inputs for every action except reset.
	Table *scene.Inputs
	Trace *trace.Reader
	Seed  *uint64
	// Header holds the detail, the labels and the settings to record. Its
	// Settings.Length, if set, replaces the manifest's.
	Header trace.Header

	systems []state.System // nil means the systems that the bundle asks for
	script  *script        // if set, replaces every other source of inputs
}

// PlanOf returns the plan that plays a trace's own scene, versions and inputs again.
func PlanOf(r *trace.Reader) Plan {
	config, h := recordedConfig(r), r.Header()
	h.Settings.Length = scene.Tick((&traceInputs{reader: r}).end())
	return Plan{Project: &scene.Project{Bundle: config.bundle}, Trace: r, Header: h, systems: config.systems}
}

// Run is a world with its inputs, ready to be played.
type Run struct {
	World *runtime.World
	// Ticks is the length of the run. A program may close before it; see [Run.OpenEnded].
	Ticks int64
	// Warnings holds the warnings about the project and its inputs. Playing adds one for each of the
	// first few commands that are refused.
	Warnings []*fault.Error

	header  trace.Header
	inputs  inputSource
	options Options
	refused int
}

// Load loads the plan's world and checks its inputs. The caller closes the world.
func (p Plan) Load(ctx context.Context, opts Options) (*Run, error) {
	if p.systems != nil && p.Trace != nil {
		if err := checkPlayable(p.Trace); err != nil {
			return nil, err
		}
	}
	w, err := opts.load(ctx, p.Project.Bundle, p.systems)
	if err != nil {
		return nil, err
	}
	r := &Run{World: w, header: p.Header, options: opts}
	if err := p.checkCompare(w); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	r.header.Settings.OwnInputs = p.Table != nil || p.Trace != nil || p.Seed != nil || p.script != nil
	r.inputs, r.Warnings, err = p.openInputs(w)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	r.Warnings = slices.Concat(p.Project.Warnings, r.Warnings)
	r.Ticks = max(w.Bundle().Rate.Floor(defaultDuration), r.inputs.end(), w.Lasts())
	if length := cmp.Or(p.Header.Settings.Length, p.Project.Length); length.IsSet() {
		r.Ticks = length.Floor(w.Bundle().Rate)
	}
	if inputs, ok := r.inputs.(*traceInputs); ok {
		if err := checkRestores(inputs.reader, w, r.Ticks); err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	if !p.Header.Settings.Length.IsSet() {
		r.Warnings = append(r.Warnings, r.lateStartWarnings()...)
	}
	if p.systems == nil { // a trace's own scene was warned of when it was recorded
		r.Warnings = append(r.Warnings, calibration.Warnings(opts.Registry, w, r.Ticks)...)
	}
	return r, nil
}

// checkCompare refuses a manifest whose tolerances or resync do not fit its world.
func (p Plan) checkCompare(w *runtime.World) error {
	if p.systems != nil { // a trace's own scene was checked when it was recorded
		return nil
	}
	compare := w.Bundle().Compare
	if err := cmp.Or(checkCompare(compare, w.Schema()), checkCanResync(w, compare)); err != nil {
		e := fault.From(err, fault.Scene).At(p.Project.Path)
		e.Code = fault.Scene
		return e
	}
	return nil
}

func (p Plan) openInputs(w *runtime.World) (_ inputSource, warnings []*fault.Error, err error) {
	switch {
	case p.script != nil:
		return *p.script, nil, nil
	case p.Seed != nil:
		player, err := newRandomInputs(*p.Seed, w)
		return player, nil, err
	case p.Trace != nil:
		if err := checkFromStart(p.Trace); err != nil {
			return nil, nil, err
		}
		if rate := p.Trace.Header().Bundle.Rate; rate != w.Bundle().Rate {
			warnings = append(warnings, fault.New(fault.Usage, "the inputs were recorded at %s and are played tick for tick at %s", rate.Label(), w.Bundle().Rate.Label()))
		}
		return &traceInputs{reader: p.Trace}, warnings, checkTraceInputs(p.Trace, w)
	}
	return scriptOf(w, cmp.Or(p.Table, p.Project.Inputs))
}

// Play steps the world to the end of the run and records nothing. If the run
// fails, the error is a [*state.Failure].
func (r *Run) Play() error {
	if err := ignoreClosing(r.play(r.Ticks, r.World.Step)); err != nil {
		return err
	}
	return r.World.End()
}

// PlayTo advances the world to a tick, which must not be before its current one. A pure world with
// no inputs seeks there directly.
func (r *Run) PlayTo(tick int64) error {
	if r.World.Pure() && r.inputs.end() == 0 {
		return r.World.SeekTo(tick)
	}
	return r.play(tick, r.World.Step)
}

// Record is like [Run.Play], but also writes the trace. The trace is valid however the run ends.
func (r *Run) Record(out io.Writer) error {
	recorder, err := recording.NewRecorder(r.World, out, r.header)
	if err != nil {
		return err
	}
	return r.record(recorder)
}

// RecordFile is like [Run.Record], but writes a file and returns its name. That is path if the run
// ended or failed, and a partial name if it was cancelled or the disk filled up.
func (r *Run) RecordFile(path string) (written string, err error) {
	recorder, err := recording.Create(r.World, path, r.header)
	if err != nil {
		return "", err
	}
	err = r.record(recorder)
	return recorder.Path(), err
}

func (r *Run) record(recorder *recording.Recorder) error {
	if s, ok := r.inputs.(script); ok {
		recorder.IdleSteps = func(tick int64) int64 { return min(s.nextFrom(tick), r.Ticks) - tick }
	}
	err := ignoreClosing(r.play(r.Ticks, recorder.Step))
	if err == nil || r.World.Failure() != nil {
		err = recorder.Close()
		if err == nil && r.World.Failure() != nil {
			return r.World.Failure()
		}
		return err
	}
	return cmp.Or(recorder.Interrupt(), err)
}

func (r *Run) play(to int64, step func(state.Input) error) error {
	w := r.World
	if failure := w.Failure(); failure != nil {
		return failure
	}
	total := to
	if to == scene.MaxTicks { // the run lasts until a program closes, so there is no progress to show
		total = 0
	}
	for tick := w.Tick(); tick < to; tick++ {
		in, err := r.inputs.at(tick)
		if err == nil {
			err = step(in)
		}
		for _, refusal := range w.Refusals() {
			r.warnOfRefusal(refusal, tick, in)
		}
		if errors.Is(err, runtime.ErrEnded) {
			r.Warnings = append(r.Warnings, calibration.ClosedEarly(r.options.Registry, w, r.Ticks)...)
		}
		if err != nil {
			return err
		}
		r.options.progress(tick+1, total)
	}
	return nil
}

func (r *Run) warnOfRefusal(refusal runtime.Refusal, tick int64, in state.Input) {
	r.refused++
	if r.refused > fault.MaxListed || refusal.Index >= len(in.Commands) {
		return
	}
	e := fault.New(fault.Run, "tick %d: the command %s was refused: %w", tick, in.Commands[refusal.Index].Name, refusal.Err)
	if s, ok := r.inputs.(script); ok && s.find(tick).places != nil {
		e.Place = s.find(tick).places[refusal.Index]
	}
	e.Hint = fault.From(refusal.Err, fault.Run).Hint
	r.Warnings = append(r.Warnings, e)
}

// ScenePath returns the relative path to a scene that a trace at tracePath stores in its
// [trace.Settings], so that the gate can find the scene. It returns "" if there is no relative
// path, as between two drives.
func ScenePath(tracePath, scenePath string) string {
	return filename.Scene(outfile.Location(tracePath), scenePath)
}
