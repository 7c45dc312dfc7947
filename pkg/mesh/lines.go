package mesh

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/pkg/fault"
)

// decode returns the text of a mesh file. Bytes that are not UTF-8 are left as
// they are, since they can occur only in names and comments.
func decode(name string, data []byte) ([]byte, error) {
	content, damaged := charset.Decode(data)
	if damaged {
		return nil, fault.New(fault.Scene, "the UTF-16 text is damaged or cut short").At(name).Hintf("save the file again, as UTF-8")
	}
	return content, nil
}

// lineReader reads a file by lines, which end in LF, CRLF or CR.
type lineReader struct {
	name string
	rest []byte
	line int // the number of the line last read
}

func (t *lineReader) nextLine() ([]byte, bool) {
	if len(t.rest) == 0 {
		return nil, false
	}
	line := t.rest
	for i, c := range line {
		if c == '\n' || c == '\r' {
			t.endLine(i)
			return line[:i], true
		}
	}
	t.line++
	t.rest = nil
	return line, true
}

// endLine moves past a line whose line break starts at an offset.
func (t *lineReader) endLine(at int) {
	if t.rest[at] == '\r' && at+1 < len(t.rest) && t.rest[at+1] == '\n' {
		at++
	}
	t.line++
	t.rest = t.rest[at+1:]
}

func (t *lineReader) place() string { return fmt.Sprintf("%s:%d", t.name, t.line) }

// fault returns a fault at the line last read.
func (t *lineReader) fault(format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).At(t.place())
}

// exceeded returns a limit fault at the line last read.
func (t *lineReader) exceeded(what string, limit int) *fault.Error {
	return exceeded(what, limit).At(t.place())
}

// number parses a finite decimal number.
func (t *lineReader) number(word []byte) (float64, error) {
	if x, ok := shortDecimal(word); ok {
		return x, nil
	}
	x, err := strconv.ParseFloat(string(word), 64)
	if err == nil && math.Abs(x) <= math.MaxFloat64 && !bytes.ContainsAny(word, "xX_") {
		return x + 0, nil
	}
	hint := "correct the number, or export the mesh again"
	if bytes.ContainsRune(word, ',') {
		hint = "write a decimal point, not a comma, and only spaces between numbers"
	}
	return 0, t.fault("expected a finite number, found %s", quote(word)).Hintf("%s", hint)
}

// notFinite matches a NaN or an infinity as programs print them, such as -nan(ind).
var notFinite = regexp.MustCompile(`(?i)^[-+]?(nan[qs]?(\(\w*\))?|inf(inity)?)$`)

// numberOrNaN is number for a value that may never be used. Any NaN or infinity gives a NaN.
func (t *lineReader) numberOrNaN(word []byte) (float64, error) {
	x, err := t.number(word)
	if err != nil && notFinite.Match(word) {
		return math.NaN(), nil
	}
	return x, err
}

// shortDecimal parses the usual kind of number quickly: one of at most 15 digits, with no exponent.
// Its digits and its power of ten are both exact in a float64, so their quotient is correctly rounded.
func shortDecimal(word []byte) (float64, bool) {
	const exactDigits = 15
	unsigned := word
	if len(word) > 0 && word[0] == '-' {
		unsigned = word[1:]
	}
	digits, rest := leadingDigits(unsigned, 0)
	whole, decimals := len(unsigned)-len(rest), 0
	if len(rest) > 0 && rest[0] == '.' {
		decimals = len(rest) - 1
		digits, rest = leadingDigits(rest[1:], digits)
	}
	if len(rest) > 0 || whole == 0 || whole+decimals > exactDigits {
		return 0, false
	}
	if len(unsigned) < len(word) {
		digits = -digits
	}
	return float64(digits) / math.Pow10(decimals), true
}

// leadingDigits appends the digits at the start of a word to those of n, and returns the rest of the word. It may overflow.
func leadingDigits(word []byte, n int64) (int64, []byte) {
	for i, c := range word {
		if c < '0' || c > '9' {
			return n, word[i:]
		}
		n = 10*n + int64(c-'0')
	}
	return n, nil
}

// quote quotes a word for a message, shortened if it is long.
func quote(word []byte) string {
	const longest = 32
	if len(word) > longest {
		return strconv.Quote(string(word[:longest])) + "…"
	}
	return strconv.Quote(string(word))
}
