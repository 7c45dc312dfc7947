package scene

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// Limits of the undeclared columns of an open port. Each takes memory for every row, however few
// of its cells have a value.
const (
	maxOtherColumns = 4096
	maxOtherNumbers = 1 << 24
)

// WithOtherColumns returns a port that also keeps the numeric columns that T does not declare, for a
// system that learns their meaning from the scene. They are in [Member.Table], after the declared ones
// and sorted by name. Each is an optional number, in which a NaN counts as an empty cell. A column of
// lists or structs gives one column for each part, such as force_0 or force_x.
func (p TablePort[T]) WithOtherColumns() TablePort[T] {
	open := *p.port
	open.open = true
	return TablePort[T]{&open}
}

// readOtherColumns adds the numeric columns that the schema does not declare. Those of text stay unread.
func (dr *tableBuilder) readOtherColumns() {
	var declared []string
	for _, c := range dr.schema {
		declared = slices.Concat(declared, dr.source.Matching(c.want()), dr.source.Matching(c.degrees()), []string{c.since})
	}
	var others []*table.Series
	for _, name := range dr.source.Names() {
		if !slices.Contains(declared, name) {
			series, err := dr.source.Series(name)
			dr.faults.Add(err)
			others = append(others, series...)
		}
		if len(others) > maxOtherNumbers/max(dr.source.Rows(), 1) || len(others) > maxOtherColumns {
			dr.faults.Add(fault.New(fault.Limit, "the table is past the limit of %d numbers in a row, or of %d in all", maxOtherColumns, maxOtherNumbers).
				At(dr.source.Name()).Hintf("keep fewer rows or columns"))
			return
		}
	}
	slices.SortStableFunc(others, func(a, b *table.Series) int { return strings.Compare(a.Name, b.Name) })
	dr.schema = slices.Clone(dr.schema) // the port's own is shared with other builds
	for _, s := range others {
		dr.addOtherColumn(s)
	}
}

func (dr *tableBuilder) addOtherColumn(s *table.Series) {
	name := strings.ToValidUTF8(s.Name, "?")
	if dr.schema.find(name) != nil {
		dr.faults.Add(fault.New(fault.Scene, "%s is both a column and a part of another column", name).At(dr.source.Name()).Hintf("remove or rename one of them"))
		return
	}
	col := Column{Name: name, Type: TypeNumber, Floats: make([]float64, len(s.Floats)), Set: make([]bool, len(s.Floats))}
	for row, x := range s.Floats {
		switch {
		case math.IsInf(x, 0):
			dr.fail(row, fault.New(fault.Scene, "%s: expected a finite number, found %v", name, x).Hintf("for a gap, leave the cell empty or write NaN"))
		case !math.IsNaN(x):
			col.Floats[row], col.Set[row] = x+0, true // −0 + 0 is +0
		}
	}
	dr.schema = append(dr.schema, &columnSpec{
		ColumnInfo: ColumnInfo{Name: name, Type: TypeNumber}, goType: reflect.TypeFor[float64](), optional: true,
		defaultValue: Column{Name: name, Type: TypeNumber, Floats: []float64{0}},
	})
	dr.columns = append(dr.columns, col)
	dr.incomplete = append(dr.incomplete, false)
	dr.bad = append(dr.bad, nil)
}
