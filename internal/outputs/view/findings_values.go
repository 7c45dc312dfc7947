package view

import (
	"bytes"
	"fmt"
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
		s.Rows = [][]string{{fmt.Sprintf("%d more values differ, and are not listed.", more)}}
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
