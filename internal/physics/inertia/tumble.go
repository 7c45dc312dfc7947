package inertia

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	stepAngle  = 0.125 // radians that one step of Tumble turns through at most
	maxSteps   = 64    // beyond which a body is left to spin about a fixed axis
	iterations = 3     // each of which cuts the error by the step's angle or more
)

// Tumble returns the rotation and the spin of a body on which no torque acts
// for dt seconds. The tensor and its inverse are in the body's axes, and the
// spin is in the world's.
//
// In the body's axes I·ω′ = (I·ω) × ω. The implicit midpoint rule,
//
//	ωm = ω₀ + h/2 · I⁻¹·((I·ωm) × ωm),   ω₁ = 2ωm − ω₀,
//
// keeps both the energy and the size of the angular momentum, as they are
// quadratic. Iterating it converges at the rate h·|ω| however thin the body
// is, since no principal moment exceeds the sum of the other two. What error
// is left is scaled away, so that the energy never drifts.
func Tumble(tensor, inverse *Tensor, rotation geom.Quat, spin geom.Vec3, dt float64) (geom.Quat, geom.Vec3) {
	steps := math.Ceil(spin.Len() * dt / stepAngle)
	omega := rotation.Conj().Rotate(spin)
	energy := omega.Dot(tensor.Apply(omega))
	if !(steps <= maxSteps && energy > 1e-100) {
		return rotation.Integrate(spin, dt), spin
	}
	h := dt / steps
	for range int(steps) {
		middle := omega
		for range iterations {
			middle = omega.AddScaled(inverse.Apply(tensor.Apply(middle).Cross(middle)), h/2)
		}
		omega = middle.Add(middle.Sub(omega))
		rotation = rotation.Integrate(rotation.Rotate(middle), h)
	}
	return rotation, rotation.Rotate(omega.Scale(math.Sqrt(energy / omega.Dot(tensor.Apply(omega)))))
}
