// Package kernels sets objects' properties and variables from expressions.
//
// Rows run in the order of their members and files. Each is a step of its own:
// it reads the state as the rows above left it, and none of its own writes.
package kernels

import (
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const name = "kernels"

type row struct {
	Objects string `lsd:"objects" alias:"object oid"`
	Set     string `lsd:"set,required"`
	To      string `lsd:"to,required,formula"`
	When    string `lsd:"when"`
}

type variableRow struct {
	Name    string `lsd:"name,required"`
	Objects string `lsd:"objects" alias:"object oid"` // that each have one; empty for one in all
	Value   string `lsd:"value,formula" default:"0"`  // at tick 0
}

type params struct {
	Seed int64 `lsd:"seed" label:"Seed of random()"`
}

// The streams of random numbers in one row.
const (
	streamValue = iota
	streamTo
	streamWhen
)

// System returns version 1.
func System() runtime.System {
	kernels, variables, settings := scene.Table[row](name), scene.Table[variableRow]("variables"), scene.Params[params]()
	return runtime.System{
		Name: name, Version: 1, Rank: 400, Ports: []scene.Port{kernels, variables}, Params: settings,
		Description: "sets properties and variables from expressions, row by row",
		Load: func(l *runtime.Loader) error {
			s := &system{l: l}
			if eachRow(l, variables, settings, s.declare) {
				eachRow(l, kernels, settings, s.add)
			}
			return nil
		},
	}
}

type system struct {
	l         *runtime.Loader
	variables []variable
}

// site is one row of a table, and the objects that it is about.
type sourceRow struct {
	member  *scene.Member
	port    string
	row     int
	seed    uint64
	objects []scene.Row
}

func (s *sourceRow) errorf(format string, args ...any) *fault.Error {
	return s.member.Errorf(s.port, s.row, format, args...)
}

func (s *sourceRow) match(l *runtime.Loader, glob string) (err *fault.Error) {
	s.objects, err = expr.Objects(l.Bundle(), glob, s.errorf)
	return err
}

func (s *sourceRow) scope(stream uint64) expr.Scope {
	return expr.Scope{Objects: s.objects, Seed: expr.Seed(s.seed, stream), Errorf: s.errorf}
}

// eachRow calls fn for each row of a port, and reports whether all returned true.
func eachRow[T any](l *runtime.Loader, port scene.TablePort[T], settings scene.Parameters[params], fn func(*sourceRow, T) bool) bool {
	good := true
	for n, m := range l.Members() {
		rows, err := port.Rows(m)
		l.Fail(err)
		p, err := settings.Of(m)
		l.Fail(err)
		for i, r := range rows {
			good = fn(&sourceRow{member: m, port: port.Name(), row: i, seed: expr.Seed(uint64(p.Seed), uint64(n), uint64(i))}, r) && good
		}
	}
	return good
}

func (s *system) fail(err *fault.Error) bool {
	s.l.Fail(err)
	return false
}

// add claims what a row sets now, so that the other systems see that as they
// prepare, and compiles it once their fields are all there.
func (s *system) add(source *sourceRow, r row) bool {
	if err := source.match(s.l, r.Objects); err != nil {
		return s.fail(err)
	}
	k := newKernel(s.l, source)
	t, err := s.parseTarget(k, r.Set)
	if err != nil {
		return s.fail(err)
	}
	s.l.Prepare(func() error {
		to, when := source.scope(streamTo), source.scope(streamWhen)
		to.Unhashed, when.Unhashed = t.unhashed, t.unhashed
		to.Broadcast = t.broadcast
		if k.to = expr.Compile(s.l, to, "to", r.To, t.typ); r.When == "" {
			r.When = "true"
		}
		if k.when = expr.Compile(s.l, when, "when", r.When, expr.Bool); k.to != nil && k.when != nil {
			k.includesDead = k.includesDead || k.to.ReadsAlive || k.when.ReadsAlive
			t.bind(k, runtime.Step)
		}
		return nil
	})
	return true
}
