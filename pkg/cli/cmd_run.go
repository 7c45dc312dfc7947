package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/systems/calibration"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

type runFlags struct {
	recordFlags
	inputs  string
	seeds   seedsFlag
	length  lengthFlags
	profile bool
}

type runResult struct {
	resultHeader
	Objects int   `json:"objects"`
	Ticks   int64 `json:"ticks"`
	TimeUS  int64 `json:"time_us"`
	*state.Hashes
	Failure *state.Failure   `json:"failure,omitempty"`
	Trace   string           `json:"trace,omitempty"`
	Seed    *uint64          `json:"seed,omitempty"`
	Profile *runtime.Profile `json:"profile,omitempty"`
	// Residual is the root mean square error of the measurements that the run has reached.
	Residual *float64 `json:"residual,omitempty"`
	// Unchanged lists the fields of programs that never changed.
	Unchanged []string `json:"unchanged,omitempty"`
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENE]",
		Short: "Play a scene as fast as it can go, and record it",
		Long: `Play a scene headless and print the hashes of its last tick. With -o, record
every input and the hashes of every tick in a trace.

SCENE is a manifest, a folder that holds scene.yaml (by default this one), or a
lone table.`,
		Example: `  lsd run --example yard -o yard.lsdt
  lsd run demo --duration 1m --inputs demo/drive.csv --set 'player/ball.speed=6'`,
		Args: argCount(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd, f, args) },
	}
	f.addFlags(cmd)
	f.length.addFlags(cmd)
	flags := cmd.Flags()
	flags.Var(pathFlag{&f.inputs}, "inputs", "take the inputs from `FILE`, a table or a trace")
	flags.Var(&f.seeds, "random-inputs", "play every seat at random from `SEED`; A..B tries\nthose seeds and keeps the first run that fails")
	flags.BoolVar(&f.profile, "profile", false, "show every system's time, calls and entities")
	cmd.MarkFlagsMutuallyExclusive("inputs", "random-inputs")
	return cmd
}

func (a *app) run(cmd *cobra.Command, f runFlags, args []string) (err error) {
	var plan replay.Plan
	plan.Header, err = f.header()
	if err != nil {
		return err
	}
	plan.Header.Settings.Length, err = f.length.value(cmd)
	if err != nil {
		return err
	}
	a.shareStdout()
	plan.Project, err = a.build(cmd, f.sceneFlags, args)
	if err != nil {
		return err
	}
	switch {
	case f.inputs == "":
	case isTrace(f.inputs):
		plan.Trace, err = trace.OpenFile(f.inputs)
		if err == nil {
			defer plan.Trace.Close()
		}
	default:
		plan.Table, err = scene.ReadInputs(f.inputs)
	}
	err = cmp.Or(err, outfile.CheckTraceOutput(f.output, append(plan.Project.Reads, f.inputs)...))
	if err != nil {
		return err
	}
	if f.example == "" {
		plan.Header.Settings.Scene = replay.ScenePath(f.output, plan.Project.Path)
	}
	if f.seeds.text != "" {
		if found, err := a.chooseSeed(cmd, &plan, f); !found || err != nil {
			return err
		}
	}
	opts := a.replayOptions("playing")
	opts.Profile = f.profile
	run, err := a.load(cmd, f.sceneFlags, args, plan, opts)
	if err != nil {
		return err
	}
	defer run.World.Close()
	if err := a.warn(run.Warnings...); err != nil {
		return err
	}
	return a.play(run, f, plan.Seed)
}

func (a *app) play(run *replay.Run, f runFlags, seed *uint64) (err error) {
	w := run.World
	shownWarnings := len(run.Warnings)
	written := ""
	began := time.Now()
	if f.output == "" {
		err = run.Play()
	} else {
		written, err = run.RecordFile(f.output)
	}
	elapsed := time.Since(began)
	a.progress.stop()
	switch {
	case errors.Is(err, context.Canceled) && written != "":
		return fault.New(fault.Run, "%w", err).Hintf("%s is a whole trace of the first %s", written, count(w.Tick(), "tick"))
	case err != nil && !errors.Is(err, w.Failure()):
		return err
	}
	r := runResult{Objects: w.Bundle().Len(), Ticks: w.Tick(), TimeUS: w.Micros(), Failure: w.Failure(), Trace: written, Seed: seed}
	if w.Whole() {
		r.Hashes = new(w.Hashes())
		r.Residual = calibration.Residual(a.registry, w)
	}
	if w.Tick() > 0 {
		r.Unchanged = unchangedFields(w)
	}
	if f.profile {
		r.Profile = new(w.Profile())
	}
	if err := cmp.Or(a.warn(run.Warnings[shownWarnings:]...), w.Close()); err != nil {
		return err
	}
	r.resultHeader = a.resultHeader(true, r.Failure)
	return a.printResult(r, func(p *printer) {
		printRun(p, r, w.Bundle(), describe.Notes(w.Bundle(), w.Schema(), a.registry), elapsed)
	})
}

func printRun(p *printer, r runResult, b *scene.Bundle, notes []string, elapsed time.Duration) {
	name := b.Name
	if r.Failure == nil {
		p.line(good.s("✓ "), strong.s(name), plain.f(": %s, %s (%s)", count(r.Objects, "object"), count(r.Ticks, "tick"), timeAt(b.Rate, r.Ticks, r.TimeUS)),
			faint.f(" played in %s", roughDuration(elapsed)))
	} else {
		p.line(bad.s("✗ "), strong.s(name), plain.f(": %s", failureHeadline(r.Failure)))
	}
	rows := hashRows(r.Hashes)
	if r.Residual != nil {
		rows = append(rows, []styled{faint.s("residual"), plain.f("%.4g", *r.Residual)})
	}
	if r.Seed != nil {
		rows = append(rows, []styled{faint.s("seed"), plain.f("%d", *r.Seed)})
	}
	if info, err := os.Stat(r.Trace); err == nil && info.Mode().IsRegular() {
		rows = append(rows, []styled{faint.s("trace"), plain.f("%s (%s)%s", r.Trace, formatBytes(info.Size()), when(r.Failure != nil, ", which reproduces it"))})
	}
	p.table(append(rows, unchangedRows(r.Unchanged)...))
	printNotes(p, notes)
	if r.Profile != nil {
		printProfile(p, *r.Profile, r.Ticks, elapsed)
	}
}

func hashRows(h *state.Hashes) [][]styled {
	if h == nil {
		return nil
	}
	return [][]styled{{faint.s("pose_hash"), accent.s(h.Pose.String())}, {faint.s("state_hash"), accent.s(h.State.String())}}
}

func printProfile(p *printer, profile runtime.Profile, ticks int64, elapsed time.Duration) {
	rows := [][]styled{{faint.s("system"), faint.s("time"), faint.s("share"), faint.s("a tick"), faint.s("calls"), faint.s("entities")}}
	add := func(indent string, t runtime.Timing) {
		rows = append(rows, []styled{
			plain.s(indent + t.Name), plain.s(roughDuration(t.Time)), plain.f("%.0f%%", 100*t.Time.Seconds()/max(elapsed, 1).Seconds()),
			plain.s(roughDuration(t.Time / time.Duration(max(ticks, 1)))), plain.s(withCommas(t.Calls)), plain.s(when(t.Entities > 0, withCommas(t.Entities))),
		})
	}
	for _, t := range append(profile.Systems, profile.Hashing) {
		add("", t)
		for _, nested := range t.Attached {
			add("  ", nested)
		}
	}
	p.section("Profile", rows)
}

// unchangedFields returns the fields of a world's programs that no step has changed, as member.field.
// Such a field usually shows an array that the program has replaced by another.
func unchangedFields(w *runtime.World) (names []string) {
	for _, p := range w.Programs() {
		for _, name := range p.Unchanged {
			names = append(names, p.Name+"."+name)
		}
	}
	return names
}

func unchangedRows(names []string) [][]styled {
	if names == nil {
		return nil
	}
	return [][]styled{{faint.s("never changed"), caution.s(strings.Join(names, ", "))}}
}
