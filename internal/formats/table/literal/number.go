package literal

import (
	"errors"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// Number parses a finite number to the nearest float.
func Number(s string, separators Separators) (float64, error) {
	text, err := normalizeNumber(s, separators)
	if err != nil {
		return 0, err
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, NotFinite(Quote(s))
	}
	return v, nil
}

// Integer parses a whole number exactly: 3, 3.0, 3e2, 0xff or 0b101.
func Integer(s string, separators Separators) (int64, error) {
	base := 10
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") || strings.HasPrefix(s, "0b") {
		base = 0
	}
	if v, err := strconv.ParseInt(s, base, 64); err == nil {
		return v, nil
	}
	d, err := Exact(s, separators)
	if err != nil {
		return 0, err
	}
	whole, ok := d.whole()
	switch {
	case !ok:
		return 0, NotWhole(Quote(s))
	case !whole.IsInt64():
		return 0, TooLarge(Quote(s))
	}
	return whole.Int64(), nil
}

// ErrNotWhole is in the chain of a fault for a value that must be an integer. Its text is what was expected.
var ErrNotWhole = errors.New("a whole number")

// NotWhole returns the fault for a fraction in place of an integer.
func NotWhole(found string) error {
	return fault.New(fault.Scene, "expected %w, found %s", ErrNotWhole, found).Hintf("round the value")
}

// TooLarge returns the fault for an integer that does not fit an int64.
func TooLarge(found string) error {
	return Expected("a whole number that fits 64 bits with its sign", found).Hintf("use a smaller number")
}

// IsNumber reports whether s is a number in some notation.
func IsNumber(s string) bool {
	_, rest := cutSign(s)
	if rest == "" || !isDigit(rest[0]) && rest[0] != '.' {
		return false
	}
	_, err := normalizeNumber(s, Separators{Localized: true})
	return err == nil
}

// normalizeNumber rewrites a number with an ASCII sign, a decimal point and no grouping.
func normalizeNumber(s string, separators Separators) (string, error) {
	if isPlain(s) && (separators.Point == Fraction || ambiguousSeparator(s) == 0) {
		return s, nil
	}
	sign, body := cutSign(s)
	switch strings.ToLower(strings.TrimPrefix(body, ".")) {
	case "nan", "inf", "infinity":
		return "", NotFinite(Quote(s))
	}
	exponent := ""
	if at := strings.IndexAny(body, "eE"); at >= 0 {
		body, exponent = body[:at], body[at:]
	}
	symbol := decimalSeparator(body)
	if ambiguous := ambiguousSeparator(s); ambiguous != 0 {
		switch separators.of(ambiguous) {
		case Unknown:
			return "", ambiguity(s, ambiguous)
		case Thousands:
			symbol = 0
		}
	}
	whole, fraction := body, ""
	if symbol != 0 {
		at := strings.LastIndexByte(body, symbol)
		whole, fraction = body[:at], "."+body[at+1:]
	}
	whole, ok := removeGrouping(whole)
	text := sign + whole + fraction + exponent
	if !ok || !isPlain(text) {
		return "", Expected("a number", Quote(s)).Hintf("write a plain number such as 1.5 or 2e-3, with no unit")
	}
	if !separators.Localized && text != sign+strings.ReplaceAll(body, "_", "")+exponent {
		return "", Expected("a number", Quote(s)).Hintf("write a decimal point, and no thousands separators")
	}
	return text, nil
}

// isPlain reports whether s is a sign, digits with at most one point, and an
// exponent: unlike strconv, it takes no hexadecimal, NaN or infinity.
func isPlain(s string) bool {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s = s[1:]
	}
	digits := leadingDigits(s)
	s = s[digits:]
	if s != "" && s[0] == '.' {
		n := leadingDigits(s[1:])
		s, digits = s[1+n:], digits+n
	}
	if digits == 0 || s == "" {
		return digits > 0
	}
	if s[0] != 'e' && s[0] != 'E' {
		return false
	}
	s = s[1:]
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s = s[1:]
	}
	return AllDigits(s)
}

// decimalSeparator returns the last point or comma in body, or 0 if there is none or that
// character occurs twice.
func decimalSeparator(body string) byte {
	at := strings.LastIndexAny(body, ".,")
	if at < 0 || strings.IndexByte(body, body[at]) != at {
		return 0
	}
	return body[at]
}

// removeGrouping removes thousands separators. It reports false unless the digits are in
// groups of three.
func removeGrouping(s string) (string, bool) {
	lead := leadingDigits(s)
	if lead == len(s) {
		return s, true
	}
	if lead == 0 || lead > 3 || s[0] == '0' {
		return "", false
	}
	for _, separator := range []string{",", ".", "_", "'", "’", " ", "\u00a0", "\u202f", "\u2009"} {
		if !strings.HasPrefix(s[lead:], separator) {
			continue
		}
		for group := range strings.SplitSeq(s[lead+len(separator):], separator) {
			if len(group) != 3 || !AllDigits(group) {
				return "", false
			}
		}
		return strings.ReplaceAll(s, separator, ""), true
	}
	return "", false
}
