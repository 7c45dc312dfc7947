package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// sineSteps is how many entries [knownAngles] has for each unit of the sine.
const sineSteps = 32

type knownAngle struct{ tangent, radians float64 }

// knownAngles has the angles up to a little over π/4 whose sines are multiples of 1/sineSteps.
var knownAngles = func() (table [sineSteps * 3 / 4]knownAngle) {
	for i := range table {
		tangent := float64(i) / math.Sqrt(float64(sineSteps*sineSteps-i*i))
		table[i] = knownAngle{tangent, geom.Atan(tangent)}
	}
	return table
}()

// quickAtan2 is [geom.Atan2] for x ≥ 0. Near the unit circle it gives up the last two bits, and is several times faster.
//
// It takes off the nearest known angle. That leaves a tangent u so small that a short series will do.
func quickAtan2(y, x float64) float64 {
	const seriesRange = 1.0 / 40
	rise, run := math.Abs(y), x
	steep := rise > run
	if steep {
		rise, run = run, rise
	}
	if !(rise < 0.73) {
		return geom.Atan2(y, x)
	}
	known := &knownAngles[int(float64(rise*sineSteps)+0.5)]
	u := float64((rise - float64(known.tangent*run)) / (run + float64(known.tangent*rise)))
	z := float64(u * u)
	if !(z < seriesRange*seriesRange) {
		return geom.Atan2(y, x)
	}
	series := float64(z*(1.0/5)) - 1.0/3 + float64(z*z*(float64(z*(1.0/9))-1.0/7))
	angle := known.radians + (u + float64(u*z*series))
	if steep {
		angle = math.Pi/2 - angle
	}
	return math.Copysign(angle, y)
}
