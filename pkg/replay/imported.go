package replay

import (
	"maps"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// checkPlayable refuses a trace that was imported from a log.
func checkPlayable(r *trace.Reader) error {
	if !r.Header().Settings.Imported {
		return nil
	}
	return fault.New(fault.Trace, "the trace was imported from a log, so it has no simulation to play again").At(r.Name()).
		Hintf("import the new log too, and compare the two with `lsd diff`")
}

// pairLogColumns makes the match compare the columns of two logs by value. An import gives a column
// the plainest type that holds its cells, so one cell can change the type. The runs then differ at
// that cell's tick, and not from the start.
func (match *schemaMatch) pairLogColumns() {
	match.logs = true
	match.renames = slices.DeleteFunc(match.renames, func(r rename) bool {
		was := &match.expected.Fields[r.expected]
		j, found := match.actual.Index(was.Owner, was.Name)
		if !found || !slices.Contains(match.extra, j) || !match.isLogColumn(was) || !match.isLogColumn(&match.actual.Fields[j]) {
			return false
		}
		match.named = append(match.named, fieldPair{r.expected, j})
		match.extra = slices.DeleteFunc(match.extra, func(extra int) bool { return extra == j })
		match.added, match.removed = without(match.added, was.FullName()), without(match.removed, was.FullName())
		return true
	})
	for i := range match.renames {
		match.renames[i] = match.newRename(match.renames[i].expected)
	}
}

// without returns the other names, or nil if there are none.
func without(names []string, name string) (others []string) {
	for _, other := range names {
		if other != name {
			others = append(others, other)
		}
	}
	return others
}

// isLogColumn reports whether a field is a column of an imported log: an integer, a float, or
// both, which stand for their sum.
func (match *schemaMatch) isLogColumn(f *state.Field) bool {
	return match.logs && f.Extent == state.PerObject && f.Owner != state.OwnerScene && f.Info.Step == 0 && f.Layout[0].Kind.Size() == 8 &&
		(len(f.Layout) == 1 || len(f.Layout) == 2 && !fieldview.IsFloat(f.Layout[0]) && f.Layout[1].Kind == ecs.Float64)
}

// retyped reports whether a pair of fields has two types, so that their bytes and marks say nothing.
func (match *schemaMatch) retyped(pair fieldPair) bool {
	return match.logs && !match.expected.Fields[pair[0]].Layout.Matches(match.actual.Fields[pair[1]].Layout)
}

// logNumber is the exact value of a log's cell, as the sum of the nearest float and a remainder.
type logNumber struct{ near, rest float64 }

func logNumberOf(v state.Value) logNumber {
	last := v.Float(len(v.Layout) - 1)
	if fieldview.IsFloat(v.Layout[0]) || len(v.Layout) == 2 && v.Uint(0) == 0 {
		return logNumber{near: last}
	}
	const lowBits = 1<<32 - 1 // each half of an integer is exact as a float
	high, low := float64(v.Uint(0)&^lowBits), float64(v.Uint(0)&lowBits)
	if v.Layout[0].Kind == ecs.Int64 {
		high = float64(int64(v.Uint(0) &^ lowBits))
	}
	n := logNumber{near: high}.plus(low)
	if len(v.Layout) == 2 {
		n = n.plus(last)
	}
	return n
}

// plus adds x, and keeps the rounding error of the sum in rest. It is Knuth's two-sum.
func (n logNumber) plus(x float64) logNumber {
	sum := n.near + x
	added := sum - n.near
	return logNumber{sum, n.rest + (n.near - (sum - added) + (x - added))}
}

// logDistance returns how far apart two cells of logs are, and whether they are the same. A NaN is the
// same as a NaN, and infinitely far from anything else.
func logDistance(a, b state.Value) (delta float64, same bool) {
	x, y := logNumberOf(a), logNumberOf(b)
	if math.Float64bits(x.near) == math.Float64bits(y.near) && x.rest == y.rest {
		return 0, true
	}
	delta = math.Abs(x.near - y.near + (x.rest - y.rest))
	if math.IsNaN(delta) {
		return math.Inf(1), false
	}
	return delta, false
}

// describeLogCells says how far apart two cells of logs are. An empty cell is shown as no value.
func (d *Difference) describeLogCells() {
	if fieldview.IsFloat(d.Expected.Layout[0]) && fieldview.IsFloat(d.Actual.Layout[0]) {
		_, d.ULPs = distance(*d.Expected, *d.Actual)
	}
	d.Delta, _ = logDistance(*d.Expected, *d.Actual)
	if math.IsInf(d.Delta, 0) {
		d.Delta, d.ULPs = 0, 0
	}
	if table.IsEmpty(logNumberOf(*d.Expected).near) {
		d.Expected = nil
	}
	if table.IsEmpty(logNumberOf(*d.Actual).near) {
		d.Actual = nil
	}
}

// sameLogColumn reports whether a retyped pair of fields has the same values in two frames.
func sameLogColumn(expected, actual *state.Frame, f fieldPair) bool {
	rows := expected.Columns[f[0]].Len()
	same := rows == actual.Columns[f[1]].Len()
	for row := 0; row < rows && same; row++ {
		_, same = logDistance(expected.Value(f[0], row), actual.Value(f[1], row))
	}
	return same
}

// logTolerance returns the tolerance of a pair of columns of logs, or nil if they have none. Whole
// numbers, such as timestamps and counters, take one only by name.
func (match *schemaMatch) logTolerance(pair fieldPair, tolerances map[string]float64) []*Worst {
	was, now := &match.expected.Fields[pair[0]], &match.actual.Fields[pair[1]]
	names := []string{now.FullName(), now.Name}
	if slices.ContainsFunc(slices.Concat(was.Layout, now.Layout), fieldview.IsFloat) {
		names = append(names, fieldview.EveryField)
	}
	for _, name := range names {
		if tolerance, given := tolerances[name]; given {
			return []*Worst{{Field: now.Name, Tolerance: tolerance, Unit: now.Info.Unit}}
		}
	}
	return nil
}

// withoutLogColumns returns the tolerances that name no column of a log.
func (match *schemaMatch) withoutLogColumns(tolerances map[string]float64) map[string]float64 {
	rest := maps.Clone(tolerances)
	for _, f := range slices.Concat(match.expected.Fields, match.actual.Fields) {
		if match.isLogColumn(&f) {
			delete(rest, f.Name)
			delete(rest, f.FullName())
		}
	}
	return rest
}
