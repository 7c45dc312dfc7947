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

// summarise describes an attempt. forMemory says that ticks were dropped to bound the memory, and not the size of the file.
func (j *job) summarise(p *pass, stored []storedTick, every int64, round, forMemory bool) Summary {
	s := Summary{
		First: stored[0].tick, Last: stored[len(stored)-1].tick, Frames: len(stored), Every: every,
		Objects: p.objects.len(), LeftOut: p.objects.leftOut, Rounded: round, Divergence: j.divergence,
	}
	if j.divergence == nil {
		s.Agreement = j.agreement
	}
	warn := func(code fault.Code, hint, format string, args ...any) {
		s.Warnings = append(s.Warnings, fault.New(code, format, args...).Hintf("%s", hint))
	}
	size := formatSize(j.Size)
	if every > 1 {
		bound := "at most " + size
		if forMemory {
			bound = "the memory that a page of " + size + " may take"
		}
		warn(fault.Limit, "for more, narrow it with --from, --to or --object, or raise --max-size",
			"thinned to %s: one tick in every %d is shown, %d of %d", bound, every, s.Frames, s.Last-s.First+1)
	}
	if s.LeftOut > 0 {
		warn(fault.Limit, "choose some with --object, or raise --max-size", "thinned to at most %s: %d of %d objects are shown", size, s.Objects, s.Objects+s.LeftOut)
	}
	if j.entities.overflowed {
		warn(fault.Limit, "narrow it with --from, --to or --object",
			"thinned to at most %s: rows of keyed tables that appear after the first %d are not shown", size, j.entities.limit)
	}
	if slices.ContainsFunc(p.playbacks, func(pb *playback) bool { return pb.tracks.thinned }) {
		warn(fault.Limit, "for each tick's own, narrow it with --from and --to", "thinned to at most %s: the time bar merges inputs or events that are close together", size)
	}
	if slices.ContainsFunc(p.playbacks, func(pb *playback) bool { return pb.tracks.overflowed }) {
		warn(fault.Limit, "`lsd export --table inputs` and `--table events` have them all", "the time bar shows only the first %d kinds of input and event", trackCap)
	}
	for _, pb := range p.playbacks {
		if failure := j.failureOf(pb); failure != nil {
			s.Failures = append(s.Failures, failure)
		}
		if pb.layout != nil {
			s.Runs = append(s.Runs, pb.label)
		}
		s.Warnings = append(s.Warnings, pb.warnings(j.Traces[min(pb.index, len(j.Traces)-1)].Name)...)
	}
	if a, b := j.sides[0].bundle, j.sides[len(j.sides)-1].bundle; a.Rate != b.Rate {
		warn(fault.Usage, "give both the same rate", "the runs have %.6g and %.6g ticks a second; they are shown tick for tick, with the times of the first", a.Rate.Hz(), b.Rate.Hz())
	}
	return s
}

// warnings reports what is missing from a run. name is the name of its trace.
func (pb *playback) warnings(name string) (warnings []*fault.Error) {
	if pb.layout == nil {
		why := pb.whyNoFrames()
		return []*fault.Error{fault.New(fault.Trace, "the run %q is not shown: %s", pb.label, why.Error()).Hintf("%s", why.Hint)}
	}
	warnings = pb.sound.warnings()
	if gaps := pb.source.gaps(); gaps != nil {
		warnings = append(warnings, gaps.At(name))
	}
	if end := pb.reader.Ending(); !pb.isRerun && (end.Outcome == trace.Interrupted || end.Outcome == trace.Recovered) {
		warnings = append(warnings, fault.New(fault.Trace, "the recording was cut short (%s) at tick %d", end.Outcome, end.Tick).At(name))
	}
	return warnings
}

// whyNoFrames explains why a run gave no frame at all.
func (pb *playback) whyNoFrames() *fault.Error {
	return cmp.Or(pb.source.gaps(), fault.New(fault.Usage, "it ends before the first tick asked for").Hintf("give an earlier --from"))
}

// notes returns the sentences in which the page tells its reader what was left out or rounded.
func (j *job) notes(s Summary) []string {
	notes := []string{}
	if j.From.IsSet() || j.To.IsSet() {
		notes = append(notes, fmt.Sprintf("Only ticks %d to %d were asked for.", j.ticks.First, j.ticks.Last))
	}
	if j.Object != "" {
		notes = append(notes, report.EscapeControls(fmt.Sprintf("Only the objects %s were asked for.", j.Object)))
	}
	for _, w := range s.Warnings {
		text := report.EscapeControls(w.Error())
		if w.Place == "" {
			text = strings.ToUpper(text[:1]) + text[1:]
		}
		notes = append(notes, text+".")
	}
	if s.Rounded {
		notes = append(notes, fmt.Sprintf("To fit %s, the objects' changing values are rounded to %d decimals or more.", formatSize(j.Size), minDecimals))
	}
	return notes
}

// omitted returns what the page says of a name that it does not have, if it lacks any of the run's objects.
func (j *job) omitted(s Summary) string {
	switch {
	case s.LeftOut > 0:
		return fmt.Sprintf("%d of %d objects were left out to fit %s. To see one of them, give its name to lsd view --object.", s.LeftOut, s.Objects+s.LeftOut, formatSize(j.Size))
	case j.entities.overflowed:
		return fmt.Sprintf("Entities after the first %d were left out to fit %s. To see one of them, give its name to lsd view --object.", j.entities.limit, formatSize(j.Size))
	case j.Object != "":
		return report.EscapeControls(fmt.Sprintf("All but the objects %s were left out, by --object.", j.Object))
	}
	return ""
}

func formatSize(bytes int64) string {
	if bytes < 999_500 {
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.4g MB", float64(bytes)/1e6)
}
