package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
)

type gateFlags struct {
	replay.Gate
	junit, html, add, scene string
	against                 againstFlags
	compare                 scene.Compare
}

type gateResult struct {
	resultHeader
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Updated int          `json:"updated"`
	Shard   string       `json:"shard,omitempty"`
	Traces  []goldenJSON `json:"traces"`
}

type goldenJSON struct {
	*replay.Verdict
	Error    *report.Problem `json:"error,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

// gateSettings returns the gate's flags that can also be set in the environment and the settings
// file.
func gateSettings() []string { return []string{"update", "junit", "report", "shard"} }

func (a *app) gateCommand() *cobra.Command {
	f := gateFlags{Gate: replay.Gate{Examples: examples.FS()}}
	cmd := &cobra.Command{
		Use:   "gate [PATH...]",
		Short: "Replay every golden trace against today's scene files",
		Long: `Replay every trace under the paths (by default golden/), each against the scene that it was
recorded from as that is today, and explain each one that differs. No golden is written without
--update or --add. Exit 1 if one diverges or fails, and 2 if one cannot be read or played.`,
		Example: `  lsd gate
  lsd gate --junit gate.xml --report gate.html --shard 1/4
  lsd gate --against git:origin/main
  lsd gate --update
  lsd gate --add crash.lsdt --scene scene.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Paths, f.Strict = args, a.strict
			return a.gate(cmd, f)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Update, "update", false, "record the failing goldens again, and show how far each drifted")
	flags.StringVar(&f.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.StringVar(&f.html, "report", "", "write a one-file HTML report to `FILE`")
	flags.Var(shardFlag{&f.Shard}, "shard", "check only the I-th of N even parts of the goldens")
	flags.StringVar(&f.add, "add", "", "make a golden of `TRACE`, which was recorded elsewhere")
	flags.StringVar(&f.scene, "scene", "", "the `SCENE` that the added trace is a run of")
	addTolerance(cmd, &f.compare)
	addResync(cmd, &f.compare)
	f.against.addFlags(cmd)
	cmd.MarkFlagsRequiredTogether("add", "scene")
	return cmd
}

func (a *app) gate(cmd *cobra.Command, f gateFlags) (err error) {
	if err := f.validate(); err != nil {
		return err
	}
	if f.Update && a.updateFrom != "" && inCI() {
		warning := fault.New(fault.Usage, "update is on in CI, so the gate accepts every change").At(a.updateFrom).
			Hintf("take it out of this file, and give --update where you mean it")
		if err := a.warn(warning); err != nil {
			return err
		}
	}
	opts := replay.Options{Registry: a.registry, Workers: a.workers, Compare: f.compare, Progress: a.showProgress("gating", "traces")}
	cleanUp, err := f.against.open(cmd, f.scene, &opts)
	if err != nil {
		return err
	}
	defer cleanUp()
	var verdicts []*replay.Verdict
	if f.add != "" {
		f.Shard = replay.Shard{} // a shard from the environment does not apply to --add
		verdicts = []*replay.Verdict{f.Adopt(cmd.Context(), f.add, f.scene, opts)}
		err = cmd.Context().Err()
	} else {
		verdicts, err = f.Run(cmd.Context(), opts)
	}
	if err != nil {
		return err
	}
	r := gateResult{Shard: f.Shard.String(), Traces: []goldenJSON{}}
	for _, v := range verdicts {
		r.Traces = append(r.Traces, goldenOf(v))
	}
	r.Passed, r.Updated, r.Failed = report.Tally(verdicts)
	r.resultHeader = a.resultHeader(r.Failed == 0, nil)
	if slices.ContainsFunc(verdicts, (*replay.Verdict).Trouble) {
		a.status = statusError
	}
	writeErr := cmp.Or(f.writeReports(verdicts), a.reportToGitHub(verdicts))
	if writeErr != nil { // still print the verdicts, because goldens may have been replaced
		r.OK = false
		r.Error = a.reportError(writeErr)
		a.status = statusError
	}
	for _, v := range verdicts {
		if a.quiet && !v.OK { // failures are printed even with --quiet
			a.err.line(bad.s(cmp.Or(when(v.Trouble(), "error: "), "✗ ")), plain.s(v.Path+": "+report.Headline(v)))
		}
	}
	return a.printResult(r, func(p *printer) { printGate(p, verdicts, r) })
}

// inCI reports whether the variable CI is set, as CI services do, to something other than false.
func inCI() bool {
	text := os.Getenv("CI")
	on, err := strconv.ParseBool(text)
	return on || err != nil && text != ""
}

// validate checks the flags before any golden is played or replaced.
func (f gateFlags) validate() error {
	if f.add != "" && len(f.Paths) > 1 {
		return fault.New(fault.Usage, "--add takes one path to put the golden at, and there are %d", len(f.Paths)).Hintf("name a folder or a file")
	}
	if f.junit != "" && filepath.Clean(f.junit) == filepath.Clean(f.html) {
		return fault.New(fault.Usage, "--junit and --report name the same file").At(f.junit).Hintf("give each its own")
	}
	// A report must not overwrite an input. The inputs of another shard, or of a scene that does not
	// build, are never read here, so they can only be recognised by their names.
	for _, path := range []string{f.junit, f.html} {
		if strings.ToLower(filepath.Ext(path)) == replay.Extension || filename.IsCommonInput(path) {
			return fault.New(fault.Usage, "a report cannot be named like a trace, a manifest or a table").At(path).Hintf("--junit and --report each take a file to write, such as gate.xml")
		}
	}
	return nil
}

func goldenOf(v *replay.Verdict) goldenJSON {
	g := goldenJSON{Verdict: v}
	if v.Err != nil {
		g.Error = report.ProblemOf(v.Err)
	}
	for _, w := range v.Warnings {
		g.Warnings = append(g.Warnings, w.Error())
	}
	return g
}

func (f gateFlags) writeReports(verdicts []*replay.Verdict) error {
	inputs := []string{f.add}
	for _, v := range verdicts {
		inputs = append(append(inputs, v.Path), v.Reads...)
	}
	for _, out := range []struct {
		path  string
		write func(io.Writer, []*replay.Verdict) error
	}{{f.junit, report.JUnit}, {f.html, report.HTML}} {
		if out.path == "" {
			continue
		}
		if err := outfile.CheckNotInput(out.path, inputs...); err != nil {
			return err
		}
		if err := outfile.Write(out.path, func(w io.Writer) error { return out.write(w, verdicts) }); err != nil {
			// The usual hint says that the old file is unchanged, which invalidateReports has made untrue.
			return fault.From(err, fault.IO).Hintf("check the path, its permissions and the free space")
		}
	}
	return nil
}

func printGate(p *printer, verdicts []*replay.Verdict, r gateResult) {
	afterBlank := true
	for _, v := range verdicts {
		icon := [...]styled{report.Failed: bad.s("✗ "), report.Updated: caution.s("↻ "), report.Passed: good.s("✓ ")}[report.StatusOf(v)]
		details := report.Details(v, report.UpdateAdvice)
		hasDetails := len(details) > 0
		if hasDetails && !afterBlank {
			p.line()
		}
		p.line(icon, strong.s(v.Path), plain.s("  "+report.Headline(v)))
		printSections(p, details...)
		if hasDetails {
			p.line()
		}
		afterBlank = hasDetails
	}
	if !afterBlank {
		p.line()
	}
	summaryStyle := good
	if r.Failed > 0 {
		summaryStyle = bad
	}
	p.line(summaryStyle.s(report.Summary(verdicts)), faint.s(when(r.Shard != "", " in shard "+r.Shard)+when(len(verdicts) == 0, ": there are more shards than goldens")))
}
