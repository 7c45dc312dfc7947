package timeline

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// interpolation is how a track gets from a key to the next.
type interpolation string

const (
	step  interpolation = "step"
	cubic interpolation = "cubic"
)

// curve is the arithmetic of one type of value.
type curve[T any] struct {
	linear  func(a, b T, fraction float64) T
	toParts func(T) [4]float64
	// whole makes a valid value of some parts. It never gives −0, so values that
	// are equal have equal bits, and a track may leave out writing one.
	fromParts func([4]float64) T
	// twoSided says that a value and its negative mean the same.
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

// hermite returns the cubic from key i to key i+1 whose slope at each is that
// of the chord between its two neighbours (Catmull-Rom). At the first and last
// key, and beside a jump, the slope is zero, so the track eases in and out.
func (t *track[T]) hermite(i int, u float64) [4]float64 {
	a := t.curve.toParts(t.values[i])
	b := t.alignedParts(i+1, a)
	length := t.times[i+1] - t.times[i]
	before, after := b, a // which give a slope of zero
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

// near returns the parts of a key, on the same side as those of its neighbour.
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
