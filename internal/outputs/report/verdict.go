package report

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
)

// Update is how the command line accepts a golden's new run.
const UpdateAdvice = "run the gate again with --update"

// Status is how a golden came out of the gate. The worst sorts first.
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

// Headline says in one line what the gate found of a golden.
func Headline(v *replay.Verdict) string {
	switch d := v.Divergence; {
	case v.Err != nil:
		return formatFault(faultsOf(v).Faults[0], v)
	case v.Updated && d != nil:
		return "recorded again; it diverged " + describeDivergence(d)
	case v.Updated:
		return "recorded"
	case d != nil:
		return "diverges " + describeDivergence(d)
	case v.Failure != nil:
		return "fails at " + v.Failure.Error()
	}
	return formatTicks(v.Checked) + " checked"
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

// placed spells a fault, with its place unless that is the golden.
func formatFault(e *fault.Error, v *replay.Verdict) string {
	if e.Place == v.Path {
		return e.Message
	}
	return e.Error()
}

// Details returns the sections that say all else that the gate found of a
// golden, none of them empty; accept is as for [Advice].
func Details(v *replay.Verdict, accept string) []Section {
	d, sections := v.Divergence, []Section{{}}
	if d != nil {
		sections = Explain(d, Recorded())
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
		addRow("failure", v.Failure.Error())
	}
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
	for _, w := range v.Warnings {
		addRow("warning", formatFault(w, v))
		addRow("hint", w.Hint)
	}
	sections = append(sections, Changes("Changed, with the same state", v.Changes), Uncompared(v.FieldsAdded, v.FieldsRemoved, Recorded()))
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Rows) == 0 })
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
		return fmt.Sprintf("%d passed, %d recorded, %d failed", passed-updated, updated, failed)
	}
	return fmt.Sprintf("%d passed, %d failed", passed, failed)
}
