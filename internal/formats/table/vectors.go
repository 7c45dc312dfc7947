package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// Vectors reads len(want.Parts) finite numbers per row. A cell is a list, a struct with
// named parts, or text such as "[1, 2, 3]". The parts may also be in separate columns.
func (t *Table) Vectors(want ColumnQuery) (Cells[float64], error) {
	if len(want.Parts) == 0 || slices.ContainsFunc(want.Spellings, func(names []string) bool { return len(names) != len(want.Parts) }) {
		return Cells[float64]{}, fault.New(fault.Usage, "%s: a vector needs parts, and as many names in each spelling", want.Name)
	}
	return t.vectors(want, &vectorParser{parts: want.Parts, required: len(want.Parts), uniform: want.Uniform})
}

// Colors reads red, green, blue and alpha from 0 to 1: "#rgb", "#rrggbb",
// "#rrggbbaa", a common CSS name, or a vector with the parts r, g, b and a, of
// which the last may be left out for 1.
func (t *Table) Colors(want ColumnQuery) (Cells[float64], error) {
	want.Parts = []string{"r", "g", "b", "a"}
	if slices.ContainsFunc(want.Spellings, func(names []string) bool { return len(names) != 3 && len(names) != 4 }) {
		return Cells[float64]{}, fault.New(fault.Usage, "%s: a colour needs 3 or 4 names in each spelling", want.Name)
	}
	return t.vectors(want, &vectorParser{parts: want.Parts, required: 3, color: true})
}

// Tensors reads the six entries of a symmetric matrix, the diagonal first, whose
// names are want.Parts. The three entries off the diagonal may be left out for 0.
func (t *Table) Tensors(want ColumnQuery) (Cells[float64], error) {
	return t.vectors(want, &vectorParser{parts: want.Parts, required: 3})
}

func (t *Table) vectors(want ColumnQuery, s *vectorParser) (Cells[float64], error) {
	found, ok, err := t.find(want)
	if !ok {
		return Cells[float64]{}, err
	}
	s.given = make([]bool, len(s.parts))
	if found.single == "" {
		return t.joinParts(want.Name, found, s)
	}
	chunks, err := t.decode(found.single)
	if err != nil {
		return Cells[float64]{}, err
	}
	width := len(s.parts)
	out := Cells[float64]{Column: found.single, Set: make([]bool, t.rows)}
	if len(chunks) == 1 && !s.color && canUseInPlace(chunks[0], width) {
		out.Values = chunks[0].Items.Floats[:t.rows*width]
		for row := range out.Set {
			out.Set[row] = true
		}
		return out, nil
	}
	out.Values = make([]float64, t.rows*width)
	bad, row := cellErrors{table: t}, 0
	for _, c := range chunks {
		for i := range c.Len {
			if !c.IsNull(i) {
				out.Set[row], err = s.read(out.Values[row*width:][:width], c, i)
				if err != nil {
					bad.add(row, found.single, err)
				}
			}
			row++
		}
	}
	return finish(out, &bad)
}

// canUseInPlace reports whether a chunk's items can be returned without copying: it holds
// only lists of finite floats of the given width. It turns −0 into +0 as it checks.
func canUseInPlace(c *column.Column, width int) bool {
	if c.Kind != column.List || c.Items.Kind != column.Float ||
		slices.Contains(c.Valid, false) || slices.Contains(c.Items.Valid, false) {
		return false
	}
	for i, offset := range c.Offsets {
		if int(offset) != i*width {
			return false
		}
	}
	for i, v := range c.Items.Floats {
		if v == 0 {
			c.Items.Floats[i] = 0
		} else if !(math.Abs(v) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// joinParts reads a vector whose parts are in separate columns.
func (t *Table) joinParts(name string, found columnMatch, s *vectorParser) (Cells[float64], error) {
	if p := slices.Index(found.parts[:s.required], ""); p >= 0 {
		return Cells[float64]{}, fault.New(fault.Scene, "%s: expected a column for each part, found %s but no %s",
			name, found, found.expected[p]).At(t.name).Hintf("add the column %s", found.expected[p])
	}
	width := len(s.parts)
	out := Cells[float64]{Column: found.String(), Values: make([]float64, t.rows*width), Set: make([]bool, t.rows)}
	given := make([]bool, t.rows*width)
	bad := cellErrors{table: t}
	for p, part := range found.parts {
		if part == "" {
			continue
		}
		chunks, err := t.decode(part)
		if err != nil {
			return Cells[float64]{}, err
		}
		row := 0
		for _, c := range chunks {
			for i := range c.Len {
				if !c.IsNull(i) {
					at := row*width + p
					out.Values[at], given[at], err = numberAt(c, i)
					if err != nil {
						bad.add(row, part, err)
						given[at] = true // so as not to be reported again as missing
					}
				}
				row++
			}
		}
	}
	for row := range out.Set {
		var err error
		s.given = given[row*width:][:width]
		out.Set[row], err = s.complete(out.Values[row*width:][:width])
		if err != nil {
			bad.add(row, name, err)
		}
	}
	return finish(out, &bad)
}

func notColor(s string) error {
	err := literal.Expected("a colour", literal.Quote(s))
	if near, ok := fault.Nearest(s, literal.ColorNames()); ok {
		return err.Hintf("did you mean %q?", near)
	}
	return err.Hintf("write #rrggbb, a name such as orange, or 3 or 4 numbers from 0 to 1")
}

func checkColorRange(rgba []float64) error {
	for _, level := range rgba {
		if level < 0 || level > 1 {
			return literal.Expected("colour levels from 0 to 1", fmt.Sprint(level)).
				Hintf("divide levels of 0 to 255 by 255, or write #rrggbb")
		}
	}
	return nil
}
