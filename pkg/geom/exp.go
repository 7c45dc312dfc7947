package geom

import "math"

// ln 2 in two parts. The first has 42 bits, so its product with any binary
// exponent is exact.
const (
	ln2Hi = 0x1.62e42fefa38p-1
	ln2Lo = 0x1.ef35793c7673p-45
)

// expLimit is a magnitude of x beyond which eˣ certainly rounds to +Inf or to 0.
const expLimit = 750

// Exp returns eˣ, within 0.7 ULP (0.85 where the result is subnormal).
// It overflows to +Inf above about 709.78 and underflows to 0 below −745.13.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return nan()
	}
	return expDoubleDouble(doubleDouble{x, 0})
}

// expDoubleDouble returns eˣ as 2ᵏ·eʳ, where x = k·ln 2 + r and |r| ≤ (ln 2)/2.
func expDoubleDouble(x doubleDouble) float64 {
	switch {
	case x.hi > expLimit:
		return math.Inf(1)
	case x.hi < -expLimit:
		return 0
	}
	k := roundToEven(x.hi * math.Log2E)
	reduced := twoSum(x.hi-float64(k*ln2Hi), x.lo-float64(k*ln2Lo))
	r := reduced.hi

	// (eʳ − 1 − r − r²/2)/r³: a Chebyshev fit, made by testdata/constants.py.
	// Its even and odd terms are summed separately, so that the processor can overlap the two chains.
	z := float64(r * r)
	even := mulAdd(z, 0x1.af4de6a36d4fcp-26, 0x1.71de0232f4775p-19)
	even = mulAdd(z, even, 0x1.a01a01abe78f9p-13)
	even = mulAdd(z, even, 0x1.11111111100dcp-7)
	even = mulAdd(z, even, 0x1.5555555555557p-3)
	odd := mulAdd(z, 0x1.1f7301a8efa5cp-29, 0x1.27e4db653346ep-22)
	odd = mulAdd(z, odd, 0x1.a01a01a6d84aap-16)
	odd = mulAdd(z, odd, 0x1.6c16c16c162d5p-10)
	odd = mulAdd(z, odd, 0x1.5555555555556p-5)

	head := fastTwoSum(1, r)
	small := mulAdd(r*z, mulAdd(r, odd, even), mulAdd(reduced.lo, head.hi, head.lo))
	y := head.hi + mulAdd(z, 0.5, small)

	// 2ᵏ itself may be out of range; its two halves never are.
	n := int(k)
	return float64(y * pow2(n/2) * pow2(n-n/2))
}
