package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// UpdateAdvice tells a user of the command line how to accept a golden's new run.
const UpdateAdvice = "run the gate again with --update"

// Status is the gate's result for a golden. Worse statuses sort first.
type Status int

// The statuses.
const (
	Failed Status = iota
	Updated
	Passed
)

func (s Status) String() string { return [...]string{"failed", "updated", "passed"}[s] }

// StatusOf returns the status of a verdict.
func StatusOf(v *replay.Verdict) Status {
	switch {
	case !v.OK:
		return Failed
	case v.Updated:
		return Updated
	}
	return Passed
}

func worstFirst(verdicts []*replay.Verdict) []*replay.Verdict {
	return slices.SortedStableFunc(slices.Values(verdicts), func(a, b *replay.Verdict) int { return int(StatusOf(a) - StatusOf(b)) })
}

// Headline describes a verdict in one line.
func Headline(v *replay.Verdict) string {
	switch d := v.Divergence; {
	case v.Err != nil:
		return formatFault(faultsOf(v).Faults[0], v)
	case v.Updated && d != nil:
		return "recorded again; it diverged " + describeDivergence(d)
	case v.Updated:
		return "recorded"
	case d != nil && v.Failure != nil:
		return "diverges " + describeDivergence(d) + ", and fails at " + failureLine(v.Failure)
	case d != nil:
		return "diverges " + describeDivergence(d)
	case v.Failure != nil:
		return "fails at " + failureLine(v.Failure)
	case !v.Exact && v.Compared > 0:
		return formatTicks(v.Checked) + " checked: " + WithinTolerance(v.Closeness)
	}
	return formatTicks(v.Checked) + " checked"
}

// failureLine describes a failure, and leaves out what a program printed.
func failureLine(f *state.Failure) string {
	line, _, _ := strings.Cut(f.Error(), program.StderrHeading)
	return line
}

// stderrRows returns a row for each of the last lines that a failed program printed. f may be nil.
func stderrRows(f *state.Failure) (rows [][]string) {
	if f == nil {
		return nil
	}
	_, stderr, _ := strings.Cut(f.Message, program.StderrHeading)
	label := "stderr"
	for line := range strings.Lines(stderr) {
		rows = append(rows, []string{label, strings.ReplaceAll(strings.TrimRight(line, "\n"), "\t", "    ")})
		label = ""
	}
	return rows
}

func describeDivergence(d *replay.Divergence) string {
	if len(d.Systems) == 0 {
		return fmt.Sprintf("at tick %d (%s)", d.Tick, d.Cause)
	}
	return fmt.Sprintf("at tick %d in %s (%s)", d.Tick, d.Systems[0], d.Cause)
}

func faultsOf(v *replay.Verdict) (faults fault.List) {
	faults.Add(v.Err)
	return faults
}

// formatFault formats a fault, and leaves out its place if that is the golden itself.
func formatFault(e *fault.Error, v *replay.Verdict) string {
	if e.Place == v.Path {
		return e.Message
	}
	return e.Error()
}

// Details returns the non-empty sections that describe the rest of a verdict, after its [Headline].
// accept is passed to [Advice].
func Details(v *replay.Verdict, accept string) []Section {
	d := v.Divergence
	sections := []Section{{}}
	if d != nil {
		sections = Explain(d, ReplayLabels())
	}
	addRow := func(label, text string) {
		if text != "" {
			sections[0].Rows = append(sections[0].Rows, []string{label, text})
		}
	}
	if d != nil && len(d.Fields) > 0 {
		addRow("drift", Drift(v.Drift))
	}
	if v.Failure != nil && (v.Err != nil || d != nil) {
		addRow("failure", failureLine(v.Failure))
	}
	sections[0].Rows = append(sections[0].Rows, stderrRows(v.Failure)...)
	faults := faultsOf(v)
	for i, e := range faults.Faults {
		if i > 0 { // the headline has the first
			addRow("error", formatFault(e, v))
		}
		addRow("hint", e.Hint)
	}
	if faults.More > 0 {
		addRow("error", fmt.Sprintf("and %d more", faults.More))
	}
	switch {
	case v.OK || v.Err != nil:
	case v.Failure != nil:
		addRow("hint", "mend the failure; a run that fails can be no golden")
	case d != nil:
		addRow("hint", Advice(d, accept))
	}
	if v.OK {
		addRow("never changed", strings.Join(v.Unchanged, ", "))
	}
	for _, offer := range v.OffersDiffered {
		addRow("offered", fmt.Sprintf("seat %d %s was offered other values than the recorded ones, from tick %d on", offer.Seat, offer.Name, offer.Tick))
	}
	if len(v.OffersDiffered) > 0 {
		addRow("hint", "the recorded values were played; if the program computes these itself, make them fields, or nothing checks them")
	}
	for _, w := range v.Warnings {
		addRow("warning", formatFault(w, v))
		addRow("hint", w.Hint)
	}
	sections = append(sections, Closeness(v.Closeness), HarmlessChanges(v.Changes, v.Closeness), Uncompared(v.FieldsAdded, v.FieldsRemoved, ReplayLabels()))
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Rows) == 0 })
}

// Tally counts the goldens that pass, are updated and fail. An updated golden also counts as
// passed.
func Tally(verdicts []*replay.Verdict) (passed, updated, failed int) {
	for _, v := range verdicts {
		switch {
		case !v.OK:
			failed++
		case v.Updated:
			passed++
			updated++
		default:
			passed++
		}
	}
	return passed, updated, failed
}

// Summary returns a line such as "3 passed, 1 failed".
func Summary(verdicts []*replay.Verdict) string {
	passed, updated, failed := Tally(verdicts)
	if updated > 0 {
		return fmt.Sprintf("%d passed, %d recorded, %d failed", passed-updated, updated, failed)
	}
	return fmt.Sprintf("%d passed, %d failed", passed, failed)
}
