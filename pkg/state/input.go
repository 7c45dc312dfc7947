package state

import (
	"cmp"
	"encoding/json"
)

// ActionKind tells an axis from a button.
type ActionKind string

// The kinds of action.
const (
	Axis   ActionKind = "axis"   // any finite number
	Button ActionKind = "button" // down while its value is not 0
)

// Action is one thing that a seat can do, as a system declared it.
type Action struct {
	Seat int        `json:"seat"`
	Name string     `json:"name"`
	Kind ActionKind `json:"kind"`
}

// CompareActions is the order of [Schema.Actions].
func CompareActions(a, b Action) int {
	return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Name, b.Name))
}

// Sample gives an action a new value, which holds until the next one.
type Sample struct {
	Seat   int     `json:"seat"`
	Action string  `json:"action"`
	Value  float64 `json:"value"`
}

// Command asks for one change from outside the step.
type Command struct {
	Name    string          `json:"name"`
	Payload json.RawMessage `json:"payload,omitempty"` // a JSON object, or empty
}

// Input is all that reaches a world in the step from one tick to the next.
// Samples apply in order, so a press and a release may share a tick; then the
// commands apply, in order.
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
