package geom

import "math"

// EulerDegrees returns the rotation by degrees.X about the fixed x axis, then
// degrees.Y about the fixed y axis, then degrees.Z about the fixed z axis.
//
// When all three are multiples of 90, each component is exactly 0, ±½ or ±1, or the
// float64 nearest to ±√½. No component is −0.
func EulerDegrees(degrees Vec3) Quat {
	sx, cx, nx := halfAngle(degrees.X)
	sy, cy, ny := halfAngle(degrees.Y)
	sz, cz, nz := halfAngle(degrees.Z)
	q := Quat{Z: sz, W: cz}.Mul(Quat{Y: sy, W: cy}).Mul(Quat{X: sx, W: cx})
	const rootHalf = math.Sqrt2 / 2
	return q.scale([...]float64{1, rootHalf, 0.5, rootHalf / 2}[nx+ny+nz]).withPlusZeros()
}

// halfAngle returns the sine and cosine of half an angle in degrees. The caller must still multiply
// both by √½ to the power rootHalfPower, which is 0 or 1. Deferring that factor lets two quarter
// turns give exactly ½.
func halfAngle(degrees float64) (sin, cos float64, rootHalfPower int) {
	if !(math.Abs(degrees) <= math.MaxFloat64) {
		return nan(), nan(), 0
	}
	half := float64(degrees / 2)
	for math.Abs(half) > 0x1p40 {
		// The number of turns is cut to 26 bits, so that its product with 360 is exact.
		turns, _ := veltkampSplit(float64(half * (0x1p-32 / 360)))
		half -= float64(float64(turns*0x1p32) * 360)
	}
	k := roundToEven(half / 90)
	rest := half - float64(k*90)
	quadrant := uint(int64(k) & 3)
	if math.Abs(rest) == 45 {
		sin, cos = rotateByQuadrants(quadrant, math.Copysign(1, rest), 1)
		return sin, cos, 1
	}
	radiansPerDegree := doubleDouble{0x1.1df46a2529d39p-6, 0x1.5c1d8becdd291p-62}
	sin, cos = sincosInQuadrant(quadrant, radiansPerDegree.scale(rest))
	return sin, cos, 0
}
