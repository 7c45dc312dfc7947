package geom

import (
	"math"
	"math/bits"
)

const (
	quarterPi = math.Pi / 4
	halfPiLo  = 0x1.1a62633145c07p-54 // What π/2 loses in rounding to float64.
)

func halfPi() doubleDouble { return doubleDouble{math.Pi / 2, halfPiLo} }

// reduce is the argument reduction of the trigonometric functions. It writes a finite x ≥ 0 as
// quadrant·π/2 + r, where |r| is at most slightly over π/4 and r is accurate to about 68 bits. Only
// the quadrant's two low bits are meaningful.
func reduce(x float64) (quadrant uint, r doubleDouble) {
	if x <= quarterPi {
		return 0, doubleDouble{x, 0}
	}
	if x < 0x1p20 {
		// Cody and Waite's method: π/2 in three parts, the first two of 33 bits
		// so that their products with k are exact. What is left is wrong by
		// about 2⁻⁹⁹, which matters only if x is very near a multiple of π/2.
		k := roundToEven(x * (2 / math.Pi))
		r = twoSum(x-float64(k*0x1.921fb544p+0), -float64(k*0x1.0b4611a6p-34))
		if math.Abs(r.hi) > 0x1p-30 {
			return uint(int(k)), fastTwoSum(r.hi, r.lo-float64(k*0x1.3198a2e037073p-69))
		}
	}
	return reducePayneHanek(x)
}

// reducePayneHanek is reduce for any finite x ≥ 1/2, by Payne and Hanek's method.
//
// With x = m·2ᵉ for an integer m, the bits of 2/π above place 2⁻ᵉ⁺¹ add only
// whole turns to x·2/π. The next 192, times m and modulo 2¹⁹², are two bits of
// quadrant and a fraction good to 2⁻¹³⁷. No float64 comes within 2⁻⁶² of a
// multiple of π/2, so at least 75 of the fraction's bits are significant.
func reducePayneHanek(x float64) (quadrant uint, r doubleDouble) {
	b := math.Float64bits(x)
	m := b&fractionMask | 1<<fractionBits
	e := int(b>>fractionBits) - exponentBias - fractionBits

	carry, low := bits.Mul64(m, twoOverPiBits(e+126))
	top, mid := bits.Mul64(m, twoOverPiBits(e+62))
	mid, carry = bits.Add64(mid, carry, 0)
	top += m*twoOverPiBits(e-2) + carry

	quadrant = uint(top >> 62)
	top, mid, low = top<<2|mid>>62, mid<<2|low>>62, low<<2
	pastHalf := top>>63 == 1
	if pastHalf {
		// Past half a quadrant: measure back from the next one.
		quadrant++
		top, mid, low = ^top, ^mid, ^low
	}
	n := bits.LeadingZeros64(top)
	top, mid = top<<n|mid>>(64-n), mid<<n|low>>(64-n)
	fraction := doubleDouble{
		float64(float64(int64(top>>11)) * pow2(-53-n)),
		float64(float64(int64(top<<53>>11|mid>>22)) * pow2(-106-n)),
	}
	r = fraction.mul(halfPi())
	r = fastTwoSum(r.hi, r.lo)
	if pastHalf {
		r = r.neg()
	}
	return quadrant, r
}

// twoOverPiBits returns the 64 bits of 2/π that follow the first skip ≥ −64
// bits after the point.
func twoOverPiBits(skip int) uint64 {
	// A string, because Go has no constant arrays. It starts with 64 zero bits.
	const table = "\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\xa2\xf9\x83\x6e\x4e\x44\x15\x29\xfc\x27\x57\xd1\xf5\x34\xdd\xc0\xdb\x62\x95" +
		"\x99\x3c\x43\x90\x41\xfe\x51\x63\xab\xde\xbb\xc5\x61\xb7\x24\x6e\x3a\x42\x4d" +
		"\xd2\xe0\x06\x49\x2e\xea\x09\xd1\x92\x1c\xfe\x1d\xeb\x1c\xb1\x29\xa7\x3e\xe8" +
		"\x82\x35\xf5\x2e\xbb\x44\x84\xe9\x9c\x70\x26\xb4\x5f\x7e\x41\x39\x91\xd6\x39" +
		"\x83\x53\x39\xf4\x9c\x84\x5f\x8b\xbd\xf9\x28\x3b\x1f\xf8\x97\xff\xde\x05\x98" +
		"\x0f\xef\x2f\x11\x8b\x5a\x0a\x6d\x1f\x6d\x36\x7e\xcf\x27\xcb\x09\xb7\x4f\x46" +
		"\x3f\x66\x9e\x5f\xea\x2d\x75\x27\xba\xc7\xeb\xe5\xf1\x7b\x3d\x07\x39\xf7\x8a" +
		"\x52\x92\xea\x6b\xfb\x5f\xb1\x1f\x8d\x5d\x08\x56\x03\x30\x46\xfc\x7b\x6b\xab"
	at, shift := uint(skip+64)/8, uint(skip+64)%8
	var word uint64
	for i := range uint(8) {
		word = word<<8 | uint64(table[at+i])
	}
	return word<<shift | uint64(table[at+8])>>(8-shift)
}
