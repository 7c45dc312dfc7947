package playhead

import (
	"math"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// Adrift is the take of an object that is not on its track, so that to rejoin it is a jump.
// It is far from any count, and odd, so that two of them do not cancel in a sum that wraps.
const OffTrack int64 = -0x2545f4914f6cdd1d

// seam is how far apart two values may be, part by part, for a track to go from
// one to the other without a jump. It forgives keys that were rounded.
const jumpThreshold = 1e-4

// Keys is a track of vectors or rotations.
type Keys struct {
	Times     []float64 // in ticks, never falling
	Value     func(key int) [4]float64
	IsStep    func(key int) bool // the value holds until the next key
	First     [4]float64         // the value at time 0
	Rotations bool               // a value and its negative mean the same
}

// Cuts is the times at which a track jumps.
type Jumps struct {
	times  []float64
	period float64
	rate   scene.Rate
}

// FindCuts returns a track's cuts. The period is in ticks, and 0 unless it loops.
func FindJumps(k Keys, period float64, rate scene.Rate) Jumps {
	jumps, tolerance := Jumps{period: period, rate: rate}, Tolerance(rate)
	for first := 0; first < len(k.Times); {
		at, last := k.Times[first], first
		for last+1 < len(k.Times) && k.Times[last+1] <= at+tolerance {
			last++
		}
		if (period == 0 || at > tolerance && at < period-tolerance) && k.differ(k.valueBefore(first), k.Value(last)) {
			jumps.times = append(jumps.times, at)
		}
		first = last + 1
	}
	if period > 0 && k.differ(k.valueBefore(sort.SearchFloat64s(k.Times, period-tolerance)), k.First) {
		jumps.times = append(jumps.times, math.Inf(1)) // which only a whole lap passes
	}
	return jumps
}

// arriving returns the value just before a key, or after them all.
func (k *Keys) valueBefore(key int) [4]float64 {
	if key == len(k.Times) || key > 0 && k.IsStep(key-1) {
		key--
	}
	return k.Value(key)
}

func (k *Keys) differ(a, b [4]float64) bool {
	var distance, negatedDistance float64
	for i := range a {
		distance, negatedDistance = max(distance, math.Abs(a[i]-b[i])), max(negatedDistance, math.Abs(a[i]+b[i]))
	}
	return distance > jumpThreshold && (!k.Rotations || negatedDistance > jumpThreshold)
}

// Take counts the cuts up to a time in ticks, over all laps of a loop.
func (jumps Jumps) Count(ticks float64) int64 {
	var before int64
	if jumps.period > 0 {
		// Beyond the range of an int64, platforms would convert differently.
		before = int64(math.Mod(loopCount(ticks, jumps.period, jumps.rate), 1<<52)) * int64(len(jumps.times))
		ticks = Wrap(ticks, jumps.period, jumps.rate)
	}
	return before + int64(sort.Search(len(jumps.times), func(i int) bool { return jumps.times[i] > ticks+Tolerance(jumps.rate) }))
}
