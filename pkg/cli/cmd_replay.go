package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

type replayResult struct {
	resultHeader
	*replay.Result
	Shard string `json:"shard,omitempty"`
}

// shardFlag is --shard.
type shardFlag struct{ to *replay.Shard }

func (f shardFlag) String() string { return f.to.String() }
func (shardFlag) Type() string     { return "I/N" }

func (f shardFlag) Set(text string) (err error) {
	*f.to, err = replay.ParseShard(text)
	return err
}

func (a *app) replayCommand() *cobra.Command {
	var check replay.Check
	var scenePath string
	var against againstFlags
	var compare scene.Compare
	cmd := &cobra.Command{
		Use:   "replay TRACE",
		Short: "Play a trace's inputs again and compare every tick",
		Long: `Play the recorded inputs again and compare the hashes of every tick with the trace's.
Where they differ, name the tick, the system, the object, the field and the cause, and exit 1.`,
		Example: `  lsd replay yard.lsdt
  lsd replay yard.lsdt --seek 7.5s
  lsd replay golden/yard.lsdt --scene .
  lsd replay day.lsdt --shard 2/8 --split`,
		Args: argCount(1, 1, "one trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			reader, err := trace.OpenFile(args[0])
			if err != nil {
				return err
			}
			defer reader.Close()
			opts := a.replayOptions("replaying")
			cleanUp, err := against.open(cmd, scenePath, &opts)
			if err != nil {
				return err
			}
			defer cleanUp()
			opts.Compare = compare
			if scenePath != "" {
				check.Scene, err = a.buildToday(scenePath, reader)
				if err != nil {
					return err
				}
			}
			if err := a.warn(replayWarnings(args[0], reader, check)...); err != nil {
				return err
			}
			result, err := replay.Verify(cmd.Context(), reader, check, opts)
			if err != nil {
				return err
			}
			r := replayResult{a.resultHeader(result.OK(), result.Failure), result, check.Shard.String()}
			return a.printResult(r, func(p *printer) {
				printReplay(p, args[0]+when(r.Shard != "", ", shard "+r.Shard+","), result)
				if check.Seek.IsSet() && result.OK() {
					p.line(faint.s("  only the chunks of the file that this seek read were checked; a replay without --seek checks them all"))
				}
			})
		},
	}
	flags := cmd.Flags()
	addTodaysScene(cmd, &scenePath)
	flags.Var(momentFlag{&check.Seek}, "seek", "start at the last checkpoint before this tick or time, and stop there")
	flags.BoolVar(&check.Split, "split", false, "play the stretches between checkpoints side by side")
	flags.Var(shardFlag{&check.Shard}, "shard", "check only the I-th of N even parts of the ticks")
	addTolerance(cmd, &compare)
	addResync(cmd, &compare)
	against.addFlags(cmd)
	return cmd
}

func replayWarnings(path string, r *trace.Reader, check replay.Check) (warnings []*fault.Error) {
	if check.Scene != nil {
		warnings = append(warnings, check.Scene.Warnings...)
	}
	if ending := r.Ending(); ending.Outcome == trace.Interrupted || ending.Outcome == trace.Recovered {
		reason := when(ending.Reason != "", ": "+ending.Reason)
		warnings = append(warnings, fault.New(fault.Trace, "the recording was cut short (%s) at tick %d%s", ending.Outcome, ending.Tick, reason).At(path))
	}
	if first := r.Header().FirstTick; first > 0 && check.Scene != nil {
		warnings = append(warnings, fault.New(fault.Trace, "the trace starts at tick %d, so an edit that acts only between tick 0 and then does not show", first).At(path).
			Hintf("only a recording of the whole run can check those ticks"))
	}
	needsScene := r.Header().Bundle.HasProgram()
	if (check.Split || check.Shard.IsSet()) && (check.Scene != nil && !needsScene || r.Header().Detail == trace.Hashes) {
		warnings = append(warnings, fault.New(fault.Usage, "there is no checkpoint to start from, so play starts at tick %d", r.Header().FirstTick).At(path).
			Hintf("--split and --shard save time on a trace with checkpoints, without --scene"))
	}
	return warnings
}

func printReplay(p *printer, name string, r *replay.Result) {
	uncompared := report.Uncompared(r.FieldsAdded, r.FieldsRemoved, report.ReplayLabels())
	switch {
	case r.Divergence != nil:
		p.line(bad.s("✗ "), strong.s(name), plain.s(" diverges at tick "), strong.f("%d", r.Divergence.Tick))
		printSections(p, append(report.Explain(r.Divergence, report.ReplayLabels()), report.Closeness(r.Closeness), uncompared)...)
		printHint(p, report.Advice(r.Divergence, "record the trace again"))
		return
	case r.Reproduced:
		p.line(bad.s("✗ "), strong.s(name), plain.f(" fails again as recorded: %s", failureHeadline(r.Failure)))
	case r.Failure != nil:
		p.line(bad.s("✗ "), strong.s(name), plain.f(" fails in a way that the recording did not: %s", failureHeadline(r.Failure)))
	case !r.Exact:
		p.line(good.s("✓ "), strong.s(name), plain.f(" replays up to tick %d %s", r.Tick, report.WithinTolerance(r.Closeness)))
	default:
		p.line(good.s("✓ "), strong.s(name), plain.f(" replays bit for bit: %s checked, up to tick %d", count(r.Checked, "tick"), r.Tick))
		p.table(hashRows(&r.Hashes))
	}
	printSections(p, report.Closeness(r.Closeness), uncompared)
}
