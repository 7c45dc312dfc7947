package geom

import "math"

// Log returns the natural logarithm of x, within 0.55 ULP.
// Log(±0) is −Inf and Log(+Inf) is +Inf; a negative x gives NaN.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return nan()
	case x > math.MaxFloat64:
		return x
	}
	k, s := logReduce(x)
	z := float64(s.hi * s.hi)
	tail := mulAdd(z, mulAdd(z, logTail(z), 2.0/5), 2.0/3)
	head := fastTwoSum(float64(k*ln2Hi), s.hi+s.hi)
	// The slope of 2·atanh at s is about 2 + 2s².
	low := mulAdd(s.lo, mulAdd(z, 2, 2), mulAdd(k, ln2Lo, head.lo))
	return head.hi + mulAdd(s.hi*z, tail, low)
}

// logDoubleDouble returns log x, for a finite x > 0, to about 68 bits. Pow needs that many, because
// it multiplies the error by up to 745.
func logDoubleDouble(x float64) doubleDouble {
	k, s := logReduce(x)
	z := s.mul(s)
	tail := doubleDouble{2.0 / 5, -0x1.999999999999ap-56}.add(doubleDouble{float64(z.hi * logTail(z.hi)), 0})
	tail = doubleDouble{2.0 / 3, 0x1.5555555555555p-55}.add(z.mul(tail))
	series := s.mul(doubleDouble{2, 0}.add(z.mul(tail)))
	return doubleDouble{float64(k * ln2Hi), float64(k * ln2Lo)}.add(series)
}

// logReduce writes a finite x > 0 as 2ᵏ·m, with m in [√½, √2], and returns k
// and s = (m − 1)/(m + 1). Then
//
//	log x = k·ln 2 + 2·atanh s = k·ln 2 + 2s + 2s³/3 + 2s⁵/5 + …
func logReduce(x float64) (k float64, s doubleDouble) {
	exponent := -exponentBias
	if x < 0x1p-1022 {
		x *= 1 << fractionBits
		exponent -= fractionBits
	}
	// Adding the gap from √½ to 1 carries into the exponent just where m would
	// pass √2, with no branch to mispredict.
	const one, rootHalf = 0x3ff0000000000000, 0x3fe6a09e667f3bcd
	b := math.Float64bits(x) + (one - rootHalf)
	m := math.Float64frombits(b&fractionMask + rootHalf)
	return float64(exponent + int(b>>fractionBits)), doubleDouble{m - 1, 0}.div(fastTwoSum(1, m))
}

// logTail returns 2/7 + 2z/9 + 2z²/11 + … for z = s² ≤ 0.02944. It is a
// Chebyshev fit, made by testdata/constants.py.
func logTail(z float64) float64 {
	zz := float64(z * z)
	even := mulAdd(zz, 0x1.acf8468c270bap-4, 0x1.1110f80573fe8p-3)
	even = mulAdd(zz, even, 0x1.745d1745a3ef7p-3)
	even = mulAdd(zz, even, 0x1.2492492492492p-2)
	odd := mulAdd(zz, 0x1.b2e0bf1046335p-4, 0x1.e1effaa94fc23p-4)
	odd = mulAdd(zz, odd, 0x1.3b13b16b4b183p-3)
	odd = mulAdd(zz, odd, 0x1.c71c71c71c822p-3)
	return mulAdd(z, odd, even)
}
