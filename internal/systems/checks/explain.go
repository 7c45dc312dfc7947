package checks

import (
	"cmp"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// shownTerms is how many parts of a condition get their values. More would not be read.
const shownTerms = 12

// Explanation says what a failed check asked for, and what it found.
type Explanation struct {
	Require, At string
	For         scene.Seconds
	// Values are those of the condition's parts. They are nil until a world with the probe has reached the failure's tick.
	Values []TermValue

	failure *state.Failure
	object  scene.Row
}

// TermValue is the value of a part of a condition.
type TermValue struct {
	Text  string
	Type  expr.Type
	Value expr.Value
}

// Explain finds the row of a failed check. It returns nil if the failure is not from this system.
func Explain(b *scene.Bundle, failure *state.Failure) *Explanation {
	if failure.Kind != state.FailedCheck || failure.System != System().Name {
		return nil
	}
	object := scene.NoRow
	if m := b.Member(failure.Member); m != nil {
		if row, found := m.Row(failure.OID); found {
			object = row
		}
	}
	for _, m := range b.Members {
		if m.Role != failure.System {
			continue
		}
		rows, _ := scene.Table[row]("checks").Rows(m) // a table that cannot be read has no such check
		for _, r := range rows {
			if cmp.Or(r.Name, r.Require) == failure.Name {
				return &Explanation{Require: r.Require, At: r.At, For: r.For, failure: failure, object: object}
			}
		}
	}
	return nil
}

// Probe returns a system that fills in Values, right after the checks of the failure's tick. It has
// no state, so a scene plays with it as it does without.
func (e *Explanation) Probe() runtime.System {
	scope := expr.Scope{Unhashed: true, Observer: true, Errorf: func(format string, args ...any) *fault.Error { return fault.New(fault.Scene, format, args...) }}
	if e.object != scene.NoRow {
		scope.Objects = []scene.Row{e.object}
	}
	return runtime.System{Name: "failed_check_probe", Version: 1, Rank: System().Rank + 1, Load: func(l *runtime.Loader) error {
		var terms []expr.Term
		l.Prepare(func() error {
			terms = expr.Terms(l, scope, e.Require, shownTerms)
			return nil
		})
		read := func(t *runtime.Tick) error {
			if t.Tick != e.failure.Tick {
				return nil
			}
			e.Values = nil
			for _, term := range terms {
				e.Values = append(e.Values, TermValue{term.Text, term.Type, term.Eval(t.View, e.object)})
			}
			return nil
		}
		l.OnLast(runtime.Start, read)
		l.On(runtime.After, read)
		return nil
	}}
}
