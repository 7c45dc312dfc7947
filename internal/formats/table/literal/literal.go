// Package literal parses and prints the text of one cell: numbers, booleans, times,
// vectors and colours. A value is rounded at most once, and ambiguous text is an error.
// Errors are faults without a place, which the caller adds.
package literal

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/pkg/fault"
)

// Missing reports whether s, already trimmed, is how a common tool writes a
// missing value where a value other than text is expected.
func Missing(s string) bool {
	switch s {
	case "", "NA", "N/A", "n/a", "<NA>", "NaT", "NULL", "null", "None", `\N`:
		return true
	}
	return false
}

// Bool parses a boolean, as programs and the spreadsheets of Western Europe write it.
func Bool(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "t", "yes", "y", "on", "1", "1.0", "1,0", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return true, nil
	case "false", "f", "no", "n", "off", "0", "0.0", "0,0", "falsch", "faux", "falso", "onwaar":
		return false, nil
	}
	return false, Expected("true or false", Quote(s)).Hintf("write true or false; yes, no, 1 and 0 also work")
}

// Expected returns the fault for finding one thing in place of another.
func Expected(want, found string) *fault.Error {
	return fault.New(fault.Scene, "expected %s, found %s", want, found)
}

// NotFinite returns the fault for a NaN or an infinity.
func NotFinite(found string) error {
	return Expected("a finite number", found).Hintf("write a number, or leave the cell empty (null) for the default")
}

// CheckUTF8 returns a fault if s is binary data.
func CheckUTF8(s string) error {
	if utf8.ValidString(s) {
		return nil
	}
	return Expected("UTF-8 text", "the bytes "+Quote(s)).Hintf("write the column as UTF-8 strings")
}

// Quote quotes s for a message: short, and safe on a terminal.
func Quote(s string) string {
	const longest = 48
	if len(s) <= longest {
		return strconv.Quote(s)
	}
	end := longest
	for end > longest-utf8.UTFMax && !utf8.RuneStart(s[end]) {
		end--
	}
	return strconv.Quote(s[:end] + "…")
}

// AppendFloat appends the shortest text that parses back to v.
func AppendFloat(out []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(out, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(out, v, 'f', -1, 64)
}

// AppendQuoted appends s, which is UTF-8, as a JSON string.
func AppendQuoted(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// leadingDigits returns how many digits s starts with.
func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// AllDigits reports whether s is one or more decimal digits.
func AllDigits(s string) bool { return s != "" && leadingDigits(s) == len(s) }

// cutSign splits off a leading plus or minus; the sign returned is "-" or "".
func cutSign(s string) (sign, rest string) {
	switch {
	case strings.HasPrefix(s, "-"):
		return "-", s[1:]
	case strings.HasPrefix(s, "+"):
		return "", s[1:]
	case strings.HasPrefix(s, "−"):
		return "-", s[len("−"):]
	}
	return "", s
}
