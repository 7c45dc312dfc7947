package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// The plotted area, in the units of page.html's viewBox.
const (
	plotLeft, plotRight = 56.0, 508.0
	plotTop, plotBottom = 22.0, 150.0
	plotZero            = 168.0 // where 0 lies, below the logarithmic scale
	dottedPoints        = 40    // a plot with at most this many points draws each as a dot
)

// The scale covers at least 10^lowestPower to 10^highestPower, so that rounding errors are near the
// bottom of every plot and gross errors near the top. It never goes beyond 10^±farthestPower.
const (
	lowestPower, highestPower = -16, 4
	farthestPower             = 300
)

// plot shows position or rotation drift over time. Its scale is logarithmic, because a rounding
// error and a gross error are fifteen powers of ten apart.
type plot struct {
	Title    string
	Line     string
	Dots     []label
	Levels   []label
	Ticks    []label
	Diverges float64
}

type label struct {
	X, Y float64
	Text string
}

// plots returns the plots of position and of rotation, leaving out one whose drift is always 0.
func plots(d *replay.Drift, diverges int64) []*plot {
	var all []*plot
	if d.Position > 0 {
		all = append(all, newPlot(fmt.Sprintf("Position drift, up to %.3g m", d.Position), d, diverges, func(p replay.DriftPoint) float64 { return p.Position }))
	}
	if d.Rotation > 0 {
		all = append(all, newPlot(fmt.Sprintf("Rotation drift, up to %.3g rad", d.Rotation), d, diverges, func(p replay.DriftPoint) float64 { return p.Rotation }))
	}
	return all
}

func newPlot(title string, d *replay.Drift, diverges int64, valueOf func(replay.DriftPoint) float64) *plot {
	const levels, steps = 5, 4
	lo, hi := float64(lowestPower), float64(highestPower)
	for _, point := range d.Points {
		if value := valueOf(point); value > 0 {
			lo, hi = min(lo, math.Floor(math.Log10(value))), max(hi, math.Floor(math.Log10(value))+1)
		}
	}
	lo, hi = max(lo, -farthestPower), min(hi, farthestPower)
	stride := math.Ceil((hi - lo) / levels)
	lo = hi - stride*math.Ceil((hi-lo)/stride)
	last := max(d.Points[len(d.Points)-1].Tick, diverges, 1)
	x := func(tick int64) float64 {
		return roundToTenth(plotLeft + (plotRight-plotLeft)*float64(tick)/float64(last))
	}
	y := func(power float64) float64 {
		return roundToTenth(plotBottom - (plotBottom-plotTop)*(min(max(power, lo), hi)-lo)/(hi-lo))
	}

	p := &plot{Title: title, Diverges: x(diverges), Levels: []label{{Y: plotZero, Text: "0"}}}
	for power := lo; power <= hi; power += stride {
		p.Levels = append(p.Levels, label{Y: y(power), Text: strconv.FormatFloat(math.Pow10(int(power)), 'g', 5, 64)})
	}
	for i := range int64(steps + 1) {
		p.Ticks = append(p.Ticks, label{X: x(last * i / steps), Text: strconv.FormatInt(last*i/steps, 10)})
	}
	var line []string
	for _, point := range d.Points {
		dot := label{X: x(point.Tick), Y: plotZero, Text: fmt.Sprintf("tick %d: %.3g", point.Tick, valueOf(point))}
		if valueOf(point) > 0 {
			dot.Y = y(math.Log10(valueOf(point)))
		}
		line = append(line, fmt.Sprintf("%v,%v", dot.X, dot.Y))
		if len(d.Points) <= dottedPoints {
			p.Dots = append(p.Dots, dot)
		}
	}
	p.Line = strings.Join(line, " ")
	return p
}

func roundToTenth(x float64) float64 { return math.Round(x*10) / 10 }
