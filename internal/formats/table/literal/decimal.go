package literal

import (
	"math/big"
	"strconv"
	"strings"
)

// maxDigits bounds the length and the exponent of a [Decimal], and so the cost
// of arithmetic on it. The exact value of any float64 fits.
const maxDigits = 1100

// Decimal is an exact number, coefficient × 10^exponent. It is immutable.
type Decimal struct {
	coefficient *big.Int
	exponent    int
}

// Scaled returns n × 10^-digits.
func Scaled(n int64, digits int) Decimal { return Decimal{big.NewInt(n), -digits} }

// Exact parses a number without rounding it.
func Exact(s string, separators Separators) (Decimal, error) {
	text, err := normalizeNumber(s, separators)
	if err != nil {
		return Decimal{}, err
	}
	exponent := 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err = strconv.Atoi(text[at+1:])
		text = text[:at]
	}
	if err != nil || len(text) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		return Decimal{}, Expected("a number within the range of a float", Quote(s)).Hintf("check its digits and its exponent")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	exponent -= len(fraction)
	if n, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
		return Scaled(n, -exponent), nil
	}
	n, _ := new(big.Int).SetString(whole+fraction, 10) // normalizeNumber has checked the digits
	return Decimal{n, exponent}, nil
}

// Float returns the nearest float, which is infinite if d is too large.
func (d Decimal) Float() float64 {
	var buffer [48]byte
	text := append(d.coefficient.Append(buffer[:0], 10), 'e')
	v, _ := strconv.ParseFloat(string(strconv.AppendInt(text, int64(d.exponent), 10)), 64)
	return v
}

// Sub returns d − e.
func (d Decimal) Sub(e Decimal) Decimal {
	exponent := min(d.exponent, e.exponent)
	return Decimal{new(big.Int).Sub(d.coefficientAt(exponent), e.coefficientAt(exponent)), exponent}
}

// Less reports whether d < e.
func (d Decimal) Less(e Decimal) bool {
	exponent := min(d.exponent, e.exponent)
	return d.coefficientAt(exponent).Cmp(e.coefficientAt(exponent)) < 0
}

func (d Decimal) add(e Decimal) Decimal {
	exponent := min(d.exponent, e.exponent)
	return Decimal{new(big.Int).Add(d.coefficientAt(exponent), e.coefficientAt(exponent)), exponent}
}

func (d Decimal) mul(e Decimal) Decimal {
	return Decimal{new(big.Int).Mul(d.coefficient, e.coefficient), d.exponent + e.exponent}
}

// coefficientAt returns d's coefficient for an exponent that is not above its own.
func (d Decimal) coefficientAt(exponent int) *big.Int {
	if exponent == d.exponent {
		return d.coefficient
	}
	scale := powerOfTen(d.exponent - exponent)
	return scale.Mul(scale, d.coefficient)
}

// whole returns d as an integer, if it is one.
func (d Decimal) whole() (*big.Int, bool) {
	if d.exponent >= 0 {
		return d.coefficientAt(0), true
	}
	quotient, remainder := new(big.Int).QuoRem(d.coefficient, powerOfTen(-d.exponent), new(big.Int))
	return quotient, remainder.Sign() == 0
}

func powerOfTen(n int) *big.Int {
	if n > 18 {
		return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
	}
	power := int64(1)
	for range n {
		power *= 10
	}
	return big.NewInt(power)
}
