package recording

import (
	"cmp"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Checkpoint returns the state that a trace stores at a tick with a checkpoint, once it is checked
// against that tick's hashes.
func Checkpoint(r *trace.Reader, tick int64) (*state.Frame, error) {
	cursor, err := r.From(tick)
	if err != nil {
		return nil, err
	}
	if !cursor.Next() {
		return nil, cmp.Or(cursor.Err(), ErrStoredState(tick))
	}
	return CheckpointAt(cursor)
}

// CheckpointAt is like [Checkpoint], for the tick that a cursor is at.
func CheckpointAt(cursor *trace.Cursor) (*state.Frame, error) {
	frame, whole, err := verifiedFrame(cursor)
	if err == nil && !whole {
		return nil, ErrStoredState(cursor.Record().Tick)
	}
	return frame, err
}

// StoredFrame returns the state that a trace stores at a cursor's tick, which may lack a table, or nil
// if it stores none. It is an error if that state does not have the tick's hashes.
func StoredFrame(cursor *trace.Cursor) (*state.Frame, error) {
	frame, _, err := verifiedFrame(cursor)
	return frame, err
}

// verifiedFrame is [StoredFrame], and also reports whether the frame is the whole state.
func verifiedFrame(cursor *trace.Cursor) (_ *state.Frame, whole bool, _ error) {
	frame, err := cursor.Frame()
	if frame == nil {
		return nil, false, err
	}
	found, recorded := frame.Rehash(), cursor.Record().Hashes
	hasState := found.State != 0 // a frame that lacks a table has only a pose hash
	if found.Pose != recorded.Pose || hasState && found.State != recorded.State {
		return nil, false, ErrStoredState(frame.Tick)
	}
	return frame, found == recorded, nil
}

// ErrStoredState returns the error for stored state that is missing or does not match its tick's
// hashes.
func ErrStoredState(tick int64) error {
	return fault.New(fault.Trace, "the stored state of tick %d is missing or does not have that tick's hashes", tick).
		Hintf("a system wrote through a slice that it had kept, which `lsd selftest` would name, or the trace was changed")
}

// HeldAtStart returns the value of each action at a trace's first tick.
func HeldAtStart(r *trace.Reader) (held []state.Sample, err error) {
	h := r.Header()
	if h.FirstTick == 0 {
		for _, a := range h.Schema.Actions {
			held = append(held, state.Sample{Seat: a.Seat, Action: a.Name, Value: a.Initial})
		}
		return held, nil
	}
	frame, err := Checkpoint(r, h.FirstTick)
	if err != nil {
		return nil, err
	}
	return fieldview.HeldActions(frame)
}
