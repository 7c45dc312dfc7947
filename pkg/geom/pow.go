package geom

import "math"

// Pow returns xʸ, within 0.7 ULP (0.85 where the result is subnormal), and
// correctly rounded for y = −1, ½ and 2.
//
// Pow(x, ±0) and Pow(1, y) are 1 even for a NaN, and so is Pow(−1, ±Inf).
// A finite x < 0 with a y that is not an integer gives NaN. Otherwise the
// result is |x|ʸ, or its limit, with x's sign if y is an odd integer.
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return nan()
	case x < 0 && !math.IsInf(x, -1) && y != math.Trunc(y):
		return nan()
	}
	p := powMagnitude(math.Abs(x), y)
	if math.Signbit(x) && isOdd(y) {
		return -p
	}
	return p
}

func isOdd(y float64) bool {
	return math.Abs(y) < 1<<53 && y == math.Trunc(y) && int64(y)&1 == 1
}

// powMagnitude returns xʸ for x ≥ 0 and y ≠ 0.
func powMagnitude(x, y float64) float64 {
	switch {
	case x == 1 || y == 1:
		return x
	case y == 2:
		return float64(x * x)
	case y == 0.5:
		return math.Sqrt(x)
	case y == -1:
		return 1 / x
	case x == 0 || math.IsInf(x, 1):
		if (x == 0) == (y < 0) {
			return math.Inf(1)
		}
		return 0
	}
	// Where y is too large for an exact product, the low part may be NaN, but
	// the high part is then past expLimit and alone decides the result.
	return expDoubleDouble(logDoubleDouble(x).scale(y))
}
