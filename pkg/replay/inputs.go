package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// inputSource supplies the input of each step.
type inputSource interface {
	// at returns the input of the step that starts at a tick. The result is valid until the next call.
	// Ticks must be requested in increasing order.
	at(tick int64) (state.Input, error)
	// end returns the tick by which every input has taken effect.
	end() int64
}

// script is an inputSource in memory. It has one entry for each tick with input, sorted by tick.
type script []scriptEntry

type scriptEntry struct {
	tick   int64
	input  state.Input
	places []string // where each command was written, for messages
}

func (s script) find(tick int64) *scriptEntry {
	if tick >= s.end() {
		return nil
	}
	i, found := slices.BinarySearchFunc(s, tick, func(e scriptEntry, tick int64) int { return cmp.Compare(e.tick, tick) })
	if !found {
		return nil
	}
	return &s[i]
}

// nextFrom returns the first tick from the given one on that has an input, or [scene.MaxTicks].
func (s script) nextFrom(tick int64) int64 {
	i, _ := slices.BinarySearchFunc(s, tick, func(e scriptEntry, tick int64) int { return cmp.Compare(e.tick, tick) })
	if i == len(s) {
		return scene.MaxTicks
	}
	return s[i].tick
}

func (s script) at(tick int64) (state.Input, error) {
	if e := s.find(tick); e != nil {
		return e.input, nil
	}
	return state.Input{}, nil
}

func (s script) end() int64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1].tick + 1
}

// scriptOf converts a table of inputs, which may be nil, into a script for a world. It drops values
// that change nothing, so that equivalent tables give identical traces.
func scriptOf(w *runtime.World, table *scene.Inputs) (s script, warnings []*fault.Error, err error) {
	if table == nil {
		return nil, nil, nil
	}
	cues, warnings, err := table.Cues(w.Bundle().Rate, w.Schema().Seats())
	if err != nil {
		return nil, nil, err
	}
	var faults fault.List
	held := initialValues(w.Schema().Actions)
	for _, cue := range cues {
		if len(s) == 0 || s[len(s)-1].tick != cue.Tick {
			s = append(s, scriptEntry{tick: cue.Tick})
		}
		e := &s[len(s)-1]
		action := state.Action{Seat: cue.Seat, Name: cue.Action}
		if cue.Command != "" {
			c := state.Command{Name: cue.Command, Payload: []byte(cue.Payload)}
			faults.Add(withPlace(w.CheckCommand(c), table.Place(cue)))
			e.input.Commands = append(e.input.Commands, c)
			e.places = append(e.places, table.Place(cue))
		} else if held[action] != cue.Value {
			held[action] = cue.Value
			e.input.Samples = append(e.input.Samples, state.Sample{Seat: cue.Seat, Action: cue.Action, Value: cue.Value})
		}
	}
	for _, e := range s {
		slices.SortStableFunc(e.input.Samples, compareSamples)
	}
	return s, warnings, faults.Err()
}

func compareSamples(a, b state.Sample) int {
	return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Action, b.Action))
}

// withPlace converts the faults in err into scene faults at the given place.
func withPlace(err error, place string) error {
	var found, moved fault.List
	found.Add(err)
	for _, e := range found.Faults {
		moved.Add(fault.New(fault.Scene, "%s", e.Error()).At(place).Hintf("%s", e.Hint))
	}
	return moved.Err()
}

// traceInputs is an inputSource that reads the inputs of a trace.
type traceInputs struct {
	reader *trace.Reader
	cursor *trace.Cursor
}

func (r *traceInputs) at(tick int64) (state.Input, error) {
	if tick > r.reader.Ending().Tick {
		return state.Input{}, nil
	}
	for r.cursor == nil || r.cursor.Record().Tick < tick {
		if r.cursor == nil {
			var err error
			r.cursor, err = r.reader.From(tick)
			if err != nil {
				return state.Input{}, err
			}
		}
		if !r.cursor.Next() {
			return state.Input{}, r.cursor.Err()
		}
	}
	return r.cursor.Record().Input, nil
}

func (r *traceInputs) end() int64 {
	ending := r.reader.Ending()
	if closedByProgram(r.reader) {
		return ending.Tick + 1
	}
	if ending.Failure != nil {
		return ending.Failure.Tick
	}
	return ending.Tick
}

// checkTraceInputs returns an error if a trace holds a sample that the world would reject.
func checkTraceInputs(r *trace.Reader, w *runtime.World) error {
	unread := func(a state.Action) bool { return w.CheckSample(state.Sample{Seat: a.Seat, Action: a.Name}) != nil }
	if !slices.ContainsFunc(r.Header().Schema.Actions, unread) {
		return nil
	}
	cursor, err := r.From(0)
	if err != nil {
		return err
	}
	for cursor.Next() {
		for _, sample := range cursor.Record().Input.Samples {
			if err := w.CheckSample(sample); err != nil {
				return withPlace(err, fmt.Sprintf("the recorded input of tick %d", cursor.Record().Tick))
			}
		}
	}
	return cursor.Err()
}

// initialValues returns the value that each action has before its first sample, by its seat and name alone.
func initialValues(actions []state.Action) map[state.Action]float64 {
	values := map[state.Action]float64{}
	for _, a := range actions {
		values[state.Action{Seat: a.Seat, Name: a.Name}] = a.Initial
	}
	return values
}
