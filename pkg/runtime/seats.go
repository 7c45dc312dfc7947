package runtime

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Connected is the button that a live recording holds down while a player occupies the seat.
// Declare it to learn when players join and leave.
const Connected = "connected"

// ActionState is one action as it was latched for a step.
type ActionState struct {
	state.Action
	Value    float64 `json:"value"`    // a button's is 0 or 1
	Pressed  bool    `json:"pressed"`  // a button went down in this tick
	Released bool    `json:"released"` // a button came up in this tick
}

// action is a declared action and its current state.
type action struct {
	ActionState
	key uint64 // the hash of its name
}

// heldAction is a row of the field runtime.seats. An action at its initial value with no edges has
// no row, so declaring another action changes no hash.
type heldAction struct {
	Action uint64
	Value  float64
	Seat   int32
	Edges  uint32
}

const (
	edgePressed = 1 << iota
	edgeReleased
)

// Axis is an action with any finite value, such as a stick.
type Axis struct{ a *action }

// Button is an action that is down or up.
type Button struct{ a *action }

// Axis declares an axis of a seat. Systems may share an action.
func (l *Loader) Axis(seat int, name string) Axis { return Axis{l.action(seat, name, state.Axis)} }

// DeclareAxis is like [Loader.Axis], for an axis with a range, or with an initial value other than 0.
// It ignores the Kind. Where systems share the axis, the first range and the first initial value hold.
func (l *Loader) DeclareAxis(declared state.Action) Axis {
	axis := l.Axis(declared.Seat, declared.Name)
	low, high, initial := declared.Low, declared.High, declared.Initial+0 // −0 + 0 is +0
	if !(low <= high) || math.IsInf(low, 0) || math.IsInf(high, 0) {
		l.misuse("%s of seat %d cannot range from %v to %v", declared.Name, declared.Seat, low, high)
	}
	if math.IsNaN(initial) || math.IsInf(initial, 0) {
		l.misuse("%s of seat %d cannot start at %v", declared.Name, declared.Seat, initial)
	}
	if axis.a.Low == 0 && axis.a.High == 0 {
		axis.a.Low, axis.a.High = low, high
	}
	if axis.a.Initial == 0 {
		axis.a.Initial, axis.a.Value = initial, initial
	}
	return axis
}

// Button declares a button of a seat. Systems may share an action.
func (l *Loader) Button(seat int, name string) Button {
	return Button{l.action(seat, name, state.Button)}
}

// Value returns the axis's value in this step.
func (a Axis) Value(Reader) float64 { return a.a.Value }

// Held reports whether the button is down in this step, if only for a part of it.
func (b Button) Held(Reader) bool { return b.a.Value != 0 || b.a.Pressed }

// Pressed reports whether the button went down in this step.
func (b Button) Pressed(Reader) bool { return b.a.Pressed }

// Released reports whether the button came up in this step.
func (b Button) Released(Reader) bool { return b.a.Released }

func (l *Loader) action(seat int, name string, kind state.ActionKind) *action {
	l.beginDeclaration()
	s, want := &l.w.seats, state.Action{Seat: seat, Name: name, Kind: kind}
	switch {
	case !validName(name) || slices.Contains([]string{"tick", "time", "seat", "command", "payload"}, name):
		l.misuse("an action cannot be named %q", name).hintf("%s; tick, time, seat, command and payload are columns of the inputs table", nameRule)
	case seat < 0 || seat > scene.MaxSeat:
		l.misuse("there is no seat %d", seat).hintf("seats count from 0")
	}
	i, found := s.search(seat, name)
	if !found {
		s.all = slices.Insert(s.all, i, &action{ActionState: ActionState{Action: want}, key: xxh3.HashString(name)})
	} else if s.all[i].Kind != kind {
		l.misuse("%s of seat %d is declared both as an axis and as a button", name, seat)
	}
	return s.all[i]
}

// seats holds a world's actions. The field held is the saved state, and all is a cache of it.
type seats struct {
	all     []*action // by seat and then name
	held    ecs.Dense[heldAction]
	edges   bool // some action was pressed or released in the last step
	samples []state.Sample
}

func (s *seats) search(seat int, name string) (int, bool) {
	return slices.BinarySearchFunc(s.all, state.Action{Seat: seat, Name: name}, func(a *action, want state.Action) int {
		return state.CompareActions(a.Action, want)
	})
}

func (s *seats) actions() []state.Action {
	actions := make([]state.Action, len(s.all))
	for i, a := range s.all {
		actions[i] = a.Action
	}
	return actions
}

// CheckSample returns the error with which a step would refuse a sample, or nil. Any goroutine may
// call it.
func (w *World) CheckSample(sample state.Sample) error {
	want := state.Action{Seat: sample.Seat, Name: sample.Action}
	if _, found := slices.BinarySearchFunc(w.schema.Actions, want, state.CompareActions); !found {
		return fault.New(fault.Usage, "nothing reads %q of seat %d", sample.Action, sample.Seat).
			Hintf("the scene has no such seat").Suggest(sample.Action, w.schema.Seats()[sample.Seat])
	}
	if math.IsNaN(sample.Value) || math.IsInf(sample.Value, 0) {
		return fault.New(fault.Usage, "%s of seat %d: expected a finite number, found %v", sample.Action, sample.Seat, sample.Value)
	}
	return nil
}

// latch applies the samples of one step, which have been checked.
func (s *seats) latch(samples []state.Sample) {
	s.samples = samples
	if len(samples) == 0 && !s.edges {
		return
	}
	for _, a := range s.all {
		a.Pressed, a.Released = false, false
	}
	for _, sample := range samples {
		i, _ := s.search(sample.Seat, sample.Action)
		a, value := s.all[i], sample.Value+0 // −0 + 0 is +0
		if a.Kind == state.Button {
			if value != 0 {
				value = 1
			}
			a.Pressed, a.Released = a.Pressed || value > a.Value, a.Released || value < a.Value
		}
		a.Value = value
	}
	s.held.Resize(0)
	s.edges = false
	for _, a := range s.all {
		row := heldAction{Action: a.key, Value: a.Value, Seat: int32(a.Seat)}
		if a.Pressed {
			row.Edges |= edgePressed
		}
		if a.Released {
			row.Edges |= edgeReleased
		}
		if row.Value != a.Initial || row.Edges != 0 {
			s.held.Append(row)
			s.edges = s.edges || row.Edges != 0
		}
	}
}

// syncFromField sets the actions from the field held, whose rows are in the same order as s.all.
func (s *seats) syncFromField() error {
	rows := s.held.Read()
	s.edges, s.samples = false, nil
	for _, a := range s.all {
		row := heldAction{Value: a.Initial}
		if len(rows) > 0 && rows[0].Action == a.key && int(rows[0].Seat) == a.Seat {
			row, rows = rows[0], rows[1:]
		}
		a.Value, a.Pressed, a.Released = row.Value, row.Edges&edgePressed != 0, row.Edges&edgeReleased != 0
		s.edges = s.edges || row.Edges != 0
	}
	if len(rows) > 0 {
		return fault.New(fault.Trace, "the capture holds an action of seat %d that no system declares", rows[0].Seat)
	}
	return nil
}

// Actions returns every action as it was latched for the last step.
func (w *World) Actions() []ActionState {
	actions := make([]ActionState, len(w.seats.all))
	for i, a := range w.seats.all {
		actions[i] = a.ActionState
	}
	return actions
}
