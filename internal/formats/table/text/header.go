package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

const (
	// sampleRecords is how many records are sampled to detect the delimiter and the header.
	sampleRecords = 64
	// tumHeader names the columns of a TUM trajectory file.
	tumHeader = "timestamp tx ty tz qx qy qz qw"
	// KITTIHeader names the columns of a KITTI pose file, which are the rows of the matrix [R | t].
	KITTIHeader = "r11 r12 r13 tx r21 r22 r23 ty r31 r32 r33 tz"
)

// layout is the result of parsing the top of a file with one candidate delimiter.
type layout struct {
	names    []string    // nil if no header was found
	header   []cellRange // the names as they are written, unless they are in a comment
	body     scanner     // at the first row
	rows     int         // sampled below the header
	matching int         // how many of those rows fit the header
	tooWide  bool        // the first record has more cells than the limit
}

// sampledRecord is a record near the top of a file.
type sampledRecord struct {
	cells         []string
	ranges        []cellRange
	comment       string // the comment line last seen above it
	before, after scanner
}

// findLayout detects the delimiter and the header. It tries each delimiter, and keeps the
// one under which the most sampled rows fit a header of two or more names.
func findLayout(file, text string) (layout, error) {
	top := scanner{text: text, line: 1}
	delimiters := []byte{',', '\t', ';', '|'}
	// Excel writes the delimiter on a first line of its own, as in sep=;
	hint := strings.Trim(top.peekLine(), `"`)
	if len(hint) >= 5 && strings.EqualFold(hint[:4], "sep=") && hint[4] != '"' && strings.Trim(hint[5:], `",; `+"\t") == "" {
		delimiters = []byte{hint[4]}
		top.skipLine()
	}
	var best layout
	tooWide := false
	for _, top.delimiter = range delimiters {
		l := layoutOf(top)
		tooWide = tooWide || l.tooWide
		if len(l.names) > 1 && (best.names == nil || l.matching > best.matching ||
			l.matching == best.matching && len(l.names) > len(best.names)) {
			best = l
		}
	}
	if best.names != nil && (best.matching > 0 || best.rows == 0) {
		return best, nil
	}
	if best.names == nil && tooWide {
		return layout{}, column.Exceeded("columns", column.MaxColumns).At(file)
	}
	top.delimiter = whitespace
	if l := layoutOf(top); len(l.names) > 1 && 2*l.matching >= l.rows {
		return l, nil
	}
	if best.names != nil {
		return best, nil
	}
	top.delimiter = delimiters[0]
	if l := layoutOf(top); l.names != nil {
		return l, nil
	}
	for !top.done() && (top.atComment() || top.atLineEnd()) {
		top.skipLine()
	}
	found := literal.Quote(top.peekLine())
	if top.done() {
		found, top.line = "only comments", 1
	}
	return layout{}, literal.Expected("a line of column names", found).At(linePlace(file, top.line)).
		Hintf("start the table with a header such as oid,x,y,z")
}

// namesLogOrObjects reports whether cells have the names that a log or a table of objects is known by.
func namesLogOrObjects(cells []string) bool {
	return hasName(cells, "tick", "time", "timestamp", "oid") || hasName(cells, "x") && hasName(cells, "y")
}

func layoutOf(top scanner) layout {
	records, lastComment, end := sample(top)
	if len(records) == 0 {
		if names := commentCells(lastComment, top.delimiter); end.done() && len(names) > 1 && areIdentifiers(names) {
			return layout{names: names, body: end}
		}
		_, err := end.record(nil)
		return layout{tooWide: err != nil && err.Code == fault.Limit}
	}
	l := layout{names: impliedNames(records[0], top.delimiter), body: records[0].before}
	if l.names == nil {
		header := headerIndex(records, top.delimiter)
		if header < 0 && namesLogOrObjects(records[0].cells) { // its other columns are numbered
			header = 0
		}
		if header < 0 {
			return layout{}
		}
		l.header = records[header].ranges
		l.names, l.body, records = records[header].cells, records[header].after, records[header+1:]
	}
	l.rows = len(records)
	for _, r := range records {
		if fitsHeader(len(r.cells), usedWidth(r.cells), l.names) {
			l.matching++
		}
	}
	return l
}

// sample returns the first records that are neither blank nor comments.
func sample(s scanner) (records []sampledRecord, comment string, end scanner) {
	for !s.done() && len(records) < sampleRecords {
		if s.atComment() {
			comment = s.peekLine()
			s.skipLine()
			continue
		}
		before := s
		ranges, err := s.record(nil)
		if err != nil {
			return records, comment, before
		}
		if cells := values(s.text, ranges); countNonEmpty(cells) > 0 {
			records = append(records, sampledRecord{cells, ranges, comment, before, s})
		}
	}
	return records, comment, s
}

// impliedNames returns the column names of a file whose first record is data. They come
// from the comment above that record, or are those of a TUM or KITTI trajectory. It returns nil for
// any other file.
func impliedNames(first sampledRecord, delimiter byte) []string {
	names := commentCells(first.comment, delimiter)
	usable := len(names) == len(first.cells) && looksLikeHeader(names)
	if looksLikeHeader(first.cells) {
		// Rows of text alone look like a header, so the comment must be unmistakable.
		repeats := slices.ContainsFunc(first.cells, func(cell string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, cell) })
		})
		spaced := strings.Contains(strings.Trim(first.comment, "# "), " ")
		if usable && len(names) > 1 && areIdentifiers(names) && !spaced && !repeats {
			return names
		}
		return nil
	}
	trajectory := trajectoryNames(first.cells, delimiter)
	// An ordinary comment can have as many words too, so require a name that ends in x.
	namesAxis := slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(column.NormalizeName(name), "x") })
	if usable && (trajectory == nil || namesAxis || len(names) == len(strings.Fields(KITTIHeader)) && hasName(names, "tick", "time", "timestamp", "oid", "name")) {
		return names
	}
	return trajectory
}

// trajectoryNames returns the names of the trajectory format that has rows like this one, or nil.
func trajectoryNames(cells []string, delimiter byte) []string {
	isText := func(cell string) bool {
		return !literal.IsNumber(cell) && !strings.EqualFold(strings.TrimPrefix(cell, "-"), "nan")
	}
	for _, header := range []string{tumHeader, KITTIHeader} {
		if names := strings.Fields(header); delimiter == whitespace && len(cells) == len(names) && !slices.ContainsFunc(cells, isText) {
			return names
		}
	}
	return nil
}

// fitsHeader reports whether a row has a cell for each name, and no value beyond the
// header. count is its number of cells, and last is its used width.
func fitsHeader(count, last int, names []string) bool {
	return count >= usedWidth(names) && last <= len(names)
}

func commentCells(comment string, delimiter byte) []string {
	s := scanner{text: strings.TrimLeft(comment, "# "), delimiter: delimiter}
	ranges, err := s.record(nil)
	if err != nil {
		return nil
	}
	return values(s.text, ranges)
}

func values(text string, ranges []cellRange) []string {
	cells := make([]string, len(ranges))
	for i, cell := range ranges {
		cells[i] = strings.TrimSpace(cell.value(text))
	}
	return cells
}

func countNonEmpty(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// usedWidth returns how many cells there are up to the last that is not empty.
func usedWidth(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// looksLikeHeader reports whether cells could be a header: words, and few numbers.
// A number is allowed beside several words, for a column named after a year.
func looksLikeHeader(cells []string) bool {
	words, others := 0, 0
	for _, cell := range cells {
		_, notBool := literal.Bool(cell)
		switch {
		case cell == "":
		case literal.IsNumber(cell) && !literal.AllDigits(cell), cell[0] == '[', len(cell) > 3 && notBool == nil:
			return false
		case strings.IndexByte("0123456789+-", cell[0]) >= 0:
			others++
		default:
			words++
		}
	}
	return words > 3*others
}

// areIdentifiers reports whether every cell is empty or a single word.
func areIdentifiers(cells []string) bool {
	for _, cell := range cells {
		for i, r := range cell {
			if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '.') {
				return false
			}
		}
	}
	return true
}
