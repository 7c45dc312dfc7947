package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/outputs/logs"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

type importResult struct {
	resultHeader
	logs.Summary
	Hz    float64 `json:"rate"`
	Trace string  `json:"trace"`
}

func (a *app) importCommand() *cobra.Command {
	var output string
	var rate int
	cmd := &cobra.Command{
		Use:   "import TABLE -o TRACE",
		Short: "Make a trace of a log, to diff, view and export it",
		Long: `Read a table with a column tick, time or timestamp, or a TUM, EuRoC or KITTI
trajectory. A column oid tells several objects apart. Pose columns place them,
and every other column of numbers becomes a field. No row is left out.`,
		Example: "  lsd import flight.csv -o flight.lsdt\n  lsd import groundtruth.txt -o truth.lsdt --rate 200",
		Args:    argCount(1, 1, "one table"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("rate") && (rate < 1 || rate > scene.MaxRate) {
				return errBadRate(rate)
			}
			return a.importLog(cmd, args[0], output, scene.Rate(rate))
		},
	}
	addOutput(cmd, &output, "write the file `TRACE`", true)
	cmd.Flags().IntVar(&rate, "rate", 0, "give the trace `HZ` ticks a second, not the log's own rate")
	return cmd
}

func (a *app) importLog(cmd *cobra.Command, input, output string, rate scene.Rate) error {
	if isTrace(input) {
		return fault.New(fault.Usage, "expected a table, found a trace").At(input).Hintf("it needs no import; `lsd export` makes a table of it")
	}
	if err := outfile.CheckTraceOutput(output, input); err != nil {
		return err
	}
	log, err := logs.Read(hostfs.FS{}, filepath.ToSlash(input), rate)
	if err != nil {
		return err
	}
	if err := a.warn(log.Warnings...); err != nil {
		return err
	}
	if err := log.Record(cmd.Context(), output, a.showProgress("importing", "ticks")); err != nil {
		return err
	}
	r := importResult{a.resultHeader(true, nil), log.Summary, log.Rate.Hz(), output}
	return a.printResult(r, func(p *printer) {
		p.line(good.s("✓ "), strong.s(output), plain.f(": %s of %s, in ticks 0 to %d at %s", count(r.Rows, "row"), count(r.Objects, "object"), r.Ticks, r.Rate.Label()))
		p.table([][]styled{{faint.s("fields"), plain.s(report.EscapeControls(strings.Join(r.Fields, ", ")))}})
	})
}
