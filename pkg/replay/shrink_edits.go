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
type change struct {
	tick    int64
	sample  state.Sample
	command state.Command
}

func (c change) isCommand() bool { return c.command.Name != "" }
func (c change) action() state.Action {
	return state.Action{Seat: c.sample.Seat, Name: c.sample.Action}
}

// changes is a run's inputs, by tick. An edit yields copies; each takes the tick at which the run fails.
type changes []change

func changesOf(f feed, ticks int64) (changes, error) {
	var all changes
	for tick := range ticks {
		in, err := f.at(tick)
		if err != nil {
			return nil, err
		}
		for _, s := range in.Samples {
			all = append(all, change{tick: tick, sample: s})
		}
		for _, c := range in.Commands {
			all = append(all, change{tick: tick, command: state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)}})
		}
	}
	return all, nil
}

func (cs changes) script() script {
	var s script
	for _, c := range cs {
		if len(s) == 0 || s[len(s)-1].tick != c.tick {
			s = append(s, scripted{tick: c.tick})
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
func (cs changes) tidy(end int64) changes {
	held := map[state.Action]float64{}
	sorted := slices.SortedStableFunc(slices.Values(cs), func(a, b change) int { return cmp.Compare(a.tick, b.tick) })
	return slices.DeleteFunc(sorted, func(c change) bool {
		idle := !c.isCommand() && held[c.action()] == c.sample.Value
		held[c.action()] = c.sample.Value
		return idle || c.tick >= end
	})
}

// oddities counts the values that are not whole.
func (cs changes) oddities() (n int64) {
	for _, c := range cs {
		if c.sample.Value != math.Round(c.sample.Value) {
			n++
		}
	}
	return n
}

// stretches yields ranges of n items, from the whole down to single ones, the latest first.
func stretches(n int) iter.Seq2[int, int] {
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
func (cs changes) lastValues(tick int64) changes {
	var last changes
	for _, c := range cs {
		if c.tick = tick; !c.isCommand() {
			last = append(slices.DeleteFunc(last, func(other change) bool { return other.action() == c.action() }), c)
		}
	}
	return last
}

func (cs changes) moved(by int64) changes {
	moved := slices.Clone(cs)
	for i := range moved {
		moved[i].tick += by
	}
	return moved
}

// tickOf returns the tick of change i, or end for the one after the last.
func (cs changes) tickOf(i int, end int64) int64 {
	if i == len(cs) {
		return end
	}
	return cs[i].tick
}

// without takes out changes [lo, hi) with their time, and keeps the values that they leave.
func (cs changes) without(lo, hi int, from, to int64) changes {
	return slices.Concat(cs[:lo], cs[lo:hi].lastValues(from), cs[hi:].moved(from-to))
}

// endings plays just the last few changes, from the start. They are the cheapest runs.
func (cs changes) endings(end int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for keep := 0; keep < len(cs); keep = max(keep+1, keep*9/8) {
			if first := len(cs) - keep; !yield(cs.without(0, first, 0, cs.tickOf(first, end))) {
				return
			}
		}
	}
}

// cuts takes out a stretch of changes with its time.
func (cs changes) cuts(end int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for lo, hi := range stretches(len(cs)) {
			if from, to := cs[lo].tick, cs.tickOf(hi, end); from < to && !yield(cs.without(lo, hi, from, to)) {
				return
			}
		}
	}
}

// removals takes out a stretch of changes, or all those of one action, and leaves the time.
func (cs changes) removals(int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for _, last := range cs.lastValues(0) {
			if !yield(slices.DeleteFunc(slices.Clone(cs), func(c change) bool { return c.action() == last.action() })) {
				return
			}
		}
		for lo, hi := range stretches(len(cs)) {
			if !yield(slices.Concat(cs[:lo], cs[hi:])) {
				return
			}
		}
	}
}

// averages holds each action at its mean over a stretch, which takes a walker to the
// same place by a straight line: first as fast as the actions allow, then in the same time.
func (cs changes) averages(end int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for lo, hi := range stretches(len(cs)) {
			from, to := cs[lo].tick, cs.tickOf(hi, end)
			if from == to || slices.ContainsFunc(cs[lo:hi], change.isCommand) {
				continue
			}
			means, length := cs[:hi].lastValues(from), 0.0
			for i := range means {
				means[i].sample.Value = cs[:hi].mean(means[i].action(), from, to)
				length += float64(means[i].sample.Value * means[i].sample.Value)
			}
			for _, ticks := range slices.Compact([]int64{min(int64(math.Ceil(math.Sqrt(length)*float64(to-from))), to-from), to - from}) {
				held := slices.Clone(means)
				for i := range held {
					held[i].sample.Value = held[i].sample.Value * float64(to-from) / float64(max(ticks, 1))
				}
				after := cs[:hi].lastValues(from + ticks)
				if hi == len(cs) {
					after = nil
				}
				if !yield(slices.Concat(cs[:lo], held, after, cs[hi:].moved(from+ticks-to))) {
					return
				}
			}
		}
	}
}

func (cs changes) mean(action state.Action, from, to int64) float64 {
	sum, value, since := 0.0, 0.0, from
	for _, c := range cs {
		if !c.isCommand() && c.action() == action {
			at := max(c.tick, from)
			sum, value, since = sum+float64(value*float64(at-since)), c.sample.Value, at
		}
	}
	return (sum + float64(value*float64(to-since))) / float64(to-from)
}

// shifts shortens the wait before one change, for it and all that follow.
func (cs changes) shifts(int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for i := range cs[:min(len(cs), maxPlaces)] {
			wait := cs[i].tick
			if i > 0 {
				wait -= cs[i-1].tick
			}
			for by := wait; by > 0; by /= 2 {
				if !yield(slices.Concat(cs[:i], cs[i:].moved(-by))) {
					return
				}
			}
		}
	}
}

// roundings gives one sample a whole value.
func (cs changes) roundings(int64) iter.Seq[changes] {
	return func(yield func(changes) bool) {
		for i, c := range cs[:min(len(cs), maxPlaces)] {
			for _, whole := range []float64{math.Trunc(c.sample.Value) + 0, math.Copysign(math.Ceil(math.Abs(c.sample.Value)), c.sample.Value)} {
				rounded := slices.Clone(cs)
				if rounded[i].sample.Value = whole; whole != c.sample.Value && !yield(rounded) {
					return
				}
			}
		}
	}
}
