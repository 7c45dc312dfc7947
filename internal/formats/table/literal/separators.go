package literal

import (
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// SeparatorRole says whether the point in 1.234, or the comma in 1,234, is a decimal or a
// thousands separator.
type SeparatorRole int

// The meanings of a separator.
const (
	Fraction SeparatorRole = iota
	Thousands
	Unknown
)

// Separators says how a column's numbers are written. The zero value accepts only decimal points.
type Separators struct {
	Localized    bool // decimal commas and grouping may occur, as spreadsheets write them
	Point, Comma SeparatorRole
}

func (m Separators) of(symbol byte) SeparatorRole {
	if symbol == '.' {
		return m.Point
	}
	return m.Comma
}

// ambiguousSeparator returns the point or comma of a number such as 1.234 or 12,500, in
// which it could be a decimal or a thousands separator. It returns 0 for any other text.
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

// Evidence records how the unambiguous numbers among some cells use points and commas.
type Evidence struct {
	point, comma usage
	ambiguous    bool
}

type usage struct{ fraction, thousands bool }

// Observe adds the evidence of one cell.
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

// Join adds the evidence of other cells.
func (e *Evidence) Join(other Evidence) {
	e.point.join(other.point)
	e.comma.join(other.comma)
	e.ambiguous = e.ambiguous || other.ambiguous
}

func (u *usage) join(other usage) {
	u.fraction, u.thousands = u.fraction || other.fraction, u.thousands || other.thousands
}

// FileNotation is what a whole file shows about its decimal separator.
type FileNotation struct {
	File    func() Evidence // computes the evidence of all the file's cells
	Default byte            // the decimal separator that is usual with the file's delimiter
}

// Separators decides what points and commas mean in the column that e describes. It goes
// by the column's own numbers first, and then by all the numbers in the table's files.
// Failing that, it takes the default of the files' delimiters, if they all agree.
func (e Evidence) Separators(files []*FileNotation) Separators {
	if !e.ambiguous {
		return Separators{Localized: true}
	}
	if !e.point.fraction && !e.comma.fraction && !e.point.thousands && !e.comma.thousands {
		// Only decimal separators carry over from other columns, and not thousands separators.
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

func (u usage) meaning(other usage) SeparatorRole {
	switch {
	case u.thousands && !u.fraction:
		return Thousands
	case !u.thousands && !other.fraction && (u.fraction || other.thousands):
		return Fraction
	}
	return Unknown
}
