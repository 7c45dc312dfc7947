package table

import (
	"bufio"
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/internal/formats/table/text"
)

// lineEncoder writes a format that has one row per line.
type lineEncoder struct {
	out       *bufio.Writer
	line      []byte
	appendRow func(line []byte, columns []Values, row int) []byte
}

func (e *lineEncoder) write(rows int, columns []Values) error {
	for row := range rows {
		e.line = append(e.appendRow(e.line[:0], columns, row), '\n')
		if _, err := e.out.Write(e.line); err != nil {
			return err
		}
	}
	return nil
}

func (*lineEncoder) close() error { return nil }

func newCSVEncoder(out *bufio.Writer, fields []Field) (encoder, error) {
	var header []byte
	for _, f := range fields {
		header = append(appendCSVText(header, f.Name, false), ',')
	}
	header[len(header)-1] = '\n'
	_, err := out.Write(header)
	return &lineEncoder{out: out, appendRow: func(line []byte, columns []Values, row int) []byte {
		for c, f := range fields {
			if c > 0 {
				line = append(line, ',')
			}
			switch v := &columns[c]; {
			case !v.isSet(row):
			case f.Type == Text:
				line = appendCSVText(line, v.Texts[row], v.Texts[row] == f.Name)
			case f.Width > 1:
				line = append(appendValue(append(line, '"'), f, v, row, false), '"')
			default:
				line = appendValue(line, f, v, row, false)
			}
		}
		if len(line) < len(fields) { // commas alone would be taken for padding
			line = append(append(line[:0], `""`...), strings.Repeat(",", len(fields)-1)...)
		}
		return line
	}}, err
}

// appendCSVText writes text so that no reader trims it, splits it or takes it
// for a comment, and no spreadsheet runs it.
func appendCSVText(line []byte, s string, quote bool) []byte {
	if text.IsFormula(s) && !literal.IsNumber(s) {
		s = "'" + s
	}
	quote = quote || text.IsTotal(s) || strings.ContainsFunc(s, func(r rune) bool {
		switch r {
		case ',', '"', ';', '|', '#', '[', '(', '{':
			return true
		}
		return r <= ' ' || r > unicode.MaxASCII && !unicode.IsLetter(r)
	})
	if !quote {
		return append(line, s...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}

func newJSONEncoder(out *bufio.Writer, fields []Field) encoder {
	keys := make([][]byte, len(fields))
	for c, f := range fields {
		keys[c] = append(literal.AppendQuoted([]byte{','}, f.Name), ':')
	}
	keys[0][0] = '{'
	return &lineEncoder{out: out, appendRow: func(line []byte, columns []Values, row int) []byte {
		for c, f := range fields {
			line = append(line, keys[c]...)
			switch v := &columns[c]; {
			case !v.isSet(row):
				line = append(line, "null"...)
			case f.Type == Text:
				line = literal.AppendQuoted(line, v.Texts[row])
			case f.Quoted && (f.Type == Int64 || f.Type == Uint64):
				line = append(appendValue(append(line, '"'), f, v, row, true), '"')
			default:
				line = appendValue(line, f, v, row, true)
			}
		}
		return append(line, '}')
	}}
}

// appendValue writes a cell that is not text.
func appendValue(line []byte, f Field, v *Values, row int, isJSON bool) []byte {
	switch {
	case f.Type == Int64:
		return strconv.AppendInt(line, v.Ints[row], 10)
	case f.Type == Uint64:
		return strconv.AppendUint(line, v.Uints[row], 10)
	case f.Type == Bool:
		return strconv.AppendBool(line, v.Bools[row])
	case f.Width <= 1:
		return appendFloat(line, v.Floats[row], isJSON)
	}
	line = append(line, '[')
	for _, item := range v.Floats[row*f.Width:][:f.Width] {
		line = append(appendFloat(line, item, isJSON), ',')
	}
	line[len(line)-1] = ']'
	return line
}

// appendFloat writes 1 as 1.0, since readers that infer a column's type from
// its first rows would otherwise settle on integers.
func appendFloat(line []byte, v float64, isJSON bool) []byte {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		if isJSON {
			return append(line, "null"...)
		}
		return append(line, strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(v, 'g', -1, 64)), "+")...)
	}
	start := len(line)
	line = literal.AppendFloat(line, v)
	if v == math.Trunc(v) && bytes.IndexByte(line[start:], 'e') < 0 {
		line = append(line, ".0"...)
	}
	return line
}
