package geom

import "math"

// Atan returns the arctangent of x, in [−π/2, π/2], within 0.52 ULP.
// Atan(±0) is ±0 and Atan(±Inf) is ±π/2.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), in [−π, π], within 0.52 ULP.
// The result has y's sign, even for a zero. An x of −0 counts as negative, and
// two infinities lie on a diagonal.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return nan()
	}
	ay, ax := math.Abs(y), math.Abs(x)
	switch ay {
	case 0:
		ax = 1
	case ax:
		ay, ax = 1, 1
	}
	return math.Copysign(upperAngle(doubleDouble{ay, 0}, doubleDouble{ax, 0}, math.Signbit(x)), y)
}

// Asin returns the arcsine of x, in [−π/2, π/2], within 0.52 ULP.
// Asin(±0) is ±0; an x outside [−1, 1] gives NaN.
func Asin(x float64) float64 {
	a := math.Abs(x)
	if !(a <= 1) {
		return nan()
	}
	return math.Copysign(upperAngle(doubleDouble{a, 0}, sqrtOneMinusSquare(a), false), x)
}

// Acos returns the arccosine of x, in [0, π], within 0.52 ULP.
// An x outside [−1, 1] gives NaN.
func Acos(x float64) float64 {
	a := math.Abs(x)
	if !(a <= 1) {
		return nan()
	}
	return upperAngle(sqrtOneMinusSquare(a), doubleDouble{a, 0}, x < 0)
}

// sqrtOneMinusSquare returns √(1 − a²).
func sqrtOneMinusSquare(a float64) doubleDouble {
	return doubleDouble{1, 0}.add(twoProduct(a, -a)).sqrt()
}

// upperAngle returns the angle of the point (x, y), or of (−x, y) if left. The
// coordinates are not negative, and not both zero or both infinite.
func upperAngle(y, x doubleDouble, left bool) float64 {
	var base, offset doubleDouble
	switch {
	case y.hi > x.hi:
		base, offset = halfPi(), octantAngle(x, y)
		if !left {
			offset = offset.neg()
		}
	case left:
		base, offset = doubleDouble{math.Pi, 2 * halfPiLo}, octantAngle(y, x).neg()
	default:
		return octantAngle(y, x).round()
	}
	head := fastTwoSum(base.hi, offset.hi)
	return head.hi + (head.lo + base.lo + offset.lo)
}

// octantAngle returns atan(y/x) for 0 ≤ y ≤ x.
//
// With c the multiple of 1/8 nearest to y/x, that is atan c + atan u, where
// u = (y − c·x)/(x + c·y) is at most 1/16 and needs only a short polynomial.
func octantAngle(y, x doubleDouble) doubleDouble {
	t := float64(y.hi / x.hi)
	if t < 0x1p-60 {
		return doubleDouble{t, 0}
	}
	// Only Atan2 can be out of range for exact products, and it has no low parts.
	if s := safeScale(x.hi * x.hi); s != 1 {
		y.hi, x.hi = float64(y.hi*s), float64(x.hi*s)
	}
	eighths := roundToEven(8 * t)
	c := float64(eighths / 8)
	x1, y1 := first50Bits(x.hi), first50Bits(y.hi)
	// c has three bits, so these products are exact, and so is numerator.hi.
	numerator := doubleDouble{y.hi - float64(c*x1) - float64(c*(x.hi-x1)), mulAdd(-c, x.lo, y.lo)}
	denominator := fastTwoSum(x.hi, float64(c*y1))
	denominator.lo += mulAdd(c, y.hi-y1+y.lo, x.lo)
	u := numerator.div(denominator)

	// (atan u − u)/u³: a Chebyshev fit in u², made by testdata/constants.py.
	z := float64(u.hi * u.hi)
	p := mulAdd(z, -0x1.714d8ff4d77c6p-4, 0x1.c719c5426af7fp-4)
	p = mulAdd(z, p, -0x1.249248aa68985p-3)
	p = mulAdd(z, p, 0x1.999999998a55p-3)
	p = mulAdd(z, p, -0x1.5555555555553p-2)
	base := atanOfEighths(int(eighths))
	head := fastTwoSum(base.hi, u.hi)
	return doubleDouble{head.hi, mulAdd(u.hi*z, p, mulAdd(u.lo, 1-z, head.lo+base.lo))}
}

func first50Bits(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ 7) }

// atanOfEighths returns atan(n/8) for n in [0, 8].
func atanOfEighths(n int) doubleDouble {
	return [...]doubleDouble{
		{0, 0},
		{0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
		{0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
		{0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
		{0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
		{0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
		{0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
		{0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
		{0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
	}[n]
}
