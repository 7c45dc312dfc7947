package animation

import (
	"math"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// clock tells a member's time in its clip, in ticks.
type clock struct {
	member *scene.Member
	window scene.Interval
	rate   scene.Rate
	length float64 // of the clip
	speed  float64
	loop   bool
	driven bool         // by an expression
	time   *expr.Number // which is this
}

func newClock(l *runtime.Loader, m *scene.Member, p params, seconds float64) *clock {
	rate := l.Bundle().Rate
	c := &clock{member: m, window: m.Window.Ticks(rate), rate: rate, length: keyTicks(seconds, rate), speed: p.Speed, driven: p.Time != ""}
	c.loop = p.Loop && c.length > slack(rate)
	switch {
	case c.driven && p.Speed != 1:
		l.Fail(paramError(m, "params.speed", "a clip whose time is an expression has no speed").Hintf("multiply the expression instead"))
	case c.driven:
		l.Prepare(func() error {
			c.time = expr.Scalar(l, p.Time, func(format string, args ...any) *fault.Error { return paramError(m, "params.time", format, args...) })
			return nil
		})
	case !c.loop && c.speed != 0:
		ticks := min(math.Ceil(max(c.length-slack(rate), 0)/math.Abs(c.speed)), scene.MaxTicks)
		l.Lasts(min(c.window.Start+int64(ticks), c.window.End, scene.MaxTicks))
	}
	return c
}

// slack returns a microsecond, in ticks.
func slack(rate scene.Rate) float64 { return float64(rate) / 1e6 }

// keyTicks returns a key's time in ticks. It is a whole tick within a microsecond
// of one, or within the rounding of the float32 that the file holds it in, which
// is more from 17 s on.
func keyTicks(seconds float64, rate scene.Rate) float64 {
	ticks := float64(seconds * float64(rate))
	if whole := math.Round(ticks); math.Abs(ticks-whole) <= max(slack(rate), math.Abs(ticks)/(1<<24)) {
		return whole
	}
	return ticks
}

// now returns the time at the tick that is being made. Before its window, a clip waits at its start.
func (c *clock) now(t *runtime.Tick) (float64, error) {
	var ticks float64
	if c.driven {
		if t.Play < c.window.Start {
			return 0, nil
		}
		seconds := c.time.Eval(t)
		if ticks = float64(seconds * float64(c.rate)); math.IsNaN(ticks) || math.IsInf(ticks, 0) {
			return 0, fault.New(fault.Run, "params.time of %s is not a finite number", c.member.ID).
				Hintf("look for a division by 0, or the root or logarithm of a negative number")
		}
	} else if ticks = float64(float64(max(t.Play-c.window.Start, 0)) * c.speed); c.speed < 0 {
		ticks += c.length
	}
	if c.loop {
		ticks = max(ticks-float64(math.Floor((ticks+slack(c.rate))/c.length)*c.length), 0)
	}
	return ticks, nil
}
