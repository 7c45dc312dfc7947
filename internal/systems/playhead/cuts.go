package playhead

import (
	"math"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// Adrift is the take of an object that is not on its track, so that to rejoin it is a jump.
// It is far from any count, and odd, so that two of them do not cancel in a sum that wraps.
const Adrift int64 = -0x2545f4914f6cdd1d

// seam is how far apart two values may be, part by part, for a track to go from
// one to the other without a jump. It forgives keys that were rounded.
const seam = 1e-4

// Keys is a track of vectors or rotations.
type Keys struct {
	Times []float64 // in ticks, never falling
	Value func(key int) [4]float64
	Steps func(key int) bool // the value holds until the next key
	First [4]float64         // the value at time 0
	Turns bool               // a value and its negative mean the same
}

// Cuts is the times at which a track jumps.
type Cuts struct {
	times  []float64
	period float64
	rate   scene.Rate
}

// FindCuts returns a track's cuts. The period is in ticks, and 0 unless it loops.
func FindCuts(k Keys, period float64, rate scene.Rate) Cuts {
	c, slack := Cuts{period: period, rate: rate}, Slack(rate)
	for first := 0; first < len(k.Times); {
		at, last := k.Times[first], first
		for last+1 < len(k.Times) && k.Times[last+1] <= at+slack {
			last++
		}
		if (period == 0 || at > slack && at < period-slack) && k.differ(k.arriving(first), k.Value(last)) {
			c.times = append(c.times, at)
		}
		first = last + 1
	}
	if period > 0 && k.differ(k.arriving(sort.SearchFloat64s(k.Times, period-slack)), k.First) {
		c.times = append(c.times, math.Inf(1)) // which only a whole lap passes
	}
	return c
}

// arriving returns the value just before a key, or after them all.
func (k *Keys) arriving(key int) [4]float64 {
	if key == len(k.Times) || key > 0 && k.Steps(key-1) {
		key--
	}
	return k.Value(key)
}

func (k *Keys) differ(a, b [4]float64) bool {
	var apart, opposite float64
	for i := range a {
		apart, opposite = max(apart, math.Abs(a[i]-b[i])), max(opposite, math.Abs(a[i]+b[i]))
	}
	return apart > seam && (!k.Turns || opposite > seam)
}

// Take counts the cuts up to a time in ticks, over all laps of a loop.
func (c Cuts) Take(ticks float64) int64 {
	var before int64
	if c.period > 0 {
		// Beyond the range of an int64, platforms would convert differently.
		before = int64(math.Mod(laps(ticks, c.period, c.rate), 1<<52)) * int64(len(c.times))
		ticks = Wrap(ticks, c.period, c.rate)
	}
	return before + int64(sort.Search(len(c.times), func(i int) bool { return c.times[i] > ticks+Slack(c.rate) }))
}
