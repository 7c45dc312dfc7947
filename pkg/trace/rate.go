package trace

import (
	"time"

	"github.com/lsd/lsd/pkg/scene"
)

// rateJSON is a rate as a header stores it, in one of two keys. A reader that does not know the
// second finds no rate, and so refuses the trace.
type rateJSON struct {
	Rate int           `json:"rate,omitzero"`
	Step time.Duration `json:"step_ns,omitzero"`
}

func rateToJSON(r scene.Rate) rateJSON { return rateJSON{Rate: max(int(r), 0), Step: r.Step()} }

// rate returns the stored rate. It is not valid unless it is stored as [rateToJSON] would store it.
func (j rateJSON) rate() scene.Rate {
	r := scene.Rate(j.Rate) + scene.RateOfStep(j.Step)
	if rateToJSON(r) != j {
		return -1
	}
	return r
}
