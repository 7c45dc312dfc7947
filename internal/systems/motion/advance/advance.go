// Package advance integrates the positions and rotations of consecutive objects, four at a time with
// SIMD where the processor has it. The results always have the same bits as [geom.Vec3.AddScaled] and
// [geom.Quat.Integrate].
package advance

import "github.com/lsd/lsd/pkg/geom"

// lanes is the SIMD width: one object is in each lane.
const lanes = 4

// Integrator chooses between SIMD and plain Go. The zero value uses plain Go.
type Integrator struct{ simd bool }

// Fastest returns an integrator that uses SIMD if the processor has it, unless plain is set.
func Fastest(plain bool) Integrator { return Integrator{simd: !plain && hasSIMD()} }

// Vectorizes reports whether this processor has SIMD code for so many objects in consecutive rows.
func Vectorizes(objects int) bool { return objects >= lanes && hasSIMD() }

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

// Angular rotates each rotation for dt seconds at its angular velocity, in rad/s.
func (in Integrator) Angular(rotations []geom.Quat, spins []geom.Vec3, dt float64) {
	spins = spins[:len(rotations)]
	for i := 0; i < len(rotations); {
		if rest := len(rotations) - i; in.simd && rest >= lanes {
			i += angular(&rotations[i], &spins[i], rest/lanes*lanes, dt/2)
		}
		// Plain Go handles the remainder, or a group of four that the SIMD code stopped at.
		for end := min(i+lanes, len(rotations)); i < end; i++ {
			rotations[i] = rotations[i].Integrate(spins[i], dt)
		}
	}
}
