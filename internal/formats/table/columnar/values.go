package columnar

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

type number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func widen[To, From number](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

func generate[T any](n int, value func(int) T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = value(i)
	}
	return out
}

// halfToFloat widens an IEEE 754 binary16 number.
func halfToFloat(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), int(bits&0x3ff)
	var v float64
	switch {
	case exponent == 0:
		v = float64(fraction) / (1 << 24)
	case exponent < 0x1f:
		v = float64(int64(0x400|fraction)<<(exponent-1)) / (1 << 24)
	case fraction == 0:
		v = math.Inf(1)
	default:
		v = math.NaN()
	}
	if bits>>15 != 0 {
		return -v
	}
	return v
}

// decimalText writes n × 10^-scale.
func decimalText(n *big.Int, scale int32) string {
	const widest = 76 // the digits of Arrow's largest decimal
	switch {
	case scale == 0:
		return n.String()
	case scale < 0 || scale > widest:
		return fmt.Sprintf("%se%d", n, -int64(scale))
	}
	digits, negative := strings.CutPrefix(n.String(), "-")
	digits = strings.Repeat("0", max(0, int(scale)+1-len(digits))) + digits
	point := len(digits) - int(scale)
	if negative {
		return "-" + digits[:point] + "." + digits[point:]
	}
	return digits[:point] + "." + digits[point:]
}

// twosComplement reads a big-endian signed integer of any length.
func twosComplement(b string) *big.Int {
	n := new(big.Int).SetBytes([]byte(b))
	if b != "" && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

// intervalText formats an SQL interval as a duration. A month has no fixed length, so
// months are written in a form that the duration parser refuses.
func intervalText(months, days, nanoseconds int64) string {
	if months != 0 {
		return fmt.Sprintf("%d months", months)
	}
	total := big.NewInt(days * secondsPerDay)
	total.Mul(total, big.NewInt(1e9)).Add(total, big.NewInt(nanoseconds))
	return decimalText(total, 9) + "s"
}
