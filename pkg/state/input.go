package state

import (
	"cmp"
	"encoding/json"
)

// ActionKind says whether an action is an axis or a button.
type ActionKind string

// The kinds of action.
const (
	Axis   ActionKind = "axis"   // any finite number
	Button ActionKind = "button" // down while its value is not 0
)

// Action is a named input of a seat, such as "jump". A system declares it.
type Action struct {
	Seat int        `json:"seat"`
	Name string     `json:"name"`
	Kind ActionKind `json:"kind"`
	// Low and High are the range of an axis, within which random inputs are drawn. Both are 0 for
	// an axis that declares none. The world itself takes any finite value.
	Low  float64 `json:"low,omitzero"`
	High float64 `json:"high,omitzero"`
	// Initial is the value of an axis before its first sample.
	Initial float64 `json:"initial,omitzero"`
}

// CompareActions orders actions by seat and then name, as in [Schema.Actions].
func CompareActions(a, b Action) int {
	return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Name, b.Name))
}

// Sample sets an action's value. The action keeps that value until its next sample.
type Sample struct {
	Seat   int     `json:"seat"`
	Action string  `json:"action"`
	Value  float64 `json:"value"`
}

// Command is a request from outside the simulation to change its state.
type Command struct {
	Name    string          `json:"name"`
	Payload json.RawMessage `json:"payload,omitempty"` // a JSON object, or empty
}

// Input is everything that a world receives from outside during one step. Samples are applied in
// order, so a press and a release may share a tick. Commands are applied after them, also in order.
type Input struct {
	Samples  []Sample  `json:"samples,omitempty"`
	Commands []Command `json:"commands,omitempty"`
}

// Empty reports whether the input changes nothing.
func (in Input) Empty() bool { return len(in.Samples) == 0 && len(in.Commands) == 0 }

// Seats returns the names of each seat's actions.
func (s *Schema) Seats() map[int][]string {
	seats := map[int][]string{}
	for _, a := range s.Actions {
		seats[a.Seat] = append(seats[a.Seat], a.Name)
	}
	return seats
}
