package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/pkg/replay"
)

type recoverResult struct {
	resultHeader
	*replay.Recovery
	Trace string `json:"trace"`
}

func (a *app) recoverCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "recover FILE -o TRACE",
		Short: "Make a whole trace from what a killed or damaged recording left",
		Long: `Save every whole chunk before the damage, and any input that a live recording had
journalled, and say which ticks were lost. FILE is left as it is.`,
		Example: "  lsd recover run.lsdt.partial -o run.lsdt",
		Args:    argCount(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := outfile.CheckTraceOutput(output, args[0]); err != nil {
				return err
			}
			recovery, err := replay.RecoverFile(cmd.Context(), args[0], output, a.replayOptions("recovering"))
			if err != nil {
				return err
			}
			r := recoverResult{Recovery: recovery, Trace: output}
			r.resultHeader = a.resultHeader(true, nil)
			return a.printResult(r, func(p *printer) { printRecovery(p, r) })
		},
	}
	addOutput(cmd, &output, "write the file `TRACE`", true)
	return cmd
}

func printRecovery(p *printer, r recoverResult) {
	p.line(good.s("✓ "), plain.f("saved ticks %d to %d in ", r.FirstTick, r.Tick), strong.s(r.Trace))
	lost := plain.s("no tick")
	switch {
	case r.Whole:
		lost = plain.s("nothing: the file was whole, and this is a copy")
	case r.LostTo != nil:
		lost = caution.f("ticks %d to %d", *r.LostFrom, *r.LostTo)
	case r.LostFrom != nil:
		lost = caution.f("every tick from %d on, if the run got that far", *r.LostFrom)
	}
	rows := [][]styled{{faint.s("lost"), lost}}
	if r.Damage != "" {
		rows = append(rows, []styled{faint.s("damage"), plain.s(r.Damage)})
	}
	if r.Journalled {
		rows = append(rows, []styled{faint.s("input"), plain.f("that of the step from tick %d was saved, and a replay takes that step", r.Tick)})
	}
	p.table(rows)
}
