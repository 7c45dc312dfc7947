package cli

import (
	"fmt"

	"github.com/lsd/lsd/internal/report"
	"github.com/lsd/lsd/pkg/replay"
)

// printDivergence explains a divergence, with a word for each of the two sides.
func printDivergence(p *printer, d *replay.Divergence, expected, actual string) {
	rows := [][]span{{faint.s("cause"), plain.f("%s: %s", d.Cause, report.Meaning(d.Cause))}}
	if len(d.Systems) > 0 {
		rows = append(rows, []span{faint.s("systems"), plain.s(list(d.Systems...))})
	}
	if len(d.Fields) > 0 {
		rows = append(rows, []span{faint.s("fields"), plain.s(list(d.Fields...))})
	}
	if d.Unmet != nil {
		rows = append(rows, []span{faint.s("no longer"), plain.s(d.Unmet.Error())})
	}
	p.table(rows)
	printChanges(p, d.Changes)

	const shown = 5 // the rest are in the JSON
	if d.ValuesTick != nil && d.Differing > 0 {
		p.line()
		p.line(strong.f("Values at tick %d", *d.ValuesTick), faint.f("  %s", report.Differing(d)))
		rows = nil
		for _, diff := range d.Differences[:min(len(d.Differences), shown)] {
			rows = append(rows,
				[]span{accent.s(report.Subject(diff)), faint.s(expected), plain.s(report.Value(diff.Expected))},
				[]span{faint.s("  " + report.Size(diff)), faint.s(actual), plain.s(report.Value(diff.Actual))})
		}
		if p.table(rows); d.Differing > shown {
			p.line(faint.f("  and %s more", grouped(int64(d.Differing-shown))))
		}
	}
	rows = nil
	for _, in := range d.Inputs {
		rows = append(rows, []span{faint.s(fmt.Sprint("tick ", in.Tick)), plain.s(report.Input(in.Input))})
	}
	p.section("Inputs just before", rows)
	p.line()
	p.line(faint.s("hint: "), plain.s(report.Advice(d)))
}

func printChanges(p *printer, c replay.Changes) {
	var rows [][]span
	for _, change := range report.Changes(c) {
		rows = append(rows, []span{accent.s(change.What), plain.s(change.Text)})
	}
	p.section("What changed", rows)
}
