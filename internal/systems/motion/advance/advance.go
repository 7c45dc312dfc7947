// Package advance moves and turns runs of objects, four at a time where the
// processor can. Every path gives the bits of [geom.Vec3.AddScaled] and
// [geom.Quat.Integrate].
package advance

import "github.com/lsd/lsd/pkg/geom"

// lanes is how many objects the vector code takes at a time.
const lanes = 4

// Path is a way to do the arithmetic. The zero value is plain Go.
type Integrator struct{ simd bool }

// Fastest returns the vector path if there is one, unless plain is set.
func Fastest(plain bool) Integrator { return Integrator{simd: !plain && hasSIMD()} }

// Linear adds dt times its rate to each value.
func (in Integrator) Linear(values, rates []geom.Vec3, dt float64) {
	rates, done := rates[:len(values)], 0
	if in.simd && len(values) >= lanes {
		done = len(values) / lanes * lanes
		linear(&values[0], &rates[0], done, dt)
	}
	for i := done; i < len(values); i++ {
		values[i] = values[i].AddScaled(rates[i], dt)
	}
}

// Angular turns each rotation for dt seconds at its angular velocity.
func (in Integrator) Angular(rotations []geom.Quat, spins []geom.Vec3, dt float64) {
	spins = spins[:len(rotations)]
	for i := 0; i < len(rotations); {
		if rest := len(rotations) - i; in.simd && rest >= lanes {
			i += angular(&rotations[i], &spins[i], rest/lanes*lanes, dt/2)
		}
		for end := min(i+lanes, len(rotations)); i < end; i++ { // the last few, or four that the vector code stopped at
			rotations[i] = rotations[i].Integrate(spins[i], dt)
		}
	}
}
