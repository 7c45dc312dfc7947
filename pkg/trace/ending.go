package trace

import (
	"errors"
	"fmt"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Outcome says how a recording ended.
type Outcome string

// The outcomes of a recording.
const (
	Complete    Outcome = "complete"    // the run reached its end
	Failed      Outcome = "failed"      // a failure ended it
	Interrupted Outcome = "interrupted" // it was asked to stop
	Recovered   Outcome = "recovered"   // it was salvaged from a killed or damaged recording
)

// Ending is how and where a trace ends.
type Ending struct {
	Outcome  Outcome
	Tick     int64          // the last tick that has hashes
	Hashes   state.Hashes   // at Tick
	Failure  *state.Failure // set if and only if the outcome is Failed
	Commands int64          // the number of commands in the trace
	Reason   string         // why an interrupted recording stopped, for people; may be empty
}

// ending is an Ending as it is stored.
type ending struct {
	Ending
	checkpoint bool // the last tick has a checkpoint
}

type endingJSON struct {
	Outcome Outcome `json:"outcome"`
	Tick    int64   `json:"tick"`
	state.Hashes
	Checkpoint bool         `json:"checkpoint"`
	Commands   int64        `json:"commands"`
	Failure    *failureJSON `json:"failure,omitzero"`
	Reason     text         `json:"reason,omitzero"`
}

type failureJSON struct {
	Kind    state.FailureKind `json:"kind"`
	Tick    int64             `json:"tick"`
	System  text              `json:"system"`
	Name    text              `json:"name,omitzero"`
	Member  text              `json:"member,omitzero"`
	OID     text              `json:"oid,omitzero"`
	Message text              `json:"message,omitzero"`
	AtEnd   bool              `json:"at_end,omitzero"`
}

func (e *ending) check(h *Header) error {
	switch {
	case e.Outcome != Complete && e.Outcome != Failed && e.Outcome != Interrupted && e.Outcome != Recovered:
		return fmt.Errorf("the outcome %q does not exist", e.Outcome)
	case (e.Outcome == Failed) != (e.Failure != nil):
		return fmt.Errorf("the outcome %q, and no other, goes with a failure", Failed)
	case e.Tick < h.FirstTick:
		return errors.New("there is no tick")
	case e.Tick > scene.MaxTicks || e.Commands < 0:
		return fmt.Errorf("%d ticks and %d commands are out of range", e.Tick, e.Commands)
	case e.Failure != nil && !e.failureTickValid(e.Failure):
		return fmt.Errorf("a failure of the kind %q at tick %d cannot end a trace of tick %d", e.Failure.Kind, e.Failure.Tick, e.Tick)
	case e.checkpoint && h.Detail == Hashes || !e.checkpoint && h.periodicCheckpoint(e.Tick):
		return errors.New("the last checkpoint does not fit the detail")
	}
	return nil
}

func (e *ending) marshal() ([]byte, error) {
	j := endingJSON{Outcome: e.Outcome, Tick: e.Tick, Hashes: e.Hashes, Checkpoint: e.checkpoint, Commands: e.Commands, Reason: text(e.Reason)}
	if f := e.Failure; f != nil {
		j.Failure = &failureJSON{f.Kind, f.Tick, text(f.System), text(f.Name), text(f.Member), text(f.OID), text(f.Message), f.AtEnd}
	}
	return marshalJSON(j)
}

func parseEnding(content []byte, h *Header) (ending, error) {
	var j endingJSON
	if err := unmarshalJSON(content, &j); err != nil {
		return ending{}, err
	}
	e := ending{Ending{Outcome: j.Outcome, Tick: j.Tick, Hashes: j.Hashes, Commands: j.Commands, Reason: string(j.Reason)}, j.Checkpoint}
	if f := j.Failure; f != nil {
		e.Failure = &state.Failure{
			Kind: f.Kind, Tick: f.Tick, System: string(f.System), Name: string(f.Name),
			Member: string(f.Member), OID: string(f.OID), Message: string(f.Message), AtEnd: f.AtEnd,
		}
	}
	return e, e.check(h)
}

// failureTickValid reports whether a failure's tick agrees with the ending. A failed check, or a
// failure at the end of the run, is at the last tick. Any other failure aborted the step to the
// tick after it.
func (e *ending) failureTickValid(f *state.Failure) bool {
	switch f.Kind {
	case state.FailedCheck:
		return f.Tick == e.Tick
	case state.Panicked, state.NotFinite, state.Errored:
		return f.AtEnd && f.Tick == e.Tick || !f.AtEnd && f.Tick == e.Tick+1
	}
	return false
}
