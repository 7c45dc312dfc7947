package timeline

import (
	"math"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// farthest is the greatest time of a key, in seconds. Past it the ends hold anyway.
const farthest = 1e9

// clock is a reel's params.time. It is read before any track plays, in every
// step that uses it, so it is no state.
type clock struct {
	reel   *reel
	number *expr.Number
	ticks  float64
	broken bool // the expression gave NaN
}

func newClock(l *runtime.Loader, r *reel, source string) *clock {
	c := &clock{reel: r}
	l.Prepare(func() error {
		c.number = expr.Scalar(l, source, func(format string, args ...any) *fault.Error {
			return r.member.Errorf("params", 0, "params.time: "+format, args...)
		})
		return nil
	})
	// A span reads it, since On is left out of the step that reaches a window's start.
	once := runtime.Select(l, []scene.Row{0}, func(row scene.Row) scene.Row { return row }).Ungated()
	l.InRound(runtime.RoundClocks, func() {
		once.Each(runtime.Start, c.read)
		l.On(runtime.Start, c.check)
	})
	once.Each(runtime.Before, c.read)
	l.On(runtime.After, c.check)
	return c
}

func (c *clock) read(s *runtime.Span[scene.Row]) {
	if c.ticks, c.broken = 0, false; !c.reel.window.Contains(s.Play) {
		return
	}
	seconds := c.number.At(s.View)
	if c.broken = math.IsNaN(seconds); !c.broken {
		c.ticks = c.reel.rate.Ticks(scene.Seconds(min(max(seconds, -farthest), farthest)))
	}
}

func (c *clock) check(*runtime.Tick) error {
	if c.broken {
		return fault.New(fault.Run, "params.time of %s is NaN", c.reel.member.ID).Hintf("look for 0/0, or the root or logarithm of a negative number")
	}
	return nil
}
