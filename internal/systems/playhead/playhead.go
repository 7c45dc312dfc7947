// Package playhead has the rules about time that the timeline and animation systems share: when a key
// counts as reached, how a loop wraps, where a track jumps, and how params.time is evaluated. It keeps
// no state.
package playhead

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// timeLimit is the latest time that a timeline's key may have, in seconds. It is finite in ticks at any rate.
const timeLimit = 1e9

// Tolerance returns one microsecond, in ticks. A key that is at most this far ahead counts as reached.
func Tolerance(rate scene.Rate) float64 { return rate.Hz() / 1e6 }

// Wrap returns the time within the current loop. All times are in ticks.
func Wrap(ticks, period float64, rate scene.Rate) float64 {
	return max(ticks-float64(loopCount(ticks, period, rate)*period), 0)
}

func loopCount(ticks, period float64, rate scene.Rate) float64 {
	return math.Floor((ticks + Tolerance(rate)) / period)
}

// TimeExpr is a member's params.time: an expression that gives its playback time in seconds.
type TimeExpr struct {
	member  *scene.Member
	program *expr.Program
}

// NewTimeExpr returns a member's params.time. It is compiled later, once all systems have loaded.
func NewTimeExpr(l *runtime.Loader, m *scene.Member, source string) *TimeExpr {
	e := &TimeExpr{member: m}
	l.Prepare(func() error {
		seed := expr.Seed(uint64(slices.Index(l.Members(), m)))
		for _, c := range m.Role {
			seed = expr.Seed(seed, uint64(c))
		}
		errorf := func(format string, args ...any) *fault.Error { return m.Errorf("params", 0, format, args...) }
		e.program = expr.Compile(l, expr.Scope{Seed: seed, Errorf: errorf}, "params.time", source, expr.Number)
		return nil
	})
	return e
}

// Seconds evaluates the expression on the current state. If the result is not finite, it returns 0 and
// an error that ends the run. It is not safe for concurrent use.
func (e *TimeExpr) Seconds(v *runtime.View) (float64, error) {
	seconds := e.program.Eval(v, scene.NoRow)[0]
	if math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return 0, fault.New(fault.Run, "params.time of %s is not a finite number", e.member.ID).
			Hintf("look for a division by 0, or the root or logarithm of a negative number")
	}
	return min(max(seconds, -timeLimit), timeLimit), nil
}
