package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/internal/outfile"
	"github.com/lsd/lsd/internal/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

type gateFlags struct {
	replay.Gate
	junit, html, add, scene string
}

type gateResult struct {
	verdict
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Updated int          `json:"updated"`
	Shard   string       `json:"shard,omitempty"`
	Traces  []goldenJSON `json:"traces"`
}

type goldenJSON struct {
	*replay.Verdict
	Error    *errorJSON `json:"error,omitempty"`
	Warnings []string   `json:"warnings,omitempty"`
}

// gateSettings are the gate's flags that the environment and the settings file may also give.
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
  lsd gate --update
  lsd gate --add crash.lsdt --scene scene.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Paths = args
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
	cmd.MarkFlagsRequiredTogether("add", "scene")
	return cmd
}

func (a *app) gate(cmd *cobra.Command, f gateFlags) (err error) {
	opts := replay.Options{Registry: a.registry, Workers: a.workers, Progress: a.showProgress("gating", "traces")}
	var verdicts []*replay.Verdict
	switch {
	case f.add != "" && len(f.Paths) > 1:
		return fault.New(fault.Usage, "--add takes one path to put the golden at, and there are %d", len(f.Paths)).Hintf("name a folder or a file")
	case f.add != "":
		verdicts, err = []*replay.Verdict{f.Adopt(cmd.Context(), f.add, f.scene, opts)}, cmd.Context().Err()
	default:
		verdicts, err = f.Run(cmd.Context(), opts)
	}
	if err != nil {
		return err
	}
	r := gateResult{Shard: f.Shard.String(), Traces: []goldenJSON{}}
	for _, v := range verdicts {
		if a.strict && v.OK && v.Warnings != nil {
			v.OK, v.Err, v.Warnings = false, a.warn(v.Warnings...), nil
		}
		r.Traces = append(r.Traces, goldenOf(v))
	}
	r.Passed, r.Updated, r.Failed = report.Tally(verdicts)
	r.verdict = a.verdict(r.Failed == 0, nil)
	if slices.ContainsFunc(verdicts, (*replay.Verdict).Trouble) {
		a.status = statusTrouble
	}
	if err := a.gateReports(f, verdicts); err != nil {
		return err
	}
	return a.result(r, func(p *printer) { printGate(p, verdicts, r) })
}

func goldenOf(v *replay.Verdict) goldenJSON {
	g := goldenJSON{Verdict: v}
	if v.Err != nil {
		e := fault.From(v.Err, fault.Run)
		g.Error = &errorJSON{Code: e.Code, Message: v.Err.Error(), Hint: e.Hint}
	}
	for _, w := range v.Warnings {
		g.Warnings = append(g.Warnings, w.Error())
	}
	return g
}

func (a *app) gateReports(f gateFlags, verdicts []*replay.Verdict) error {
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
		if err := outfile.Spare(out.path, inputs...); err != nil {
			return err
		}
		if err := outfile.Write(out.path, func(w io.Writer) error { return out.write(w, verdicts) }); err != nil {
			return err
		}
	}
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	stream := a.out
	if a.json { // the runner reads both streams
		stream = a.err
	}
	stream.write(report.Annotations(verdicts, inWorkspace))
	return appendTo(os.Getenv("GITHUB_STEP_SUMMARY"), report.StepSummary(verdicts))
}

// inWorkspace returns a path as the repository under GitHub Actions has it.
func inWorkspace(path string) string {
	if root := os.Getenv("GITHUB_WORKSPACE"); root != "" {
		if relative := replay.ScenePath(filepath.Join(root, "file"), path); filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func appendTo(path, text string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fault.File("write", path, err)
	}
	return nil
}

func printGate(p *printer, verdicts []*replay.Verdict, r gateResult) {
	spaced := true
	for _, v := range verdicts {
		mark := good.s("✓ ")
		if !v.OK {
			mark = bad.s("✗ ")
		} else if v.Updated {
			mark = wary.s("↻ ")
		}
		details := report.Details(v, report.Update)
		long := slices.ContainsFunc(details, func(s report.Section) bool { return s.Rows != nil })
		if long && !spaced {
			p.line()
		}
		p.line(mark, strong.s(v.Path), plain.s("  "+report.Headline(v)))
		if printSections(p, details...); long {
			p.line()
		}
		spaced = long
	}
	if !spaced {
		p.line()
	}
	ink := good
	if !r.OK {
		ink = bad
	}
	p.line(ink.s(report.Summary(verdicts)), faint.s(when(r.Shard != "", " in shard "+r.Shard)))
}
