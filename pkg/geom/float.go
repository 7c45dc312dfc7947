package geom

import "math"

// The layout of a float64.
const (
	fractionBits = 52
	fractionMask = 1<<fractionBits - 1
	exponentBias = 1023
)

// nan returns the one NaN that the elementary functions give. Processors
// disagree on the sign and payload of those that arithmetic makes.
func nan() float64 { return math.Float64frombits(0x7ff8 << 48) }

// pow2 returns 2ⁿ for n in [−1022, 1023].
func pow2(n int) float64 { return math.Float64frombits(uint64(n+exponentBias) << fractionBits) }

// mulAdd returns x·y + z, rounded after the product and again after the sum.
func mulAdd(x, y, z float64) float64 { return float64(x*y) + float64(z) }

// roundToEven rounds x, of magnitude under 2⁵¹, to the nearest integer, with ties to even. Adding
// the shift leaves no bits for a fraction, so the addition does the rounding.
func roundToEven(x float64) float64 {
	const shift = 0x1.8p52
	return float64(float64(x)+shift) - shift
}

// ClampAbs limits x to [−bound, bound].
func ClampAbs(x, bound float64) float64 { return min(max(x, -bound), bound) }
