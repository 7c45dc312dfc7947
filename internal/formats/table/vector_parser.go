package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

// vectorParser converts cells to vectors or colours. A part is one component, such as x.
// Each read has its own parser.
type vectorParser struct {
	parts    []string
	required int // parts after these default to 0, or to 1 in a colour
	uniform  bool
	color    bool

	given []bool // the parts that the current cell has a value for
	items []literal.Item
}

// read fills out from cell i, and reports whether the cell has a value.
func (s *vectorParser) read(out []float64, c *column.Column, i int) (bool, error) {
	clear(s.given)
	var err error
	switch c.Kind {
	case column.List:
		err = s.fromList(out, c.Items, int(c.Offsets[i]), int(c.Offsets[i+1]))
	case column.Struct:
		err = s.fromStruct(out, c, i)
	case column.Map:
		var text []byte
		text, err = c.AppendJSON(nil, i)
		if err == nil {
			err = s.fromText(out, string(text), literal.Separators{})
		}
	case column.Text:
		if text, set := trimmedText(c, i); set {
			err = s.fromText(out, text, c.Separators)
		}
	case column.Int, column.Uint, column.Float:
		err = s.fromList(out, c, i, i+1)
	default:
		err = typeMismatch(s.expectation(), c, i)
	}
	if err != nil {
		return false, err
	}
	return s.complete(out)
}

// complete checks that every required part was given, and fills in the optional ones. A
// cell with no part at all is empty.
func (s *vectorParser) complete(out []float64) (bool, error) {
	if !slices.Contains(s.given, true) {
		return false, nil
	}
	for p, given := range s.given {
		if given {
			continue
		}
		if p < s.required {
			return false, literal.Expected(s.expectation(), "no "+s.parts[p]).Hintf("give every part, or none for the default")
		}
		if s.color {
			out[p] = 1
		}
	}
	if s.color {
		return true, checkColorRange(out)
	}
	return true, nil
}

func (s *vectorParser) fromList(out []float64, items *column.Column, from, to int) (err error) {
	if err := s.checkCount(to - from); err != nil {
		return err
	}
	for p := range to - from {
		if !items.IsNull(from + p) {
			out[p], s.given[p], err = numberAt(items, from+p)
			if err != nil {
				return err
			}
		}
	}
	s.broadcast(out, to-from)
	return nil
}

// fromStruct matches fields to parts by name. The fields of an SQL row have no names, and
// are matched in order.
func (s *vectorParser) fromStruct(out []float64, c *column.Column, i int) (err error) {
	named := slices.ContainsFunc(c.Names, func(name string) bool { return name != "" })
	if !named {
		if err := s.checkCount(len(c.Fields)); err != nil {
			return err
		}
	}
	for p, field := range c.Fields {
		if field.IsNull(i) {
			continue
		}
		if named {
			p, err = s.partIndex(c.Names[p])
			if err != nil {
				return err
			}
		}
		out[p], s.given[p], err = numberAt(field, i)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *vectorParser) fromText(out []float64, text string, separators literal.Separators) (err error) {
	if s.color {
		if rgba, ok := literal.Color(text); ok {
			for p := range rgba {
				out[p] = rgba[p]
				s.given[p] = true
			}
			return nil
		}
	}
	s.items = literal.Items(s.items[:0], text)
	switch {
	case s.uniform && separators.Localized && len(s.items) == 2 && len(s.parts) != 2 && !strings.Contains(text, " ") && literal.IsNumber(text):
		s.items = append(s.items[:0], literal.Item{Text: text}) // a decimal comma
	case s.color && (len(s.items) == 1 || strings.HasPrefix(text, "rgb")):
		return notColor(text)
	case len(s.items) == 1 && !s.uniform && len(s.parts) > 1 && s.items[0].Name == "" && !literal.IsNumber(s.items[0].Text):
		return literal.Expected(s.expectation(), literal.Quote(text)).Hintf("write it as [%s]", strings.Join(s.parts, ", "))
	case len(s.items) > 1 && !strings.Contains(text, ";"):
		separators = literal.Separators{}
	}
	if slices.ContainsFunc(s.items, isTwoNumbers) {
		return literal.Expected(s.expectation(), literal.Quote(text)).
			Hintf("separate all the parts alike; with decimal commas, by semicolons: [1,5; 2; 3]")
	}
	named := len(s.items) > 0 && s.items[0].Name != ""
	if !named {
		if err := s.checkCount(len(s.items)); err != nil {
			return err
		}
	}
	for p, item := range s.items {
		if named || item.Name != "" {
			p, err = s.partIndex(item.Name)
			if err != nil {
				return err
			}
			if !named {
				return literal.Expected("names for all parts or for none", literal.Quote(text)).Hintf("remove the names")
			}
		}
		if !literal.Missing(item.Text) {
			out[p], err = parseNumber(item.Text, separators)
			if err != nil {
				return err
			}
			s.given[p] = true
		}
	}
	if !named {
		s.broadcast(out, len(s.items))
	}
	return nil
}

// isTwoNumbers recognises an item such as "5 2", which results from splitting 1,5 2,5 at
// its decimal commas.
func isTwoNumbers(item literal.Item) bool {
	first, second, spaced := strings.Cut(item.Text, " ")
	return spaced && literal.IsNumber(first) && literal.IsNumber(second) && !literal.IsNumber(item.Text)
}

// partIndex returns the index of a named part. It fails if the name is unknown or repeated.
func (s *vectorParser) partIndex(name string) (int, error) {
	p := slices.Index(s.parts, name)
	if p < 0 {
		p = slices.Index(s.parts, column.NormalizeName(name))
	}
	switch {
	case p < 0:
		return 0, literal.Expected("the parts "+strings.Join(s.parts, ", "), literal.Quote(name)).
			Hintf("rename the parts, or write a list")
	case s.given[p]:
		return 0, fault.New(fault.Scene, "the part %s is given twice", s.parts[p]).Hintf("remove one")
	}
	return p, nil
}

// checkCount refuses a list of the wrong length. An empty list is an empty cell.
func (s *vectorParser) checkCount(n int) error {
	if n == 0 || n == 1 && s.uniform || n == s.required || n == len(s.parts) {
		return nil
	}
	return literal.Expected(s.expectation(), strconv.Itoa(n)).Hintf("write it as [%s]", strings.Join(s.parts, ", "))
}

// broadcast copies a single number to every part, if the vector allows that.
func (s *vectorParser) broadcast(out []float64, n int) {
	for p := 1; n == 1 && s.uniform && p < len(out); p++ {
		out[p], s.given[p] = out[0], s.given[0]
	}
}

// expectation says, for a message, how many numbers a cell may have.
func (s *vectorParser) expectation() string {
	switch {
	case s.uniform:
		return fmt.Sprintf("1 or %d numbers", len(s.parts))
	case s.required < len(s.parts):
		return fmt.Sprintf("%d or %d numbers", s.required, len(s.parts))
	}
	return fmt.Sprintf("%d numbers", len(s.parts))
}
