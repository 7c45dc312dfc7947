package cli

import (
	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

type describeResult struct {
	resultHeader
	*describe.Report
}

func (a *app) describeCommand() *cobra.Command {
	var s sceneFlags
	var q describe.Query
	cmd := &cobra.Command{
		Use:   "describe [SCENE|TRACE]",
		Short: "Show what a scene or a trace is made of, or one object's fields",
		Long: `Show the members, parameters, systems, claims, fields, seats and commands of a
scene or a trace. With --object, show one object's fields at a tick.`,
		Example: `  lsd describe --example yard
  lsd describe yard.lsdt --at 2s --object crate`,
		Args: argCount(0, 1, "one scene or trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			describeInput := a.describeScene
			if len(args) > 0 && isTrace(args[0]) {
				describeInput = a.describeTrace
			}
			report, warnings, err := describeInput(cmd, s, args, q)
			if err == nil {
				err = a.warn(warnings...)
			}
			if err != nil {
				return err
			}
			return a.printResult(describeResult{a.resultHeader(true, nil), report}, func(p *printer) { printReport(p, report) })
		},
	}
	s.addFlags(cmd)
	cmd.Flags().Var(momentFlag{&q.At}, "at", "look at this tick (120) or time (2.5s), not at tick 0")
	cmd.Flags().StringVar(&q.Object, "object", "", "show the fields of `OID`, member/oid, world/#index or table/#key")
	return cmd
}

func (a *app) describeScene(cmd *cobra.Command, s sceneFlags, args []string, q describe.Query) (*describe.Report, []*fault.Error, error) {
	project, err := a.build(cmd, s, args)
	if err != nil {
		return nil, nil, err
	}
	run, err := a.load(cmd, s, args, replay.Plan{Project: project}, a.replayOptions("playing"))
	if err != nil {
		return nil, nil, err
	}
	defer run.World.Close()
	report, err := describe.OfRun(run, a.registry, q)
	return report, run.Warnings, err
}

func (a *app) describeTrace(cmd *cobra.Command, s sceneFlags, args []string, q describe.Query) (*describe.Report, []*fault.Error, error) {
	reader, err := s.openTrace(args[0])
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	return describe.OfTrace(cmd.Context(), reader, a.replayOptions("playing"), q)
}
