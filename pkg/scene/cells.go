package scene

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// unitLengthTolerance is how far from 1 the length of an authored quaternion may be. It
// accepts parts that were rounded to one digit, and catches Euler angles or a missing
// part.
const unitLengthTolerance = 0.05

func (c *columnSpec) want() table.ColumnQuery {
	w := table.ColumnQuery{Name: c.Name, Aliases: c.Aliases, Spellings: c.partNames, Uniform: c.hasOption("uniform"), Peek: c.hasOption("skip")}
	if c.Type == TypeVector || c.Type == TypeRotation {
		w.Parts = []string{"x", "y", "z", "w"}[:c.Type.Width()]
	}
	if c.products != nil {
		w.Parts = tensorParts()[:3]
	}
	return w
}

// degrees selects the column that gives a rotation as three Euler angles.
func (c *columnSpec) degrees() table.ColumnQuery {
	return table.ColumnQuery{Name: c.Name + "_deg", Parts: []string{"x", "y", "z"}}
}

func colorParts() []string { return []string{"r", "g", "b", "a"} }

// presentIn reports whether a table has the column, in any spelling.
func (c *columnSpec) presentIn(t *table.Table) bool {
	want := c.want()
	if c.Type == TypeColor {
		want.Parts = colorParts()
	}
	return t.Has(want) || c.Type == TypeRotation && t.Has(c.degrees()) || c.since != "" && t.Has(table.ColumnQuery{Name: c.since})
}

// read reads one column of a table. col.Set has an entry for each row, or is nil if the
// table lacks the column. An object column still holds oids, in Texts.
//
// bad flags the cells that have a fault. The good cells are returned along with the error.
func (c *columnSpec) read(t *table.Table) (col Column, bad []bool, err error) {
	col = Column{Name: c.Name, Type: c.Type}
	switch c.Type {
	case TypeNumber:
		if c.isNumberOrVector() {
			return c.readNumberOrVector(t)
		}
		col.Floats, col.Set, bad, err = unpack(t.Numbers(c.want()))
	case TypeSeconds:
		col.Floats, col.Set, bad, err = c.readSeconds(t)
	case TypeVector:
		if c.diagonal != nil || c.products != nil {
			col.Floats, col.Set, bad, err = c.readTensorHalf(t)
			break
		}
		col.Floats, col.Set, bad, err = unpack(t.Vectors(c.want()))
	case TypeRotation:
		col.Floats, col.Set, bad, err = c.readRotations(t)
	case TypeColor:
		col.Floats, col.Set, bad, err = unpack(t.Colors(c.want()))
	case TypeInteger:
		col.Ints, col.Set, bad, err = unpack(t.Integers(c.want()))
	case TypeBool:
		col.Bools, col.Set, bad, err = unpack(t.Bools(c.want()))
	case TypeText, TypeObject:
		texts := t.Texts
		if c.hasOption("formula") {
			texts = t.Formulas
		}
		col.Texts, col.Set, bad, err = unpack(texts(c.want()))
	}
	return col, bad, err
}

func unpack[T any](cells table.Cells[T], err error) (values []T, set, bad []bool, _ error) {
	return cells.Values, cells.Set, cells.Bad, err
}

func countFaults(err error) int {
	var faults fault.List
	faults.Add(err)
	return len(faults.Faults) + faults.More
}

func (c *columnSpec) readSeconds(t *table.Table) (_ []float64, set, bad []bool, _ error) {
	instants := table.ColumnQuery{Name: c.since}
	if c.since == "" || !t.Has(instants) {
		seconds, err := t.Seconds(c.want())
		if err != nil && c.since != "" {
			// The column may hold dates. Use whichever reading gives fewer faults.
			if dates, notDates := t.Instants(c.want()); countFaults(notDates) < countFaults(err) {
				return unpack(dates, notDates)
			}
		}
		return unpack(seconds, err)
	}
	if t.Has(c.want()) {
		return nil, nil, nil, fault.New(fault.Scene, "both %s and %s give the time", c.Name, c.since).At(t.Name()).Hintf("keep one of the two columns")
	}
	return unpack(t.Instants(instants))
}

func (c *columnSpec) readRotations(t *table.Table) (_ []float64, set, bad []bool, _ error) {
	var faults fault.List
	quats, set, bad, err := unpack(t.Vectors(c.want()))
	faults.Add(err)
	for _, e := range faults.Faults {
		if strings.HasSuffix(e.Message, "found 3") || strings.HasSuffix(e.Message, "found no w") {
			e.Hint = "write a quaternion as [x, y, z, w], or give three angles as " + c.degrees().Name
		}
	}
	unreadable := err != nil && set == nil
	angles, err := t.Vectors(c.degrees())
	faults.Add(err)
	if unreadable || err != nil && angles.Set == nil {
		return nil, nil, nil, faults.Err()
	}
	if bad == nil {
		bad = angles.Bad
	}
	for row, invalid := range angles.Bad {
		bad[row] = bad[row] || invalid
	}
	if set == nil && angles.Set != nil {
		quats = make([]float64, 4*t.Rows())
		set = make([]bool, t.Rows())
	}
	for row := range set {
		q, inDegrees := quatOf(quats[4*row:]), angles.Set != nil && angles.Set[row]
		switch {
		case inDegrees && set[row]:
			faults.Add(fault.New(fault.Scene, "both %s and %s are given", c.Name, angles.Column).At(t.Places().At(row)).Hintf("leave one of them empty"))
		case inDegrees:
			q = geom.EulerDegrees(vecOf(angles.Values[3*row:]))
			set[row] = true
		case !set[row]:
			continue
		case math.Abs(q.Len()-1) > unitLengthTolerance:
			faults.Add(fault.New(fault.Scene, "%s: expected a quaternion of length 1, found one of length %.3g", c.Name, q.Len()).
				At(t.Places().At(row)).Hintf("write x, y, z, w, where [0, 0, 0, 1] is no turn, or give angles as %s", c.degrees().Name))
		}
		q = q.Canonical()
		quats[4*row], quats[4*row+1], quats[4*row+2], quats[4*row+3] = q.X, q.Y, q.Z, q.W
	}
	return quats, set, bad, faults.Err()
}

// constrained reports whether [columnSpec.validate] can find a fault in this column.
func (c *columnSpec) constrained() bool {
	return c.Min != nil || c.Max != nil || c.Choices != nil || c.Type == TypeInteger || c.Type == TypeNumber
}

// validate checks a cell against the column's range and choices. It also rewrites a valid
// choice to its declared spelling.
func (c *columnSpec) validate(col *Column, row int) *fault.Error {
	switch c.Type {
	case TypeText:
		if c.Choices == nil {
			return nil
		}
		text := &cell(col.Texts, 1, row)[0]
		i := slices.IndexFunc(c.Choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(*text)) })
		if i < 0 {
			return fault.New(fault.Scene, "%s: expected one of %s, found %q", c.Name, strings.Join(c.Choices, ", "), *text).Suggest(*text, c.Choices)
		}
		*text = c.Choices[i]
	case TypeInteger:
		n := col.Int(row)
		if problem := c.outOfRange(float64(n)); problem != nil {
			return problem
		}
		if lo, hi := c.intRange(); n < lo || n > hi {
			return fault.New(fault.Scene, "%s: expected a whole number from %d to %d, found %d", c.Name, lo, hi, n).Hintf("check the value")
		}
	case TypeNumber, TypeSeconds, TypeVector:
		for _, x := range col.Numbers(row) {
			if problem := c.outOfRange(x); problem != nil {
				return problem
			}
		}
	default:
	}
	return nil
}

func (c *columnSpec) outOfRange(x float64) *fault.Error {
	var expected string
	switch {
	case c.Min != nil && x < *c.Min:
		expected = "at least " + numberText(*c.Min)
	case c.Max != nil && x > *c.Max:
		expected = "at most " + numberText(*c.Max)
	case c.goType.Kind() == reflect.Float32 && math.Abs(x) > math.MaxFloat32:
		expected = "a number that fits 32 bits"
	case c.Choices != nil && !slices.Contains(c.numericChoices, x):
		expected = "one of " + strings.Join(c.Choices, ", ")
	default:
		return nil
	}
	e := fault.New(fault.Scene, "%s: expected %s, found %s", c.Name, expected, numberText(x)).Hintf("check the value")
	if c.Unit != "" {
		e = e.Hintf("check the value; its unit is %s", c.Unit)
	}
	return e
}

// numberText formats a number for a message, with an exponent only if it is very small or very large.
func numberText(x float64) string {
	if size := math.Abs(x); size >= 1e-6 && size < 1e21 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// put copies the single cell of from into a row of c. c must have a cell for each row.
func (c *Column) put(row int, from *Column) {
	switch c.Type {
	case TypeInteger:
		c.Ints[row] = from.Ints[0]
	case TypeBool:
		c.Bools[row] = from.Bools[0]
	case TypeText, TypeObject:
		c.Texts[row] = from.Texts[0]
	default:
		copy(c.Floats[row*len(from.Floats):], from.Floats)
	}
}

// repeated returns a column with c's single value in every row, and every cell flagged as empty.
func (c *Column) repeated(rows int) Column {
	return Column{
		Name: c.Name, Type: c.Type, Set: make([]bool, rows),
		Floats: slices.Repeat(c.Floats, rows), Ints: slices.Repeat(c.Ints, rows),
		Bools: slices.Repeat(c.Bools, rows), Texts: slices.Repeat(c.Texts, rows),
	}
}
