// Package ui evaluates readouts: named expressions whose values are shown to people.
//
// Each readout is kept in an unhashed field of its own, labelled with the readout's name, so adding
// one changes no hash. Frames store those fields, and [Read] decodes them from any frame without
// needing a world.
package ui

import (
	"math"
	"reflect"
	"strconv"

	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	name = "ui"
	// MaxReadouts is far more than anybody can watch, and keeps the list of fields short.
	MaxReadouts = 1000
	// seed makes the random numbers of readouts independent of those of other systems.
	seed = 750
	// quietNaN replaces every NaN, because the bits of a computed NaN differ between processors.
	quietNaN = 0x7ff8000000000000
)

type row struct {
	Name   string               `lsd:"name,required"`
	Object scene.Opt[scene.Row] `lsd:"object" alias:"oid"`
	Value  string               `lsd:"value,required,formula"`
}

// fieldValue is the content of a readout's field. It holds the float64s as bits, because a NaN or an
// infinity in a float field would fail the run.
type fieldValue struct {
	Type   uint32 // an expr.Type; 0 outside the member's window
	Object scene.Row
	Bits   [4]uint64
}

type readout struct {
	window scene.Interval
	object scene.Row
	value  *expr.Program
	field  runtime.Value[fieldValue]
}

type system struct{ readouts []readout }

// System returns version 1.
func System() runtime.System {
	port := scene.Table[row]("readouts")
	return runtime.System{
		Name: name, Version: 1, Rank: 750, Ports: []scene.Port{port}, RunWhenPaused: true,
		Description: "works out readouts, for describe and export",
		Load: func(l *runtime.Loader) error {
			s := &system{}
			l.Pure()
			l.Prepare(func() error { return s.prepare(l, port) })
			l.OnLast(runtime.Start, s.evaluate)
			l.On(runtime.Step, s.clearOutsideWindow)
			l.On(runtime.After, s.evaluate)
			return nil
		},
	}
}

func fieldName(number int) string { return "readout_" + strconv.Itoa(number) }

func (s *system) prepare(l *runtime.Loader, port scene.TablePort[row]) error {
	names := uniquenames.New(port.Name(), "readout")
	for _, m := range l.Members() {
		rows, err := port.Rows(m)
		l.Fail(err)
		for i, r := range rows {
			errorf := func(format string, args ...any) *fault.Error { return m.Errorf(port.Name(), i, format, args...) }
			if clash := names.CheckUnique(r.Name, m, i); clash != nil {
				l.Fail(clash)
			}
			if len(s.readouts) == MaxReadouts {
				err := errorf("the scene has more than %d readouts", MaxReadouts).Hintf("keep a value for each object in a variable, and export that with --fields")
				err.Code = fault.Limit
				return err
			}
			names.Add(r.Name, m, i)
			out := readout{window: m.Window.Ticks(l.Bundle().Rate), object: scene.NoRow}
			scope := expr.Scope{Seed: expr.Seed(seed, uint64(len(s.readouts))), Unhashed: true, Observer: true, Errorf: errorf}
			if r.Object.Set {
				out.object, scope.Objects = r.Object.Value, []scene.Row{r.Object.Value}
			}
			out.value = expr.Compile(l, scope, "value", r.Value, expr.Any)
			tags := runtime.Tags(reflect.StructTag(`lsd:",hidden" label:` + strconv.Quote(r.Name)))
			out.field = runtime.PerWorld(l, fieldName(len(s.readouts)), fieldValue{}, runtime.Unhashed(), tags)
			s.readouts = append(s.readouts, out)
		}
	}
	return nil
}

// clearOutsideWindow clears the readouts that are outside their window. It runs in Step, because After
// is skipped once the windows of all members have ended.
func (s *system) clearOutsideWindow(t *runtime.Tick) error {
	for _, r := range s.readouts {
		if !r.window.Contains(t.Play) {
			r.write(t, fieldValue{})
		}
	}
	return nil
}

func (s *system) evaluate(t *runtime.Tick) error {
	for _, r := range s.readouts {
		if !r.window.Contains(t.Play) {
			continue
		}
		now := fieldValue{Type: uint32(r.value.Type), Object: r.object}
		for k, x := range r.value.Eval(t.View, r.object) {
			now.Bits[k] = math.Float64bits(x)
			if math.IsNaN(x) {
				now.Bits[k] = quietNaN
			}
		}
		r.write(t, now)
	}
	return nil
}

func (r readout) write(t *runtime.Tick, now fieldValue) {
	if now != r.field.Read() {
		*r.field.Write(t) = now
	}
}
