package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/calibrate"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// fitLineInterval is the least time between two lines of progress, where there is no terminal.
const fitLineInterval = 10 * time.Second

type calibrateFlags struct {
	sceneFlags
	fits   []string
	inputs string
	length lengthFlags
}

type calibrateResult struct {
	resultHeader
	*calibrate.Fit
}

func (a *app) calibrateCommand() *cobra.Command {
	var f calibrateFlags
	cmd := &cobra.Command{
		Use:   "calibrate [SCENE] --fit KEY=LOW..HIGH",
		Short: "Fit a scene's parameters to its measurements",
		Long: `Search for the values with which a scene follows its measurements most closely.
The scene has a member such as {id: log, measurements: log.csv}. No file is
changed. The result is the same every time, on any number of workers.`,
		Example: `  lsd calibrate slide --fit 'physics/crate.friction=0.05..1'
  lsd calibrate arm --fit 'arm/hand.mass=0.1..5' --fit 'arm/elbow.damping=0..2'`,
		Args: argCount(0, 1, "one scene"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.calibrate(cmd, f, args) },
	}
	f.addFlags(cmd)
	f.length.addFlags(cmd)
	cmd.Flags().StringArrayVar(&f.fits, "fit", nil, "fit `KEY=LOW..HIGH`, where KEY is any number\nthat --set can change; repeatable")
	cmd.Flags().Var(pathFlag{&f.inputs}, "inputs", "take the inputs from `FILE`, a table")
	_ = cmd.MarkFlagRequired("fit") // cannot fail, because the flag has just been added
	return cmd
}

func (a *app) calibrate(cmd *cobra.Command, f calibrateFlags, args []string) (err error) {
	job := &calibrate.Job{Registry: a.registry, Workers: a.workers, Warn: a.warn}
	job.Build = func(sets []string) (*scene.Project, error) {
		return a.build(cmd, f.withSets(slices.Concat(f.sets, sets)), args)
	}
	job.Parameters, err = calibrate.Parse(f.fits)
	if err != nil {
		return err
	}
	job.Plan.Header.Settings.Length, err = f.length.value(cmd)
	if err != nil {
		return err
	}
	job.Plan.Table, err = readInputsTable(f.inputs)
	if err != nil {
		return err
	}
	a.silencePrograms() // they are started hundreds of times
	job.Progress = a.fitProgress(time.Now)
	began := time.Now()
	fit, err := job.Run(cmd.Context())
	if err != nil {
		return err
	}
	a.progress.stop()
	if err := a.warn(fit.Warnings...); err != nil {
		return err
	}
	return a.printResult(calibrateResult{a.resultHeader(true, nil), fit}, func(p *printer) { printFit(p, job.Parameters, fit, time.Since(began)) })
}

// fitProgress returns the function that shows a fit's progress, or nil with --quiet. A terminal gets a
// bar. Anything else, such as the log of a CI job, gets a line now and then.
func (a *app) fitProgress(now func() time.Time) func(runs, expected int, least float64) {
	if a.quiet {
		return nil
	}
	if show := a.showProgress("fitting", "runs"); show != nil {
		return func(runs, expected int, least float64) {
			a.progress.note.Store(new(when(!math.IsNaN(least), fmt.Sprintf(", residual %-9.4g", least))))
			show(int64(runs), int64(expected))
		}
	}
	last := now()
	return func(runs, expected int, least float64) {
		if now().Sub(last) >= fitLineInterval {
			last = now()
			a.err.line(faint.f("fitting: run %d of about %d%s", runs, expected, when(!math.IsNaN(least), fmt.Sprintf(", residual %.4g", least))))
		}
	}
}

// readInputsTable reads the table at a path, or returns nil for no path.
func readInputsTable(path string) (*scene.Inputs, error) {
	switch {
	case path == "":
		return nil, nil
	case isTrace(path):
		return nil, fault.New(fault.Usage, "--inputs: expected a table, found a trace").At(path).Hintf("`lsd export --table inputs` writes its inputs as one")
	}
	return scene.ReadInputs(path)
}

func printFit(p *printer, parameters []calibrate.Parameter, fit *calibrate.Fit, elapsed time.Duration) {
	residual := fmt.Sprintf("%.4g", fit.Residual)
	if fit.InitialResidual != nil {
		residual = fmt.Sprintf("%.4g → %s", *fit.InitialResidual, residual)
	}
	p.line(good.s("✓ "), strong.s(fit.Name), plain.s(": residual "+residual), faint.f(" after %s in %s", count(fit.Runs, "run"), roughDuration(elapsed)))
	var rows [][]styled
	var sets []string
	for _, parameter := range parameters {
		value := fit.Fitted[parameter.Key]
		rows = append(rows, []styled{plain.s(parameter.Key), accent.f("%.6g", value), uncertainty(fit, parameter.Key)})
		sets = append(sets, "--set "+shellQuote(parameter.Set(value)))
	}
	p.table(rows)
	if fit.FailedRuns > 0 {
		p.line(faint.f("  %s failed; one %s", count(fit.FailedRuns, "run"), fit.Failure))
	}
	p.line(faint.s("  to play it: "), plain.s(strings.Join(sets, " ")))
}

// uncertainty returns a fitted value's standard error, or why it has none.
func uncertainty(fit *calibrate.Fit, key string) styled {
	standardError, known := fit.StandardErrors[key]
	switch {
	case known:
		return faint.f("± %.2g", standardError)
	case slices.Contains(fit.NoEffect, key):
		return caution.s("no effect")
	case slices.Contains(fit.AtBound, key):
		return caution.s("at its bound")
	}
	return caution.s("not determined")
}
