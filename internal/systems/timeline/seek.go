package timeline

import (
	"math"

	"github.com/lsd/lsd/pkg/scene"
)

// lastOn returns the last tick in (from, to] at which a track had an object
// switched on. An object holds still while it is off, so that is the tick whose
// pose a seek must leave it with. In an ordinary step the range is empty.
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
		from = max(from, to-int64(period)) // every lap has the same ticks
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
		play -= max(int64(math.Floor(local)), 1) // to where this key began, and then before it
	}
	return 0, false
}

// flickers reports whether a track is on for so short a part of a lap that laps
// without number may pass before a tick falls in it. No seek could then be quick.
func flickers(t *track[bool]) bool {
	on := longestEnabled(t)
	return t.sequence.period != math.Floor(t.sequence.period) && on > 0 && on < 1
}

// longestOn returns for how many ticks one key has a track on at most. The first
// key of a jump lasts for none, and nor does the key at which a loop starts over.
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
