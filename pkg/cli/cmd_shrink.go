package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/trace"
)

type shrinkResult struct {
	resultHeader
	*replay.Shrunk
	Trace string `json:"trace"`
}

func (a *app) shrinkCommand() *cobra.Command {
	var output, scenePath string
	cmd := &cobra.Command{
		Use:   "shrink TRACE -o TRACE",
		Short: "Cut a failing trace down to the fewest inputs and ticks",
		Long: `Search for the fewest input changes, and then the fewest ticks, with which the
trace's scene still fails in the same way: the same check, panic or NaN, in the
same system and object.`,
		Example: `  lsd run --example gap --random-inputs 1..20 --duration 20m -o found.lsdt
  lsd shrink found.lsdt -o small.lsdt`,
		Args: argCount(1, 1, "one trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := outfile.CheckTraceOutput(output, args[0]); err != nil {
				return err
			}
			reader, err := trace.OpenFile(args[0])
			if err != nil {
				return err
			}
			defer reader.Close()
			shrunk, err := a.shrink(cmd.Context(), reader, scenePath, output)
			if err != nil {
				return err
			}
			settings := &shrunk.Plan.Header.Settings
			settings.Scene = filename.Moved(settings.Scene, args[0], outfile.Location(output))
			if scenePath != "" {
				settings.Scene, settings.Example = replay.ScenePath(output, shrunk.Plan.Project.Path), ""
			}
			run, err := shrunk.Plan.Load(cmd.Context(), a.replayOptions("recording"))
			if err != nil {
				return err
			}
			defer run.World.Close()
			if _, err := run.RecordFile(output); err != nil && !errors.Is(err, run.World.Failure()) {
				return err
			}
			if !shrunk.Failure.Same(run.World.Failure()) {
				return fault.New(fault.Run, "the small run fails only now and then").At(output).Hintf("`lsd selftest` names the system that is not repeatable")
			}
			return a.printResult(shrinkResult{a.resultHeader(true, nil), shrunk, output}, func(p *printer) { printShrunk(p, output, shrunk) })
		},
	}
	addOutput(cmd, &output, "write the file `TRACE`", true)
	addTodaysScene(cmd, &scenePath)
	return cmd
}

// shrink shrinks a trace, on today's files of its scene unless scenePath is empty.
func (a *app) shrink(ctx context.Context, r *trace.Reader, scenePath, output string) (*replay.Shrunk, error) {
	opts := replay.Options{Registry: a.registry, Workers: a.workers, Progress: a.showProgress("shrinking", "changes")}
	if scenePath == "" {
		return replay.Shrink(ctx, r, opts)
	}
	a.silencePrograms() // they are started hundreds of times
	today, err := a.buildToday(scenePath, r)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(a.warn(today.Warnings...), outfile.CheckTraceOutput(output, today.Reads...)); err != nil {
		return nil, err
	}
	return replay.ShrinkOn(ctx, r, today, opts)
}

func printShrunk(p *printer, path string, s *replay.Shrunk) {
	p.line(good.s("✓ "), strong.s(path), plain.s(" fails in the same way: "+s.Failure.Error()))
	p.table([][]styled{
		{faint.s("input changes"), plain.f("%s → %s", withCommas(int64(s.Before.Changes)), withCommas(int64(s.After.Changes)))},
		{faint.s("ticks"), plain.f("%s → %s", withCommas(s.Before.Ticks), withCommas(s.After.Ticks))},
		{faint.s("runs tried"), plain.s(withCommas(int64(s.Trials)))},
	})
	inputs := report.Inputs("Inputs", s.Inputs[:min(len(s.Inputs), replay.MaxListed)])
	if more := len(s.Inputs) - replay.MaxListed; more > 0 {
		inputs.Rows = append(inputs.Rows, []string{fmt.Sprintf("and %d more", more)})
	}
	printSections(p, inputs)
}
