package inertia

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// jacobiSweeps is enough for any 3 × 3 matrix, because each sweep squares the error.
const jacobiSweeps = 8

// Principal is an inertia tensor in its principal axes.
//
// Y has the middle moment. Z has the one that differs more from it, so Z is the axis of a rod, a
// disc or any other symmetric top.
type Principal struct {
	Axes    geom.Quat // from the principal axes to the body's
	Moments geom.Vec3
}

// Principal diagonalises a positive definite tensor, by Jacobi rotations.
func (t *Tensor) Principal() Principal {
	axes := geom.Identity()
	for range jacobiSweeps {
		for about := range 3 {
			d := t.Turned(axes.Conj())
			product := [3]float64{d.YZ, d.XZ, d.XY}[about]
			difference := [3]float64{d.YY - d.ZZ, d.ZZ - d.XX, d.XX - d.YY}[about]
			if math.Abs(product) > 1e-15*(d.XX+d.YY+d.ZZ) {
				angle := geom.Atan2(2*product*math.Copysign(1, difference), math.Abs(difference)) / 2
				axes = axes.Mul(geom.AxisAngle([3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[about], angle)).Unit()
			}
		}
	}
	// Of the six orders of the axes, take the first that has the moments as the type promises.
	cycle, swap := geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}, geom.Quat{Z: math.Sqrt2 / 2, W: math.Sqrt2 / 2}
	d := t.Turned(axes.Conj())
	m := geom.Vec3{X: d.XX, Y: d.YY, Z: d.ZZ}
	for order := 1; order < 6 && !isOrdered(m); order++ {
		if order == 3 {
			axes, m = axes.Mul(swap), geom.Vec3{X: m.Y, Y: m.X, Z: m.Z}
		} else {
			axes, m = axes.Mul(cycle), geom.Vec3{X: m.Y, Y: m.Z, Z: m.X}
		}
	}
	return Principal{Axes: axes.Unit(), Moments: m}
}

func isOrdered(m geom.Vec3) bool {
	between := m.X <= m.Y && m.Y <= m.Z || m.X >= m.Y && m.Y >= m.Z
	return between && math.Abs(1/m.Z-1/m.Y) >= math.Abs(1/m.X-1/m.Y)
}

// Axis returns the direction of Z in the world, for a body with a rotation.
func (p *Principal) Axis(rotation geom.Quat) geom.Vec3 {
	return rotation.Rotate(p.Axes.Rotate(geom.Vec3{Z: 1}))
}

// Energy returns the kinetic energy of a body's rotation. spin is in the world's axes.
func (p *Principal) Energy(rotation geom.Quat, spin geom.Vec3) float64 {
	omega := rotation.Mul(p.Axes).Conj().Rotate(spin)
	return float64(omega.Dot(omega.Mul(p.Moments)) / 2)
}

// Rotate integrates the torque-free motion of a body for dt seconds. It returns the new rotation
// and angular velocity, which is in the world's axes. It conserves the angular momentum and the
// energy, however thin the body is and however fast it spins.
//
// With the angular momentum L in the principal axes, the energy is a sum of three terms:
//
//	|L|²/2Iy  +  (1/Iz − 1/Iy)·Lz²/2  +  (1/Ix − 1/Iy)·Lx²/2
//
// Each alone turns the body steadily: about L, about Z and about X. None changes L in the world.
// The first commutes with the others, and the last is zero for a symmetric top, whose motion is
// therefore exact. For any other body the last two alternate in short steps (Strang splitting).
func (p *Principal) Rotate(rotation geom.Quat, spin geom.Vec3, dt float64) (geom.Quat, geom.Vec3) {
	frame := rotation.Mul(p.Axes)
	omega := frame.Conj().Rotate(spin)
	start := omega.Mul(p.Moments)
	twiceEnergy := start.Dot(omega)
	if !(twiceEnergy > 1e-100) {
		return rotation, spin
	}
	inverse := geom.Vec3{X: 1 / p.Moments.X, Y: 1 / p.Moments.Y, Z: 1 / p.Moments.Z}
	rateX, rateZ := inverse.X-inverse.Y, inverse.Z-inverse.Y

	turn, momentum := geom.Identity().Integrate(start, float64(inverse.Y*dt)), start
	turnBy := func(angle geom.Vec3) {
		step := geom.Identity().Integrate(angle, 1)
		turn, momentum = turn.Mul(step), step.Conj().Rotate(momentum)
	}
	if math.Abs(rateX) <= 1e-12*inverse.Y {
		turnBy(geom.Vec3{Z: momentum.Z * rateZ * dt})
	} else {
		steps := min(math.Ceil(omega.Len()*dt/stepAngle), maxSteps)
		h := dt / steps
		turnBy(geom.Vec3{X: momentum.X * rateX * h / 2})
		for left := steps; left > 0; left-- {
			turnBy(geom.Vec3{Z: momentum.Z * rateZ * h})
			turnBy(geom.Vec3{X: momentum.X * rateX * h * min(left/2, 1)})
		}
		// The splitting leaves a small error in the energy. A turn by θ changes the energy by
		// θ·(ω × L), so Newton's method removes it. A spin about a principal axis has none.
		for range iterations {
			omega = momentum.Mul(inverse)
			gradient, lack := omega.Cross(momentum), twiceEnergy-momentum.Dot(omega)
			if math.Abs(lack) <= 1e-12*twiceEnergy || gradient.LenSq() <= 1e-16*twiceEnergy*twiceEnergy {
				break
			}
			turnBy(gradient.Scale(lack / (2 * gradient.LenSq())).ClampLen(stepAngle))
		}
	}
	frame = frame.Mul(turn).Unit()
	return frame.Mul(p.Axes.Conj()), frame.Rotate(momentum.Mul(inverse))
}
