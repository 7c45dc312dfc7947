package geom

import "math"

// tinyAngle is the magnitude below which sin x and tan x round to x, and cos x to 1.
const tinyAngle = 0x1p-27

// Sin returns the sine of x, within 0.85 ULP for every finite x.
// Sin(±0) is ±0; an infinity or NaN gives NaN.
func Sin(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < tinyAngle:
		return x
	case !(a <= math.MaxFloat64):
		return nan()
	}
	quadrant, r := reduce(a)
	if x < 0 {
		quadrant += 2
	}
	return sinInQuadrant(quadrant, r)
}

// Cos returns the cosine of x, within 0.85 ULP for every finite x.
// An infinity or NaN gives NaN.
func Cos(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < tinyAngle:
		return 1
	case !(a <= math.MaxFloat64):
		return nan()
	}
	quadrant, r := reduce(a)
	return sinInQuadrant(quadrant+1, r)
}

// Sincos returns [Sin](x) and [Cos](x), bit for bit, faster than two calls.
func Sincos(x float64) (sin, cos float64) {
	a := math.Abs(x)
	switch {
	case a < tinyAngle:
		return x, 1
	case !(a <= math.MaxFloat64):
		return nan(), nan()
	}
	sin, cos = sincosInQuadrant(reduce(a))
	if x < 0 {
		sin = -sin
	}
	return sin, cos
}

// Tan returns the tangent of x, within 0.75 ULP for every finite x.
// Tan(±0) is ±0; an infinity or NaN gives NaN.
func Tan(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < tinyAngle:
		return x
	case !(a <= math.MaxFloat64):
		return nan()
	}
	// The errors of a sine and a cosine add in their quotient, so both are
	// kept as double-doubles until after the division.
	quadrant, r := reduce(a)
	z := r.mul(r)
	sin := r.add(r.mul(z).scale(sinTail(z.hi)))
	cos := doubleDouble{1, 0}.add(z.mul(fastTwoSum(-0.5, float64(z.hi*cosTail(z.hi)))))
	if quadrant&1 == 1 {
		sin, cos = cos.neg(), sin
	}
	if x < 0 {
		sin = sin.neg()
	}
	return sin.div(cos).round()
}

// sinInQuadrant returns the sine of quadrant·π/2 + r.
func sinInQuadrant(quadrant uint, r doubleDouble) float64 {
	var y float64
	if quadrant&1 == 0 {
		y = sinReduced(r)
	} else {
		y = cosReduced(r)
	}
	if quadrant&2 != 0 {
		return -y
	}
	return y
}

// sincosInQuadrant returns the sine and cosine of quadrant·π/2 + r.
func sincosInQuadrant(quadrant uint, r doubleDouble) (sin, cos float64) {
	return rotateByQuadrants(quadrant, sinReduced(r), cosReduced(r))
}

// rotateByQuadrants converts the sine and cosine of r to those of quadrant·π/2 + r.
func rotateByQuadrants(quadrant uint, sin, cos float64) (float64, float64) {
	if quadrant&1 != 0 {
		sin, cos = cos, -sin
	}
	if quadrant&2 != 0 {
		return -sin, -cos
	}
	return sin, cos
}

// sinReduced returns sin r for |r| ≤ π/4, as sin hi + lo·cos hi.
func sinReduced(r doubleDouble) float64 {
	z := float64(r.hi * r.hi)
	return r.hi + mulAdd(r.hi*z, sinTail(z), r.lo*mulAdd(z, -0.5, 1))
}

// cosReduced returns cos r for |r| ≤ π/4, as cos hi − lo·sin hi.
func cosReduced(r doubleDouble) float64 {
	z := float64(r.hi * r.hi)
	head := fastTwoSum(1, float64(z*-0.5))
	return head.hi + (head.lo + mulAdd(z*z, cosTail(z), -r.hi*r.lo))
}

// sinTail returns (sin r − r)/r³ for z = r² ≤ (π/4)². After the Taylor term
// −1/6 it is a Chebyshev fit, made by testdata/constants.py.
func sinTail(z float64) float64 {
	p := float64(z*-0x1.ab93cc7ac5abcp-41) + 0x1.61225af9d753ep-33
	p = float64(z*p) - 0x1.ae645533e4fc2p-26
	p = float64(z*p) + 0x1.71de3a550c9e6p-19
	p = float64(z*p) - 0x1.a01a01a019ed6p-13
	p = float64(z*p) + 0x1.1111111111111p-7
	return float64(z*p) - 1.0/6
}

// cosTail returns (cos r − 1 + r²/2)/r⁴ for z = r² ≤ (π/4)². It is a Chebyshev
// fit, made by testdata/constants.py.
func cosTail(z float64) float64 {
	p := float64(z*-0x1.907d724680d4ep-37) + 0x1.1eeb68a508535p-29
	p = float64(z*p) - 0x1.27e4fa179895fp-22
	p = float64(z*p) + 0x1.a01a019f4e7d9p-16
	p = float64(z*p) - 0x1.6c16c16c16966p-10
	return float64(z*p) + 0x1.5555555555555p-5
}
