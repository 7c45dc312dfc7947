package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

type selftestResult struct {
	resultHeader
	*replay.Proof
}

func (a *app) selftestCommand() *cobra.Command {
	var s sceneFlags
	var limit lengthFlags
	var scenePath string
	cmd := &cobra.Command{
		Use:   "selftest [SCENE|TRACE]",
		Short: "Prove that a run is repeatable and restorable, or name the system that is not",
		Long: `Play a scene, or a trace's scene and inputs, in several ways that must all give the same bits:
twice, restored into a fresh world at every tick, on other numbers of workers, without vector
code, and after a reset. Exit 1 and name the system if one does not.`,
		Example: "  lsd selftest --example yard\n  lsd selftest golden/yard.lsdt --duration 2s",
		Args:    argCount(0, 1, "one scene or trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			length, err := limit.value(cmd)
			if err != nil {
				return err
			}
			var plan replay.Plan
			switch {
			case len(args) > 0 && isTrace(args[0]):
				reader, err := s.openTrace(args[0])
				if err != nil {
					return err
				}
				defer reader.Close()
				plan = replay.PlanOf(reader)
				if scenePath != "" {
					today, err := a.buildToday(scenePath, reader)
					if err != nil {
						return err
					}
					plan = replay.Plan{Project: today, Trace: reader, Header: plan.Header}
				}
			case scenePath != "":
				return fault.New(fault.Usage, "--scene goes with a trace").Hintf("to test a scene with its own inputs, give it as the argument")
			default:
				plan.Project, err = a.build(cmd, s, args)
				if err != nil {
					return err
				}
			}
			if length.IsSet() {
				plan.Header.Settings.Length = length
			}
			return a.selftest(cmd, plan)
		},
	}
	s.addFlags(cmd)
	limit.addFlags(cmd)
	addTodaysScene(cmd, &scenePath)
	return cmd
}

func (a *app) selftest(cmd *cobra.Command, plan replay.Plan) error {
	proof, err := replay.SelfTest(cmd.Context(), plan, a.replayOptions("testing"))
	if err != nil {
		return err
	}
	if err := a.warn(proof.Warnings...); err != nil {
		return err
	}
	return a.printResult(selftestResult{a.resultHeader(proof.OK(), nil), proof}, func(p *printer) {
		name := plan.Project.Bundle.Name
		if proof.OK() {
			skipped := slices.ContainsFunc(proof.Trials, func(t replay.Trial) bool { return t.Skipped != "" })
			ways := "in every way" + when(skipped, " that could be tried")
			p.line(good.s("✓ "), strong.s(name), plain.f(" gives the same bits %s, over %s", ways, count(proof.Ticks, "tick")))
		} else {
			p.line(bad.s("✗ "), strong.s(name), plain.s(" "+report.SelfTestHeadline(proof)))
		}
		var rows [][]styled
		for _, t := range proof.Trials {
			icon, text := good.s("✓"), plain.s(t.Claim)
			switch {
			case t.Skipped != "":
				icon, text = caution.s("-"), faint.s("skipped: "+t.Skipped)
			case !t.OK:
				icon = bad.s("✗")
			}
			rows = append(rows, []styled{icon, accent.s(t.Name), text})
		}
		p.table(rows)
		if !proof.OK() {
			printSections(p, report.SelfTestValues(proof))
			printHint(p, report.SelfTestHint(proof))
		}
	})
}
