package report

import (
	"bytes"
	"fmt"
	"math"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// A value of more than wideParts parts would flood a terminal, so text shows its first shownParts.
const (
	wideParts  = 16
	shownParts = 4
)

// Abbreviate formats a value, or only the start of a wide one.
func Abbreviate(v state.Value) string {
	if len(v.Layout) <= wideParts {
		return v.String()
	}
	start := v.Slice(0, shownParts).String()
	bracket := len(start) - 1
	return fmt.Sprintf("%s, … %d more%s", start[:bracket], len(v.Layout)-shownParts, start[bracket:])
}

// narrow reduces a difference between two long lists, or two wide structs, to the part that
// differs most. It also returns a suffix that names the part, and a note if other parts differ too.
func narrow(d replay.Difference) (narrowed replay.Difference, part, note string) {
	if d.Expected == nil || d.Actual == nil || len(d.Expected.Layout) != len(d.Actual.Layout) {
		return d, "", ""
	}
	parts := d.Actual.Layout
	isList := parts[0].Name == "0"
	if len(parts) <= shownParts || len(parts) <= wideParts && !isList {
		return d, "", ""
	}
	var expected []state.Value
	for _, scalar := range fieldview.Scalars(*d.Expected) {
		expected = append(expected, scalar)
	}
	worst, widest, differing := 0, -1.0, 0
	for i, actual := range fieldview.Scalars(*d.Actual) {
		if bytes.Equal(expected[i].Bytes, actual.Bytes) {
			continue
		}
		differing++
		gap := math.Abs(expected[i].Float(0) - actual.Float(0))
		if math.IsNaN(gap) {
			gap = math.Inf(1)
		}
		if gap > widest {
			worst, widest = i, gap
		}
	}
	part = "." + parts[worst].Name
	if isList {
		part = "[" + parts[worst].Name + "]"
	}
	if differing > 1 {
		note = fmt.Sprintf("; %d of %d differ", differing, len(parts))
	}
	d.Expected, d.Actual = unnamed(d.Expected.Slice(worst, worst+1)), unnamed(d.Actual.Slice(worst, worst+1))
	return d, part, note
}

// unnamed returns a value of one part that is formatted as a bare scalar.
func unnamed(scalar state.Value) *state.Value {
	return &state.Value{Layout: ecs.Layout{{Kind: scalar.Layout[0].Kind}}, Bytes: scalar.Bytes}
}
