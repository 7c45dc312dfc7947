package calibrate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Limits of a fit.
const (
	MaxParameters = 32    // each costs a run in every iteration, and the errors of those runs are in memory
	maxBound      = 1e100 // keeps the width of a range finite
)

// Parameter is a number to be fitted, with the range in which it is sought.
type Parameter struct {
	Key       string // as --set takes it
	Low, High float64

	text string // as the user wrote it
}

// Parse reads parameters that are each written as KEY=LOW..HIGH.
func Parse(texts []string) ([]Parameter, error) {
	if len(texts) > MaxParameters {
		return nil, fault.New(fault.Limit, "%d parameters are past the limit of %d", len(texts), MaxParameters).
			Hintf("fit a few at a time, or give several rows one value with a glob, as in 'arm/*.damping=0..5'")
	}
	var all []Parameter
	var faults fault.List
	for _, text := range texts {
		p, problem := parse(text)
		if problem == nil && slices.ContainsFunc(all, func(other Parameter) bool { return other.Key == p.Key }) {
			problem = fault.New(fault.Usage, "%s is fitted twice", p.Key).Hintf("keep one range")
		}
		if problem != nil {
			faults.Add(problem.At(p.place()))
		}
		all = append(all, p)
	}
	return all, faults.Err()
}

func parse(text string) (Parameter, *fault.Error) {
	const example = "write it as in 'physics/crate.friction=0.05..1'; KEY is any that --set takes"
	key, bounds, _ := strings.Cut(text, "=")
	p := Parameter{Key: strings.TrimSpace(key), text: text}
	low, high, isRange := strings.Cut(bounds, "..")
	if p.Key == "" || !isRange || strings.HasPrefix(high, ".") { // 1...5 could end at 5 or at .5
		return p, fault.New(fault.Usage, "expected KEY=LOW..HIGH").Hintf(example)
	}
	var lowErr, highErr error
	p.Low, lowErr = strconv.ParseFloat(strings.TrimSpace(low), 64)
	p.High, highErr = strconv.ParseFloat(strings.TrimSpace(high), 64)
	switch {
	case lowErr != nil || highErr != nil || !(math.Abs(p.Low) <= maxBound && math.Abs(p.High) <= maxBound):
		return p, fault.New(fault.Usage, "expected two numbers within ±%g, found %q and %q", maxBound, low, high).Hintf(example)
	case p.Low == p.High:
		return p, fault.New(fault.Usage, "the range holds only one value").Hintf("widen it, or hold the value with --set")
	case p.Low > p.High:
		return p, fault.New(fault.Usage, "expected the lower bound first").Hintf("write %s..%s", high, low)
	}
	return p, nil
}

func (p Parameter) place() string { return "--fit " + p.text }

// Set returns the override that gives the parameter a value.
func (p Parameter) Set(value float64) string {
	return p.Key + "=" + strconv.FormatFloat(value, 'g', -1, 64)
}

// The search sees a range as the interval from 0 to 1. A range with no negative number is mapped by
// its logarithm, because a mass or a stiffness is uncertain by a factor and not by an amount. One
// that starts at 0 is first shifted by a hundredth of its width.

// logarithmic returns the start of the shifted range and the logarithm of its end over its start.
// It reports false for a range that is mapped linearly, as a narrow one may as well be.
func (p Parameter) logarithmic() (start, span float64, _ bool) {
	start = p.Low
	if p.Low == 0 {
		start = p.High / 100
	}
	if start <= 0 || p.High < 2*p.Low {
		return 0, 0, false
	}
	return start, geom.Log(p.High-p.Low+start) - geom.Log(start), true
}

// value returns the value at a coordinate from 0 to 1. Those two give exactly the bounds.
func (p Parameter) value(u float64) float64 {
	start, span, logarithmic := p.logarithmic()
	x := p.Low + float64(u*(p.High-p.Low))
	switch {
	case u >= 1:
		return p.High
	case logarithmic:
		x = p.Low + float64(start*(geom.Exp(float64(u*span))-1))
	}
	return min(x, p.High)
}

// coordinate is the inverse of value, for a value in the range.
func (p Parameter) coordinate(x float64) float64 {
	if start, span, logarithmic := p.logarithmic(); logarithmic {
		return min(max((geom.Log(x-p.Low+start)-geom.Log(start))/span, 0), 1)
	}
	return (x - p.Low) / (p.High - p.Low)
}

// scale returns how fast the value changes with its coordinate, at a value.
func (p Parameter) scale(x float64) float64 {
	if start, span, logarithmic := p.logarithmic(); logarithmic {
		return span * (x - p.Low + start)
	}
	return p.High - p.Low
}

// rounded returns the value with the fewest digits whose coordinate is within a ten-millionth of x's.
func (p Parameter) rounded(x float64) float64 {
	for digits := 1; digits < 17 && x != p.Low && x != p.High; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if math.Abs(short-x) <= 1e-7*p.scale(x) && short >= p.Low && short <= p.High {
			return short
		}
	}
	return x
}

// authoredValue returns the value that a scene's files give a parameter. marked is the same scene
// with the parameter set to mark, a number that is nowhere else in it. So the cell that holds mark
// there is the parameter's, whatever its key looks like.
func authoredValue(authored, marked *scene.Bundle, mark float64) (float64, bool) {
	for _, m := range marked.Members {
		original := authored.Member(m.ID)
		if original == nil {
			continue
		}
		pairs := [][2]*scene.Data{{original.Params, m.Params}, {original.Objects, m.Objects}}
		for _, d := range m.Tables {
			pairs = append(pairs, [2]*scene.Data{original.Table(d.Port), d})
		}
		for _, pair := range pairs {
			if value, found := valueAtMark(pair[0], pair[1], mark); found {
				return value, true
			}
		}
	}
	return 0, false
}

func valueAtMark(authored, marked *scene.Data, mark float64) (float64, bool) {
	if authored == nil || marked == nil || authored.Rows != marked.Rows {
		return 0, false
	}
	for _, c := range marked.Columns {
		original, i := authored.Column(c.Name), slices.Index(c.Floats, mark)
		if i < 0 || original == nil || original.Type != c.Type {
			continue
		}
		row, part := i/c.Type.Width(), i%c.Type.Width()
		return original.Numbers(row)[part], original.Has(row)
	}
	return 0, false
}
