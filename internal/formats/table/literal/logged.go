package literal

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A float64 holds every whole number up to exactIntegers, and nine decimal places below finePlaces.
const (
	exactIntegers = 1 << 53
	finePlaces    = 1 << 22
)

// Magnitude is a number without its sign, in two parts that hold more digits than a float does.
type Magnitude struct {
	Whole    uint64
	Fraction float64
}

// Logged is a number in a log, which may be NaN or infinite.
type Logged struct {
	Float   float64   // the nearest one
	Exact   Magnitude // zero unless the float has lost digits
	Integer bool      // it is written as a whole number, and fits 64 bits
}

// LoggedUint returns a whole number.
func LoggedUint(n uint64) Logged {
	logged := Logged{Float: float64(n), Integer: true}
	if n > exactIntegers {
		logged.Exact.Whole = n
	}
	return logged
}

// LoggedInt returns a whole number.
func LoggedInt(n int64) Logged {
	if n >= 0 {
		return LoggedUint(uint64(n))
	}
	logged := LoggedUint(-uint64(n))
	logged.Float = -logged.Float
	return logged
}

// ParseLogged parses a number, NaN, an infinity, or true or false as 1 or 0. An error means a number
// that cannot be read, and not text of another kind.
func ParseLogged(s string, separators Separators) (_ Logged, isNumber bool, _ error) {
	sign, body := cutSign(s)
	if base := integerBase(body); base != 0 {
		n, err := strconv.ParseUint(strings.TrimPrefix(body, "0x"), base, 64)
		switch {
		case err == nil && sign == "":
			return LoggedUint(n), true, nil
		case err == nil && n != 0 && n <= 1<<63:
			return LoggedInt(int64(-n)), true, nil
		}
	}
	if !IsNumber(s) {
		logged, ok := loggedWord(sign, body)
		return logged, ok, nil
	}
	x, err := Number(s, separators)
	if err != nil || math.Abs(x) < finePlaces {
		return Logged{Float: x}, true, err
	}
	d, err := Exact(s, separators)
	if err != nil || d.isPrintingOf(x) && (math.Abs(x) <= exactIntegers || strings.ContainsAny(s, "eE")) {
		return Logged{Float: x}, true, err
	}
	return Logged{Float: x, Exact: d.magnitude()}, true, nil
}

// integerBase returns the base in which a number with no sign is written, or 0 if it is not a whole one.
func integerBase(s string) int {
	switch {
	case AllDigits(s):
		return 10
	case strings.HasPrefix(s, "0x"):
		return 16
	}
	return 0
}

func loggedWord(sign, word string) (Logged, bool) {
	switch word = strings.ToLower(strings.TrimPrefix(word, ".")); {
	case word == "nan" || word == "nan(ind)": // the second is Microsoft's C library's
		return Logged{Float: math.NaN()}, true
	case (word == "inf" || word == "infinity") && sign == "":
		return Logged{Float: math.Inf(1)}, true
	case word == "inf" || word == "infinity":
		return Logged{Float: math.Inf(-1)}, true
	case word == "true" && sign == "":
		return LoggedUint(1), true
	case word == "false" && sign == "":
		return LoggedUint(0), true
	}
	return Logged{}, false
}

// isPrintingOf reports whether x, printed with as many digits as d has, gives d.
func (d Decimal) isPrintingOf(x float64) bool {
	digits := strings.TrimRight(strings.TrimPrefix(d.coefficient.String(), "-"), "0")
	for _, places := range [...]int{-1, len(digits) - 1} {
		printed, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', places, 64), "e")
		if strings.Replace(printed, ".", "", 1) == digits {
			return true
		}
	}
	return false
}

// magnitude returns d without its sign, or zero if its whole part does not fit 64 bits.
func (d Decimal) magnitude() Magnitude {
	d = Decimal{new(big.Int).Abs(d.coefficient), d.exponent}
	whole, _ := d.whole()
	if !whole.IsUint64() {
		return Magnitude{}
	}
	return Magnitude{whole.Uint64(), d.Sub(Decimal{whole, 0}).Float()}
}

// Round returns the whole number nearest to d × 10^digits, and whether it fits an int64.
func (d Decimal) Round(digits int) (int64, bool) {
	d.exponent += digits
	if d.exponent < 0 {
		d = d.add(Scaled(5*int64(d.coefficient.Sign()), 1))
	}
	whole, _ := d.whole()
	return whole.Int64(), whole.IsInt64()
}
