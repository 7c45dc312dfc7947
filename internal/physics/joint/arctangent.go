package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const arctangentSteps = 32

// arctangents has the arctangent of each multiple of 1/arctangentSteps from 0 to 1.
var arctangents = func() (table [arctangentSteps + 1]float64) {
	for i := range table {
		table[i] = geom.Atan(float64(i) / arctangentSteps)
	}
	return table
}()

// quickAtan2 is [geom.Atan2] for x ≥ 0. It gives up the last two bits, and is several times faster.
//
// With c the table's nearest entry to t, atan t = atan c + atan u, where u = (t − c)/(1 + c·t) is so small that a short series will do.
func quickAtan2(y, x float64) float64 {
	rise, run := math.Abs(y), x
	steep := rise > run
	if steep {
		rise, run = run, rise
	}
	t := float64(rise / run)
	if !(t <= 1) { // both are zero, or one is no number
		return geom.Atan2(y, x)
	}
	step := int(float64(t*arctangentSteps) + 0.5)
	c := float64(float64(step) / arctangentSteps)
	u := float64((t - c) / (1 + float64(c*t)))
	z := float64(u * u)
	series := float64(z*(1.0/5)) - 1.0/3 + float64(z*z*(float64(z*(1.0/9))-1.0/7))
	angle := arctangents[step] + (u + float64(u*z*series))
	if steep {
		angle = math.Pi/2 - angle
	}
	return math.Copysign(angle, y)
}
