package replay

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// maxPlaces limits the positions at which an edit of one size is tried. It keeps a round short
// while there are thousands of events, and has no effect once there are few.
const maxPlaces = 32

// inputEvent is one command if the command has a name, and otherwise one sample.
type inputEvent struct {
	tick    int64
	sample  state.Sample
	command state.Command
}

func (c inputEvent) isCommand() bool { return c.command.Name != "" }
func (c inputEvent) action() state.Action {
	return state.Action{Seat: c.sample.Seat, Name: c.sample.Action}
}

// inputEvents is a run's inputs, sorted by tick. The methods that return an iterator are the
// shrinker's edits. Each takes the tick at which the run fails, and yields edited copies.
type inputEvents []inputEvent

func eventsOf(f inputSource, ticks int64) (inputEvents, error) {
	var all inputEvents
	for tick := range ticks {
		in, err := f.at(tick)
		if err != nil {
			return nil, err
		}
		for _, s := range in.Samples {
			all = append(all, inputEvent{tick: tick, sample: s})
		}
		for _, c := range in.Commands {
			all = append(all, inputEvent{tick: tick, command: state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)}})
		}
	}
	return all, nil
}

func (events inputEvents) script() script {
	var s script
	for _, c := range events {
		if len(s) == 0 || s[len(s)-1].tick != c.tick {
			s = append(s, scriptEntry{tick: c.tick})
		}
		in := &s[len(s)-1].input
		if c.isCommand() {
			in.Commands = append(in.Commands, c.command)
		} else {
			in.Samples = append(in.Samples, c.sample)
		}
	}
	return s
}

// normalize returns the events sorted by tick. It drops those at or after end, and samples that
// repeat an action's current value.
func (events inputEvents) normalize(end int64, actions []state.Action) inputEvents {
	held := initialValues(actions)
	sorted := slices.SortedStableFunc(slices.Values(events), func(a, b inputEvent) int { return cmp.Compare(a.tick, b.tick) })
	return slices.DeleteFunc(sorted, func(c inputEvent) bool {
		redundant := !c.isCommand() && held[c.action()] == c.sample.Value
		held[c.action()] = c.sample.Value
		return redundant || c.tick >= end
	})
}

// countFractions counts the samples whose value is not an integer.
func (events inputEvents) countFractions() (n int64) {
	for _, c := range events {
		if c.sample.Value != math.Round(c.sample.Value) {
			n++
		}
	}
	return n
}

// subranges yields ranges [lo, hi) of n items, from the whole list down to single items. Within
// each size, the last range comes first.
func subranges(n int) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for size := n; size > 0 && n/size <= maxPlaces; size = min(size-1, size*2/3) {
			for hi := n; hi > 0; hi -= max(size/2, 1) {
				if !yield(max(hi-size, 0), hi) {
					return
				}
				if hi <= size {
					break
				}
			}
		}
	}
}

// lastValues returns the last sample of each action, moved to the given tick.
func (events inputEvents) lastValues(tick int64) inputEvents {
	var last inputEvents
	for _, c := range events {
		c.tick = tick
		if !c.isCommand() {
			last = append(slices.DeleteFunc(last, func(other inputEvent) bool { return other.action() == c.action() }), c)
		}
	}
	return last
}

func (events inputEvents) shifted(by int64) inputEvents {
	moved := slices.Clone(events)
	for i := range moved {
		moved[i].tick += by
	}
	return moved
}

// tickOf returns the tick of event i, or end if i is past the last event.
func (events inputEvents) tickOf(i int, end int64) int64 {
	if i == len(events) {
		return end
	}
	return events[i].tick
}

// without removes events [lo, hi) and the ticks [from, to). The actions keep the values that the
// removed events left them with.
func (events inputEvents) without(lo, hi int, from, to int64) inputEvents {
	return slices.Concat(events[:lo], events[lo:hi].lastValues(from), events[hi:].shifted(from-to))
}

// suffixes keeps only the last few events and moves them to the start. These are the cheapest runs
// to try.
func (events inputEvents) suffixes(end int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for keep := 0; keep < len(events); keep = max(keep+1, keep*9/8) {
			first := len(events) - keep
			if !yield(events.without(0, first, 0, events.tickOf(first, end))) {
				return
			}
		}
	}
}

// cuts removes a range of events and the time that they take.
func (events inputEvents) cuts(end int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for lo, hi := range subranges(len(events)) {
			from, to := events[lo].tick, events.tickOf(hi, end)
			if from < to && !yield(events.without(lo, hi, from, to)) {
				return
			}
		}
	}
}

// removals removes all the events of one action, or a range of events. The other events keep their
// ticks.
func (events inputEvents) removals(int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for _, last := range events.lastValues(0) {
			if !yield(slices.DeleteFunc(slices.Clone(events), func(c inputEvent) bool { return c.action() == last.action() })) {
				return
			}
		}
		for lo, hi := range subranges(len(events)) {
			if !yield(slices.Concat(events[:lo], events[hi:])) {
				return
			}
		}
	}
}

// averages replaces a range of events by each action's mean over that range, which moves an actor
// to the same place in a straight line. It first tries the highest speed that the actions allow,
// and then the original duration.
func (events inputEvents) averages(end int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for lo, hi := range subranges(len(events)) {
			from, to := events[lo].tick, events.tickOf(hi, end)
			if from == to || slices.ContainsFunc(events[lo:hi], inputEvent.isCommand) {
				continue
			}
			means, length := events[:hi].lastValues(from), 0.0
			for i := range means {
				means[i].sample.Value = events[:hi].mean(means[i].action(), from, to)
				length += float64(means[i].sample.Value * means[i].sample.Value)
			}
			for _, ticks := range slices.Compact([]int64{min(int64(math.Ceil(math.Sqrt(length)*float64(to-from))), to-from), to - from}) {
				held := slices.Clone(means)
				for i := range held {
					held[i].sample.Value = held[i].sample.Value * float64(to-from) / float64(max(ticks, 1))
				}
				after := events[:hi].lastValues(from + ticks)
				if hi == len(events) {
					after = nil
				}
				if !yield(slices.Concat(events[:lo], held, after, events[hi:].shifted(from+ticks-to))) {
					return
				}
			}
		}
	}
}

// mean returns the time-weighted mean of an action over the ticks [from, to).
func (events inputEvents) mean(action state.Action, from, to int64) float64 {
	sum, value, since := 0.0, 0.0, from
	for _, c := range events {
		if !c.isCommand() && c.action() == action {
			at := max(c.tick, from)
			sum += float64(value * float64(at-since))
			value, since = c.sample.Value, at
		}
	}
	return (sum + float64(value*float64(to-since))) / float64(to-from)
}

// shifts shortens the wait before one event, and moves all later events along with it.
func (events inputEvents) shifts(int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for i := range events[:min(len(events), maxPlaces)] {
			wait := events[i].tick
			if i > 0 {
				wait -= events[i-1].tick
			}
			for by := wait; by > 0; by /= 2 {
				if !yield(slices.Concat(events[:i], events[i:].shifted(-by))) {
					return
				}
			}
		}
	}
}

// roundings rounds one sample to an integer, first towards zero and then away from it.
func (events inputEvents) roundings(int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for i, c := range events[:min(len(events), maxPlaces)] {
			for _, whole := range []float64{math.Trunc(c.sample.Value) + 0, math.Copysign(math.Ceil(math.Abs(c.sample.Value)), c.sample.Value)} {
				rounded := slices.Clone(events)
				rounded[i].sample.Value = whole
				if whole != c.sample.Value && !yield(rounded) {
					return
				}
			}
		}
	}
}
