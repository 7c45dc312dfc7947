package timeline

import (
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// clock caches the value of a sequence's params.time. It is evaluated anew in every step, before any
// track plays, so it is not state and needs no capturing.
type clock struct {
	sequence   *sequence
	expression *playhead.TimeExpr
	ticks      float64
	readAt     int64 // the tick of the last evaluation, or −1 after a restore
	err        error // from the last evaluation
}

func newClock(l *runtime.Loader, seq *sequence, source string) *clock {
	c := &clock{sequence: seq, expression: playhead.NewTimeExpr(l, seq.member, source)}
	// The clock is evaluated through Each on a dummy set of one row. A callback of On would be skipped in
	// the step that reaches the start of the window. Each cannot return an error, so check returns it
	// later.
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
	c.ticks, c.err = 0, nil
	c.readAt = s.Tick
	if c.sequence.window.Contains(s.Play) {
		seconds, err := c.expression.Seconds(s.View)
		c.ticks, c.err = c.sequence.rate.Ticks(scene.Seconds(seconds)), err
	}
}

func (c *clock) check(*runtime.Tick) error { return c.err }
