package surface

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// measureError returns an upper bound, of at least least, on the distance from any original point to the
// simplified surface. It measures each point against the triangles near the point that it was collapsed into.
func (c *collapser) measureError(least float64) float64 {
	worst := least
	for i, p := range c.positions {
		if from := int32(i); c.welded[i] == from && c.merged[i] != from {
			worst = max(worst, c.distanceNear(p, findRoot(c.merged, from), worst))
		}
	}
	return worst
}

// distanceNear returns the distance from p to the triangles within two rings of a point. It stops early at a distance of at most enough.
func (c *collapser) distanceNear(p geom.Vec3, point int32, enough float64) float64 {
	best := math.Inf(1)
	within := func(fan []int32) bool {
		for _, i := range fan {
			best = min(best, distance(p, c.positions, c.triangles[i]))
			if best <= enough {
				return true
			}
		}
		return false
	}
	if within(c.fan(point)) {
		return best
	}
	for _, i := range c.fan(point) {
		for _, neighbour := range c.points(c.triangles[i]) {
			if within(c.fan(neighbour)) {
				return best
			}
		}
	}
	return best
}

// distance returns how far a point is from a triangle.
func distance(p geom.Vec3, positions []geom.Vec3, t [3]int32) float64 {
	n := normal(positions, t)
	above, nearest := n != geom.Vec3{}, math.Inf(1)
	for k, i := range t {
		edge, offset := positions[t[(k+1)%3]].Sub(positions[i]), p.Sub(positions[i])
		above = above && edge.Cross(offset).Dot(n) >= 0
		along := min(max(offset.Dot(edge)/edge.LenSq(), 0), 1)
		nearest = min(nearest, offset.AddScaled(edge, -along).LenSq())
	}
	if above {
		return math.Abs(p.Sub(positions[t[0]]).Dot(n.Unit()))
	}
	return math.Sqrt(nearest)
}
