package logs

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// timeColumn matches the name of a column of times, with or without a unit: time, time_us, timestamp [ns].
var timeColumn = regexp.MustCompile(`^#?(time|timestamp)[ _]?[\[(]?(s|sec|ms|us|µs|ns)?[\])]?$`)

// unitDigits gives each unit of time as a negative power of ten.
var unitDigits = map[string]int{"s": 0, "sec": 0, "ms": 3, "us": 6, "µs": 6, "ns": 9}

// times is when each row of a log was written. A log has ticks, nanoseconds or both.
type times struct {
	ticks []int64
	nanos []int64

	column   string // that nanos is from
	fromZero bool   // that column counts from the start of the run
	asNanos  bool   // its field holds nanos, because its own numbers would lose digits or are none
}

// readTimes reads the column tick, and the first of time and timestamp.
func (l *Log) readTimes(t *table.Table) (*times, error) {
	all, unit := &times{}, ""
	for _, kind := range []string{"time", "timestamp"} {
		for _, name := range t.Names() {
			if match := timeColumn.FindStringSubmatch(name); match != nil && match[1] == kind && all.column == "" {
				all.column, all.fromZero, unit = name, kind == "time", match[2]
			}
		}
	}
	if slices.Contains(t.Names(), "tick") {
		ticks, err := t.Integers(table.ColumnQuery{Name: "tick"})
		if err := requireAll(t, ticks, err); err != nil {
			return nil, err
		}
		all.ticks = ticks.Values
	}
	if all.column == "" {
		if all.ticks == nil {
			return nil, fault.New(fault.Scene, "expected a column tick, time or timestamp, found %s", listed(t.Names())).At(t.Name()).
				Hintf("rename the column that says when each row was written")
		}
		return all, nil
	}
	err := l.readNanos(t, all, unit)
	if all.ticks != nil { // the times then only suggest a rate, and are a column like any other if they cannot
		return all, nil
	}
	return all, err
}

func (l *Log) readNanos(t *table.Table, all *times, unit string) error {
	const fineSeconds = 1 << 22 // from here on, a float64 of seconds cannot tell nanoseconds apart
	digits, asNanos := unitDigits[unit], true
	if series, err := t.Series(all.column); err == nil && len(series) == 1 && !series[0].Temporal {
		typical := math.Abs(slices.Sorted(slices.Values(series[0].Floats))[t.Rows()/2])
		if unit == "" {
			digits = l.guessUnit(t, all, typical)
		}
		asNanos = typical >= fineSeconds*math.Pow10(digits) && (digits == 0 || !series[0].Integers)
	}
	nanos, err := t.Nanoseconds(all.column, digits)
	if err := requireAll(t, nanos, err); err != nil {
		return err
	}
	all.nanos, all.asNanos = nanos.Values, asNanos
	return nil
}

// guessUnit returns the unit of a typical time. It is seconds, unless only a smaller unit puts the
// time between the years 1973 and 5138.
func (l *Log) guessUnit(t *table.Table, all *times, typical float64) (digits int) {
	const latestSecond = 1e11
	for digits < 9 && typical >= latestSecond*math.Pow10(digits) {
		digits += 3
	}
	if unit := map[int]string{3: "ms", 6: "us"}[digits]; unit != "" && all.ticks == nil { // nanoseconds since a machine started are as large
		l.warn(fault.New(fault.Scene, "%s is too large for seconds, and is read as %s since 1970", all.column, unit).At(t.Name()).
			Hintf("give the column's name its unit, as in %s_%s or %[1]s_ns", all.column, unit))
	}
	return digits
}

// requireAll returns the error of a read, or else one for its first empty cell.
func requireAll(t *table.Table, cells table.Cells[int64], err error) error {
	if row := slices.Index(cells.Set, false); err == nil && row >= 0 {
		return fault.New(fault.Scene, "%s: expected when the row was written, found an empty cell", cells.Column).At(t.Places().At(row)).
			Hintf("fill it in, or remove the row")
	}
	return err
}

// listed returns the first few names, for a message.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
