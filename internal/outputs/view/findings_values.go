package view

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// comparedParts is how many of a value's differing parts a card lists. A rotation has four.
const comparedParts = 4

// comparison is a value that two runs differ in. The page sets one above the other, part by part.
type comparison struct {
	Name  string      `json:"name"`
	Note  string      `json:"note"`
	Parts [][3]string `json:"parts"` // its name, and its value in each run
}

// valuesSection is [report.Values] with each value split into the parts that differ.
func valuesSection(d *replay.Divergence, labels report.RunLabels) section {
	s := section{Title: report.Values(d, labels).Title, Rows: [][]string{}, Labels: []string{labels.Expected, labels.Actual}}
	for _, difference := range d.Differences {
		s.Values = append(s.Values, compare(difference))
	}
	if more := d.Differing - len(d.Differences); more > 0 {
		s.Rows = [][]string{{fmt.Sprintf("%d more values differ.", more)}}
	}
	return s
}

func compare(d replay.Difference) comparison {
	name := strings.TrimSuffix(d.Member+"/"+d.OID, "/") + " " + d.Field
	if d.Element != "" {
		name = d.Member + " " + d.Field + d.Element
	}
	c := comparison{Name: report.EscapeControls(name)}
	if d.Expected == nil || d.Actual == nil || len(d.Expected.Layout) != len(d.Actual.Layout) {
		c.Parts = [][3]string{{"", wholeValue(d.Expected), wholeValue(d.Actual)}}
		return c
	}
	var expected []state.Value
	for _, scalar := range fieldview.Scalars(*d.Expected) {
		expected = append(expected, scalar)
	}
	differing := 0
	for i, actual := range fieldview.Scalars(*d.Actual) {
		if bytes.Equal(expected[i].Bytes, actual.Bytes) {
			continue
		}
		differing++
		if differing <= comparedParts {
			c.Parts = append(c.Parts, [3]string{report.EscapeControls(actual.Layout[0].Name), bareValue(expected[i]), bareValue(actual)})
		}
	}
	c.Note = report.EscapeControls(strings.TrimSpace(fmt.Sprintf("off by %.3g %s", d.Delta, d.Unit)))
	if d.ULPs > 0 && d.ULPs < 1000 {
		c.Note += fmt.Sprintf(", %d ULP", d.ULPs)
	}
	if differing > comparedParts {
		c.Note += fmt.Sprintf("; %d of %d parts differ", differing, len(expected))
	}
	return c
}

func wholeValue(v *state.Value) string {
	if v == nil {
		return "(none)"
	}
	return report.EscapeControls(report.Abbreviate(*v))
}

// bareValue formats a value of one part without that part's name.
func bareValue(scalar state.Value) string {
	return state.Value{Layout: ecs.Layout{{Kind: scalar.Layout[0].Kind}}, Bytes: scalar.Bytes}.String()
}

// recentCap is how many of a run's latest inputs a card lists, and how many events of one tick.
const recentCap = 6

// inputsTitle is the title that [report.Explain] gives its list of inputs.
const inputsTitle = "Inputs just before"

// prelude is what led up to a tick in one run: the last inputs before it, and its own events.
type prelude struct {
	inputs [][]string
	events [][]string
	isSeen bool // the run has a frame of the tick, so its events are known
}

// recentInputs keeps the last few inputs of a run.
type recentInputs []replay.TimedInput

func (r *recentInputs) add(tick int64, in state.Input) {
	if len(in.Samples)+len(in.Commands) == 0 {
		return
	}
	kept := replay.TimedInput{Tick: tick, Input: state.Input{Samples: slices.Clone(in.Samples)}}
	for _, c := range in.Commands {
		kept.Commands = append(kept.Commands, state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)})
	}
	*r = append((*r)[max(len(*r)+1-recentCap, 0):], kept)
}

// notePrelude keeps what led up to a tick. The frame is nil if the run has none of that tick.
func (pb *playback) notePrelude(tick int64, f *state.Frame) {
	p := prelude{inputs: report.Inputs("", pb.recent).Rows, isSeen: f != nil}
	if f != nil {
		count := 0
		for e := range f.Events() {
			count++
			if count <= recentCap {
				p.events = append(p.events, []string{e.Name, truncated(eventText(f.Bundle, e))})
			}
		}
		if count > recentCap {
			p.events = append(p.events, []string{fmt.Sprintf("and %d more", count-recentCap)})
		}
	}
	pb.preludes[tick] = p
}

// preludeSections lists what led up to a tick in some runs. What all of them have is listed once.
func preludeSections(tick int64, playbacks ...*playback) (sections []report.Section) {
	list := func(title string, rowsOf func(prelude) [][]string) {
		var all [][][]string
		for _, pb := range playbacks {
			p, reached := pb.preludes[tick]
			if !reached {
				return
			}
			all = append(all, rowsOf(p))
		}
		if slices.EqualFunc(all[0], all[len(all)-1], slices.Equal) {
			if len(all) > 1 {
				title += ", in both runs"
			}
			sections = append(sections, report.Section{Title: title, Rows: all[0]})
			return
		}
		for i, rows := range all {
			if rows == nil {
				rows = [][]string{{"none"}}
			}
			sections = append(sections, report.Section{Title: title + ": " + playbacks[i].label, Rows: rows})
		}
	}
	list(inputsTitle, func(p prelude) [][]string { return p.inputs })
	list(fmt.Sprintf("Events at tick %d", tick), func(p prelude) [][]string {
		if !p.isSeen && len(playbacks) > 1 {
			return [][]string{{"not known: this run has no state of that tick"}}
		}
		return p.events
	})
	return sections
}
