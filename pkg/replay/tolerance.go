package replay

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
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

// checkResync refuses a trace that lacks a checkpoint at some multiple of resync.
func checkResync(r *trace.Reader, resync int64) error {
	h := r.Header()
	if resync == 0 || h.Detail != trace.Hashes && resync%h.CheckpointEvery == 0 {
		return nil
	}
	return fault.New(fault.Trace, "resync needs a checkpoint every %d ticks, and %w", resync, errStateNotStored).At(r.Name()).
		Hintf("record it with `--detail frames --checkpoint-every %d`, the default for a scene with that resync; `lsd gate --update` does so too", resync)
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

// deviation returns the greatest difference between the floats of two values, with
// rotations by the angle between them. A NaN is infinitely far from all but itself. It also
// reports whether the other parts are equal.
func deviation(a, b state.Value) (delta float64, restEqual bool) {
	restEqual = true
	for len(a.Layout) > 0 {
		parts, apart := 1, 0.0
		if p, q, ok := unitQuaternions(a, b); ok {
			parts, apart = 4, p.Angle(q)
		} else if fieldview.IsFloat(a.Layout[0]) && a.Uint(0) != b.Uint(0) {
			apart = math.Abs(a.Float(0) - b.Float(0))
		} else {
			restEqual = restEqual && bytes.Equal(a.Slice(0, 1).Bytes, b.Slice(0, 1).Bytes)
		}
		if math.IsNaN(apart) {
			apart = math.Inf(1)
		}
		delta = max(delta, apart)
		a, b = dropParts(a, parts), dropParts(b, parts)
	}
	return delta, restEqual
}

func dropParts(v state.Value, parts int) state.Value {
	return state.Value{Layout: v.Layout[parts:], Bytes: v.Bytes[v.Layout[:parts].Size():]}
}

// unitQuaternions returns the rotations that two values start with, if both do.
func unitQuaternions(a, b state.Value) (p, q geom.Quat, ok bool) {
	const slack = 1e-4 // far above the rounding of float32, so that what is further from length 1 is no rotation
	if !isQuaternion(a.Layout) {
		return p, q, false
	}
	p = geom.Quat{X: a.Float(0), Y: a.Float(1), Z: a.Float(2), W: a.Float(3)}
	q = geom.Quat{X: b.Float(0), Y: b.Float(1), Z: b.Float(2), W: b.Float(3)}
	return p, q, math.Abs(p.Len()-1) < slack && math.Abs(q.Len()-1) < slack
}

// isQuaternion reports whether a layout starts with four floats x, y, z and w of one struct.
func isQuaternion(layout ecs.Layout) bool {
	if len(layout) < 4 {
		return false
	}
	prefix, isX := strings.CutSuffix(layout[0].Name, "x")
	for i, letter := range []string{"x", "y", "z", "w"} {
		if rest, ok := strings.CutPrefix(layout[i].Name, prefix); !isX || !ok || rest != letter || !fieldview.IsFloat(layout[i]) {
			return false
		}
	}
	return true
}
