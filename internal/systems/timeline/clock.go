package timeline

import (
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// clock is a reel's params.time. It is read before any track plays, in every
// step that uses it, so it is no state.
type clock struct {
	sequence   *sequence
	expression *playhead.TimeExpr
	ticks      float64
	readAt     int64 // the tick of the last reading, or −1 if that was before a restore
	err        error // of the last reading
}

func newClock(l *runtime.Loader, seq *sequence, source string) *clock {
	c := &clock{sequence: seq, expression: playhead.NewTimeExpr(l, seq.member, source)}
	// A span reads it, since On is left out of the step that reaches a window's start.
	once := runtime.Select(l, []scene.Row{0}, func(row scene.Row) scene.Row { return row }).Ungated()
	l.InRound(runtime.RoundClocks, func() {
		once.Each(runtime.Start, c.read)
		l.On(runtime.Start, c.check)
	})
	once.Each(runtime.Before, c.read)
	l.On(runtime.After, c.check)
	l.On(runtime.Reconstruct, func(*runtime.Tick) error {
		c.readAt = -1
		return nil
	})
	return c
}

func (c *clock) read(s *runtime.Span[scene.Row]) {
	if c.ticks, c.readAt, c.err = 0, s.Tick, nil; c.sequence.window.Contains(s.Play) {
		seconds, err := c.expression.Seconds(s.View)
		c.ticks, c.err = c.sequence.rate.Ticks(scene.Seconds(seconds)), err
	}
}

func (c *clock) check(*runtime.Tick) error { return c.err }
