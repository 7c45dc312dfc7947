package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

type diffResult struct {
	resultHeader
	*replay.Comparison
}

func (a *app) diffCommand() *cobra.Command {
	var compare scene.Compare
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two traces",
		Long: `Show what differs between two traces in scene, inputs and versions, the first tick at which
their state differs, and how far their poses drift. Exit 1 if the state or the length differs.`,
		Example: "  lsd diff before.lsdt after.lsdt",
		Args:    argCount(2, 2, "two traces"),
		RunE: func(cmd *cobra.Command, args []string) error {
			first, err := trace.OpenFile(args[0])
			if err != nil {
				return err
			}
			defer first.Close()
			second, err := trace.OpenFile(args[1])
			if err != nil {
				return err
			}
			defer second.Close()
			opts := a.replayOptions("comparing")
			opts.Compare = compare
			c, err := replay.Diff(cmd.Context(), first, second, opts)
			if err != nil {
				return err
			}
			return a.printResult(diffResult{a.resultHeader(c.OK(), nil), c}, func(p *printer) { printDiff(p, args[0], args[1], c) })
		},
	}
	addTolerance(cmd, &compare)
	return cmd
}

func printDiff(p *printer, first, second string, c *replay.Comparison) {
	sides := report.RunLabels{Expected: "A", Actual: "B"}
	names := []styled{strong.s(first), faint.s(" (A)"), plain.s(" and "), strong.s(second), faint.s(" (B)")}
	var sections []report.Section
	if d := c.Divergence; d == nil {
		last := min(c.Ticks[0], c.Ticks[1])
		outcome := " have the same state at all " + count(last-c.FirstTick+1, "tick") + when(c.FirstTick > 0, fmt.Sprintf(" from tick %d to %d", c.FirstTick, last))
		if !c.Exact {
			outcome = " agree " + report.WithinTolerance(c.Closeness)
		}
		p.line(append(append([]styled{good.s("✓ ")}, names...), plain.s(outcome))...)
		sections = []report.Section{report.HarmlessChanges(c.Changes, c.Closeness)}
	} else {
		p.line(append(append([]styled{bad.s("✗ ")}, names...), plain.s(" diverge at tick "), strong.f("%d", d.Tick))...)
		full := *d
		full.Input = c.Input // include the input changes after the divergence
		sections = report.Explain(&full, sides)
		if len(d.Fields) > 0 {
			sections[0].Rows = append(sections[0].Rows, []string{"drift", report.Drift(c.Drift)})
		}
		if c.Ticks[0] != c.Ticks[1] {
			sections[0].Rows = append(sections[0].Rows, []string{"length", fmt.Sprintf("A ends at tick %d, and B at tick %d", c.Ticks[0], c.Ticks[1])})
		}
	}
	printSections(p, append(sections, report.Closeness(c.Closeness), report.Uncompared(c.FieldsAdded, c.FieldsRemoved, sides))...)
}
