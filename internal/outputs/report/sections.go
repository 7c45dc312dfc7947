package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lsd/lsd/pkg/replay"
)

// shownValues is how many differing values a text report shows. The JSON output has more.
const shownValues = 5

// Section is a table of text with an optional title.
type Section struct {
	Title string
	Rows  [][]string
}

// RunLabels holds the labels of the two runs of a comparison.
type RunLabels struct{ Expected, Actual string }

// ReplayLabels returns the labels for a replay: the recorded run and today's.
func ReplayLabels() RunLabels { return RunLabels{"recorded", "now"} }

// InputsTitle is the title of the section in which [Explain] lists the last inputs.
const InputsTitle = "Inputs just before"

// Explain returns the sections that describe a divergence. [Advice] gives the hint that goes with
// them.
func Explain(d *replay.Divergence, labels RunLabels) []Section {
	facts := Section{Rows: [][]string{{"cause", fmt.Sprintf("%s: %s", d.Cause, describeCause(d.Cause))}}}
	if len(d.Systems) > 0 {
		facts.Rows = append(facts.Rows, []string{"systems", strings.Join(d.Systems, ", ")})
	}
	if len(d.Writers) > 0 && !slices.Equal(d.Writers, d.Systems) {
		facts.Rows = append(facts.Rows, []string{"writers", strings.Join(d.Writers, ", ")})
	}
	if len(d.Fields) > 0 {
		facts.Rows = append(facts.Rows, []string{"fields", strings.Join(d.Fields, ", ")})
	}
	if also := d.CodeChange; also != nil {
		text := fmt.Sprintf("the code has changed too: the recorded scene and inputs now diverge at tick %d", also.Tick)
		facts.Rows = append(facts.Rows, []string{"also", strings.TrimSuffix(text+" in "+strings.Join(also.Systems, ", "), " in ")})
	}
	if d.AgainstError != "" {
		facts.Rows = append(facts.Rows, []string{"against", d.AgainstError})
	}
	if note := missingValues(d); note != "" {
		facts.Rows = append(facts.Rows, []string{"values", note})
	}
	if d.Unmet != nil {
		facts.Rows = append(facts.Rows, []string{"on one side", failureLine(d.Unmet)})
	}
	if c := d.Closing; c != nil && c.Actual != nil {
		facts.Rows = append(facts.Rows, []string{"ending", fmt.Sprintf("the program closes at tick %d, and the trace goes on to tick %d", *c.Actual, c.Expected)})
	} else if c != nil {
		facts.Rows = append(facts.Rows, []string{"ending", fmt.Sprintf("the program closed at tick %d in the trace, and now plays on", c.Expected)})
	}
	return []Section{facts, Changes("What changed", d.Changes), Values(d, labels), Inputs(InputsTitle, d.Inputs)}
}

// missingValues says why some values of the diverging tick are not listed, and how to get them.
func missingValues(d *replay.Divergence) string {
	offer := "; `lsd gate` or `lsd replay` with --against OLD_PROGRAM or --against git:REV shows them"
	if d.AgainstError != "" {
		offer = ""
	}
	switch {
	case len(d.SeveralRows) > 0:
		return fmt.Sprintf("several rows of %s differ at tick %d, and the trace can name only one%s", strings.Join(d.SeveralRows, ", "), d.Tick, offer)
	case d.ValuesTick != nil && *d.ValuesTick != d.Tick:
		return fmt.Sprintf("the trace does not hold those of tick %d%s", d.Tick, offer)
	}
	return ""
}

// Inputs lists inputs, with one row for each tick.
func Inputs(title string, inputs []replay.TimedInput) Section {
	s := Section{Title: title}
	for _, in := range inputs {
		s.Rows = append(s.Rows, []string{fmt.Sprint("tick ", in.Tick), formatInput(in.Input)})
	}
	return s
}

// Values lists the first differences of a divergence.
func Values(d *replay.Divergence, labels RunLabels) Section {
	if d.ValuesTick == nil || d.Differing == 0 {
		return Section{}
	}
	s := Section{Title: fmt.Sprintf("Values at tick %d", *d.ValuesTick)}
	switch {
	case *d.ValuesTick != d.Tick:
		s.Title += fmt.Sprintf(", the next that is stored: %s AFTER the divergence", formatTicks(*d.ValuesTick-d.Tick))
	case d.ValuesFrom == replay.FromAgainst:
		s.Title += ", as the older build plays it"
	}
	for _, diff := range d.Differences[:min(len(d.Differences), shownValues)] {
		shown, part, note := narrow(diff)
		s.Rows = append(s.Rows,
			[]string{valueName(diff) + part, labels.Expected, formatValue(shown.Expected)},
			[]string{"  " + formatDelta(diff) + note, labels.Actual, formatValue(shown.Actual)})
	}
	if d.Differing > shownValues {
		s.Rows = append(s.Rows, []string{fmt.Sprintf("and %d more", d.Differing-shownValues)})
	}
	return s
}

// Uncompared lists the fields that only one of the two runs has.
func Uncompared(added, removed []string, labels RunLabels) Section {
	s := Section{Title: "Fields that were added, renamed or removed"}
	if removed != nil {
		s.Rows = append(s.Rows, []string{"only " + labels.Expected, strings.Join(removed, ", ")})
	}
	if added != nil {
		s.Rows = append(s.Rows, []string{"only " + labels.Actual, strings.Join(added, ", ")})
	}
	if added != nil && removed != nil {
		s.Rows = append(s.Rows, []string{"compared as", "a rename, where the system and the type are the same; values go by the new name"})
	}
	return s
}

// Drift says how far two runs drift apart.
func Drift(d *replay.Drift) string {
	switch {
	case d == nil:
		return "unknown: no pose from the divergence on is stored, or can be played"
	case d.Position == 0 && d.Rotation == 0 && d.Compared < d.Ticks:
		return fmt.Sprintf("unknown: the poses agree at the %s stored, of %d, and may differ between", formatTicks(d.Compared), d.Ticks)
	case d.Position == 0 && d.Rotation == 0:
		return fmt.Sprintf("none in the objects that both runs have, over %s compared", formatTicks(d.Compared))
	}
	var parts []string
	if d.Position > 0 {
		parts = append(parts, fmt.Sprintf("%s m (%s/%s at tick %d)", threeDigits(d.Position), d.Member, d.OID, d.Tick))
	}
	if d.Rotation > 0 {
		parts = append(parts, fmt.Sprintf("%.3g rad", d.Rotation))
	}
	over := formatTicks(d.Compared)
	if d.Compared < d.Ticks {
		over = fmt.Sprintf("just %d of %s", d.Compared, formatTicks(d.Ticks))
	}
	return fmt.Sprintf("up to %s, over %s compared", strings.Join(parts, " and "), over)
}

func threeDigits(x float64) string {
	if x >= 100 && x < 1e9 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}

// Text lays out sections as aligned plain text, with control characters escaped.
func Text(sections []Section) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, s := range sections {
		indent := "  "
		if s.Title != "" && s.Rows != nil {
			_, _ = fmt.Fprintln(w, indent+EscapeControls(s.Title)) // writing to a strings.Builder cannot fail
			indent += "  "
		}
		for _, row := range s.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = EscapeControls(cell)
			}
			_, _ = fmt.Fprintln(w, indent+strings.Join(cells, "\t"))
		}
	}
	_ = w.Flush()
	return b.String()
}
