package animation

import (
	"math"

	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// clock converts play time to the time in a member's clip. Both are in ticks.
type clock struct {
	member *scene.Member
	window scene.Interval
	rate   scene.Rate
	length float64 // of the clip, in ticks
	speed  float64
	loop   bool
	driven bool               // an expression gives the time
	time   *playhead.TimeExpr // that expression; nil unless driven
}

func newClock(l *runtime.Loader, m *scene.Member, p params, seconds float64) *clock {
	rate := l.Bundle().Rate
	c := &clock{member: m, window: m.Window.Ticks(rate), rate: rate, length: keyTicks(seconds, rate), speed: p.Speed, driven: p.Time != ""}
	c.loop = p.Loop && c.length > playhead.Tolerance(rate)
	switch {
	case c.driven && p.Speed != 1:
		l.Fail(m.Errorf("params", 0, "params.speed: a clip whose time is an expression has no speed").Hintf("multiply the expression instead"))
	case c.driven:
		c.time = playhead.NewTimeExpr(l, m, p.Time)
	case !c.loop && c.speed != 0:
		ticks := min(math.Ceil(max(c.length-playhead.Tolerance(rate), 0)/math.Abs(c.speed)), scene.MaxTicks)
		l.Lasts(min(c.window.Start+int64(ticks), c.window.End, scene.MaxTicks))
	}
	return c
}

// keyTicks converts a keyframe's time to ticks, and snaps it to a whole tick if it is close to one.
// Close means within a microsecond, or within the rounding error of the float32 that glTF stores,
// which is the larger from 17 s on.
func keyTicks(seconds float64, rate scene.Rate) float64 {
	ticks := float64(seconds * rate.Hz())
	if whole := math.Round(ticks); math.Abs(ticks-whole) <= max(playhead.Tolerance(rate), math.Abs(ticks)/(1<<24)) {
		return whole
	}
	return ticks
}

// elapsed returns the clip's time at the current tick, before it is wrapped for looping. Until the
// member's window opens, the clip stays at its start.
func (c *clock) elapsed(t *runtime.Tick) (float64, error) {
	var ticks float64
	if c.driven {
		if t.Play < c.window.Start {
			return 0, nil
		}
		seconds, err := c.time.Seconds(t.View)
		if err != nil {
			return 0, err
		}
		ticks = float64(seconds * c.rate.Hz())
	} else {
		ticks = float64(float64(max(t.Play-c.window.Start, 0)) * c.speed)
		if c.speed < 0 { // a reversed clip starts at its end
			ticks += c.length
		}
	}
	return ticks, nil
}

// clipTime wraps an elapsed time into the clip, if the clip loops.
func (c *clock) clipTime(elapsed float64) float64 {
	if c.loop {
		return playhead.Wrap(elapsed, c.length, c.rate)
	}
	return elapsed
}
