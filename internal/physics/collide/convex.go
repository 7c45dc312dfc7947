package collide

import "math"

// convex is a convex shape or a triangle, placed in the frame of a query. It
// is a core grown by a radius: a sphere's core is a point, a capsule's is a
// segment, and the others are their own.
type convex struct {
	kind    Kind // KindMesh stands for one triangle
	moved   bool // whether frame applies
	radius  float64
	shape   *Shape
	frame   frame
	corners [3]vec // of a triangle; the first is also the centre of a sphere
	normal  vec    // of a triangle, by the right-hand rule
}

func (c *convex) set(s *Shape, moved bool) {
	c.kind, c.shape, c.moved, c.radius = s.kind, s, moved, 0
	switch s.kind {
	case KindSphere:
		c.radius, c.corners[0] = s.radius, vec{}
	case KindCapsule:
		c.radius = s.radius
	}
}

// inward turns a direction into the shape's own frame.
func (c *convex) inward(d vec) vec {
	if c.moved {
		return c.frame.unrotate(d)
	}
	return d
}

// outward turns a direction out of the shape's own frame.
func (c *convex) outward(d vec) vec {
	if c.moved {
		return c.frame.rotate(d)
	}
	return d
}

// placed takes a point out of the shape's own frame.
func (c *convex) placed(p vec) vec {
	if c.moved {
		return c.frame.rotate(p).Add(c.frame.origin)
	}
	return p
}

// center returns a point of the core.
func (c *convex) center() vec {
	switch c.kind {
	case KindMesh:
		return c.corners[0].Add(c.corners[1]).Add(c.corners[2]).Scale(1.0 / 3)
	case KindSphere:
		return c.placed(c.corners[0])
	}
	return c.placed(c.shape.mass.Center)
}

// support returns a point of the core that is farthest along d.
func (c *convex) support(d vec) vec {
	if c.moved {
		d = c.frame.unrotate(d)
	}
	var p vec
	switch s := c.shape; c.kind {
	case KindSphere:
		p = c.corners[0]
	case KindBox:
		p = vec{X: signed(s.half.X, d.X), Y: signed(s.half.Y, d.Y), Z: signed(s.half.Z, d.Z)}
	case KindCapsule:
		p = s.axis.Scale(signed(s.halfLength, d.Dot(s.axis)))
	case KindCylinder:
		p = unitOr(across(d, s.axis), vec{}).Scale(s.radius).AddScaled(s.axis, signed(s.halfLength, d.Dot(s.axis)))
	case KindHull:
		p = s.hull.vertices[farthest(s.hull.vertices, d)]
	default:
		p = c.corners[farthest(c.corners[:], d)]
	}
	if c.moved {
		return c.frame.rotate(p).Add(c.frame.origin)
	}
	return p
}

// extent returns how far the shape reaches along the unit direction d.
func (c *convex) extent(d vec) float64 { return c.support(d).Dot(d) + c.radius }

// farthest returns the index of the first point that is farthest along d.
func farthest(points []vec, d vec) int {
	best, most := 0, -math.MaxFloat64
	for i := range points {
		if along := points[i].Dot(d); along > most {
			best, most = i, along
		}
	}
	return best
}
