package literal

import (
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// Meaning is what the mark means in a number like 1.234 or 1,234.
type Meaning int

// The meanings of a mark.
const (
	Fraction Meaning = iota
	Thousands
	Unknown
)

// Separators says how a column's numbers are written. The zero value takes decimal
// points only.
type Separators struct {
	Localized    bool // decimal commas and grouping may occur, as spreadsheets write them
	Point, Comma Meaning
}

func (m Separators) of(symbol byte) Meaning {
	if symbol == '.' {
		return m.Point
	}
	return m.Comma
}

// ambiguousSeparator returns the mark of a number that could be a fraction or a
// count of thousands, such as 1.234 or 12,500, and otherwise 0.
func ambiguousSeparator(s string) byte {
	_, s = cutSign(s)
	n := len(s) - 4
	if n < 1 || n > 3 || s[0] == '0' || s[n] != '.' && s[n] != ',' || !AllDigits(s[:n]) || !AllDigits(s[n+1:]) {
		return 0
	}
	return s[n]
}

func ambiguity(s string, symbol byte) error {
	thousands := strings.Replace(s, string(symbol), "", 1)
	return fault.New(fault.Scene, "%s is ambiguous: the table does not show whether %q is a decimal mark or a thousands separator",
		Quote(s), string(symbol)).Hintf("write %s0 or %s", s, thousands)
}

// Evidence is what the unambiguous numbers among some cells show of their notation.
type Evidence struct {
	point, comma usage
	ambiguous    bool
}

type usage struct{ fraction, thousands bool }

// Observe takes note of one cell.
func (e *Evidence) Observe(s string) {
	if ambiguousSeparator(s) != 0 {
		e.ambiguous = true
		return
	}
	if isPlain(s) {
		e.point.fraction = e.point.fraction || strings.IndexByte(s, '.') >= 0
		return
	}
	if !strings.ContainsAny(s, ".,") || !IsNumber(s) {
		return
	}
	symbol := decimalSeparator(s)
	e.point.observe(s, '.', symbol)
	e.comma.observe(s, ',', symbol)
}

func (u *usage) observe(s string, symbol, decimal byte) {
	if symbol == decimal {
		u.fraction = true
	} else if strings.IndexByte(s, symbol) >= 0 {
		u.thousands = true
	}
}

// Join adds what other cells show.
func (e *Evidence) Join(other Evidence) {
	e.point.join(other.point)
	e.comma.join(other.comma)
	e.ambiguous = e.ambiguous || other.ambiguous
}

func (u *usage) join(other usage) {
	u.fraction, u.thousands = u.fraction || other.fraction, u.thousands || other.thousands
}

// FileNotation is what one file says of its numbers.
type FileNotation struct {
	File    func() Evidence // of all its cells
	Default byte            // the decimal mark that goes with its delimiter
}

// Separators decides the notation of the column that e describes: by the column's
// own numbers, else by those of all the table's files, else by the decimal mark
// that is usual with every one of their delimiters.
func (e Evidence) Separators(files []*FileNotation) Separators {
	if !e.ambiguous {
		return Separators{Localized: true}
	}
	if !e.point.fraction && !e.comma.fraction && !e.point.thousands && !e.comma.thousands {
		// Another column's grouping says nothing of this one's.
		var all Evidence
		point, comma := true, true
		for _, n := range files {
			all.Join(n.File())
			point, comma = point && n.Default == '.', comma && n.Default == ','
		}
		e.point.fraction, e.comma.fraction = all.point.fraction, all.comma.fraction
		if e.point.fraction == e.comma.fraction {
			e.point.fraction, e.comma.fraction = point, comma
		}
	}
	return Separators{Localized: true, Point: e.point.meaning(e.comma), Comma: e.comma.meaning(e.point)}
}

func (u usage) meaning(other usage) Meaning {
	switch {
	case u.thousands && !u.fraction:
		return Thousands
	case !u.thousands && !other.fraction && (u.fraction || other.thousands):
		return Fraction
	}
	return Unknown
}
