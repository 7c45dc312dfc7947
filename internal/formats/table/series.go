package table

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
)

// emptyBits is the NaN that stands for an empty cell of a [Series]. A cell that holds a NaN has other bits.
const emptyBits = 0x7ff8000000000002

// maxSeries bounds the numbers that one column's lists and structs are split into.
const maxSeries = 4096

// Series is one number of every row, as a log has it. Unlike [Table.Numbers] it keeps NaN, the
// infinities, −0, and the digits of a large number that a float64 would lose.
type Series struct {
	Name     string
	Floats   []float64 // the nearest float of each cell; see [IsEmpty]
	Integers bool      // every cell is written as a whole number, and none is empty
	Temporal bool      // the file's type is a timestamp or a duration, counted here in its own unit

	exact    []literal.Magnitude // nil, or for each row what its float lacks; zero if the float is all there is
	integers int
}

// IsEmpty reports whether a float of a [Series] stands for an empty cell.
func IsEmpty(x float64) bool { return math.Float64bits(x) == emptyBits }

// FitsFloats reports whether the floats are all that there is to the cells.
func (s *Series) FitsFloats() bool { return s.exact == nil }

// Magnitude returns a cell without its sign. It reports false unless its whole part fits 64 bits.
func (s *Series) Magnitude(row int) (literal.Magnitude, bool) {
	if s.exact != nil && s.exact[row].Whole != 0 {
		return s.exact[row], true
	}
	whole, fraction := math.Modf(math.Abs(s.Floats[row]))
	if !(whole < 1<<64) {
		return literal.Magnitude{}, false
	}
	return literal.Magnitude{Whole: uint64(whole), Fraction: fraction}, true
}

// Series reads a column of numbers or booleans. One of lists or structs gives a series for each of
// their parts, such as force_0 or force_x, and one named color may hold colours. The result is nil for
// a column that is mostly text. In any other, text is a fault.
func (t *Table) Series(name string) ([]*Series, error) {
	chunks, err := t.decode(name)
	if err != nil {
		return nil, err
	}
	r := &seriesReader{rows: t.rows, name: name, byName: map[string]*Series{}, bad: cellErrors{table: t}}
	for _, c := range chunks {
		for i := 0; i < c.Len && r.limit == nil; i++ {
			r.cell(name, c, i)
			r.row++
		}
	}
	switch {
	case r.limit != nil:
		return nil, inColumn(name, r.limit).At(t.places.At(r.row - 1))
	case r.texts > r.numbers:
		return nil, nil
	case r.all == nil:
		r.series(name) // every cell is empty
	}
	if t.has(name) {
		t.consumed[t.indexes[name]].Store(true)
	}
	for _, s := range r.all {
		s.Integers = s.integers == t.rows
	}
	return r.all, r.bad.faults.Err()
}

// seriesReader splits one column into series.
type seriesReader struct {
	name           string
	rows, row      int
	all            []*Series
	byName         map[string]*Series
	numbers, texts int // how many of each have been seen
	bad            cellErrors
	limit          error
}

// series returns the series of a name, which it adds if that is new.
func (r *seriesReader) series(name string) *Series {
	s := r.byName[name]
	switch {
	case s != nil:
		return s
	case len(r.all) == maxSeries:
		r.limit = column.Exceeded("numbers in a cell", maxSeries)
		return r.all[0]
	case int64(len(r.all)+1)*int64(r.rows) > column.MaxValues:
		r.limit = column.Exceeded("values in a column", column.MaxValues)
		return r.all[0]
	}
	s = &Series{Name: name, Floats: slices.Repeat([]float64{math.Float64frombits(emptyBits)}, r.rows)}
	r.all = append(r.all, s)
	r.byName[name] = s
	return s
}

func (r *seriesReader) put(name string, n literal.Logged) {
	s := r.series(name)
	r.numbers++
	s.Floats[r.row] = n.Float
	if math.IsNaN(n.Float) { // files and processors differ in the bits of a NaN
		s.Floats[r.row] = math.NaN()
	}
	if n.Integer {
		s.integers++
	}
	if n.Exact.Whole != 0 {
		if s.exact == nil {
			s.exact = make([]literal.Magnitude, r.rows)
		}
		s.exact[r.row] = n.Exact
	}
}

func (r *seriesReader) cell(name string, c *column.Column, i int) {
	if c.IsNull(i) {
		return
	}
	switch c.Kind {
	case column.Float:
		r.put(name, literal.Logged{Float: c.Floats[i]})
	case column.Int, column.Duration, column.Timestamp:
		r.put(name, literal.LoggedInt(c.Ints[i]))
		r.series(name).Temporal = c.Kind != column.Int
	case column.Uint:
		r.put(name, literal.LoggedUint(uint64(c.Ints[i])))
	case column.Bool:
		r.text(name, strconv.FormatBool(c.Bools[i]), c.Separators)
	case column.List:
		for k := range int(c.Offsets[i+1] - c.Offsets[i]) {
			r.cell(partName(name, "", k), c.Items, int(c.Offsets[i])+k)
		}
	case column.Struct:
		for k, field := range c.Fields {
			r.cell(partName(name, c.Names[k], k), field, i)
		}
	case column.Map:
		encoded, err := c.AppendJSON(nil, i)
		if err != nil {
			r.texts++ // so that a column of such maps is left out
			r.bad.add(r.row, name, err)
		}
		r.text(name, string(encoded), literal.Separators{})
	default:
		r.text(name, c.Texts[i], c.Separators)
	}
}

// partName names a part of a nested cell by its key, or else by its index.
func partName(name, key string, index int) string {
	if key == "" {
		key = strconv.Itoa(index)
	}
	return name + "_" + column.NormalizeName(key)
}

func (r *seriesReader) text(name, s string, separators literal.Separators) {
	s = strings.TrimSpace(s)
	if literal.Missing(s) {
		return
	}
	n, isNumber, err := literal.ParseLogged(s, separators)
	switch {
	case err != nil:
		r.numbers++
		r.bad.add(r.row, name, err)
	case isNumber:
		r.put(name, n)
	case !r.color(name, s) && !r.nested(name, s):
		r.texts++
		r.bad.add(r.row, name, errNotLogged{s})
	}
}

// errNotLogged is text in a column of numbers. Its fault is made only if it is listed.
type errNotLogged struct{ found string }

func (e errNotLogged) Error() string { return e.Unwrap().Error() }

func (e errNotLogged) Unwrap() error {
	return literal.Expected("a number like the column's other cells", literal.Quote(e.found)).Hintf("write a number, or leave the cell empty")
}

func (r *seriesReader) color(name, s string) bool {
	if name != "color" && name != "colour" {
		return false
	}
	rgba, ok := literal.Color(s)
	for k := 0; ok && k < len(rgba); k++ {
		r.put(partName(name, "", k), literal.Logged{Float: rgba[k]})
	}
	return ok
}

// nested reads the text of a list or a mapping, and reports whether it is one.
func (r *seriesReader) nested(name, s string) bool {
	if strings.Count(s, "[")+strings.Count(s, "{") > 1 && json.Valid([]byte(s)) {
		r.nestedJSON(name, s)
		return true
	}
	items := literal.Items(nil, s)
	isText := func(item literal.Item) bool {
		_, isNumber, _ := literal.ParseLogged(item.Text, literal.Separators{})
		return !isNumber && !literal.Missing(item.Text)
	}
	isObject := s[0] == '{' && json.Valid([]byte(s))
	// Brackets round one number are how accountants write a negative one, and Python writes (1,).
	isScalar := len(items) == 1 && (items[0].Text == s || s[0] == '(' && !strings.HasSuffix(s, ",)"))
	if isScalar || slices.ContainsFunc(items, isText) && !isObject {
		return false
	}
	for k, item := range items {
		r.text(partName(name, item.Name, k), item.Text, literal.Separators{})
	}
	return true
}

// nestedJSON reads a valid JSON list or object that holds others.
func (r *seriesReader) nestedJSON(name, s string) {
	if strings.Count(name, "_")-strings.Count(r.name, "_") > column.MaxDepth {
		r.limit = column.Exceeded("levels in a cell", column.MaxDepth)
		return
	}
	var list []json.RawMessage
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(s), &list) != nil && json.Unmarshal([]byte(s), &object) != nil {
		r.texts++ // a string with brackets in it
	}
	for k, item := range list {
		r.text(partName(name, "", k), string(item), literal.Separators{})
	}
	for k, key := range slices.Sorted(maps.Keys(object)) {
		r.text(partName(name, key, k), string(object[key]), literal.Separators{})
	}
}
