package timeline

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// interpolation is the method by which a track goes from one key to the next.
type interpolation string

const (
	step  interpolation = "step"
	cubic interpolation = "cubic"
)

// curve holds the functions that interpolate values of one type.
type curve[T any] struct {
	linear  func(a, b T, fraction float64) T
	toParts func(T) [4]float64
	// fromParts builds a valid value, by normalising or clamping. It never returns −0, so values that
	// compare equal have the same bits, and a track can skip writing an unchanged one.
	fromParts func([4]float64) T
	// signless is set for quaternions, where q and −q are the same rotation.
	signless bool
}

func vectors() *curve[geom.Vec3] {
	return &curve[geom.Vec3]{
		linear:    geom.Vec3.Lerp,
		toParts:   func(v geom.Vec3) [4]float64 { return [4]float64{v.X, v.Y, v.Z} },
		fromParts: func(p [4]float64) geom.Vec3 { return geom.Vec3{X: p[0] + 0, Y: p[1] + 0, Z: p[2] + 0} },
	}
}

func rotations() *curve[geom.Quat] {
	return &curve[geom.Quat]{
		linear:    geom.Quat.Slerp,
		toParts:   func(q geom.Quat) [4]float64 { return [4]float64{q.X, q.Y, q.Z, q.W} },
		fromParts: func(p [4]float64) geom.Quat { return geom.Quat{X: p[0], Y: p[1], Z: p[2], W: p[3]}.Canonical() },
		signless:  true,
	}
}

func colors() *curve[scene.Color] {
	channel := func(x float64) float32 {
		if x <= 0 {
			return 0
		}
		return float32(min(x, 1))
	}
	c := &curve[scene.Color]{
		toParts: func(c scene.Color) [4]float64 {
			return [4]float64{float64(c.R), float64(c.G), float64(c.B), float64(c.A)}
		},
		fromParts: func(p [4]float64) scene.Color {
			return scene.Color{R: channel(p[0]), G: channel(p[1]), B: channel(p[2]), A: channel(p[3])}
		},
	}
	c.linear = func(a, b scene.Color, fraction float64) scene.Color {
		from, to := c.toParts(a), c.toParts(b)
		for k := range from {
			from[k] += float64((to[k] - from[k]) * fraction)
		}
		return c.fromParts(from)
	}
	return c
}

// hermite evaluates the Catmull-Rom spline from key i to key i+1, at the fraction u. A key's tangent
// is the slope of the chord between its two neighbours. It is zero at the first key, at the last key
// and next to a jump, so the track eases in and out there.
func (t *track[T]) hermite(i int, u float64) [4]float64 {
	a := t.curve.toParts(t.values[i])
	b := t.alignedParts(i+1, a)
	length := t.times[i+1] - t.times[i]
	before, after := b, a // these defaults give zero tangents
	in, out := 0.0, 0.0
	if i > 0 && t.times[i-1] < t.times[i] {
		before, in = t.alignedParts(i-1, a), length/(t.times[i+1]-t.times[i-1])
	}
	if i+2 < len(t.times) && t.times[i+1] < t.times[i+2] {
		after, out = t.alignedParts(i+2, b), length/(t.times[i+2]-t.times[i])
	}
	rest := 1 - u
	rise := float64(u*u) * (3 - float64(2*u))
	leave, arrive := float64(u*rest)*rest*in, float64(u*u)*rest*out
	for k := range a {
		a[k] += float64(rise*(b[k]-a[k])) + float64(leave*(b[k]-before[k])) - float64(arrive*(after[k]-a[k]))
	}
	return a
}

// alignedParts returns the parts of key i. A quaternion is negated if necessary, to lie in the same
// hemisphere as neighbour.
func (t *track[T]) alignedParts(i int, neighbour [4]float64) [4]float64 {
	p, dot := t.curve.toParts(t.values[i]), 0.0
	for k := range p {
		dot += float64(p[k] * neighbour[k])
	}
	if t.curve.signless && dot < 0 {
		return [4]float64{-p[0], -p[1], -p[2], -p[3]}
	}
	return p
}
