package text

import (
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// checkTotals refuses a last row that looks like a spreadsheet's totals. One form has a
// label such as Total, and numbers that have gaps or are column sums. The other has no
// oid, and several column sums.
func (d *delimited) checkTotals() error {
	if len(d.lines) < 2 {
		return nil
	}
	row := d.cells[len(d.cells)-len(d.names):]
	label, rest := row[0].value(d.text), values(d.text, row[1:])
	if row[0].quoted(d.text) || countNonEmpty(rest) == 0 || !all(rest, func(s string) bool { return s == "" || literal.IsNumber(s) }) {
		return nil
	}
	labelled := IsTotal(label) && (countNonEmpty(rest) < len(rest) || d.countSums() > 0)
	bare := label == "" && hasName(d.names[:1], "oid", "name") && d.cells[0].value(d.text) != "" && d.countSums() > 1
	if !labelled && !bare {
		return nil
	}
	return fault.New(fault.Scene, "the last row, %s, may be a row of sums", literal.Quote(label)).
		At(linePlace(d.file, int(d.lines[len(d.lines)-1]))).Hintf("remove the row, or put its first cell in quotes if it is data")
}

// countSums returns how many non-zero numbers of the last row equal the sum of their
// column. It returns 0 if any does not, or if there are too few rows to tell.
func (d *delimited) countSums() (sums int) {
	const rounding = 1e-3 // a sheet saves its numbers as it shows them
	width := len(d.names)
	for c := 1; c < width && len(d.lines) > 2; c++ {
		sum, last := 0.0, 0.0
		for i := c; i < len(d.cells); i += width {
			sum += last
			last, _ = literal.Number(d.cells[i].value(d.text), literal.Separators{Localized: true}) // 0 for a cell that is not a number
		}
		if last == 0 {
			continue
		}
		if math.Abs(sum/last-1) > rounding {
			return 0
		}
		sums++
	}
	return sums
}

// IsTotal reports whether s is how the spreadsheets of Western Europe label a row of sums.
func IsTotal(s string) bool {
	const longest = 16
	return len(s) <= longest && slices.Contains([]string{
		"total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtergebnis", "somme", "total général",
		"suma", "total general", "soma", "total geral", "somma", "totale", "totaal", "eindtotaal",
	}, strings.ToLower(strings.TrimSuffix(s, ":")))
}
