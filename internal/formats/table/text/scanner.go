package text

import (
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// whitespace is the delimiter that stands for any run of spaces and tabs.
const whitespace = ' '

// cellRange is a cell's byte range in the text. It includes the quotes, and excludes
// surrounding space.
type cellRange struct{ from, to uint32 }

// scanner splits delimited text into records. Unlike encoding/csv it returns offsets
// instead of copies, allows space around a quoted cell, accepts any line ending, and keeps
// an unquoted [1, 2, 3] in one cell.
type scanner struct {
	text      string
	delimiter byte
	offset    int
	line      int // the line that offset is on, counted from 1
}

func (s *scanner) done() bool { return s.offset >= len(s.text) }

func (s *scanner) atLineEnd() bool {
	return s.done() || s.text[s.offset] == '\n' || s.text[s.offset] == '\r'
}

// peekLine returns the rest of the current line.
func (s *scanner) peekLine() string {
	rest := s.text[s.offset:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// skipLine moves past the end of the current line.
func (s *scanner) skipLine() {
	for !s.atLineEnd() {
		s.offset++
	}
	if strings.HasPrefix(s.text[s.offset:], "\r\n") {
		s.offset++
	}
	s.offset = min(s.offset+1, len(s.text))
	s.line++
}

func (s *scanner) isPadding(c byte) bool { return c == ' ' || c == '\t' && s.delimiter != '\t' }

func (s *scanner) skipPadding() {
	for !s.done() && s.isPadding(s.text[s.offset]) {
		s.offset++
	}
}

func (s *scanner) atCellEnd() bool {
	return s.atLineEnd() || s.text[s.offset] == s.delimiter || s.delimiter == whitespace && s.text[s.offset] == '\t'
}

// atComment reports whether the record about to be read starts with #.
func (s *scanner) atComment() bool {
	s.skipPadding()
	return !s.done() && s.text[s.offset] == '#'
}

// record appends the cells of the next record to out.
func (s *scanner) record(out []cellRange) ([]cellRange, *fault.Error) {
	for {
		s.skipPadding()
		cell, err := s.cell()
		if err != nil {
			return out, err
		}
		if len(out) == column.MaxColumns {
			return out, column.Exceeded("columns", column.MaxColumns)
		}
		out = append(out, cell)
		s.skipPadding()
		if s.atLineEnd() {
			s.skipLine()
			return out, nil
		}
		if s.delimiter != whitespace {
			s.offset++
		}
	}
}

func (s *scanner) cell() (cellRange, *fault.Error) {
	from := s.offset
	if !s.done() {
		switch s.text[s.offset] {
		case '"':
			return s.quotedCell()
		case '[', '(', '{':
			s.skipBrackets()
		}
	}
	for !s.atCellEnd() {
		s.offset++
	}
	to := s.offset
	for to > from && s.isPadding(s.text[to-1]) {
		to--
	}
	return cellRange{uint32(from), uint32(to)}, nil
}

func (s *scanner) quotedCell() (cellRange, *fault.Error) {
	from := s.offset
	for {
		end := strings.IndexByte(s.text[s.offset+1:], '"')
		if end < 0 {
			return cellRange{}, fault.New(fault.Scene, "a quoted cell is never closed").
				Hintf("add the closing quote, or check that the file is whole")
		}
		s.offset += end + 2
		if s.done() || s.text[s.offset] != '"' {
			break
		}
	}
	cell := cellRange{uint32(from), uint32(s.offset)}
	s.line += countLines(s.text[from:s.offset])
	if s.delimiter != whitespace {
		s.skipPadding()
	}
	if !s.atCellEnd() {
		return cellRange{}, fault.New(fault.Scene, "expected a cell to end at its closing quote, found more text").
			Hintf(`write a quote inside a quoted cell twice (""), not as \"`)
	}
	return cell, nil
}

// skipBrackets moves past a bracketed value, if it closes on its line.
func (s *scanner) skipBrackets() {
	const longest = 4096 // avoids quadratic time on a line of unclosed brackets
	depth := 0
	for i := s.offset; i < min(len(s.text), s.offset+longest); i++ {
		switch s.text[i] {
		case '[', '(', '{':
			depth++
		case ']', ')', '}':
			depth--
			if depth == 0 {
				s.offset = i + 1
				return
			}
		case '\n', '\r':
			return
		}
	}
}

// countLines counts the line endings in s.
func countLines(s string) int {
	n := strings.Count(s, "\n")
	if returns := strings.Count(s, "\r"); returns > 0 {
		n += returns - strings.Count(s, "\r\n")
	}
	return n
}

func (c cellRange) quoted(text string) bool { return c.to > c.from && text[c.from] == '"' }

// value returns the cell's content.
func (c cellRange) value(text string) string {
	s := text[c.from:c.to]
	if c.quoted(text) {
		s = strings.ReplaceAll(s[1:len(s)-1], `""`, `"`)
	} else {
		s = strings.TrimSpace(s)
	}
	// ="007" is how a file tells a spreadsheet to keep the zeros.
	if len(s) > 2 && s[:2] == `="` && strings.IndexByte(s[2:], '"') == len(s)-3 {
		return s[2 : len(s)-1]
	}
	if s != "" && s[0] == '\'' && IsFormula(s) {
		return s[1:]
	}
	return s
}

// IsFormula reports whether s, without its leading apostrophes, would run as a formula in
// a spreadsheet. To prevent CSV injection, such text is written with one more apostrophe,
// and read with one fewer.
func IsFormula(s string) bool {
	s = strings.TrimLeft(s, "'")
	return s != "" && strings.IndexByte("=+-@\t\r", s[0]) >= 0
}
