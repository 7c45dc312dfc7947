package inertia

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

const (
	stepAngle  = 0.125 // the greatest rotation in one step of Tumble, in radians
	maxSteps   = 64    // a body that would need more spins about a fixed axis instead
	iterations = 3     // fixed-point iterations a step; each multiplies the error by the step's angle or less
)

// Tumble integrates the torque-free motion of a body for dt seconds, including the gyroscopic term.
// It returns the new rotation and angular velocity. The tensor and its inverse are in the body's
// axes, and the angular velocity spin is in the world's.
//
// In the body's axes, Euler's equations are I·ω′ = (I·ω) × ω. The implicit midpoint rule,
//
//	ωm = ω₀ + h/2 · I⁻¹·((I·ωm) × ωm),   ω₁ = 2ωm − ω₀,
//
// conserves both the energy and the magnitude of the angular momentum, because they are quadratic
// in ω. Fixed-point iteration solves it, and converges at the rate h·|ω| however thin the body is,
// since no principal moment exceeds the sum of the other two. A final rescaling of ω removes the
// remaining error in the energy, so that it never drifts.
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

// TurnBetween returns the shortest turn from one rotation to another, as an axis times an angle.
func TurnBetween(from, to geom.Quat) geom.Vec3 {
	q := to.Mul(from.Conj())
	if q.W < 0 {
		q = q.Neg()
	}
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	sine := axis.Len()
	if sine == 0 {
		return geom.Vec3{}
	}
	return axis.Scale(2 * geom.Atan2(sine, q.W) / sine)
}
