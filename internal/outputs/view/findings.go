package view

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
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
}

func (j *job) findings(p *pass) []finding {
	all := []finding{}
	switch {
	case j.divergence != nil:
		all = append(all, j.divergenceFinding(p))
	case j.agreement != "":
		all = append(all, j.finding("agreement", j.agreement, j.ticks.First, nil))
	}
	for _, pb := range p.playbacks {
		if failure := j.failureOf(pb); failure != nil {
			all = append(all, j.failureFinding(p, pb, failure))
		}
	}
	return all
}

func (j *job) divergenceFinding(p *pass) finding {
	d, sides := j.divergence, report.ReplayLabels()
	if len(j.Traces) > 1 {
		sides = report.RunLabels{Expected: "A", Actual: "B"}
	}
	sections := report.Explain(d, sides)
	facts := &sections[0].Rows
	if len(j.Traces) > 1 {
		*facts = append([][]string{{"A", j.sides[0].label}, {"B", j.sides[1].label}}, *facts...)
	}
	if j.drift != nil {
		*facts = append(*facts, []string{"drift", report.Drift(j.drift)})
	}
	if p.differing != nil && p.differingTick != d.Tick {
		*facts = append(*facts, []string{"lit", fmt.Sprintf("the objects that differ at tick %d, the first here at which any can be seen to", p.differingTick)})
	}
	// The objects that the report lists come first, because the report starts with the system at fault.
	var names []objectName
	for _, difference := range d.Differences {
		names = append(names, objectName{difference.Member, difference.OID})
	}
	listed := p.objects.indicesOf(names...)
	rest := slices.DeleteFunc(slices.Clone(p.differing), func(object int) bool { return slices.Contains(listed, object) })
	return j.finding("divergence", fmt.Sprintf("Diverges at tick %d", d.Tick), d.Tick, append(listed, rest...), sections...)
}

func (j *job) failureFinding(p *pass, pb *playback, failure *state.Failure) finding {
	title, rows := fmt.Sprintf("Fails at tick %d", failure.Tick), [][]string{{failure.Error()}}
	if len(p.playbacks) > 1 {
		title = pb.label + ": " + title
	}
	if failure.Kind == state.FailedCheck && failure.Message != "" {
		rows = append(rows, []string{failure.Message})
	}
	if failure.Tick > pb.last && pb.last < j.ticks.Last || failure.Tick > pb.reader.Ending().Tick {
		rows = append(rows, []string{"The step to that tick did not finish, so the run is shown up to the last that can be had."})
	}
	return j.finding("failure", title, failure.Tick, p.objects.indicesOf(objectName{failure.Member, failure.OID}), report.Section{Rows: rows})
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
			out.Sections = append(out.Sections, section{report.EscapeControls(s.Title), s.Rows})
		}
	}
	return out
}
