package logs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	defaultRate scene.Rate = 60 // for a log that says nothing of time, as in a manifest
	// longestLead is the latest that a column named time may start and still be counted from 0.
	longestLead = time.Minute
)

// schedule gives each row of a log a tick.
type schedule struct {
	rate  scene.Rate
	order []int32 // the rows, by tick
	ticks []int64 // by row
}

func (s *schedule) lastTick() int64 { return s.ticks[s.order[len(s.order)-1]] }

// emptyTicks returns at least how many ticks have no row.
func (s *schedule) emptyTicks() int64 { return s.lastTick() + 1 - int64(len(s.order)) }

// sortedRows returns the rows in the order of their keys, and otherwise in the file's order.
func sortedRows(keys []int64) []int32 {
	rows := make([]int32, len(keys))
	for row := range rows {
		rows[row] = int32(row)
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	return rows
}

// since returns the nanoseconds or ticks from one time to a later one. Their difference may not fit an int64.
func since(earlier, later int64) float64 { return float64(uint64(later - earlier)) }

// nearestTick rounds a number of ticks, and keeps it in a range in which sums cannot overflow.
func nearestTick(ticks float64) int64 { return int64(math.Round(min(ticks, scene.MaxTicks))) }

func (l *Log) makeSchedule(t *table.Table, when *times, rate scene.Rate) error {
	s := &l.schedule
	s.ticks = make([]int64, t.Rows())
	switch {
	case when.ticks != nil:
		if err := l.followTicks(t, when); err != nil {
			return err
		}
	case rate != 0 && !t.Untimed():
		l.followRate(t, when, rate)
	default:
		l.followTimes(t, when, rate != 0)
	}
	s.rate = cmp.Or(rate, s.rate, defaultRate)
	if s.emptyTicks() <= maxEmptyTicks {
		return nil
	}
	after, widest := s.order[0], s.ticks[s.order[0]]
	for i, row := range s.order[1:] {
		if gap := s.ticks[row] - s.ticks[s.order[i]]; gap > widest {
			after, widest = row, gap
		}
	}
	return fault.New(fault.Limit, "more than the limit of %d ticks would have no row, and %d of them come before this one", maxEmptyTicks, widest-1).
		At(t.Places().At(int(after))).Hintf("check its time; for rows that are far apart, use a column time and no --rate")
}

// followTicks keeps the log's own ticks.
func (l *Log) followTicks(t *table.Table, when *times) error {
	s := &l.schedule
	s.order = sortedRows(when.ticks)
	origin := when.ticks[s.order[0]]
	if origin >= 0 && origin <= maxEmptyTicks/2 {
		origin = 0
	} else {
		l.warn(fault.New(fault.Scene, "the log starts at tick %d, which is tick 0 of the trace", origin).At(t.Name()).Hintf("the field tick has the log's own numbers"))
	}
	latest := slices.Repeat([]int32{-1}, len(l.oids))
	for _, row := range s.order {
		s.ticks[row] = nearestTick(since(origin, when.ticks[row]))
		object := l.objects[row]
		if other := latest[object]; other >= 0 && when.ticks[other] == when.ticks[row] {
			return fault.New(fault.Scene, "%s has a second row for tick %d; the first is at %s", l.oids[object], when.ticks[row], t.Places().At(int(other))).
				At(t.Places().At(int(row))).Hintf("if the rows are of several objects, name them in a column oid")
		}
		latest[object] = row
	}
	if when.nanos != nil {
		s.rate, _ = s.fitRate(when.nanos)
	}
	return nil
}

// origin returns the time of tick 0, given the earliest time.
func (when *times) origin(earliest int64) int64 {
	if when.fromZero && earliest >= 0 && earliest <= int64(longestLead) {
		return 0
	}
	return earliest
}

// followRate gives each row the tick nearest to its time, or else its object's next free one.
func (l *Log) followRate(t *table.Table, when *times, rate scene.Rate) {
	s := &l.schedule
	order := sortedRows(when.nanos)
	origin, free := when.origin(when.nanos[order[0]]), make([]int64, len(l.oids))
	var late []int32
	var longestDelay int64
	for _, row := range order {
		nearest := nearestTick(since(origin, when.nanos[row]) * rate.Hz() / float64(time.Second))
		s.ticks[row] = max(nearest, free[l.objects[row]])
		free[l.objects[row]] = s.ticks[row] + 1
		if s.ticks[row] > nearest {
			late = append(late, row)
			longestDelay = max(longestDelay, s.ticks[row]-nearest)
		}
	}
	s.order = sortedRows(s.ticks)
	if late != nil {
		l.warn(fault.New(fault.Scene, "at %s, this row falls on a tick that its object already has a row for; such rows (%d) are put up to %v later",
			rate.Label(), len(late), time.Duration(rate.Nanos(longestDelay)).Round(time.Microsecond)).
			At(t.Places().At(int(late[0]))).Hintf("no row is left out; to keep their times, raise --rate or leave it out"))
	}
}

// followTimes finds the ticks in the times themselves. Each row's tick depends only on the time since
// the tick before, so a clock that drifts or jitters neither skips nor repeats a tick.
func (l *Log) followTimes(t *table.Table, when *times, hasRate bool) {
	s := &l.schedule
	s.order = sortedRows(when.nanos)
	period := l.orderRepeats(t, when.nanos)
	l.countPeriods(when, period)
	if s.emptyTicks() > maxEmptyTicks {
		l.countPeriods(when, 0)
	}
	var worst time.Duration
	s.rate, worst = s.fitRate(when.nanos)
	if !hasRate && s.rate != 0 && worst > time.Duration(s.rate.Nanos(1)) {
		l.warn(fault.New(fault.Scene, "the rows are not evenly spaced, so at %s a tick's time is up to %v from its rows'", s.rate.Label(), worst.Round(time.Microsecond)).
			At(t.Name()).Hintf("the field %s has their own times; --rate HZ puts each row at the tick of its time", when.column))
	}
}

// orderRepeats moves each row that repeats its object's time behind the other rows of that time. It
// returns the usual time between an object's rows, or 0 if there is no such time.
func (l *Log) orderRepeats(t *table.Table, nanos []int64) (period float64) {
	s := &l.schedule
	latest, repeats := slices.Repeat([]int32{-1}, len(l.oids)), make([]int32, len(nanos))
	var intervals []float64
	for _, row := range s.order {
		before := latest[l.objects[row]]
		latest[l.objects[row]] = row
		switch {
		case before < 0:
		case nanos[before] == nanos[row]:
			repeats[row] = repeats[before] + 1
		default:
			intervals = append(intervals, since(nanos[before], nanos[row]))
		}
	}
	if row := slices.Index(repeats, 1); row >= 0 {
		l.warn(fault.New(fault.Scene, "%s has another row with this time; each such row gets a tick of its own", l.oids[l.objects[row]]).
			At(t.Places().At(row)).Hintf("if the rows are of several objects, name them in a column oid"))
		slices.SortStableFunc(s.order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(nanos[a], nanos[b]), cmp.Compare(repeats[a], repeats[b]))
		})
	}
	return usualInterval(intervals)
}

// usualInterval returns the commonest interval, if most are near a multiple of it, and otherwise 0.
func usualInterval(intervals []float64) float64 {
	const jitter = 0.1 // the part of the usual interval by which a regular log may miss it
	slices.Sort(intervals)
	var commonest []float64
	for lo, hi := 0, 0; hi < len(intervals); hi++ {
		for intervals[lo]*(1+2*jitter) < intervals[hi] {
			lo++
		}
		if hi+1-lo >= len(commonest) {
			commonest = intervals[lo : hi+1]
		}
	}
	if commonest == nil {
		return 0
	}
	usual, near := commonest[len(commonest)/2], 0
	for _, interval := range intervals {
		if periods := interval / usual; math.Abs(periods-max(math.Round(periods), 1)) <= jitter {
			near++
		}
	}
	if 2*near <= len(intervals) {
		return 0
	}
	return usual
}

// countPeriods starts a new tick for each period that passes, and whenever an object has a second row.
// With a period of 0, each new time starts one.
func (l *Log) countPeriods(when *times, period float64) {
	s := &l.schedule
	tick, started, free := int64(0), when.nanos[s.order[0]], make([]int64, len(l.oids))
	if period > 0 {
		tick = nearestTick(since(when.origin(started), started) / period)
	}
	for _, row := range s.order {
		next, elapsed := tick, since(started, when.nanos[row])
		switch {
		case period > 0:
			next = min(tick+nearestTick(elapsed/period), scene.MaxTicks)
		case elapsed > 0:
			next++
		}
		next = max(next, free[l.objects[row]])
		if next > tick {
			tick, started = next, when.nanos[row]
		}
		s.ticks[row], free[l.objects[row]] = tick, tick+1
	}
}

// fitRate returns the rate that makes the ticks last as long as the times do, or 0 if no time passes.
// It also returns how far a row's time is from its tick's at that rate, at most.
func (s *schedule) fitRate(nanos []int64) (_ scene.Rate, worst time.Duration) {
	first := s.order[0]
	last := s.order[slices.IndexFunc(s.order, func(row int32) bool { return s.ticks[row] == s.lastTick() })]
	ticks := float64(s.ticks[last] - s.ticks[first])
	if ticks == 0 || nanos[last] <= nanos[first] {
		return 0, 0
	}
	step, scatter := since(nanos[first], nanos[last])/ticks, float64(time.Microsecond)
	for _, row := range s.order {
		scatter = max(scatter, math.Abs(float64(nanos[row]-nanos[first])-float64(step*float64(s.ticks[row]-s.ticks[first]))))
	}
	worst = time.Duration(min(scatter, 1<<62))
	// A whole rate is preferred if the times cannot tell it from the step.
	hz := math.Round(float64(time.Second) / step)
	if hz >= 1 && hz <= scene.MaxRate && math.Abs(float64(time.Second)/hz-step)*ticks <= 2*scatter {
		return scene.Rate(hz), worst
	}
	if step < float64(time.Second/scene.MaxRate) {
		return scene.MaxRate, worst
	}
	return scene.RateOfStep(time.Duration(math.Round(min(step, float64(time.Hour))))), worst
}
