package text

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// delimited is a file of comma-, tab-, semicolon-, bar- or space-separated values, split into cells.
type delimited struct {
	scanner
	file      string
	names     []string
	header    []cellRange
	cells     []cellRange // len(names) per row
	lines     []int32
	rowErrors fault.List
}

func readDelimited(file, text string) (*column.Source, error) {
	l, err := findLayout(file, text)
	if err != nil {
		return nil, err
	}
	d := &delimited{scanner: l.body, file: file, names: l.names, header: l.header, lines: []int32{}}
	if err := d.readRows(); err != nil {
		return nil, err
	}
	if err := d.checkTotals(); err != nil {
		d.rowErrors.Add(err)
		d.cells = d.cells[:len(d.cells)-len(d.names)]
		d.lines = d.lines[:len(d.lines)-1]
	}
	d.nameUnnamedColumns()
	notation := &literal.FileNotation{Default: '.'}
	if d.delimiter == ';' {
		notation.Default = ','
	}
	notation.File = sync.OnceValue(func() (e literal.Evidence) {
		for _, cell := range d.cells {
			e.Observe(cell.value(d.text))
		}
		return e
	})
	return &column.Source{
		Format: "CSV", Names: d.names, Rows: len(d.lines), Lines: d.lines, Read: d.read,
		RowErrors: d.rowErrors.Err(), Notation: notation,
	}, nil
}

func (d *delimited) readRows() error {
	var row []cellRange
	rest := d.text[d.offset:]
	d.cells = make([]cellRange, 0, min((countLines(rest)+1)*len(d.names), len(rest)/2))
	for !d.done() {
		line := d.line
		var err *fault.Error
		if d.atComment() {
			var isRow bool
			isRow, err = d.hashStartsRow()
			if !isRow {
				if err != nil {
					d.rowErrors.Add(err.At(linePlace(d.file, line)))
				}
				d.skipLine()
				continue
			}
		}
		row, err = d.record(row[:0])
		if err != nil {
			d.rowErrors.Add(err.At(linePlace(d.file, line)))
			break
		}
		last := d.usedWidth(row)
		switch {
		case last == 0 && !d.isEmptyRow(row), d.repeatsHeader(row), len(d.lines) == 0 && d.isMarkdownRule(row):
		case !fitsHeader(len(row), last, d.names):
			d.rowErrors.Add(d.wrongCellCount(len(row)).At(linePlace(d.file, line)))
		case len(d.lines) == column.MaxRows:
			return column.Exceeded("rows", column.MaxRows).At(d.file)
		case len(d.cells)+len(d.names) > column.MaxValues:
			return column.Exceeded("cells", column.MaxValues).At(d.file)
		default:
			for len(row) < len(d.names) {
				row = append(row, cellRange{})
			}
			d.cells = append(d.cells, row[:len(d.names)]...)
			d.lines = append(d.lines, int32(line))
		}
	}
	return nil
}

// hashStartsRow reports whether a line that starts with # is a row and not a comment. It
// returns a fault if the line could be either.
func (d *delimited) hashStartsRow() (bool, *fault.Error) {
	line := d.peekLine()
	if rest := strings.TrimLeft(line, "#"); rest == "" || d.isPadding(rest[0]) {
		return false, nil
	}
	ahead := d.scanner
	row, err := ahead.record(nil)
	if err != nil || !fitsHeader(len(row), d.usedWidth(row), d.names) {
		return false, nil
	}
	first := row[0].value(d.text)
	if _, ok := literal.Color(first); ok && strings.Contains(column.NormalizeName(d.names[0]), "colo") {
		return true, nil
	}
	if d.delimiter == whitespace && literal.IsNumber(first[1:]) {
		return false, nil
	}
	return false, fault.New(fault.Scene, "%s: %s may be a value or the start of a comment", column.NormalizeName(d.names[0]), literal.Quote(first)).
		Hintf(`put a value in quotes ("#a"), or a space after a comment's #`)
}

// usedWidth returns how many cells there are up to the last that is not empty.
func (d *delimited) usedWidth(row []cellRange) int {
	n := len(row)
	for n > 0 && row[n-1].value(d.text) == "" {
		n--
	}
	return n
}

// isEmptyRow reports whether a row with no values is real data. Our writer starts such a
// row with "". A spreadsheet's padding rows have their cells all quoted or all unquoted.
func (d *delimited) isEmptyRow(row []cellRange) bool {
	return row[0].quoted(d.text) && (len(d.names) == 1 || !row[len(row)-1].quoted(d.text))
}

// repeatsHeader recognises the second header in concatenated files. It has the same cells
// with the same quoting, after any byte-order mark.
func (d *delimited) repeatsHeader(row []cellRange) bool {
	return len(row) > 1 && slices.EqualFunc(row, d.header, func(cell, name cellRange) bool {
		return strings.TrimPrefix(d.text[cell.from:cell.to], charset.BOM) == d.text[name.from:name.to]
	})
}

// isMarkdownRule recognises the |---|---| under the header of a Markdown table.
func (d *delimited) isMarkdownRule(row []cellRange) bool {
	return d.delimiter == '|' && all(row, func(cell cellRange) bool { return strings.Trim(d.text[cell.from:cell.to], "-:") == "" })
}

func (d *delimited) wrongCellCount(count int) *fault.Error {
	err := fault.New(fault.Scene, "expected %d cells as in the header, found %d", usedWidth(d.names), count)
	if count < len(d.names) {
		return err.Hintf("give the row a cell for every column, even an empty one; start a note with \"# \"")
	}
	return err.Hintf("put quotes round a cell that holds %q, or name the further column in the header", string(d.delimiter))
}

// nameUnnamedColumns names the columns that have values and no name, so that they are
// reported as unread. The first is left alone: it is pandas' or R's index.
func (d *delimited) nameUnnamedColumns() {
	for c := 1; c < len(d.names); c++ {
		for i := c; d.names[c] == "" && i < len(d.cells); i += len(d.names) {
			if d.cells[i].value(d.text) != "" {
				d.names[c] = fmt.Sprintf("column %d", c+1)
			}
		}
	}
}

func (d *delimited) read(index int) ([]*column.Column, error) {
	c := &column.Column{Kind: column.Text, Len: len(d.lines), Texts: make([]string, len(d.lines))}
	c.Evidence = &literal.Evidence{}
	for row := range c.Texts {
		c.Texts[row] = d.cells[row*len(d.names)+index].value(d.text)
		c.Evidence.Observe(c.Texts[row])
	}
	return []*column.Column{c}, nil
}
