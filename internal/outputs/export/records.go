package export

import (
	"slices"

	"github.com/lsd/lsd/internal/recording"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

func (j *job) hashes() error {
	s := j.out
	tick, pose, all := s.ints("tick"), s.texts("pose_hash"), s.texts("state_hash")
	return j.eachRecord(func(r *trace.Record) error {
		tick.int(r.Tick)
		pose.text(r.Hashes.Pose.String())
		all.text(r.Hashes.State.String())
		return s.endRow()
	})
}

func (j *job) commands() error {
	s := j.out
	tick, command, payload := s.ints("tick"), s.texts("command"), s.texts("payload")
	return j.eachRecord(func(r *trace.Record) error {
		for _, c := range r.Input.Commands {
			tick.int(r.Tick)
			command.text(c.Name)
			payload.textOrEmpty(string(c.Payload))
			if err := s.endRow(); err != nil {
				return err
			}
		}
		return nil
	})
}

// inputs writes a table that a scene can read as its inputs. One seat's samples of one tick share a row,
// for as long as their actions come in rising order. So a repeated action starts a new row.
func (j *job) inputs() error {
	var names []string
	for _, a := range j.header.Schema.Actions {
		names = append(names, a.Name)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	s := j.out
	tick, seat, actions, command, payload := s.ints("tick"), s.ints("seat"), s.floatColumns(names...), s.texts("command"), s.texts("payload")
	row := func(at int64, samples []state.Sample, c state.Command) error {
		tick.int(at)
		seat.valid(len(samples) > 0)
		if len(samples) > 0 {
			seat.int(int64(samples[0].Seat))
		} else {
			seat.int(0)
		}
		for i, name := range names {
			k := slices.IndexFunc(samples, func(s state.Sample) bool { return s.Action == name })
			actions[i].valid(k >= 0)
			if k >= 0 {
				actions[i].float(samples[k].Value)
			} else {
				actions[i].float(0)
			}
		}
		command.textOrEmpty(c.Name)
		payload.textOrEmpty(string(c.Payload))
		return s.endRow()
	}
	held, err := j.heldAtStart()
	if err != nil {
		return err
	}
	return j.eachRecord(func(r *trace.Record) error {
		samples := r.Input.Samples
		if r.Tick == j.ticks.First {
			samples = slices.Concat(held, samples)
		}
		for rest := samples; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Seat == rest[0].Seat && rest[n].Action > rest[n-1].Action {
				n++
			}
			if err := row(r.Tick, rest[:n], state.Command{}); err != nil {
				return err
			}
			rest = rest[n:]
		}
		for _, c := range r.Input.Commands {
			if err := row(r.Tick, nil, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// heldAtStart returns the actions that are held as a trace starts after tick 0, if the export starts there too.
func (j *job) heldAtStart() ([]state.Sample, error) {
	first := j.reader.Header().FirstTick
	if first == 0 || j.ticks.First != first {
		return nil, nil
	}
	return recording.HeldAtStart(j.reader)
}
