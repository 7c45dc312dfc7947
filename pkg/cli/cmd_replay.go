package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

type replayResult struct {
	verdict
	*replay.Result
}

func (a *app) replayCommand() *cobra.Command {
	var check replay.Check
	var scenePath string
	cmd := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Play a trace's inputs again and compare every tick",
		Long: `Play the recorded inputs again and compare the hashes of every tick with the trace's.
Where they differ, name the tick, the system, the object, the field and the cause, and exit 1.`,
		Example: `  lsd replay yard.lsdt
  lsd replay yard.lsdt --seek 7.5s
  lsd replay golden/yard.lsdt --scene .`,
		Args: takes(1, 1, "one trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			reader, err := trace.OpenFile(args[0])
			if err != nil {
				return err
			}
			defer reader.Close()
			opts := a.options("replaying")
			if scenePath != "" {
				if check.Scene, err = scene.Build(scenePath, replay.BuildOptions(reader, opts)); err != nil {
					return err
				}
				if err := a.warn(check.Scene.Warnings...); err != nil {
					return err
				}
			}
			if outcome := reader.Ending().Outcome; outcome == trace.Interrupted || outcome == trace.Recovered {
				if err := a.warn(fault.New(fault.Trace, "the recording was cut short (%s) at tick %d", outcome, reader.Ending().Tick).At(args[0])); err != nil {
					return err
				}
			}
			result, err := replay.Verify(cmd.Context(), reader, check, opts)
			if err != nil {
				return err
			}
			return a.result(replayResult{a.verdict(result.OK(), result.Failure), result}, func(p *printer) { printReplay(p, args[0], result) })
		},
	}
	cmd.Flags().StringVar(&scenePath, "scene", "", "play today's files of `SCENE`, not the ones in the trace")
	cmd.Flags().Var(momentFlag{&check.Seek}, "seek", "start at the last checkpoint before this tick or time, and stop there")
	return cmd
}

func printReplay(p *printer, name string, r *replay.Result) {
	switch {
	case r.Divergence != nil:
		p.line(bad.s("✗ "), strong.s(name), plain.s(" diverges at tick "), strong.f("%d", r.Divergence.Tick))
		printDivergence(p, r.Divergence, "recorded", "now")
	case r.Reproduced:
		p.line(bad.s("✗ "), strong.s(name), plain.f(" fails again as recorded: %s", r.Failure.Error()))
	case r.Failure != nil:
		p.line(bad.s("✗ "), strong.s(name), plain.f(" fails in a way that the recording did not: %s", r.Failure.Error()))
	default:
		p.line(good.s("✓ "), strong.s(name), plain.f(" replays bit for bit: %s checked, up to tick %d", count(r.Checked, "tick"), r.Tick))
		p.table(hashRows(&r.Hashes))
	}
	var rows [][]span
	if r.FieldsAdded != nil {
		rows = append(rows, []span{faint.s("only today"), plain.s(list(r.FieldsAdded...))})
	}
	if r.FieldsRemoved != nil {
		rows = append(rows, []span{faint.s("only recorded"), plain.s(list(r.FieldsRemoved...))})
	}
	p.section("Fields that were not compared", rows)
}
