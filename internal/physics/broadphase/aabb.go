package broadphase

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// reach is the greatest coordinate of a box: an endless shape is cut off there.
const worldBound = 1e30

// Box is a box along the axes. Two that touch overlap.
type AABB struct{ Min, Max [3]float32 }

// Empty returns the box that overlaps nothing.
func Empty() AABB {
	return AABB{Min: [3]float32{2 * worldBound, 2 * worldBound, 2 * worldBound}, Max: [3]float32{-2 * worldBound, -2 * worldBound, -2 * worldBound}}
}

// Around returns a box that holds the one with the given corners.
func NewAABB(lo, hi geom.Vec3) (b AABB) {
	b.Set(lo, hi)
	return b
}

// Enclose is [Around] in place.
func (b *AABB) Set(lo, hi geom.Vec3) {
	b.Min[0], b.Min[1], b.Min[2] = -roundUp(-lo.X), -roundUp(-lo.Y), -roundUp(-lo.Z)
	b.Max[0], b.Max[1], b.Max[2] = roundUp(hi.X), roundUp(hi.Y), roundUp(hi.Z)
}

// above rounds x upwards, by adding more than rounding to nearest can take away.
func roundUp(x float64) float32 {
	x += float64(math.Abs(x) * 0x1p-23)
	switch {
	case x < -worldBound:
		return -worldBound
	case x < worldBound:
		return float32(x)
	}
	return worldBound
}

// Overlaps reports whether two boxes meet, just as a [Search] would.
func (b *AABB) Overlaps(c *AABB) bool {
	return b.Min[0] <= c.Max[0] && b.Max[0] >= c.Min[0] &&
		b.Min[1] <= c.Max[1] && b.Max[1] >= c.Min[1] &&
		b.Min[2] <= c.Max[2] && b.Max[2] >= c.Min[2]
}

// Widen makes b the box c with a margin on every side. An empty box stays empty.
func (b *AABB) SetInflated(c *AABB, margin float32) {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = c.Min[axis]-margin, c.Max[axis]+margin
	}
}

// Fits reports whether b holds c, with no more than some slack on any side.
func (b *AABB) Fits(c *AABB, slack float32) bool {
	for axis := range 3 {
		below, roundUp := c.Min[axis]-b.Min[axis], b.Max[axis]-c.Max[axis]
		if below < 0 || roundUp < 0 || below > slack || roundUp > slack {
			return false
		}
	}
	return true
}

func (b *AABB) isEmpty() bool { return b.Min[0] > b.Max[0] }
