package scene

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lsd/lsd/pkg/fault"
)

// Seconds is a time. As a field of a row struct it is read from a number of
// seconds, a duration, or text such as "150ms".
type Seconds float64

// Moment is a time argument: a tick ("120") or a duration from tick 0 ("2.5s").
// The zero value is unset, which is not the same as tick 0.
type Moment struct {
	text     string
	tick     int64
	duration time.Duration
}

// Tick returns the moment of a tick.
func Tick(tick int64) Moment { return Moment{text: strconv.FormatInt(tick, 10), tick: tick} }

// ParseMoment reads a time argument.
func ParseMoment(text string) (Moment, error) {
	text = strings.TrimSpace(text)
	tick, tickErr := strconv.ParseInt(text, 10, 64)
	d, durationErr := time.ParseDuration(joinUnits(text))
	switch {
	case tickErr == nil && tick > MaxTicks:
		return Moment{}, fault.New(fault.Limit, "tick %d is past the limit of %d", tick, int64(MaxTicks)).Hintf("a whole number is a tick; a duration has a unit")
	case tickErr == nil && tick >= 0:
		return Tick(tick), nil
	case durationErr == nil && d >= 0:
		return Moment{text: text, duration: d}, nil
	}
	return Moment{}, fault.New(fault.Usage, "expected a tick or a duration, not below 0, found %q", text).
		Hintf("a whole number is a tick (120); a duration has a unit (2.5s, 150ms, 1h)")
}

// joinUnits removes the spaces round a duration's units, and leaves any inside a number.
func joinUnits(text string) string {
	const numeric = "0123456789."
	joined := ""
	for word := range strings.FieldsSeq(text) {
		if joined != "" && strings.Contains(numeric, joined[len(joined)-1:]) && strings.Contains(numeric, word[:1]) {
			joined += " "
		}
		joined += word
	}
	return joined
}

// IsSet reports whether the moment holds a time.
func (m Moment) IsSet() bool { return m.text != "" }

// Floor returns the last tick that is not after the moment.
func (m Moment) Floor(r Rate) int64 { return min(m.tick+r.Floor(m.duration), MaxTicks) }

// Ceil returns the first tick that is not before the moment.
func (m Moment) Ceil(r Rate) int64 { return min(m.tick+r.Ceil(m.duration), MaxTicks) }

// String returns the moment as [ParseMoment] reads it, or "" for none.
func (m Moment) String() string { return m.text }

// MarshalText returns [Moment.String].
func (m Moment) MarshalText() ([]byte, error) { return []byte(m.text), nil }

// UnmarshalText reads what [Moment.MarshalText] wrote.
func (m *Moment) UnmarshalText(text []byte) (err error) {
	*m = Moment{}
	if len(text) > 0 {
		*m, err = ParseMoment(string(text))
	}
	return err
}

// Window is the range of play time, [Start, End), in which a member is active. Either end
// may be unset.
type Window struct {
	Start Moment `json:"start,omitzero"`
	End   Moment `json:"end,omitzero"`
}

// Interval is a half-open range of play ticks.
type Interval struct{ Start, End int64 }

// Ticks returns the play ticks inside the window.
func (w Window) Ticks(r Rate) Interval {
	ticks := Interval{Start: w.Start.Ceil(r), End: math.MaxInt64}
	if w.End.IsSet() {
		ticks.End = w.End.Ceil(r)
	}
	return ticks
}

// Contains reports whether a play tick is inside the interval.
func (i Interval) Contains(play int64) bool { return i.Start <= play && play < i.End }
