package geom

import "math"

// smallStep is the largest squared half-angle that Integrate's polynomials
// cover: half a radian a step, or 30 rad/s at 60 Hz.
const smallStep = 1.0 / 16

// Integrate returns q rotated for dt seconds at the constant angular velocity omega, in rad/s about
// the world's axes. It uses the exponential map, so a step of any size is exact up to rounding.
//
// q must have unit length to within about 1e-8. Each step renormalises, so errors in length do not
// accumulate. If the angle of the step is zero, q is returned unchanged.
func (q Quat) Integrate(omega Vec3, dt float64) Quat {
	// The step is (h·sin θ/θ, cos θ), where h = omega·dt/2 and θ = |h|. Both
	// factors are even in θ, so small steps need no root and no division.
	h := omega.Scale(dt / 2)
	z := h.LenSq()
	var sinc, cos float64
	switch {
	case z == 0:
		return q
	case z <= smallStep:
		// Chebyshev fits in θ², made by testdata/constants.py, and summed by
		// pairs of terms to shorten the chain of dependent operations.
		zz := float64(z * z)
		sinc = float64(z*0x1.71de2e4566711p-19) - 0x1.a01a019f064f2p-13 - float64(zz*0x1.adf608c9a6f5dp-26)
		sinc = float64(z*0x1.1111111111087p-7) - 0x1.5555555555555p-3 + float64(zz*sinc)
		sinc = 1 + float64(z*sinc)
		cos = float64(z*0x1.a019ee068e473p-16) - 0x1.6c16c16a56cbdp-10 - float64(zz*0x1.278b5e08e120fp-22)
		cos = float64(z*0x1.5555555555395p-5) - 0.5 + float64(zz*cos)
		cos = 1 + float64(z*cos)
	default:
		theta := math.Sqrt(z)
		sinc, cos = Sincos(theta)
		sinc /= theta
	}
	// Renormalise with one Newton step from 1 towards 1/|q|, folded into the two factors.
	fix := 1.5 - float64(q.Dot(q)/2)
	sinc, cos = sinc*fix, cos*fix
	// step·q = cos·q + sinc·(h·q), and h·q need not wait for the polynomials.
	u := Vec3{q.X, q.Y, q.Z}
	v := u.Scale(cos).AddScaled(h.Cross(u).AddScaled(h, q.W), sinc)
	return Quat{v.X, v.Y, v.Z, float64(cos*q.W) - float64(sinc*h.Dot(u))}
}
