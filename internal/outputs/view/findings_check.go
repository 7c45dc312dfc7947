package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/systems/checks"
	"github.com/lsd/lsd/pkg/state"
)

// checkSections shows a failed check's condition and the values of its parts. It returns nil for
// any failure but that of a row of the system checks.
func (j *job) checkSections(s side, failure *state.Failure) []report.Section {
	e := checks.Explain(s.bundle, failure)
	if e == nil {
		return nil
	}
	when := map[string]string{"always": "at every tick", "end": "at the end of the run", "ever": "at some tick, and it never did"}[e.At]
	if e.For > 0 {
		when += fmt.Sprintf("; it may be false for %g s", e.For)
	}
	condition := report.Section{Title: "Condition"}
	for line := range strings.Lines(e.Require) {
		condition.Rows = append(condition.Rows, []string{strings.TrimRight(line, "\r\n")})
	}
	condition.Rows = append(condition.Rows, []string{"must hold", when})

	values := report.Section{Title: fmt.Sprintf("Its values at tick %d", failure.Tick)}
	if err := j.probe(s, e, failure.Tick); err != nil {
		values.Rows = [][]string{{"They cannot be had: " + err.Error() + "."}}
	}
	for _, v := range e.Values {
		values.Rows = append(values.Rows, []string{v.Text, formatTerm(v)})
	}
	return []report.Section{condition, values}
}

// probe plays a run again up to a tick, with one more system that reads the condition's values.
func (j *job) probe(s side, e *checks.Explanation, tick int64) error {
	probe, opts := e.Probe(), j.options
	opts.Registry = opts.Registry.With(probe)
	isRecording := !s.isRerun
	if isRecording {
		s.systems = s.reader.Header().Schema.Systems
	}
	if s.systems != nil {
		s.systems = append(slices.Clone(s.systems), state.System{Name: probe.Name, Version: probe.Version})
	}
	s.isRerun = true
	source, err := s.open(j.ctx, opts)
	if err != nil {
		return err
	}
	defer source.close()
	cursor, err := s.reader.From(s.reader.Header().FirstTick)
	if err != nil {
		return err
	}
	for cursor.Next() && cursor.Record().Tick <= tick {
		f, err := source.frame(cursor.Record(), true)
		if err != nil {
			return err
		}
		if record := cursor.Record(); record.Tick == tick && isRecording && (f == nil || f.Rehash().State != record.Hashes.State) {
			e.Values = nil
			return fmt.Errorf("tick %d no longer plays as it was recorded", tick)
		}
	}
	return cursor.Err()
}

func formatTerm(v checks.TermValue) string {
	if v.Type == expr.Bool {
		return strconv.FormatBool(v.Value[0] != 0)
	}
	if v.Type == expr.Number {
		return strconv.FormatFloat(v.Value[0], 'g', -1, 64)
	}
	var parts []string
	for _, x := range v.Value[:v.Type.Width()] {
		parts = append(parts, strconv.FormatFloat(x, 'g', 6, 64))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
