package timeline

import (
	"math"

	"github.com/lsd/lsd/pkg/scene"
)

// lastEnabledTick returns the last tick in (from, to] at which an object's enabled track was true. A
// disabled object is not moved, so a seek that ends while it is disabled must give it the pose of that
// tick. In an ordinary step the range is empty.
func lastEnabledTick(enabledTracks *tracks[bool], object scene.Row, from, to int64) (int64, bool) {
	if to <= from {
		return 0, false
	}
	i, found := enabledTracks.Index(object)
	if !found {
		return 0, false
	}
	t := enabledTracks.Rows()[i]
	if !t.active.Contains(to) || longestEnabled(t) == 0 {
		return 0, false
	}
	if period := t.sequence.period; period > 0 && period == math.Floor(period) {
		from = max(from, to-int64(period)) // all loops sample the same times, so one is enough
	}
	for play := to; play > from; {
		local := t.sequence.local(play)
		key := t.keyAt(local)
		if t.values[max(key, 0)] {
			return play, true
		}
		if key >= 0 {
			local -= max(t.times[key], 0)
		}
		play -= max(int64(math.Floor(local)), 1) // skip back to the start of this key, then past it
	}
	return 0, false
}

// flickers reports whether a looping track is enabled for less than a tick at a time, with a period
// that is not a whole number of ticks. Any number of loops may then pass between two ticks that find
// it enabled, so lastEnabledTick has no bound and the scene cannot seek in constant time.
func flickers(t *track[bool]) bool {
	on := longestEnabled(t)
	return t.sequence.period != math.Floor(t.sequence.period) && on > 0 && on < 1
}

// longestEnabled returns the longest time, in ticks, for which one key keeps the object enabled. A key
// lasts no time if the next one shares its time, or if the loop starts over at it.
func longestEnabled(t *track[bool]) (longest float64) {
	for i, on := range t.values {
		start, end := 0.0, math.Inf(1)
		if i > 0 {
			start = max(t.times[i], 0)
		}
		if i+1 < len(t.times) {
			end = t.times[i+1]
		} else if t.sequence.period > 0 {
			end = t.sequence.period
		}
		if on {
			longest = max(longest, end-start)
		}
	}
	return longest
}
