package broadphase

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// worldBound is the greatest coordinate of an AABB. An infinite shape is clamped to it.
const worldBound = 1e30

// AABB is an axis-aligned bounding box. Two that touch overlap.
type AABB struct{ Min, Max [3]float32 }

// Empty returns the AABB that overlaps nothing.
func Empty() AABB {
	return AABB{Min: [3]float32{2 * worldBound, 2 * worldBound, 2 * worldBound}, Max: [3]float32{-2 * worldBound, -2 * worldBound, -2 * worldBound}}
}

// NewAABB returns the AABB with the given corners, rounded outwards.
func NewAABB(lo, hi geom.Vec3) (b AABB) {
	b.Set(lo, hi)
	return b
}

// Set is [NewAABB] in place.
func (b *AABB) Set(lo, hi geom.Vec3) {
	b.Min[0], b.Min[1], b.Min[2] = -roundUp(-lo.X), -roundUp(-lo.Y), -roundUp(-lo.Z)
	b.Max[0], b.Max[1], b.Max[2] = roundUp(hi.X), roundUp(hi.Y), roundUp(hi.Z)
}

// roundUp rounds x upwards, by adding more than rounding to nearest can take away.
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

// Overlaps reports whether two AABBs overlap, by the same test as a [Query].
func (b *AABB) Overlaps(c *AABB) bool {
	return b.Min[0] <= c.Max[0] && b.Max[0] >= c.Min[0] &&
		b.Min[1] <= c.Max[1] && b.Max[1] >= c.Min[1] &&
		b.Min[2] <= c.Max[2] && b.Max[2] >= c.Min[2]
}

// OverlapCount returns 1 if two AABBs overlap, and otherwise 0. It has no branch, so it is quicker
// than [AABB.Overlaps] where the answer is hard to predict.
func (b *AABB) OverlapCount(c *AABB) int {
	return atMost(b.Min[0], c.Max[0]) & atMost(c.Min[0], b.Max[0]) &
		atMost(b.Min[1], c.Max[1]) & atMost(c.Min[1], b.Max[1]) &
		atMost(b.Min[2], c.Max[2]) & atMost(c.Min[2], b.Max[2])
}

func atMost(x, y float32) int {
	if x <= y {
		return 1
	}
	return 0
}

// SetInflated sets b to c with a margin on every side. An empty AABB stays empty.
func (b *AABB) SetInflated(c *AABB, margin float32) {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = c.Min[axis]-margin, c.Max[axis]+margin
	}
}

// Extend sweeps b along a path.
func (b *AABB) Extend(path geom.Vec3) {
	for axis, step := range [3]float32{float32(path.X), float32(path.Y), float32(path.Z)} {
		b.Min[axis] += min(step, 0)
		b.Max[axis] += max(step, 0)
	}
}

// Include grows b to contain c.
func (b *AABB) Include(c *AABB) {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], c.Min[axis]), max(b.Max[axis], c.Max[axis])
	}
}

// Fits reports whether b contains c, with no more than some slack on any side.
func (b *AABB) Fits(c *AABB, slack float32) bool {
	for axis := range 3 {
		below, above := c.Min[axis]-b.Min[axis], b.Max[axis]-c.Max[axis]
		if below < 0 || above < 0 || below > slack || above > slack {
			return false
		}
	}
	return true
}

func (b *AABB) isEmpty() bool { return b.Min[0] > b.Max[0] }
