package replay

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// maxPlaces is at how many places an edit of one size is tried. It keeps a round
// short while there are thousands of changes, and is no bound once there are few.
const maxPlaces = 32

// change is one sample or, if it has a name, one command.
type inputEvent struct {
	tick    int64
	sample  state.Sample
	command state.Command
}

func (c inputEvent) isCommand() bool { return c.command.Name != "" }
func (c inputEvent) action() state.Action {
	return state.Action{Seat: c.sample.Seat, Name: c.sample.Action}
}

// changes is a run's inputs, by tick. An edit yields copies; each takes the tick at which the run fails.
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
		if in := &s[len(s)-1].input; c.isCommand() {
			in.Commands = append(in.Commands, c.command)
		} else {
			in.Samples = append(in.Samples, c.sample)
		}
	}
	return s
}

// tidy returns those that come before a tick and change something, in order.
func (events inputEvents) normalize(end int64) inputEvents {
	held := map[state.Action]float64{}
	sorted := slices.SortedStableFunc(slices.Values(events), func(a, b inputEvent) int { return cmp.Compare(a.tick, b.tick) })
	return slices.DeleteFunc(sorted, func(c inputEvent) bool {
		redundant := !c.isCommand() && held[c.action()] == c.sample.Value
		held[c.action()] = c.sample.Value
		return redundant || c.tick >= end
	})
}

// oddities counts the values that are not whole.
func (events inputEvents) countFractions() (n int64) {
	for _, c := range events {
		if c.sample.Value != math.Round(c.sample.Value) {
			n++
		}
	}
	return n
}

// stretches yields ranges of n items, from the whole down to single ones, the latest first.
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

// lastValues returns the value that each action is left with, at one tick.
func (events inputEvents) lastValues(tick int64) inputEvents {
	var last inputEvents
	for _, c := range events {
		if c.tick = tick; !c.isCommand() {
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

// tickOf returns the tick of change i, or end for the one after the last.
func (events inputEvents) tickOf(i int, end int64) int64 {
	if i == len(events) {
		return end
	}
	return events[i].tick
}

// without takes out changes [lo, hi) with their time, and keeps the values that they leave.
func (events inputEvents) without(lo, hi int, from, to int64) inputEvents {
	return slices.Concat(events[:lo], events[lo:hi].lastValues(from), events[hi:].shifted(from-to))
}

// endings plays just the last few changes, from the start. They are the cheapest runs.
func (events inputEvents) suffixes(end int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for keep := 0; keep < len(events); keep = max(keep+1, keep*9/8) {
			if first := len(events) - keep; !yield(events.without(0, first, 0, events.tickOf(first, end))) {
				return
			}
		}
	}
}

// cuts takes out a stretch of changes with its time.
func (events inputEvents) cuts(end int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for lo, hi := range subranges(len(events)) {
			if from, to := events[lo].tick, events.tickOf(hi, end); from < to && !yield(events.without(lo, hi, from, to)) {
				return
			}
		}
	}
}

// removals takes out a stretch of changes, or all those of one action, and leaves the time.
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

// averages holds each action at its mean over a stretch, which takes a walker to the
// same place by a straight line: first as fast as the actions allow, then in the same time.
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

func (events inputEvents) mean(action state.Action, from, to int64) float64 {
	sum, value, since := 0.0, 0.0, from
	for _, c := range events {
		if !c.isCommand() && c.action() == action {
			at := max(c.tick, from)
			sum, value, since = sum+float64(value*float64(at-since)), c.sample.Value, at
		}
	}
	return (sum + float64(value*float64(to-since))) / float64(to-from)
}

// shifts shortens the wait before one change, for it and all that follow.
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

// roundings gives one sample a whole value.
func (events inputEvents) roundings(int64) iter.Seq[inputEvents] {
	return func(yield func(inputEvents) bool) {
		for i, c := range events[:min(len(events), maxPlaces)] {
			for _, whole := range []float64{math.Trunc(c.sample.Value) + 0, math.Copysign(math.Ceil(math.Abs(c.sample.Value)), c.sample.Value)} {
				rounded := slices.Clone(events)
				if rounded[i].sample.Value = whole; whole != c.sample.Value && !yield(rounded) {
					return
				}
			}
		}
	}
}
