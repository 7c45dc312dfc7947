package broadphase

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// reach is the greatest coordinate of a box: an endless shape is cut off there.
const reach = 1e30

// Box is a box along the axes. Two that touch overlap.
type Box struct{ Min, Max [3]float32 }

// Empty returns the box that overlaps nothing.
func Empty() Box {
	return Box{Min: [3]float32{2 * reach, 2 * reach, 2 * reach}, Max: [3]float32{-2 * reach, -2 * reach, -2 * reach}}
}

// Around returns a box that holds the one with the given corners.
func Around(lo, hi geom.Vec3) (b Box) {
	b.Enclose(lo, hi)
	return b
}

// Enclose is [Around] in place.
func (b *Box) Enclose(lo, hi geom.Vec3) {
	b.Min[0], b.Min[1], b.Min[2] = -above(-lo.X), -above(-lo.Y), -above(-lo.Z)
	b.Max[0], b.Max[1], b.Max[2] = above(hi.X), above(hi.Y), above(hi.Z)
}

// above rounds x upwards, by adding more than rounding to nearest can take away.
func above(x float64) float32 {
	x += float64(math.Abs(x) * 0x1p-23)
	switch {
	case x < -reach:
		return -reach
	case x < reach:
		return float32(x)
	}
	return reach
}

// Overlaps reports whether two boxes meet, just as a [Search] would.
func (b *Box) Overlaps(c *Box) bool {
	return b.Min[0] <= c.Max[0] && b.Max[0] >= c.Min[0] &&
		b.Min[1] <= c.Max[1] && b.Max[1] >= c.Min[1] &&
		b.Min[2] <= c.Max[2] && b.Max[2] >= c.Min[2]
}

// Widen makes b the box c with a margin on every side. An empty box stays empty.
func (b *Box) Widen(c *Box, margin float32) {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = c.Min[axis]-margin, c.Max[axis]+margin
	}
}

// Fits reports whether b holds c, with no more than some slack on any side.
func (b *Box) Fits(c *Box, slack float32) bool {
	for axis := range 3 {
		below, above := c.Min[axis]-b.Min[axis], b.Max[axis]-c.Max[axis]
		if below < 0 || above < 0 || below > slack || above > slack {
			return false
		}
	}
	return true
}

func (b *Box) isEmpty() bool { return b.Min[0] > b.Max[0] }
