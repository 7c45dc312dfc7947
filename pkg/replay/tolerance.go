package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Closeness says how close two runs were, as far as they were compared.
type Closeness struct {
	// Exact says that every tick had the same bits.
	Exact bool `json:"exact"`
	// Compared is at how many ticks values were compared, and Worst how near each
	// field came to its tolerance. Both are set only where there is a [scene.Compare].
	Compared int64   `json:"compared,omitempty"`
	Worst    []Worst `json:"worst,omitempty"`
}

// Worst is the greatest difference found in a field that has a tolerance. Tick,
// Member and OID say where it was first reached, as in a [Difference].
type Worst struct {
	Field     string  `json:"field"`
	Delta     float64 `json:"delta"`
	Tolerance float64 `json:"tolerance"`
	Unit      string  `json:"unit,omitempty"`
	Tick      int64   `json:"tick"`
	Member    string  `json:"member"`
	OID       string  `json:"oid"`
}

// overlay returns a scene's settings with those of the options laid over them.
func overlay(base, over scene.Compare) scene.Compare {
	merged := scene.Compare{Tolerance: map[string]float64{}, Resync: cmp.Or(over.Resync, base.Resync)}
	maps.Copy(merged.Tolerance, base.Tolerance)
	maps.Copy(merged.Tolerance, over.Tolerance)
	return merged
}

// tolerance is the state of one comparison within tolerances.
type tolerance struct {
	// of holds the tolerances by field of the actual schema, and then by column. A field or a column
	// that must have the same bits has nil.
	of       [][]*Worst
	compared int64
	lastTick int64 // at which values were compared, or −1
}

// allow makes the match compare within tolerances, if there are any.
func (match *schemaMatch) allow(compare scene.Compare) {
	if compare.IsSet() {
		match.tolerance = &tolerance{of: make([][]*Worst, len(match.actual.Fields)), lastTick: -1}
		for i := range match.actual.Fields {
			match.tolerance.of[i] = tolerancesOf(&match.actual.Fields[i], compare)
		}
		for _, pair := range match.named {
			if match.isLogColumn(&match.actual.Fields[pair[1]]) {
				match.tolerance.of[pair[1]] = match.logTolerance(pair, compare.Tolerance)
			}
		}
	}
	match.pairFields()
}

// tolerancesOf returns the tolerance of each column of a field, or nil if none has one.
func tolerancesOf(f *state.Field, compare scene.Compare) (tolerances []*Worst) {
	columns := fieldview.Columns(f)
	for i, c := range columns {
		allowed, given := fieldview.Tolerance(f, c, compare)
		if !given {
			continue
		}
		if tolerances == nil {
			tolerances = make([]*Worst, len(columns))
		}
		tolerances[i] = &Worst{Field: c.Name, Tolerance: allowed, Unit: c.Unit}
		if len(c.Layout) == 4 && isQuaternion(c.Layout) {
			tolerances[i].Unit = cmp.Or(c.Unit, "rad")
		}
	}
	return tolerances
}

// checkCompare refuses settings that are out of range, and a tolerance for a name
// that no float field of the schemas has.
func checkCompare(compare scene.Compare, schemas ...*state.Schema) error {
	if err := compare.Check(); err != nil {
		return err
	}
	var known []string
	for _, s := range schemas {
		for i := range s.Fields {
			for _, c := range fieldview.Columns(&s.Fields[i]) {
				known = append(known, fieldview.ToleranceNames(&s.Fields[i], c)...)
			}
		}
	}
	slices.Sort(known)
	known = slices.Compact(known)
	short := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return strings.Contains(name, ".") })
	for _, name := range slices.Sorted(maps.Keys(compare.Tolerance)) {
		if name != fieldview.EveryField && !slices.Contains(known, name) {
			return fault.New(fault.Usage, "there is a tolerance for %q, and no field of floats has that name", name).Suggest(name, short)
		}
	}
	return nil
}

// errStateNotStored is the cause of the errors that recording a trace again would mend.
const errStateNotStored = sentinel("the trace does not store that state")

// checkCompared refuses to pass a run that was not exact, unless its values were compared at its last tick.
func (match *schemaMatch) checkCompared(r *trace.Reader, exact bool, tick int64) error {
	if exact || match.tolerance == nil || match.tolerance.lastTick == tick {
		return nil
	}
	return fault.New(fault.Trace, "the run is not bit-exact, so its values must be compared at its last tick, %d, and %w", tick, errStateNotStored).
		At(r.Name()).Hintf("record it with `--detail frames`, the default for a scene with a tolerance")
}

// withinTolerance compares one tick whose bits differ. expected and actual are nil where values cannot be had.
func (match *schemaMatch) withinTolerance(x, y tickHashes, expected, actual *state.Frame) bool {
	if expected == nil || actual == nil {
		return match.changed(x, y) == nil
	}
	match.narrowRenamesByValue(expected, actual)
	match.countCompared(expected.Tick)
	return diffFrames(match, expected, actual).count == 0 && match.changed(x, y) == nil
}

// admits reports whether field j of the actual frame could be field i of the expected one, within its
// tolerance. It judges only a field that both frames hold, and that has a single tolerance.
func (t *tolerance) admits(expected *state.Frame, i int, actual *state.Frame, j int) bool {
	a, b := expected.Columns[i], actual.Columns[j]
	if a == nil || b == nil || len(t.of[j]) != 1 || a.Len() != b.Len() {
		return t.of[j] != nil
	}
	for row := range a.Len() {
		delta, restEqual := deviation(expected.Value(i, row), actual.Value(j, row))
		if !restEqual || delta > t.of[j][0].Tolerance {
			return false
		}
	}
	return true
}

func (match *schemaMatch) countCompared(tick int64) {
	if t := match.tolerance; t != nil {
		t.compared++
		t.lastTick = tick
	}
}

// closeness returns what has been found so far.
func (match *schemaMatch) closeness(exact bool) Closeness {
	c := Closeness{Exact: exact}
	if t := match.tolerance; t != nil {
		c.Compared = t.compared
		for _, pair := range match.fields {
			for _, w := range t.of[pair[1]] {
				if w != nil {
					c.Worst = append(c.Worst, *w)
				}
			}
		}
		slices.SortStableFunc(c.Worst, func(a, b Worst) int { return cmp.Compare(a.Field, b.Field) })
	}
	return c
}
