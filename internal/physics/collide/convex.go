package collide

import "math"

// convex is a convex shape or a triangle, placed in the space of a query. It is a core inflated by
// a radius: a sphere's core is a point, a capsule's is a segment, and any other shape is its own
// core, with a radius of 0. GJK and EPA work on cores.
type convex struct {
	kind        Kind // KindMesh stands for one triangle
	transformed bool // whether transform applies; if not, the query works in this shape's local space
	simd        bool // see [Scratch.SIMD]
	radius      float64
	shape       *Shape
	transform   transform
	corners     [3]vec // of a triangle; the first is also the centre of a sphere
	normal      vec    // of a triangle, by the right-hand rule
}

func (c *convex) set(s *Shape, moved bool) {
	c.kind, c.shape, c.transformed, c.radius = s.kind, s, moved, 0
	switch s.kind {
	case KindSphere:
		c.radius, c.corners[0] = s.radius, vec{}
	case KindCapsule:
		c.radius = s.radius
	}
}

// directionToLocal rotates a direction from the query's space into the shape's.
func (c *convex) directionToLocal(d vec) vec {
	if c.transformed {
		return c.transform.inverseRotate(d)
	}
	return d
}

// directionFromLocal rotates a direction from the shape's space into the query's.
func (c *convex) directionFromLocal(d vec) vec {
	if c.transformed {
		return c.transform.rotate(d)
	}
	return d
}

// pointFromLocal transforms a point from the shape's space into the query's.
func (c *convex) pointFromLocal(p vec) vec {
	if c.transformed {
		return c.transform.rotate(p).Add(c.transform.origin)
	}
	return p
}

// center returns a point of the core.
func (c *convex) center() vec {
	switch c.kind {
	case KindMesh:
		return c.corners[0].Add(c.corners[1]).Add(c.corners[2]).Scale(1.0 / 3)
	case KindSphere:
		return c.pointFromLocal(c.corners[0])
	}
	return c.pointFromLocal(c.shape.mass.Center)
}

// support returns the core's support point: a point that is farthest along d.
func (c *convex) support(d vec) vec {
	if c.transformed {
		d = c.transform.inverseRotate(d)
	}
	var p vec
	s := c.shape
	switch c.kind {
	case KindSphere:
		p = c.corners[0]
	case KindBox:
		p = vec{X: withSign(s.half.X, d.X), Y: withSign(s.half.Y, d.Y), Z: withSign(s.half.Z, d.Z)}
	case KindCapsule:
		p = s.axis.Scale(withSign(s.halfLength, d.Dot(s.axis)))
	case KindCylinder:
		p = unitOr(tangential(d, s.axis), vec{}).Scale(s.radius).AddScaled(s.axis, withSign(s.halfLength, d.Dot(s.axis)))
	case KindHull:
		p = s.hull.vertices[s.hull.supportIndex(d, c.simd)]
	default:
		p = c.corners[supportIndex(c.corners[:], d)]
	}
	if c.transformed {
		return c.transform.rotate(p).Add(c.transform.origin)
	}
	return p
}

// extent returns how far the shape reaches along the unit direction d.
func (c *convex) extent(d vec) float64 { return c.support(d).Dot(d) + c.radius }

// supportIndex returns the index of the first point that is farthest along d.
func supportIndex(points []vec, d vec) int {
	best, most := 0, -math.MaxFloat64
	for i := range points {
		if along := points[i].Dot(d); along > most {
			best, most = i, along
		}
	}
	return best
}
