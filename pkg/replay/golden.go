package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// golden is one trace that the gate is checking, with the plan that plays its scene's current
// files.
type golden struct {
	*Verdict
	ctx     context.Context
	reader  *trace.Reader
	plan    Plan
	options Options
	strict  bool
	update  bool
	// sparse says that there is a tolerance, and that the golden was recorded with none in mind, so
	// that it stores too few ticks. An update records it again, even if it passes.
	sparse bool
}

// build builds the scene from today's files with the recorded overrides. An empty scenePath means
// the recorded path.
func (g *golden) build(gate Gate, scenePath string) error {
	if err := checkFromStart(g.reader); err != nil {
		return err
	}
	if err := checkPlayable(g.reader); err != nil {
		return err
	}
	h, opts := g.reader.Header(), BuildOptions(g.reader, g.options)
	opts.ProgramsUnder = "."
	switch s := h.Settings; {
	case scenePath != "":
	case s.Scene != "":
		scenePath = filepath.Join(filepath.Dir(g.Path), filepath.FromSlash(s.Scene))
		if err := g.checkRecordedPath(scenePath); err != nil {
			return err
		}
	case s.Example != "" && gate.Examples != nil:
		scenePath, opts.FS = s.Example, gate.Examples
	default:
		return fault.New(fault.Trace, "the trace does not say where its scene is").At(g.Path).Hintf("adopt it with `lsd gate --add TRACE --scene SCENE`")
	}
	today, err := scene.Build(scenePath, opts)
	if err != nil {
		if e := fault.From(err, fault.Scene); e.Code == fault.IO && filepath.Clean(e.Place) == scenePath {
			return fault.New(fault.Scene, "its scene is not at %s", scenePath).At(g.Path).
				Hintf("a golden finds its scene by a relative path; if one has moved, point it there with `lsd gate TRACE --add TRACE --scene SCENE`")
		}
		return err
	}
	if opts.FS == nil {
		g.Reads = today.Reads
	}
	g.planOn(today)
	return nil
}

// planOn plans today's run of the golden. It has the scene's own inputs and length, unless the golden was recorded with others.
func (g *golden) planOn(today *scene.Project) {
	h := g.reader.Header()
	g.plan = Plan{Project: today, Header: h}
	h.Bundle.BorrowPrograms(today.Bundle)
	g.Scene = filepath.ToSlash(today.Path)
	if h.Settings.OwnInputs {
		g.plan.Trace = g.reader
		if s := &g.plan.Header.Settings; !s.Length.IsSet() && (s.Live || !today.Length.IsSet()) && !closedByProgram(g.reader) {
			s.Length = PlanOf(g.reader).Header.Settings.Length // the length came from inputs that only the trace has
		}
	}
}

// CheckGolden returns the gate's verdict on one trace, given today's files of its scene, which are
// built with [BuildOptions]. It also returns the plan of the run that the trace was compared with.
func CheckGolden(ctx context.Context, r *trace.Reader, today *scene.Project, opts Options) (*Verdict, Plan) {
	g := &golden{Verdict: &Verdict{Path: filepath.ToSlash(r.Name())}, ctx: ctx, reader: r, options: opts}
	g.Err = cmp.Or(checkFromStart(r), checkPlayable(r))
	if g.Err == nil {
		g.planOn(today)
		g.Err = g.compare(true)
	}
	return g.Verdict, g.plan
}

// checkRecordedPath rejects a recorded scene path that is neither a folder nor a regular file named
// like a manifest or a table. Otherwise a crafted trace could have any file read as a table, and
// then quoted in a log or embedded by an update. It could also name a device that never ends.
func (g *golden) checkRecordedPath(scenePath string) error {
	if info, err := os.Stat(scenePath); err == nil && !info.IsDir() && (!info.Mode().IsRegular() || filename.Kind(scenePath) == "") {
		return fault.New(fault.Trace, "it gives %s as its scene, which is no folder and is not named like a manifest or a table", scenePath).At(g.Path).
			Hintf("name that file in a manifest, and point the golden there with `lsd gate TRACE --add TRACE --scene SCENE`")
	}
	return nil
}

// checkUsable returns an error if the trace cannot serve as a golden, whether or not it replays.
func (g *golden) checkUsable() error {
	switch ending := g.reader.Ending(); {
	case ending.Outcome == trace.Interrupted || ending.Outcome == trace.Recovered:
		return fault.New(fault.Trace, "the recording was cut short (%s) at tick %d", ending.Outcome, ending.Tick).At(g.Path).Hintf("record it again with --update")
	case ending.Tick == 0 && ending.Failure == nil:
		return fault.New(fault.Trace, "the trace has no steps").At(g.Path).Hintf("record it again with a length of at least one tick")
	}
	return nil
}

// warn stores warnings in the verdict, or returns them as an error if the gate is strict.
func (g *golden) warn(warnings []*fault.Error) error {
	if !g.strict {
		g.Warnings = append(g.Warnings, warnings...)
		return nil
	}
	var faults fault.List
	for _, w := range warnings {
		faults.Add(w)
	}
	return faults.Err()
}

// compare replays the trace against today's scene and fills in the verdict. If isGolden is set, the
// trace must also pass checkUsable. A trace that is being adopted need not.
func (g *golden) compare(isGolden bool) error {
	run, err := g.plan.Load(g.ctx, g.options)
	if err != nil {
		return err
	}
	defer run.World.Close()
	if err := g.warn(run.Warnings); err != nil {
		return err
	}
	if err := g.checkUsable(); err != nil && isGolden {
		g.rejected = true
		return err
	}
	config := runConfig{bundle: g.plan.Project.Bundle, compare: g.compareFor(run.World.Schema())}
	if g.plan.Trace == nil {
		config.inputs = func(*runtime.World) (inputSource, error) { return run.inputs, nil } // a script, which any world can share
	}
	end := g.reader.Ending().Tick
	lengthDiffers := run.Ticks < end || run.Ticks > end && !closedByProgram(g.reader)
	result, err := verify(g.ctx, g.reader, config, tickRange{last: end, atEnding: true, lengthDiffers: lengthDiffers}, g.options)
	if err != nil {
		return err
	}
	g.Checked, g.Divergence, g.Failure = result.Checked, result.Divergence, result.Failure
	g.FieldsAdded, g.FieldsRemoved = result.FieldsAdded, result.FieldsRemoved
	g.Closeness = result.Closeness
	g.sparse = storesTooLittle(g.reader.Header(), config)
	if g.sparse && !result.Exact && isGolden && !g.update {
		if err := g.warnOfSparseGolden(); err != nil {
			return err
		}
	}
	if g.Divergence != nil {
		g.Drift, err = g.drift(run)
		if err != nil {
			return err
		}
		return g.playToEnd(run)
	}
	g.compareVersions(g.reader.Header().Schema, run.World.Schema())
	g.compareScenes(g.reader.Header().Bundle, config.bundle, nil)
	if g.Failure == nil && lengthDiffers {
		g.Divergence, g.Changes = lengthDivergence(end, run.Ticks, g.Changes), Changes{}
		if run.OpenEnded() {
			g.Divergence.Scene[0].Actual = toJSON("until the program closes")
		}
		return g.playToEnd(run)
	}
	for _, p := range result.programs {
		g.OffersDiffered = append(g.OffersDiffered, p.Offers...)
		for _, name := range p.Unchanged {
			g.Unchanged = append(g.Unchanged, p.Name+"."+name)
		}
	}
	if result.OK() {
		err = g.checkProgramsChange(result.programs)
	}
	g.OK = result.OK() && err == nil
	return err
}

// storesTooLittle reports whether a trace was recorded before today's tolerances were set, and so lacks
// values that they need.
func storesTooLittle(h trace.Header, today runConfig) bool {
	if h.Detail == trace.Frames {
		return recording.UnframedTolerantTables(h.Schema, today.bundle.Compare) != nil
	}
	return today.compare.IsSet() && !h.Bundle.Compare.IsSet()
}

func (g *golden) warnOfSparseGolden() error {
	return g.warn([]*fault.Error{
		fault.New(fault.Trace, "a tolerance is checked only at the golden's checkpoints, so a difference between them passes").
			At(g.Path).Hintf("record every tick with --update, on the code that the golden was recorded with"),
	})
}

// checkProgramsChange rejects a run in which none of a program's fields changes. Such a program has
// most likely replaced the arrays that it declared, so the golden would pass whatever it did.
func (g *golden) checkProgramsChange(programs []runtime.ProgramStatus) error {
	for _, p := range programs {
		if len(p.Unchanged) == p.Fields {
			g.rejected = true
			return fault.New(fault.Run, "no field of the program %s changes, so the golden would prove nothing", p.Name).At(g.Path).
				Hintf("update its arrays in place, or declare a function that returns the current value")
		}
	}
	return nil
}

// compareFor returns today's scene's settings, with those of the options laid over them. The options
// are for all goldens, so a tolerance for a field that this one lacks is left out.
func (g *golden) compareFor(schema *state.Schema) scene.Compare {
	over := scene.Compare{Tolerance: maps.Clone(g.options.Compare.Tolerance), Resync: g.options.Compare.Resync}
	maps.DeleteFunc(over.Tolerance, func(name string, _ float64) bool {
		return checkCompare(scene.Compare{Tolerance: map[string]float64{name: 0}}, schema) != nil
	})
	return overlay(g.plan.Project.Bundle.Compare, over)
}

// playToEnd plays the rest of a run that has diverged, to learn whether it also fails. An update
// would refuse it then, so the report must not suggest one.
func (g *golden) playToEnd(run *Run) error {
	play := run.Play
	if run.OpenEnded() { // today's program may never close, so it gets twice the golden's length
		play = func() error {
			if err := run.play(2*g.reader.Ending().Tick+1, run.World.Step); !errors.Is(err, runtime.ErrEnded) {
				return err
			}
			return run.World.End()
		}
	}
	err := play()
	g.Failure = run.World.Failure()
	if g.Failure != nil {
		return nil
	}
	return err
}

// drift measures how far today's run, which is still at tick 0, moves away from the golden.
func (g *golden) drift(run *Run) (*Drift, error) {
	expected, player := framesOf(g.ctx, g.reader, g.options)
	defer player.Close()
	today := func(tick int64) (*state.Frame, error) {
		err := run.play(tick, run.World.Step)
		if run.World.Tick() == tick && run.World.Whole() {
			return run.World.Frame(), nil
		}
		if errors.As(err, new(*state.Failure)) {
			err = nil
		}
		return nil, ignoreClosing(err)
	}
	return measureDrift(expected, today, 0, g.Divergence.Tick, min(g.reader.Ending().Tick, run.Ticks))
}
