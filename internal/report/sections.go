package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

// shownValues is how many differences a report spells out. The JSON has more.
const shownValues = 5

// Section is a table of texts, with a title or without.
type Section struct {
	Title string
	Rows  [][]string
}

// Sides are the words for the two sides of a comparison.
type Sides struct{ Expected, Actual string }

// Recorded names the sides of a replay.
func Recorded() Sides { return Sides{"recorded", "now"} }

// Explain returns what there is to say of a divergence, but for advice.
func Explain(d *replay.Divergence, sides Sides) []Section {
	facts := Section{Rows: [][]string{{"cause", fmt.Sprintf("%s: %s", d.Cause, meaning(d.Cause))}}}
	if len(d.Systems) > 0 {
		facts.Rows = append(facts.Rows, []string{"systems", strings.Join(d.Systems, ", ")})
	}
	if len(d.Fields) > 0 {
		facts.Rows = append(facts.Rows, []string{"fields", strings.Join(d.Fields, ", ")})
	}
	if d.Unmet != nil {
		facts.Rows = append(facts.Rows, []string{"on one side", d.Unmet.Error()})
	}
	inputs := Section{Title: "Inputs just before"}
	for _, in := range d.Inputs {
		inputs.Rows = append(inputs.Rows, []string{fmt.Sprint("tick ", in.Tick), input(in.Input)})
	}
	return []Section{facts, Changes("What changed", d.Changes), Values(d, sides), inputs}
}

// Values lists the first differences of a divergence.
func Values(d *replay.Divergence, sides Sides) Section {
	if d.ValuesTick == nil || d.Differing == 0 {
		return Section{}
	}
	s := Section{Title: fmt.Sprintf("Values at tick %d", *d.ValuesTick)}
	if *d.ValuesTick != d.Tick {
		s.Title += ", the next that is stored"
	}
	for _, diff := range d.Differences[:min(len(d.Differences), shownValues)] {
		s.Rows = append(s.Rows, []string{subject(diff), sides.Expected, value(diff.Expected)}, []string{"  " + size(diff), sides.Actual, value(diff.Actual)})
	}
	if d.Differing > shownValues {
		s.Rows = append(s.Rows, []string{fmt.Sprintf("and %d more", d.Differing-shownValues)})
	}
	return s
}

// Uncompared lists the fields that only one side has.
func Uncompared(added, removed []string, sides Sides) Section {
	s := Section{Title: "Fields that were not compared"}
	if removed != nil {
		s.Rows = append(s.Rows, []string{"only " + sides.Expected, strings.Join(removed, ", ")})
	}
	if added != nil {
		s.Rows = append(s.Rows, []string{"only " + sides.Actual, strings.Join(added, ", ")})
	}
	return s
}

// Drift says how far two runs drift apart.
func Drift(d *replay.Drift) string {
	switch {
	case d == nil:
		return "unknown: there is no tick at which both runs' poses can be had"
	case d.Position == 0 && d.Rotation == 0:
		return fmt.Sprintf("none: the poses agree at the %d ticks compared", d.Compared)
	}
	text := fmt.Sprintf("at most %.3g m", d.Position)
	if d.Position > 0 {
		text += fmt.Sprintf(" (%s/%s at tick %d)", d.Member, d.OID, d.Tick)
	}
	return text + fmt.Sprintf(" and %.3g rad, over %d ticks compared", d.Rotation, d.Compared)
}

// Headline says in one line what the gate found of a golden.
func Headline(v *replay.Verdict) string {
	switch d := v.Divergence; {
	case v.Updated && d != nil:
		return fmt.Sprintf("recorded again; it diverged at tick %d (%s)", d.Tick, d.Cause)
	case v.Updated:
		return "recorded"
	case v.OK:
		return fmt.Sprintf("%d ticks checked", v.Checked)
	case v.Err != nil:
		return fault.From(v.Err, fault.Run).Message
	case d != nil && len(d.Systems) > 0:
		return fmt.Sprintf("diverges at tick %d in %s (%s)", d.Tick, d.Systems[0], d.Cause)
	case d != nil:
		return fmt.Sprintf("diverges at tick %d (%s)", d.Tick, d.Cause)
	}
	return "fails: " + v.Failure.Error()
}

// Update is how the command line accepts a golden's new run.
const Update = "run `lsd gate --update`"

// Details returns all else that the gate found of a golden; accept is as for [Advice].
func Details(v *replay.Verdict, accept string) []Section {
	sections := []Section{{}}
	if v.Divergence != nil {
		sections = Explain(v.Divergence, Recorded())
	}
	facts := &sections[0].Rows
	if v.Divergence != nil && len(v.Divergence.Fields) > 0 {
		*facts = append(*facts, []string{"drift", Drift(v.Drift)})
	}
	if v.Failure != nil && (v.Err != nil || v.Divergence != nil) {
		*facts = append(*facts, []string{"failure", v.Failure.Error()})
	}
	var faults fault.List
	faults.Add(v.Err)
	for i, e := range append(faults.Faults, v.Warnings...) {
		label := "warning"
		if i < len(faults.Faults) {
			label = "error"
		}
		if i > 0 || label == "warning" || e.Place != v.Path { // else the headline has it
			*facts = append(*facts, []string{label, e.Error()})
		}
		if e.Hint != "" {
			*facts = append(*facts, []string{"hint", e.Hint})
		}
	}
	if v.Divergence != nil && !v.OK && v.Err == nil {
		*facts = append(*facts, []string{"hint", Advice(v.Divergence, accept)})
	}
	return append(sections, Changes("Changed, with the same state", v.Changes), Uncompared(v.FieldsAdded, v.FieldsRemoved, Recorded()))
}

// Text lays sections out as plain lines that cannot steer a terminal.
func Text(sections []Section) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, s := range sections {
		if s.Title != "" && s.Rows != nil {
			_, _ = fmt.Fprintln(w, Harmless(s.Title)) // a builder takes all
		}
		for _, row := range s.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = Harmless(cell)
			}
			_, _ = fmt.Fprintln(w, "  "+strings.Join(cells, "\t"))
		}
	}
	_ = w.Flush()
	return b.String()
}

// Tally counts the goldens that pass, those recorded again among them, and those that fail.
func Tally(verdicts []*replay.Verdict) (passed, updated, failed int) {
	for _, v := range verdicts {
		switch {
		case !v.OK:
			failed++
		case v.Updated:
			passed, updated = passed+1, updated+1
		default:
			passed++
		}
	}
	return passed, updated, failed
}

// Summary spells the tally.
func Summary(verdicts []*replay.Verdict) string {
	passed, updated, failed := Tally(verdicts)
	if updated > 0 {
		return fmt.Sprintf("%d passed, %d recorded again, %d failed", passed-updated, updated, failed)
	}
	return fmt.Sprintf("%d passed, %d failed", passed, failed)
}
