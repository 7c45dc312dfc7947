package literal

import (
	"errors"
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/lsd/lsd/pkg/fault"
)

// Seconds parses a number of seconds or a duration: "2.5s", "1h 30min",
// "00:01:30.5", pandas' "0 days 00:00:01.5" or ISO 8601's "PT1.5S".
func Seconds(s string, separators Separators) (float64, error) {
	if IsNumber(s) {
		return Number(s, separators)
	}
	d, err := duration(s, separators)
	if err != nil {
		return 0, err
	}
	v := d.Float()
	if math.IsInf(v, 0) {
		return 0, NotFinite(Quote(s))
	}
	return v, nil
}

func notDuration(s string) error {
	return Expected("seconds or a duration", Quote(s)).
		Hintf("write seconds as a number, or a duration such as 2.5s, 150ms, 1h30m or 00:01:30")
}

func duration(s string, separators Separators) (Decimal, error) {
	sign, rest := cutSign(strings.ToLower(s))
	if iso, ok := strings.CutPrefix(rest, "p"); ok {
		date, clock, _ := strings.Cut(iso, "t")
		if strings.Contains(date, "m") { // months, not minutes
			return Decimal{}, notDuration(s)
		}
		rest = date + clock
	}
	if rest == "" || len(rest) > maxDigits {
		return Decimal{}, notDuration(s)
	}
	total := Scaled(0, 0)
	for rest != "" {
		tail := strings.TrimLeft(rest, "0123456789.,")
		amount := rest[:len(rest)-len(tail)]
		if strings.HasPrefix(tail, ":") {
			clock, ok := clockTime(rest)
			// "-1 day, 23:59:59" is a negative day plus a positive time.
			if !ok || sign != "" && total.coefficient.Sign() != 0 {
				return Decimal{}, notDuration(s)
			}
			total = total.add(clock)
			break
		}
		tail = strings.TrimLeftFunc(tail, unicode.IsSpace)
		rest = strings.TrimLeftFunc(tail, unicode.IsLetter)
		unit, ok := unitOf(tail[:len(tail)-len(rest)])
		if !ok || !IsNumber(amount) {
			return Decimal{}, notDuration(s)
		}
		count, err := Exact(amount, separators)
		if err != nil {
			return Decimal{}, err
		}
		total = total.add(count.mul(unit))
		rest = strings.TrimLeft(rest, ", ")
	}
	if sign != "" {
		total = Scaled(0, 0).Sub(total)
	}
	return total, nil
}

func unitOf(name string) (Decimal, bool) {
	switch name {
	case "ns":
		return Scaled(1, 9), true
	case "us", "µs", "μs":
		return Scaled(1, 6), true
	case "ms":
		return Scaled(1, 3), true
	case "s", "sec", "secs", "second", "seconds":
		return Scaled(1, 0), true
	case "m", "min", "mins", "minute", "minutes":
		return Scaled(60, 0), true
	case "h", "hr", "hour", "hours":
		return Scaled(3600, 0), true
	case "d", "day", "days":
		return Scaled(86400, 0), true
	}
	return Decimal{}, false
}

// clockTime parses h:mm:ss.fff. It refuses 1:30, which may be hours or minutes.
func clockTime(s string) (Decimal, bool) {
	fields := strings.Split(strings.Replace(s, ",", ".", 1), ":")
	if len(fields) != 3 || !AllDigits(fields[0]) || !AllDigits(fields[1]) || leadingDigits(fields[2]) == 0 {
		return Decimal{}, false
	}
	total, sixty := Scaled(0, 0), Scaled(60, 0)
	for i, field := range fields {
		d, err := Exact(field, Separators{})
		if err != nil || i > 0 && !d.Less(sixty) {
			return Decimal{}, false
		}
		total = total.mul(sixty).add(d)
	}
	return total, true
}

// Clock is what an instant is counted from. Instants on different clocks
// cannot be subtracted.
type Clock string

// The clocks, as named in messages.
const (
	Elapsed Clock = "a number of seconds"
	Zoned   Clock = "a date with a time zone"
	Local   Clock = "a date without a time zone"
)

// latestSecond separates timestamps in seconds from those in smaller units. Counted from
// 1970, it is the year 5138 in seconds, and 1973 in milliseconds.
const latestSecond = 1e11

// ErrSmallUnit is in the chain of the fault for an instant that is too large to be in seconds.
var ErrSmallUnit = errors.New("looks like milliseconds, microseconds or nanoseconds since 1970")

// Instant parses an ISO 8601 date and time, a number of seconds or a duration.
func Instant(s string, separators Separators) (Decimal, Clock, error) {
	if IsNumber(s) {
		d, err := Exact(s, separators)
		if err == nil && !d.Less(Scaled(latestSecond, 0)) {
			err = fault.New(fault.Scene, "expected seconds, found %s, which %w", Quote(s), ErrSmallUnit).
				Hintf("write ISO 8601 dates (in pandas, date_format='iso'), seconds, or the unit after each number, as in 1500ms")
		}
		return d, Elapsed, err
	}
	if t, clock, ok := date(s); ok {
		return Scaled(t.Unix(), 0).add(Scaled(int64(t.Nanosecond()), 9)), clock, nil
	}
	if d, err := duration(s, separators); err == nil {
		return d, Elapsed, nil
	}
	return Decimal{}, "", Expected("seconds or an ISO 8601 date and time", Quote(s)).
		Hintf("write a number, or a time such as 2024-05-31T12:00:00.25Z")
}

func date(s string) (time.Time, Clock, bool) {
	const day = len(time.DateOnly)
	if len(s) < day || leadingDigits(s) != 4 {
		return time.Time{}, "", false
	}
	text := strings.ReplaceAll(s[:day], "/", "-")
	if len(s) > day {
		if s[day] != ' ' && s[day] != 'T' && s[day] != 't' {
			return time.Time{}, "", false
		}
		text += "T" + strings.Replace(strings.ReplaceAll(strings.ToUpper(s[day+1:]), " ", ""), "UTC", "Z", 1)
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(layout+zone, text); err == nil {
				if zone == "" {
					return t, Local, true
				}
				return t, Zoned, true
			}
		}
	}
	return time.Time{}, "", false
}
