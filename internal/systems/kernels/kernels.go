// Package kernels sets objects' properties and variables from expressions. A kernel is one row of the
// table kernels: an assignment that runs in every tick, for each object that matches a glob.
//
// Kernels run one after another, in the order of their members and rows. Each sees the writes of the
// kernels before it, and none of its own.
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
	Objects string `lsd:"objects" alias:"object oid"` // each gets its own value; if empty, the world has one
	Value   string `lsd:"value,formula" default:"0"`  // at tick 0
}

type params struct {
	Seed int64 `lsd:"seed" label:"Seed of random()"`
}

// Each expression of a row has its own stream of random numbers.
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
			s := &system{l: l, byName: map[string]variable{}}
			if eachRow(l, variables, settings, s.declare) {
				eachRow(l, kernels, settings, s.add)
			}
			return nil
		},
	}
}

type system struct {
	l      *runtime.Loader
	names  []string // of the variables, in order
	byName map[string]variable
}

// sourceRow is the table row that a kernel or a variable comes from, and the objects that its glob matches.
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
			source := &sourceRow{member: m, port: port.Name(), row: i, seed: expr.Seed(uint64(p.Seed), uint64(n), uint64(i))}
			ok := fn(source, r) // also after a failure, so that every bad row is reported
			good = good && ok
		}
	}
	return good
}

func (s *system) fail(err *fault.Error) bool {
	s.l.Fail(err)
	return false
}

// add declares a kernel. It claims the target now, so that other systems see the claim in their
// Prepare. It compiles the expressions in Prepare, when all systems have declared their fields.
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
		k.to = expr.Compile(s.l, to, "to", r.To, t.typ)
		if r.When == "" {
			r.When = "true"
		}
		k.when = expr.Compile(s.l, when, "when", r.When, expr.Bool)
		if k.to != nil && k.when != nil {
			k.includesDead = k.includesDead || k.to.ReadsAlive || k.when.ReadsAlive
			t.bind(k, runtime.Step)
		}
		return nil
	})
	return true
}
