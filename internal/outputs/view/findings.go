package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// finding is a card in the page's side panel: a divergence, a failure, or the news that two
// runs agree. A keyboard shortcut jumps to its tick, where its objects are highlighted.
type finding struct {
	Kind     string    `json:"kind"`
	Title    string    `json:"title"`
	Tick     int64     `json:"tick"`
	Objects  []int     `json:"objects"`
	Sections []section `json:"sections"`
}

type section struct {
	Title string     `json:"title"`
	Rows  [][]string `json:"rows"`
	// Values come before the rows. Labels names their two runs.
	Values []comparison `json:"values,omitempty"`
	Labels []string     `json:"labels,omitempty"`
}

func (j *job) findings(p *pass) []finding {
	all := []finding{}
	switch {
	case j.divergence != nil:
		all = append(all, j.divergenceFinding(p))
	case j.agreement != "":
		all = append(all, j.agreementFinding())
	}
	for _, pb := range p.playbacks {
		if failure := j.failureOf(pb); failure != nil {
			all = append(all, j.failureFinding(p, pb, failure))
		}
	}
	if j.verdict != nil && j.verdict.Err != nil {
		all = append(all, j.finding("failure", "The gate fails this trace", j.ticks.Last, nil, j.gateSections()...))
	}
	return all
}

func (j *job) agreementFinding() finding {
	sections := j.gateSections()
	if j.verdict != nil && j.verdict.SceneChanged > 0 {
		sections[0].Rows = append(sections[0].Rows, []string{"picture", "the scene as it was recorded, without today's changes"})
	}
	return j.finding("agreement", j.agreement, j.ticks.First, nil, sections...)
}

// explainUnlisted rewrites a report's "and N more" of the scene's changes, because in the page such words open a list.
func explainUnlisted(sections []report.Section, c replay.Changes) {
	more := c.SceneChanged - len(c.Scene)
	for _, s := range sections {
		if last := len(s.Rows) - 1; last >= 0 && s.Rows[last][0] == report.MoreChanges(more) {
			s.Rows[last][0] = fmt.Sprintf("A report lists %d of the scene's %d changes. To see the rest, compare the scene's files.", len(c.Scene), c.SceneChanged)
		}
	}
}

// gateSections returns what the gate prints of its verdict, or nil if there is none.
func (j *job) gateSections() []report.Section {
	if j.verdict == nil {
		return nil
	}
	sections := report.Details(j.verdict, report.UpdateAdvice)
	if len(sections) == 0 || sections[0].Title != "" {
		sections = slices.Insert(sections, 0, report.Section{})
	}
	sections[0].Rows = slices.Insert(sections[0].Rows, 0, []string{"gate", report.StatusOf(j.verdict).String() + ": " + report.Headline(j.verdict)})
	explainUnlisted(sections, j.verdict.Changes)
	return sections
}

func (j *job) divergenceFinding(p *pass) finding {
	d, labels := j.divergence, report.ReplayLabels()
	if len(j.Traces) > 1 {
		labels = report.RunLabels{Expected: "A", Actual: "B"}
	}
	sections := j.gateSections()
	if j.verdict == nil || j.verdict.Divergence == nil {
		sections = report.Explain(d, labels)
		if j.drift != nil {
			sections[0].Rows = append(sections[0].Rows, []string{"drift", report.Drift(j.drift)})
		}
	}
	explainUnlisted(sections, d.Changes)
	facts := &sections[0].Rows
	if len(j.Traces) > 1 {
		*facts = append([][]string{{"A", j.sides[0].label}, {"B", j.sides[1].label}}, *facts...)
	}
	if p.differing != nil && p.differingTick != d.Tick {
		*facts = append(*facts, []string{"lit", fmt.Sprintf("the objects that differ at tick %d, the first here at which any can be seen to", p.differingTick)})
	}
	if histories := historySections(d.Tick, p.playbacks...); histories != nil { // the report has only one run's inputs
		sections = append(slices.DeleteFunc(sections, func(s report.Section) bool { return s.Title == report.InputsTitle }), histories...)
	}
	// The objects that the report lists come first, because the report starts with the system at fault.
	var names []objectName
	for _, difference := range d.Differences {
		names = append(names, objectName{difference.Member, difference.OID})
	}
	listed := append(p.objects.indicesOf(names...), p.objects.jointIndices(names)...)
	rest := slices.DeleteFunc(slices.Clone(p.differing), func(object int) bool { return slices.Contains(listed, object) })
	f := j.finding("divergence", fmt.Sprintf("Diverges at tick %d", d.Tick), d.Tick, append(listed, rest...), sections...)
	if values := valuesSection(d, labels); values.Title != "" { // they come first, so that they are seen without scrolling
		others := slices.DeleteFunc(f.Sections, func(s section) bool { return s.Title == values.Title })
		f.Sections = slices.Insert(others, 0, values)
	}
	return f
}

func (j *job) failureFinding(p *pass, pb *playback, failure *state.Failure) finding {
	title := fmt.Sprintf("Fails at tick %d", failure.Tick)
	if len(p.playbacks) > 1 {
		title = pb.label + ": " + title
	}
	var rows [][]string
	for line := range strings.Lines(strings.TrimPrefix(failure.Error(), fmt.Sprintf("tick %d: ", failure.Tick))) {
		rows = append(rows, []string{strings.TrimRight(line, "\n")})
	}
	if failure.Tick > pb.last && pb.last < j.ticks.Last || failure.Tick > pb.reader.Ending().Tick {
		rows = append(rows, []string{"The step to that tick did not finish, so the run is shown up to the last that can be had."})
	}
	if j.verdict != nil && j.divergence == nil && failure.Same(j.verdict.Failure) {
		rows = append(rows, []string{"gate", report.StatusOf(j.verdict).String()})
	}
	sections := slices.Concat([]report.Section{{Rows: rows}}, j.checkSections(pb.side, failure), historySections(failure.Tick, pb))
	return j.finding("failure", title, failure.Tick, p.objects.indicesOf(objectName{failure.Member, failure.OID}), sections...)
}

// finding builds a card. It escapes control characters in every text, and omits empty sections.
func (j *job) finding(kind, title string, tick int64, objects []int, sections ...report.Section) finding {
	if tick < j.ticks.First || tick > j.ticks.Last+1 {
		sections = append([]report.Section{{Rows: [][]string{{"That is outside the ticks of this page."}}}}, sections...)
	}
	out := finding{Kind: kind, Title: report.EscapeControls(title), Tick: tick, Objects: []int{}, Sections: []section{}}
	if tick <= j.ticks.Last+1 {
		out.Objects = append(out.Objects, objects...)
	}
	for _, s := range sections {
		for _, row := range s.Rows {
			for i, cell := range row {
				row[i] = report.EscapeControls(cell)
			}
		}
		if len(s.Rows) > 0 {
			out.Sections = append(out.Sections, section{Title: report.EscapeControls(s.Title), Rows: s.Rows})
		}
	}
	return out
}
