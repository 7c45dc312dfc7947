package scene

import (
	"math"
	"math/bits"
	"strconv"
	"time"
)

// Limits of the tick rate and the tick count.
const (
	MaxRate  = 100_000 // keeps ticks ten times further apart than the tolerance of a time
	MaxTicks = 1 << 42 // 500 days at MaxRate; keeps a time in microseconds in an int64 at any whole rate

	minStep = time.Second / MaxRate
	maxStep = min(time.Hour, math.MaxInt) // a Rate holds it, in nanoseconds
)

// tolerance is how near a time must be to a tick to be that tick.
const tolerance = time.Microsecond

// Rate says how long a tick is. A positive Rate is a whole number of ticks per second. A negative one
// comes from [RateOfStep], and stands for a step that is no whole part of a second. So use the
// methods, such as [Rate.Hz] and [Rate.Seconds], and never calculate with the number itself.
type Rate int

// RateOfStep returns the rate at which a tick lasts step, or 0 if step is not from 10 µs to an hour.
// A step that divides a second gives the whole rate, so that each length of a tick has one Rate.
func RateOfStep(step time.Duration) Rate {
	switch {
	case step < minStep || step > maxStep:
		return 0
	case time.Second%step == 0:
		return Rate(time.Second / step)
	}
	return Rate(-step)
}

// Valid reports whether the rate is from 1 to [MaxRate], or is a result of [RateOfStep] other than 0.
func (r Rate) Valid() bool { return r >= 1 && r <= MaxRate || r < 0 && RateOfStep(r.Step()) == r }

// Step returns the length of a tick if that is no whole part of a second, and otherwise 0.
func (r Rate) Step() time.Duration { return -time.Duration(min(r, 0)) }

// fraction returns the rate exactly: that many ticks take that many nanoseconds.
func (r Rate) fraction() (ticks, nanos uint64) {
	if r < 0 {
		return 1, uint64(r.Step())
	}
	return uint64(r), uint64(time.Second)
}

// Hz returns the number of ticks in a second.
func (r Rate) Hz() float64 {
	if r < 0 {
		return float64(time.Second) / float64(r.Step())
	}
	return float64(r)
}

// Label returns the rate as a report shows it: "60 Hz", or "15ms a tick".
func (r Rate) Label() string {
	if r < 0 {
		return r.Step().String() + " a tick"
	}
	return strconv.Itoa(int(r)) + " Hz"
}

// Seconds returns the time that a number of ticks take.
func (r Rate) Seconds(ticks int64) float64 {
	if r < 0 {
		return float64(ticks) * float64(r.Step()) / float64(time.Second)
	}
	return float64(ticks) / float64(r)
}

// Micros returns [Rate.Seconds] in microseconds, rounded down. It saturates after 292,000 years.
func (r Rate) Micros(ticks int64) int64 { return r.inUnits(ticks, time.Microsecond) }

// Nanos returns [Rate.Seconds] in nanoseconds, rounded down. It saturates after 292 years.
func (r Rate) Nanos(ticks int64) int64 { return r.inUnits(ticks, time.Nanosecond) }

func (r Rate) inUnits(ticks int64, unit time.Duration) int64 {
	count, nanos := r.fraction()
	if ticks < 0 {
		return -mulDiv(uint64(-ticks), nanos, 0, count*uint64(unit))
	}
	return mulDiv(uint64(ticks), nanos, 0, count*uint64(unit))
}

// Floor returns the last tick that is not after d.
func (r Rate) Floor(d time.Duration) int64 {
	ticks, nanos := r.fraction()
	return mulDiv(uint64(max(d, 0))+uint64(tolerance), ticks, 0, nanos)
}

// Ceil returns the first tick that is not before d.
func (r Rate) Ceil(d time.Duration) int64 {
	ticks, nanos := r.fraction()
	return mulDiv(uint64(max(d, tolerance)-tolerance), ticks, nanos-1, nanos)
}

// mulDiv returns ⌊(a × b + bias) / divisor⌋ exactly, or the largest int64 if that is less.
func mulDiv(a, b, bias, divisor uint64) int64 {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, bias, 0)
	if hi+carry >= divisor {
		return math.MaxInt64
	}
	quotient, _ := bits.Div64(hi+carry, lo, divisor)
	return int64(min(quotient, math.MaxInt64))
}

// Ticks returns a time in ticks: a whole number where it is within 1 µs of a
// tick, and a fraction otherwise.
func (r Rate) Ticks(s Seconds) float64 {
	const toleranceSeconds = 1.0005e-6 // the tolerance to the nearest nanosecond, as Floor and Ceil take it
	ticks := float64(float64(s) * r.Hz())
	whole := math.Round(ticks)
	if math.Abs(ticks-whole) <= r.Hz()*toleranceSeconds {
		return whole
	}
	return ticks
}
