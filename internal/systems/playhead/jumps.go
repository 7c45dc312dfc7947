package playhead

import (
	"math"
	"sort"

	"github.com/lsd/lsd/pkg/scene"
)

// OffTrack is the take (see physics.Take) of an object that is not where its track puts it, so that returning
// to the track counts as a jump. The value is far from any real count. It is odd, so that two of them
// do not cancel in a sum that overflows.
const OffTrack int64 = -0x2545f4914f6cdd1d

// jumpThreshold is the largest difference in any part between two values that still counts as
// continuous. It allows for keys that were rounded when they were exported.
const jumpThreshold = 1e-4

// Keys describes a track of vectors or rotations.
type Keys struct {
	Times     []float64 // in ticks, sorted; two keys may share a time
	Value     func(key int) [4]float64
	IsStep    func(key int) bool // whether the value is held until the next key
	First     [4]float64         // the value at time 0
	Rotations bool               // the values are quaternions, so q and −q are the same
}

// Jumps holds the times at which a track is discontinuous.
type Jumps struct {
	times  []float64
	period float64
	rate   scene.Rate
}

// FindJumps finds a track's discontinuities: steps, keys that share a time, and the point where a loop
// starts over. period is in ticks, and is 0 unless the track loops.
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
		jumps.times = append(jumps.times, math.Inf(1)) // the jump at the loop's end, counted once per full loop
	}
	return jumps
}

// valueBefore returns the track's value just before a key. For key == len(k.Times) it returns the last value.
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

// Count returns the number of jumps up to a time in ticks, including those of earlier loops.
func (jumps Jumps) Count(ticks float64) int64 {
	var before int64
	if jumps.period > 0 {
		// The modulo keeps the count within int64. Platforms convert larger floats differently.
		before = int64(math.Mod(loopCount(ticks, jumps.period, jumps.rate), 1<<52)) * int64(len(jumps.times))
		ticks = Wrap(ticks, jumps.period, jumps.rate)
	}
	return before + int64(sort.Search(len(jumps.times), func(i int) bool { return jumps.times[i] > ticks+Tolerance(jumps.rate) }))
}
