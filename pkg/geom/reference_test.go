package geom_test

import (
	"math"
	"math/big"
)

// reference evaluates the elementary functions by their series in math/big.
type reference struct{ pi, ln2 *big.Float }

const (
	precision = 160
	// reducePrecision leaves over 160 bits after whole turns are taken from
	// the largest float64.
	reducePrecision = 1400
)

func newReference() reference {
	inverse := func(n float64) *big.Float {
		return quo(exact(1).SetPrec(reducePrecision), exact(n))
	}
	// Machin's formula, and ln 2 = 2·atanh(1/3).
	return reference{
		pi:  sub(mul(oddSeries(inverse(5), -1), exact(16)), mul(oddSeries(inverse(239), -1), exact(4))),
		ln2: mul(oddSeries(inverse(3), 1), exact(2)),
	}
}

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

func negligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < sum.MantExp(nil)-int(sum.Prec())
}

// oddSeries returns atanh x for sign 1, and atan x for sign −1.
func oddSeries(x *big.Float, sign float64) *big.Float {
	sum, power, ratio := x, x, mul(mul(x, x), exact(sign))
	for n := 3.0; !negligible(power, sum); n += 2 {
		power = mul(power, ratio)
		sum = add(sum, quo(power, exact(n)))
	}
	return sum
}

// remainder returns k and r such that x = k·unit + r and |r| < unit.
func remainder(x, unit *big.Float) (*big.Int, *big.Float) {
	k, _ := quo(x, unit).Int(nil)
	return k, sub(x, mul(new(big.Float).SetInt(k), unit)).SetPrec(precision)
}

func (ref reference) sinOf(x *big.Float) *big.Float {
	halfTurns, r := remainder(x, ref.pi)
	sum, term, ratio := r, r, mul(r, r)
	for n := 2.0; !negligible(term, sum); n += 2 {
		term = quo(mul(term, ratio), exact(-n*(n+1)))
		sum = add(sum, term)
	}
	if halfTurns.Bit(0) == 1 {
		sum.Neg(sum)
	}
	return sum
}

func (ref reference) sin(x float64) *big.Float { return ref.sinOf(exact(x)) }

func (ref reference) cos(x float64) *big.Float {
	return ref.sinOf(add(exact(x), quo(ref.pi, exact(2))))
}

func (ref reference) tan(x float64) *big.Float { return quo(ref.sin(x), ref.cos(x)) }

func (ref reference) angle(y, x *big.Float) *big.Float {
	if x.Sign() < 0 {
		halfTurn := mul(ref.pi, exact(math.Copysign(1, float64(y.Sign()))))
		return sub(halfTurn, ref.angle(y, new(big.Float).Neg(x)))
	}
	// Moving a point along x by its distance from the origin halves its angle.
	for range 3 {
		x = add(x, new(big.Float).Sqrt(add(mul(x, x), mul(y, y))))
	}
	return mul(oddSeries(quo(y, x), -1), exact(8))
}

func leg(x float64) *big.Float { return new(big.Float).Sqrt(sub(exact(1), mul(exact(x), exact(x)))) }

func (ref reference) atan2(y, x float64) *big.Float { return ref.angle(exact(y), exact(x)) }
func (ref reference) atan(x float64) *big.Float     { return ref.atan2(x, 1) }
func (ref reference) asin(x float64) *big.Float     { return ref.angle(exact(x), leg(x)) }
func (ref reference) acos(x float64) *big.Float     { return ref.angle(leg(x), exact(x)) }

func (ref reference) expOf(x *big.Float) *big.Float {
	k, r := remainder(x, ref.ln2)
	sum, term := exact(1), exact(1)
	for n := 1.0; !negligible(term, sum); n++ {
		term = quo(mul(term, r), exact(n))
		sum = add(sum, term)
	}
	return sum.SetMantExp(sum, int(k.Int64()))
}

func (ref reference) exp(x float64) *big.Float { return ref.expOf(exact(x)) }

func (ref reference) log(x float64) *big.Float {
	m, k := math.Frexp(x)
	if m < 0.75 {
		m, k = 2*m, k-1
	}
	s := quo(sub(exact(m), exact(1)), add(exact(m), exact(1)))
	return add(mul(oddSeries(s, 1), exact(2)), mul(ref.ln2, exact(float64(k))))
}

func (ref reference) pow(x, y float64) *big.Float { return ref.expOf(mul(ref.log(x), exact(y))) }

// ulps returns how far got is from want, in units of want's last place.
func ulps(got float64, want *big.Float) float64 {
	if rounded, _ := want.Float64(); math.IsInf(rounded, 0) && got == rounded {
		return 0
	}
	if math.IsNaN(got) || want.Sign() == 0 && got != 0 {
		return math.Inf(1)
	}
	diff := sub(exact(got), want)
	n, _ := diff.SetMantExp(diff, -max(want.MantExp(nil)-53, -1074)).Float64()
	return math.Abs(n)
}
