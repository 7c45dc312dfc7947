package fieldview

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/state"
)

// heldAction is a row of the field runtime.seats. An action that is at rest has no row.
type heldAction struct {
	Action uint64 // the hash of its name
	Value  float64
	Seat   int32
	Edges  uint32
}

// HeldActions returns the value of each of the schema's actions in a frame. It is an error if the frame lacks the seats.
func HeldActions(f *state.Frame) ([]state.Sample, error) {
	held, err := state.Read[heldAction](f, state.OwnerRuntime, "seats")
	if err != nil {
		return nil, err
	}
	var samples []state.Sample
	for _, a := range f.Schema.Actions {
		sample := state.Sample{Seat: a.Seat, Action: a.Name, Value: a.Initial}
		if i := slices.IndexFunc(held, func(h heldAction) bool { return int(h.Seat) == a.Seat && h.Action == xxh3.HashString(a.Name) }); i >= 0 {
			sample.Value = held[i].Value
		}
		samples = append(samples, sample)
	}
	return samples, nil
}
