package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/trace"
)

func (j *job) summarise(f *film, moments []moment, every int64, round bool) Summary {
	s := Summary{
		First: moments[0].tick, Last: moments[len(moments)-1].tick, Frames: len(moments), Every: every,
		Objects: len(f.cast.shown), LeftOut: f.cast.leftOut, Rounded: round, Divergence: j.divergence,
	}
	if j.divergence == nil {
		s.Agreement = j.agreement
	}
	warn := func(code fault.Code, hint, format string, args ...any) {
		s.Warnings = append(s.Warnings, fault.New(code, format, args...).Hintf("%s", hint))
	}
	size := sizeInWords(j.Size)
	if every > 1 {
		warn(fault.Limit, "for more, narrow it with --from, --to or --object, or raise --max-size",
			"thinned to at most %s: one tick in every %d is shown, %d of %d", size, every, s.Frames, s.Last-s.First+1)
	}
	if s.LeftOut > 0 {
		warn(fault.Limit, "choose some with --object, or raise --max-size", "thinned to at most %s: %d of %d objects are shown", size, s.Objects, s.Objects+s.LeftOut)
	}
	if slices.ContainsFunc(f.takes, func(t *take) bool { return t.lanes.thinned }) {
		warn(fault.Limit, "for each tick's own, narrow it with --from and --to", "thinned to at most %s: the time bar merges inputs or events that are close together", size)
	}
	if slices.ContainsFunc(f.takes, func(t *take) bool { return t.lanes.crowded }) {
		warn(fault.Limit, "`lsd export --table inputs` and `--table events` have them all", "the time bar shows only the first %d kinds of input and event", mostLanes)
	}
	for _, t := range f.takes {
		if failure := j.failureOf(t); failure != nil {
			s.Failures = append(s.Failures, failure)
		}
		if t.layout != nil {
			s.Runs = append(s.Runs, t.label)
		}
		s.Warnings = append(s.Warnings, t.warnings(j.Traces[min(t.index, len(j.Traces)-1)].Name)...)
	}
	if a, b := j.sides[0].bundle, j.sides[len(j.sides)-1].bundle; a.Rate != b.Rate {
		warn(fault.Usage, "give both the same rate", "the runs have %d and %d ticks a second; they are shown tick for tick, with the times of the first", a.Rate, b.Rate)
	}
	return s
}

// warnings says what a run lacks. name is that of its trace.
func (t *take) warnings(name string) (warnings []*fault.Error) {
	if t.layout == nil {
		why := t.absence()
		return []*fault.Error{fault.New(fault.Trace, "the run %q is not shown: %s", t.label, why.Error()).Hintf("%s", why.Hint)}
	}
	if gaps := t.source.gaps(); gaps != nil {
		warnings = append(warnings, gaps.At(name))
	}
	if end := t.reader.Ending(); !t.today && (end.Outcome == trace.Interrupted || end.Outcome == trace.Recovered) {
		warnings = append(warnings, fault.New(fault.Trace, "the recording was cut short (%s) at tick %d", end.Outcome, end.Tick).At(name))
	}
	return warnings
}

// absence says why a run gave no frame.
func (t *take) absence() *fault.Error {
	return cmp.Or(t.source.gaps(), fault.New(fault.Usage, "it ends before the first tick asked for").Hintf("give an earlier --from"))
}

// notes returns what the page says of itself.
func (j *job) notes(s Summary) []string {
	notes := []string{}
	if j.From.IsSet() || j.To.IsSet() {
		notes = append(notes, fmt.Sprintf("Only ticks %d to %d were asked for.", j.ticks.First, j.ticks.Last))
	}
	if j.Object != "" {
		notes = append(notes, report.Harmless(fmt.Sprintf("Only the objects %s were asked for.", j.Object)))
	}
	for _, w := range s.Warnings {
		text := report.Harmless(w.Error())
		if w.Place == "" {
			text = strings.ToUpper(text[:1]) + text[1:]
		}
		notes = append(notes, text+".")
	}
	if s.Rounded {
		notes = append(notes, fmt.Sprintf("To fit %s, the objects' changing values are rounded to %d decimals or more.", sizeInWords(j.Size), leastDecimals))
	}
	return notes
}

func sizeInWords(bytes int64) string {
	if bytes < 999_500 {
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.4g MB", float64(bytes)/1e6)
}
