package recording

import (
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// Latches gather the changes to a world's actions between two ticks.
type Latches struct {
	actions []state.Action
	latches []latch // one for each action
}

// latch accumulates the changes to one action.
type latch struct {
	latched, current  float64 // the value at the last tick, and the latest value
	pressed, released bool    // a button's edges since the last tick
}

// NewLatches returns latches for the actions of a schema, at their initial values.
func NewLatches(actions []state.Action) *Latches {
	l := &Latches{actions: actions}
	for _, a := range actions {
		l.latches = append(l.latches, latch{latched: a.Initial, current: a.Initial})
	}
	return l
}

// Set updates an action's latch, and ignores an action that no system has declared.
func (l *Latches) Set(seat int, action string, value float64) {
	i, found := slices.BinarySearchFunc(l.actions, state.Action{Seat: seat, Name: action}, state.CompareActions)
	if !found {
		return
	}
	latch := &l.latches[i]
	if l.actions[i].Kind == state.Button {
		if value != 0 {
			value = 1
		}
		latch.pressed = latch.pressed || value > latch.current
		latch.released = latch.released || value < latch.current
	}
	latch.current = value
}

// Take empties the latches, and appends the fewest samples that preserve each action's edges and last value.
func (l *Latches) Take(samples []state.Sample) []state.Sample {
	for i, a := range l.actions {
		was := l.latches[i]
		value := was.latched
		sample := func(v float64) {
			samples = append(samples, state.Sample{Seat: a.Seat, Action: a.Name, Value: v})
			value = v
		}
		if was.pressed && was.released {
			sample(1 - value)
			sample(1 - value)
		}
		if was.current != value {
			sample(was.current)
		}
		l.latches[i] = latch{latched: was.current, current: was.current}
	}
	return samples
}
