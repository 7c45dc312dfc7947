package replay

import (
	"cmp"
	"errors"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

// Closing says that a program ends its run at another tick than it did in the trace. The two runs
// agree up to the earlier of the two.
type Closing struct {
	Expected int64 `json:"expected"` // the trace's last tick
	// Actual is the tick at which the program closes now. It is nil if the program plays on past
	// the trace's end.
	Actual *int64 `json:"actual"`
}

// closingDivergence returns the divergence of a world whose program has just closed before the
// trace's end, or has played past it.
func (c *checker) closingDivergence() *Divergence {
	closing := &Closing{Expected: c.reader.Ending().Tick}
	if tick := c.world.Tick(); tick < closing.Expected {
		closing.Actual = &tick
	}
	d := newDivergence(min(c.world.Tick(), closing.Expected) + 1)
	d.Closing = closing
	for _, p := range c.world.Programs() {
		if p.Closed || closing.Actual == nil {
			d.Systems = append(d.Systems, p.Name)
		}
	}
	return d
}

// endsDifferently reports whether the runs have the same state, and differ only in how they end.
func (d *Divergence) endsDifferently() bool { return d.Unmet != nil || d.Closing != nil }

// closedByProgram reports whether a trace ends because a program closed. Such a trace has reached
// its end, and yet has the input of one more step: the one that the program did not take. A replay
// needs that input, because it may be why the program closed.
func closedByProgram(r *trace.Reader) bool {
	ending := r.Ending()
	if !r.Header().Bundle.HasProgram() || ending.Outcome != trace.Complete && (ending.Failure == nil || !ending.Failure.AtEnd) {
		return false
	}
	return endsWithInput(r)
}

// endsWithInput reports whether a trace has the input of the step from its last tick.
func endsWithInput(r *trace.Reader) bool {
	cursor, err := cursorAt(r, r.Ending().Tick)
	return err == nil && cursor.Record().Stepped // whoever plays the trace that far reports the damage
}

// ignoreClosing returns nil in place of the error that says that a program has closed.
func ignoreClosing(err error) error {
	if errors.Is(err, runtime.ErrEnded) {
		return nil
	}
	return err
}

// OpenEnded reports whether the run has no length, and lasts until a program closes. Its Ticks are
// then [scene.MaxTicks].
func (r *Run) OpenEnded() bool { return r.Ticks == scene.MaxTicks && r.World.Bundle().HasProgram() }

// closedProgram returns the name of a program that has closed, or "".
func closedProgram(w *runtime.World) string {
	for _, p := range w.Programs() {
		if p.Closed {
			return p.Name
		}
	}
	return ""
}

// diffClosing compares two worlds that were given the same step. It returns a divergence if a program
// closed in only one of them.
func diffClosing(expected, actual *runtime.World) *Divergence {
	a, b := closedProgram(expected), closedProgram(actual)
	if (a == "") == (b == "") {
		return nil
	}
	last := expected.Tick()
	d := newDivergence(last + 1)
	d.Closing = &Closing{Expected: last}
	if b != "" {
		d.Tick, d.Closing.Actual = last, new(last-1)
	}
	d.Systems = []string{cmp.Or(a, b)}
	return d
}
