package replay

import (
	"bytes"
	"math"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// distance returns the largest difference between the components of two values, both as a number
// and in units in the last place.
func distance(a, b state.Value) (delta float64, ulps uint64) {
	for ; len(a.Layout) > 0; a, b = dropParts(a, 1), dropParts(b, 1) {
		if d := math.Abs(a.Float(0) - b.Float(0)); d > delta {
			delta = min(d, math.MaxFloat64)
		}
		if p := a.Layout[0]; fieldview.IsFloat(p) {
			x, y := ordinal(a.Uint(0), p.Kind), ordinal(b.Uint(0), p.Kind)
			ulps = max(ulps, max(x, y)-min(x, y))
		}
	}
	return delta, ulps
}

// ordinal maps a float's bits to an integer that increases by one from each float to the next. Both
// zeros map to the same integer.
func ordinal(bits uint64, kind ecs.Kind) uint64 {
	sign := uint64(1) << (8*kind.Size() - 1)
	if bits&sign != 0 {
		return sign - bits&^sign
	}
	return sign + bits
}

// deviation returns the greatest difference between the floats of two values, with
// rotations by the angle between them. A NaN is infinitely far from all but itself. It also
// reports whether the other parts are equal.
func deviation(a, b state.Value) (delta float64, restEqual bool) {
	restEqual = true
	for len(a.Layout) > 0 {
		parts, apart := 1, 0.0
		if p, q, ok := unitQuaternions(a, b); ok {
			parts, apart = 4, p.Angle(q)
		} else if fieldview.IsFloat(a.Layout[0]) && a.Uint(0) != b.Uint(0) {
			apart = math.Abs(a.Float(0) - b.Float(0))
		} else {
			restEqual = restEqual && bytes.Equal(a.Slice(0, 1).Bytes, b.Slice(0, 1).Bytes)
		}
		if math.IsNaN(apart) {
			apart = math.Inf(1)
		}
		delta = max(delta, apart)
		a, b = dropParts(a, parts), dropParts(b, parts)
	}
	return delta, restEqual
}

func dropParts(v state.Value, parts int) state.Value {
	return state.Value{Layout: v.Layout[parts:], Bytes: v.Bytes[v.Layout[:parts].Size():]}
}

// unitQuaternions returns the rotations that two values start with, if both do.
func unitQuaternions(a, b state.Value) (p, q geom.Quat, ok bool) {
	const slack = 1e-4 // far above the rounding of float32, so that what is further from length 1 is no rotation
	if !isQuaternion(a.Layout) {
		return p, q, false
	}
	p = geom.Quat{X: a.Float(0), Y: a.Float(1), Z: a.Float(2), W: a.Float(3)}
	q = geom.Quat{X: b.Float(0), Y: b.Float(1), Z: b.Float(2), W: b.Float(3)}
	return p, q, math.Abs(p.Len()-1) < slack && math.Abs(q.Len()-1) < slack
}

// isQuaternion reports whether a layout starts with four floats x, y, z and w of one struct.
func isQuaternion(layout ecs.Layout) bool {
	if len(layout) < 4 {
		return false
	}
	prefix, isX := strings.CutSuffix(layout[0].Name, "x")
	for i, letter := range []string{"x", "y", "z", "w"} {
		if rest, ok := strings.CutPrefix(layout[i].Name, prefix); !isX || !ok || rest != letter || !fieldview.IsFloat(layout[i]) {
			return false
		}
	}
	return true
}
