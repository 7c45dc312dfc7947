package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// compareInputs fills in c.Input with the first MaxListed differences between two sources of inputs,
// from the first tick of the trace start up to the tick end.
func (c *Changes) compareInputs(expected, actual inputSource, start *trace.Reader, end int64) error {
	atStart, err := recording.HeldAtStart(start)
	if err != nil {
		return err
	}
	held := [2]map[state.Action]float64{{}, {}}
	for _, s := range atStart {
		action := state.Action{Seat: s.Seat, Name: s.Action}
		held[0][action], held[1][action] = s.Value, s.Value
	}
	for tick := firstTick(start); tick < end && len(c.Input) < MaxListed; tick++ {
		var inputs [2]state.Input
		var byAction [2][]actionValues
		for i, f := range [2]inputSource{expected, actual} {
			inputs[i], err = f.at(tick)
			if err != nil {
				return err
			}
			byAction[i] = groupByAction(inputs[i].Samples, held[i])
		}
		if inputs[0].Empty() && inputs[1].Empty() {
			continue
		}
		for _, pair := range outerJoin(byAction[0], byAction[1], func(m actionValues) state.Action { return m.action }) {
			action := cmp.Or(pair[0].action, pair[1].action)
			a, b := pair[0].json(held[0][action]), pair[1].json(held[1][action])
			if !bytes.Equal(a, b) {
				c.Input = append(c.Input, InputChange{Tick: tick, Seat: &action.Seat, Action: action.Name, Expected: a, Actual: b})
			}
		}
		if a, b := trimCommon(inputs[0].Commands, inputs[1].Commands); len(a)+len(b) > 0 {
			c.Input = append(c.Input, InputChange{Tick: tick, Expected: commandsJSON(a), Actual: commandsJSON(b)})
		}
	}
	c.Input = c.Input[:min(len(c.Input), MaxListed)]
	return nil
}

// actionValues holds the values that one action takes during one tick, in order.
type actionValues struct {
	action state.Action
	values []float64
}

// groupByAction groups one tick's samples by action, and stores each action's last value in held.
func groupByAction(samples []state.Sample, held map[state.Action]float64) []actionValues {
	var byAction []actionValues
	for _, s := range samples {
		action := state.Action{Seat: s.Seat, Name: s.Action}
		i := slices.IndexFunc(byAction, func(m actionValues) bool { return m.action == action })
		if i < 0 {
			i = len(byAction)
			byAction = append(byAction, actionValues{action: action})
		}
		byAction[i].values = append(byAction[i].values, s.Value)
		held[action] = s.Value
	}
	return byAction
}

// json returns a list if the action took several values in the tick, and otherwise the value that
// it holds.
func (m actionValues) json(held float64) json.RawMessage {
	if len(m.values) > 1 {
		return toJSON(m.values)
	}
	return toJSON(held)
}

// trimCommon removes the common prefix and the common suffix from two lists of commands.
func trimCommon(a, b []state.Command) (_, _ []state.Command) {
	for len(a) > 0 && len(b) > 0 && sameCommand(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && sameCommand(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func commandsJSON(commands []state.Command) json.RawMessage {
	valid := make([]state.Command, len(commands))
	for i, c := range commands {
		valid[i] = withJSONPayload(c)
	}
	return toJSON(valid)
}

// withJSONPayload returns a copy of a command. A payload that is not valid JSON is replaced by a
// JSON string of its text, so that a report can be encoded.
func withJSONPayload(c state.Command) state.Command {
	c.Payload = slices.Clone(c.Payload)
	if len(c.Payload) > 0 && !json.Valid(c.Payload) {
		c.Payload = toJSON(string(c.Payload))
	}
	return c
}

// lastInputs returns the last few inputs of the steps that lead to a tick. Given
// several traces, it returns only what all of them have.
func lastInputs(tick int64, readers ...*trace.Reader) ([]TimedInput, error) {
	inputs := []TimedInput{}
	var sources []*traceInputs
	for _, r := range readers {
		sources = append(sources, &traceInputs{reader: r})
	}
	for at := max(tick-inputsWindow, firstTick(readers...)); at < tick; at++ {
		kept := TimedInput{Tick: at}
		for i, source := range sources {
			in, err := source.at(at)
			if err != nil {
				return nil, err
			}
			var commands []state.Command
			for _, c := range in.Commands {
				commands = append(commands, withJSONPayload(c))
			}
			if i == 0 {
				kept.Samples, kept.Commands = slices.Clone(in.Samples), commands
			}
			kept.Samples = slices.DeleteFunc(kept.Samples, func(s state.Sample) bool { return !slices.Contains(in.Samples, s) })
			kept.Commands = slices.DeleteFunc(kept.Commands, func(c state.Command) bool {
				return !slices.ContainsFunc(commands, func(other state.Command) bool { return sameCommand(c, other) })
			})
		}
		if !kept.Empty() {
			inputs = append(inputs[max(len(inputs)-inputsBefore+1, 0):], kept)
		}
	}
	return inputs, nil
}

func sameCommand(a, b state.Command) bool {
	return a.Name == b.Name && bytes.Equal(a.Payload, b.Payload)
}
