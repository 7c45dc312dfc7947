// Package checks evaluates a scene's assertions, and fails the run when one does not hold.
//
// Adding a check never changes a state_hash. A check declares no action, its random numbers are
// stateless, and its history is kept in an unhashed field.
package checks

import (
	"cmp"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// The values of the column at, which says when a condition must hold.
const (
	always = "always"
	atEnd  = "end"
	ever   = "ever"
)

// seed makes the random numbers of checks independent of those of other systems.
const seed = 700

type row struct {
	Name    string        `lsd:"name"` // by default the condition
	Objects string        `lsd:"objects" alias:"object oid"`
	Require string        `lsd:"require,required"`
	At      string        `lsd:"at" default:"always" choices:"always end ever"`
	For     scene.Seconds `lsd:"for" min:"0" max:"1e9" unit:"s"`
}

type system struct {
	checks    []*check
	histories runtime.Table[history]
	size      int
}

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("checks")
	return runtime.System{
		Name: "checks", Version: 1, Rank: 700, Ports: []scene.Port{port},
		Description: "fails the run when a condition does not hold",
		Load: func(l *runtime.Loader) error {
			s := &system{histories: runtime.NewTable[history](l, "memory", runtime.Unhashed(), runtime.Tags(`lsd:",hidden"`))}
			l.Prepare(func() error { return s.prepare(l, port) })
			l.OnLast(runtime.Start, s.step)
			l.On(runtime.After, s.step)
			l.OnEnd(s.end)
			l.OnSpawn(s.endStreaks)
			return nil
		},
	}
}

func (s *system) prepare(l *runtime.Loader, port scene.TablePort[row]) error {
	names := uniquenames.New(port.Name(), "check")
	for _, m := range l.Members() {
		rows, err := port.Rows(m)
		l.Fail(err)
		for i, r := range rows {
			errorf := func(format string, args ...any) *fault.Error { return m.Errorf(port.Name(), i, format, args...) }
			if clash := names.CheckUnique(r.Name, m, i); clash != nil && r.Name != "" {
				l.Fail(clash)
			}
			names.Add(r.Name, m, i)
			s.add(l, m, r, errorf)
		}
	}
	return nil
}

func (s *system) add(l *runtime.Loader, m *scene.Member, r row, errorf func(string, ...any) *fault.Error) {
	objects, err := expr.Objects(l.Bundle(), r.Objects, errorf)
	if r.At == ever && r.For != 0 {
		err = errorf("for has no meaning with `at: ever`").Hintf("for is how long a condition may be false; to ask that it be true for a time, count that in a variable")
	}
	if err != nil {
		l.Fail(err)
		return
	}
	scope := expr.Scope{Objects: objects, Seed: expr.Seed(seed, uint64(len(s.checks))), Unhashed: true, Observer: true, Errorf: errorf}
	c := &check{name: cmp.Or(r.Name, r.Require), member: m, at: r.At, objects: objects, graceTicks: int64(math.Ceil(l.Bundle().Rate.Ticks(r.For)))}
	c.require = expr.Compile(l, scope, "require", r.Require, expr.Bool)
	if c.require == nil {
		return
	}
	c.makeJobs()
	c.lo = s.size
	if c.at != always || c.graceTicks > 0 { // otherwise the check fails at once, and needs no history
		s.size += len(c.objects)
	}
	c.hi = s.size
	s.checks = append(s.checks, c)
}

func (s *system) step(t *runtime.Tick) error {
	if s.histories.Len() != s.size {
		s.histories.Resize(t, s.size)
	}
	for _, c := range s.checks {
		if !t.Active(c.member) {
			continue
		}
		var histories []history
		if c.hi > c.lo {
			histories = s.histories.Write(t, c.lo, c.hi)
		}
		if i := c.run(t, histories); i >= 0 {
			t.FailCheck(c.name, c.objects[i])
		}
	}
	return nil
}

// endStreaks lets each condition be false for its whole time again, for a copy that has been spawned.
func (s *system) endStreaks(t *runtime.Tick, objects []scene.Row) {
	for _, c := range s.checks {
		if c.hi == c.lo || c.hi > s.histories.Len() {
			continue
		}
		for _, object := range objects {
			if i, found := slices.BinarySearch(c.objects, object); found {
				s.histories.Write(t, c.lo+i, c.lo+i+1)[0].Streak = 0
			}
		}
	}
}

// end returns the name and the object of the first check that fails at the end of the run, or "".
func (s *system) end(*runtime.View) (string, scene.Row) {
	histories := s.histories.Read()
	for _, c := range s.checks {
		if c.at == always || c.hi > len(histories) {
			continue
		}
		if i := c.firstFailureAtEnd(histories[c.lo:c.hi]); i >= 0 {
			return c.name, c.objects[i]
		}
	}
	return "", scene.NoRow
}
