package animation

import (
	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/systems/playhead"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// track is a glTF animation channel, with its key times converted to ticks.
type track struct {
	gltf.Channel
	ticks     []float64
	tolerance float64
}

func newTrack(c gltf.Channel, rate scene.Rate) *track {
	t := &track{Channel: c, ticks: make([]float64, len(c.Times)), tolerance: playhead.Tolerance(rate)}
	for i, seconds := range c.Times {
		t.ticks[i] = keyTicks(seconds, rate)
	}
	return t
}

func vector(v [4]float64) geom.Vec3     { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
func quaternion(v [4]float64) geom.Quat { return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]} }

// pose samples the track at a time in ticks, and stores the value in the property of local that it animates.
func (t *track) pose(local *gltf.Transform, now float64) {
	key, fraction := t.locate(now)
	switch t.Path {
	case gltf.Translation:
		local.Translation = t.vector(key, fraction)
	case gltf.Rotation:
		local.Rotation = t.rotation(key, fraction)
	case gltf.Scale:
		local.Scale = t.vector(key, fraction)
	}
}

// locate returns the last key at or before a time, and the fraction of the way from it to the next
// key. The fraction is 0 wherever the value is held: before the first key, after the last, and on a
// step.
func (t *track) locate(now float64) (key int, fraction float64) {
	lo, hi := 0, len(t.ticks)
	for lo < hi {
		if mid := (lo + hi) / 2; t.ticks[mid] <= now+t.tolerance {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	key = max(lo-1, 0)
	if lo == 0 || lo == len(t.ticks) || t.Interpolation == gltf.Step || now <= t.ticks[key] {
		return key, 0
	}
	return key, (now - t.ticks[key]) / (t.ticks[lo] - t.ticks[key])
}

// value returns a key's value. A cubic spline stores three entries for each key: in-tangent, value and
// out-tangent.
func (t *track) value(key int) [4]float64 {
	if t.Interpolation == gltf.Cubic {
		return t.Values[3*key+1]
	}
	return t.Values[key]
}

func (t *track) vector(key int, fraction float64) geom.Vec3 {
	switch {
	case fraction == 0:
		return vector(t.value(key))
	case t.Interpolation == gltf.Cubic:
		return vector(t.hermite(key, fraction))
	}
	return vector(t.value(key)).Lerp(vector(t.value(key+1)), fraction)
}

func (t *track) rotation(key int, fraction float64) geom.Quat {
	from := quaternion(t.value(key))
	switch {
	case fraction == 0:
		return from
	case t.Interpolation != gltf.Cubic:
		return from.Slerp(quaternion(t.value(key+1)), fraction)
	}
	if q := quaternion(t.hermite(key, fraction)).Unit(); q != (geom.Quat{}) {
		return q
	}
	return from // a spline from q to −q can pass through zero, which cannot be normalised
}

// hermite evaluates the cubic Hermite spline from a key to the next. glTF's tangents are per second.
// The sum is written as an offset from the first value, so that two equal keys with zero tangents give
// exactly that value.
func (t *track) hermite(key int, fraction float64) (value [4]float64) {
	from, outTangent, inTangent, to := t.Values[3*key+1], t.Values[3*key+2], t.Values[3*key+3], t.Values[3*key+4]
	seconds, rest := t.Times[key+1]-t.Times[key], 1-fraction
	blend, outWeight, inWeight := fraction*fraction*(1+float64(2*rest)), seconds*fraction*rest*rest, seconds*fraction*fraction*rest
	for i := range value {
		value[i] = from[i] + float64(blend*(to[i]-from[i])) + float64(outWeight*outTangent[i]) - float64(inWeight*inTangent[i])
	}
	return value
}
