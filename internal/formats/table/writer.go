package table

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// Type is the type of a written column.
type Type int

// The types.
const (
	Float64 Type = iota
	Int64
	Uint64
	Bool
	Text
)

// Field describes a written column.
type Field struct {
	Name      string
	Type      Type
	Width     int  // above 1, each cell is a list of that many Float64
	Quoted    bool // an integer is a string in JSON Lines, where readers lose digits
	ValidUTF8 bool // its texts are known to be UTF-8, and need no check in each row
}

func (f Field) width() int { return max(f.Width, 1) }

// Values is a column's cells for some rows, in the slice for the field's type.
// An empty cell still takes its slot in that slice.
type Values struct {
	Floats []float64 // Width values per row
	Ints   []int64
	Uints  []uint64
	Bools  []bool
	Texts  []string // UTF-8
	Set    []bool   // one per row; nil if every cell is set
}

func (v *Values) isSet(row int) bool { return v.Set == nil || v.Set[row] }

// encoder is the format-specific part of a [Writer].
type encoder interface {
	write(rows int, columns []Values) error
	close() error
}

// Writer writes a table as a stream, in bounded memory. The bytes depend only
// on the rows, not on how they are split among calls. After an error every
// call returns that error; an error from the destination is returned unwrapped.
type Writer struct {
	fields     []Field
	sink       *stickyWriter
	out        *bufio.Writer
	encoder    encoder
	background *groupEncoder // the encoder, while its goroutine may be writing to out; otherwise nil
	err        error
	closed     bool
}

// stickyWriter keeps the destination's first error, which libraries wrap or drop.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(p)
	}
	return n, s.err
}

// NewWriter starts a table on w, which it never closes. Only Parquet and Arrow
// store meta.
func NewWriter(w io.Writer, format Format, fields []Field, meta map[string]string) (*Writer, error) {
	if err := checkFields(fields); err != nil {
		return nil, err
	}
	writer := &Writer{fields: slices.Clone(fields), sink: &stickyWriter{w: w}}
	writer.out = bufio.NewWriterSize(writer.sink, 1<<16)
	var err error
	writer.encoder, err = newEncoder(writer.out, format, writer.fields, meta)
	if err := writer.fail(err); err != nil {
		return nil, err
	}
	return writer, nil
}

func checkFields(fields []Field) error {
	if len(fields) == 0 {
		return fault.New(fault.Usage, "a table needs at least one column")
	}
	seen := map[string]bool{}
	for _, f := range fields {
		name := column.NormalizeName(f.Name)
		switch {
		case name == "" || !utf8.ValidString(f.Name):
			return fault.New(fault.Usage, "%q is not a name for a column", f.Name)
		case seen[name]:
			return fault.New(fault.Usage, "two columns are named %q", name).Hintf("rename one; names ignore case")
		case f.Type < Float64 || f.Type > Text || f.Width < 0 || f.Width > 1 && f.Type != Float64:
			return fault.New(fault.Usage, "%s: no column has type %d and width %d", f.Name, f.Type, f.Width)
		}
		seen[name] = true
	}
	return nil
}

// Write appends rows, given as one Values per field. It keeps none of the slices.
func (w *Writer) Write(rows int, columns []Values) error {
	if w.err != nil {
		return w.err
	}
	if err := w.check(rows, columns); err != nil {
		return w.fail(err)
	}
	if err := w.encoder.write(rows, columns); err != nil || w.background == nil {
		return w.fail(err)
	}
	return nil
}

// WriteInBackground calls produce, which calls Write. Meanwhile a background goroutine encodes and
// writes Parquet or Arrow. That goroutine has ended when WriteInBackground returns.
func (w *Writer) WriteInBackground(produce func() error) (err error) {
	g, grouped := w.encoder.(*groupEncoder)
	if !grouped {
		return produce()
	}
	w.background = g
	g.background = true
	defer func() {
		err = cmp.Or(err, w.fail(w.err))
		w.background = nil
		g.background = false
	}()
	return produce()
}

func (w *Writer) check(rows int, columns []Values) error {
	switch {
	case w.closed:
		return fault.New(fault.Usage, "the table is closed")
	case rows < 0 || len(columns) != len(w.fields):
		return fault.New(fault.Usage, "expected rows of %d columns, found %d rows of %d", len(w.fields), rows, len(columns))
	}
	for c, f := range w.fields {
		v := &columns[c]
		have := [...]int{Float64: len(v.Floats), Int64: len(v.Ints), Uint64: len(v.Uints), Bool: len(v.Bools), Text: len(v.Texts)}[f.Type]
		if have < rows*f.width() || v.Set != nil && len(v.Set) < rows {
			return fault.New(fault.Usage, "%s: too few values for %d rows", f.Name, rows)
		}
		if f.Type != Text || f.ValidUTF8 {
			continue
		}
		for row, text := range v.Texts[:rows] {
			if !utf8.ValidString(text) && v.isSet(row) {
				return fault.New(fault.Usage, "%s: expected UTF-8 text, found %q", f.Name, text)
			}
		}
	}
	return nil
}

// Close finishes the table. A table with no rows is still a valid file.
func (w *Writer) Close() error {
	if w.closed || w.err != nil {
		return w.err
	}
	w.closed = true
	return w.fail(errors.Join(w.encoder.close(), w.out.Flush()))
}

func (w *Writer) fail(err error) error {
	if w.background != nil {
		err = cmp.Or(err, w.background.wait())
	}
	if w.sink.err != nil {
		err = w.sink.err
	}
	w.err = err
	return err
}
