package mesh

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// cuttingBudget is how many point-in-ear tests the faces of one file may take. That is
// about a second's work, and enough for a concave face of some 10,000 corners.
const cuttingBudget = 1 << 27

// cuttingPerCorner is what each corner adds to that budget, so that it grows with the file.
const cuttingPerCorner = 64

// tooIntricate is the fault of a polygon that has used up the budget.
func tooIntricate(polygon []int32) *fault.Error {
	return fault.New(fault.Limit, "the face of %d corners is too intricate to cut into triangles", len(polygon)).Hintf("export the mesh as triangles")
}

// triangulator splits a mesh's polygons into triangles by ear clipping.
type triangulator struct {
	mesh   *Mesh
	budget int64
	ring   []corner2D
}

// corner2D is a corner of a polygon, projected onto a coordinate plane.
type corner2D struct {
	x, y   float64
	vertex int32
}

// orientation is positive if a, b and c run anticlockwise.
func orientation(a, b, c corner2D) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

// triangulate adds a polygon's triangles to the mesh. A convex polygon becomes a fan. A
// concave one is ear-clipped, since a fan would cover area outside it. It reports false if
// the budget runs out.
func (c *triangulator) triangulate(polygon []int32) bool {
	if len(polygon) == 3 {
		c.mesh.Triangles = append(c.mesh.Triangles, [3]int32(polygon))
		return true
	}
	c.project(polygon)
	convex := true
	for i := range c.ring {
		convex = convex && orientation(c.withNeighbours(i)) >= 0
	}
	// A self-intersecting polygon may run out of ears. What is left then becomes a fan.
	for i, misses := 0, 0; !convex && len(c.ring) > 3 && misses < len(c.ring); i %= len(c.ring) {
		c.budget -= int64(len(c.ring))
		if c.budget < 0 {
			return false
		}
		if !c.isEar(i) {
			i, misses = i+1, misses+1
			continue
		}
		c.add(c.withNeighbours(i))
		c.ring = slices.Delete(c.ring, i, i+1)
		misses = 0
	}
	for i := 2; i < len(c.ring); i++ {
		c.add(c.ring[0], c.ring[i-1], c.ring[i])
	}
	return true
}

func (c *triangulator) add(p, q, r corner2D) {
	c.mesh.Triangles = append(c.mesh.Triangles, [3]int32{p.vertex, q.vertex, r.vertex})
}

// withNeighbours returns corner i between its neighbours.
func (c *triangulator) withNeighbours(i int) (before, at, after corner2D) {
	n := len(c.ring)
	return c.ring[(i+n-1)%n], c.ring[i], c.ring[(i+1)%n]
}

// isEar reports whether corner i is convex, and its triangle contains no other corner.
func (c *triangulator) isEar(i int) bool {
	p, q, r := c.withNeighbours(i)
	if !(orientation(p, q, r) > 0) {
		return false
	}
	return !slices.ContainsFunc(c.ring, func(o corner2D) bool {
		at := func(k corner2D) bool { return o.x == k.x && o.y == k.y }
		return orientation(r, p, o) >= 0 && orientation(p, q, o) >= 0 && orientation(q, r, o) >= 0 && !at(p) && !at(q) && !at(r)
	})
}

// project fills ring with the polygon, projected along the axis nearest to its normal so
// that it runs anticlockwise.
func (c *triangulator) project(polygon []int32) {
	vertices, origin := c.mesh.Vertices, c.mesh.Vertices[polygon[0]]
	var n geom.Vec3
	for i := 2; i < len(polygon); i++ {
		n = n.Add(vertices[polygon[i-1]].Sub(origin).Cross(vertices[polygon[i]].Sub(origin)))
	}
	c.ring = c.ring[:0]
	for _, index := range polygon {
		v := vertices[index].Sub(origin)
		x, y, facing := v.X, v.Y, n.Z
		if math.Abs(n.X) > math.Abs(facing) {
			x, y, facing = v.Y, v.Z, n.X
		}
		if math.Abs(n.Y) > math.Abs(facing) {
			x, y, facing = v.Z, v.X, n.Y
		}
		if facing < 0 {
			x, y = y, x
		}
		c.ring = append(c.ring, corner2D{x, y, index})
	}
}
