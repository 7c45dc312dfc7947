package describe

import (
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Readout is one readout that is inside its window.
type Readout struct {
	Name   string      `json:"name"`
	Member string      `json:"member,omitempty"`
	OID    string      `json:"oid,omitempty"`
	Value  state.Value `json:"value"`
}

func readoutsOf(frame *state.Frame) (readouts []Readout) {
	for _, r := range ui.Read(frame) {
		out := Readout{Name: r.Name, Value: r.Value()}
		if r.Object != scene.NoRow {
			out.Member, out.OID = frame.Bundle.MemberOf(r.Object).ID, frame.Bundle.OID(r.Object)
		}
		readouts = append(readouts, out)
	}
	return readouts
}
