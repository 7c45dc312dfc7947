package export

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/trace"
)

// batchRows is the number of rows that are buffered before they go to the writer. It is small
// enough for a batch to stay in the CPU's cache.
const batchRows = 4096

// tableBuilder builds a table row by row, and writes it in batches. Add its columns first.
// Then, for each row, append a cell to every column and call endRow.
type tableBuilder struct {
	out      io.Writer
	format   table.Format
	labels   []trace.Label
	progress func(tick int64)

	fields  []table.Field
	taken   map[string]bool // their names, in lower case
	columns []*column
	writer  *table.Writer
	rows    int
	total   int64
}

// column holds the cells of one batch.
type column struct{ table.Values }

func (s *tableBuilder) add(field table.Field) *column {
	for s.has(field.Name) {
		field.Name += "_"
	}
	if s.taken == nil {
		s.taken = map[string]bool{}
	}
	s.taken[strings.ToLower(field.Name)] = true
	c := &column{}
	s.fields = append(s.fields, field)
	s.columns = append(s.columns, c)
	return c
}

func (s *tableBuilder) has(name string) bool { return s.taken[strings.ToLower(name)] }

func (s *tableBuilder) floats(name string) *column {
	return s.add(table.Field{Name: name, Type: table.Float64})
}
func (s *tableBuilder) ints(name string) *column {
	return s.add(table.Field{Name: name, Type: table.Int64})
}
func (s *tableBuilder) bools(name string) *column {
	return s.add(table.Field{Name: name, Type: table.Bool})
}
func (s *tableBuilder) texts(name string) *column {
	return s.add(table.Field{Name: name, Type: table.Text})
}
func (s *tableBuilder) eids() *column {
	return s.add(table.Field{Name: "eid", Type: table.Int64, Quoted: true})
}

// textsFrom adds a text column whose cells all come from the given texts. They are validated as UTF-8 once here, not in every row.
func (s *tableBuilder) textsFrom(name string, texts []string) *column {
	invalid := slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) })
	return s.add(table.Field{Name: name, Type: table.Text, ValidUTF8: !invalid})
}

// floatColumns adds a float column for each name.
func (s *tableBuilder) floatColumns(names ...string) []*column {
	columns := make([]*column, len(names))
	for i, name := range names {
		columns[i] = s.floats(name)
	}
	return columns
}

func (c *column) float(x float64) { c.Floats = append(c.Floats, x) }
func (c *column) int(n int64)     { c.Ints = append(c.Ints, n) }
func (c *column) bool(b bool)     { c.Bools = append(c.Bools, b) }
func (c *column) text(s string)   { c.Texts = append(c.Texts, s) }

// valid appends a cell's validity: false makes the cell null. Call it for every cell of a column, or for none.
func (c *column) valid(set bool) { c.Set = append(c.Set, set) }

// textOrEmpty appends a text, or a null for "".
func (c *column) textOrEmpty(s string) {
	c.text(s)
	c.valid(s != "")
}

func putFloats(columns []*column, values ...float64) {
	for i, x := range values {
		columns[i].float(x)
	}
}

// grow appends n cells to a column, and returns them to be filled.
func grow[T any](cells *[]T, n int) []T {
	have := len(*cells)
	*cells = slices.Grow(*cells, n)[:have+n]
	return (*cells)[have:][:n]
}

func fill(cells []int64, value int64) {
	for i := range cells {
		cells[i] = value
	}
}

// batchSpace returns how many more rows fit in the current batch.
func (s *tableBuilder) batchSpace() int { return batchRows - s.rows }

// endRow ends a row.
func (s *tableBuilder) endRow() error { return s.endRows(1) }

// endRows ends n rows that were appended column by column. n must not exceed batchSpace.
func (s *tableBuilder) endRows(n int) error {
	s.rows += n
	if s.rows < batchRows {
		return nil
	}
	return s.flush()
}

func (s *tableBuilder) flush() (err error) {
	if s.writer == nil {
		for _, label := range s.labels {
			name := label.Key
			if s.has(name) {
				name = "label_" + name
			}
			s.texts(name).Texts = slices.Repeat([]string{label.Value}, batchRows)
		}
		if file, ok := s.out.(*outfile.File); ok {
			s.out = file.WithWriteback()
		}
		s.writer, err = table.NewWriter(s.out, s.format, s.fields, nil)
		if err != nil {
			return err
		}
	}
	values, own := make([]table.Values, len(s.columns)), len(s.columns)-len(s.labels)
	for i, c := range s.columns {
		values[i] = c.Values
		if i >= own { // a label's column is constant, and is reused for every batch
			values[i].Texts = c.Texts[:s.rows]
		} else {
			c.Values = table.Values{Floats: c.Floats[:0], Ints: c.Ints[:0], Uints: c.Uints[:0], Bools: c.Bools[:0], Texts: c.Texts[:0], Set: c.Set[:0]}
		}
	}
	rows := s.rows
	s.total += int64(rows)
	s.rows = 0
	if rows == 0 {
		return nil
	}
	return s.writer.Write(rows, values)
}

// overlap calls produce, which appends the rows, while another goroutine writes them.
func (s *tableBuilder) overlap(produce func() error) error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.writer.WriteInBackground(produce)
}

func (s *tableBuilder) close() error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.writer.Close()
}
