package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// sphereSphere collides a sphere at the origin with one at d.
func sphereSphere(ra, rb float64, d vec, margin float64, m *Manifold) {
	sq := d.LenSq()
	if sq > square(ra+rb+margin) {
		return
	}
	distance, n := math.Sqrt(sq), vec{Y: 1}
	if sq > tinySq {
		n = vec{X: d.X / distance, Y: d.Y / distance, Z: d.Z / distance}
	}
	separation := distance - (ra + rb)
	m.Normal, m.Count = n, 1
	m.Points[0] = Point{Offset: n.Scale(ra + float64(separation/2)), Separation: separation}
}

// primitiveSphere collides a box, capsule, cylinder or plane with a sphere.
func primitiveSphere(a *Shape, pa *geom.Pose, radius float64, center vec, margin float64, m *Manifold) {
	var f transform
	f.setRotation(pa.Rotation)
	d := center.Sub(pa.Position)
	c := f.inverseRotate(d)
	var n vec
	var distance float64
	switch a.kind {
	case KindBox:
		n, distance = boxDistance(a.half, c)
	case KindCapsule:
		away := c.AddScaled(a.axis, -clampAbs(c.Dot(a.axis), a.halfLength))
		n, distance = unitOr(away, a.radialAxis()), away.Len()-a.radius
	case KindCylinder:
		n, distance = a.cylinderDistance(c)
	default:
		n, distance = a.axis, c.Dot(a.axis)
	}
	if separation := distance - radius; separation <= margin {
		n = f.rotate(n)
		m.Normal, m.Count = n, 1
		m.Points[0] = Point{Offset: d.AddScaled(n, -radius-float64(separation/2)), Separation: separation}
	}
}

// boxDistance returns the outward normal of a box at the point nearest to c,
// and the distance, which is negative inside.
func boxDistance(half, c vec) (vec, float64) {
	away := c.Sub(vec{X: clampAbs(c.X, half.X), Y: clampAbs(c.Y, half.Y), Z: clampAbs(c.Z, half.Z)})
	if sq := away.LenSq(); sq > tinySq {
		d := math.Sqrt(sq)
		return vec{X: away.X / d, Y: away.Y / d, Z: away.Z / d}, d
	}
	switch gap := abs(c).Sub(half); {
	case gap.X >= gap.Y && gap.X >= gap.Z:
		return vec{X: withSign(1, c.X)}, gap.X
	case gap.Y >= gap.Z:
		return vec{Y: withSign(1, c.Y)}, gap.Y
	default:
		return vec{Z: withSign(1, c.Z)}, gap.Z
	}
}

// cylinderDistance is boxDistance for a cylinder. It works in the plane through the axis and c,
// where the cylinder is a rectangle.
func (s *Shape) cylinderDistance(c vec) (vec, float64) {
	radial := tangential(c, s.axis)
	n, distance := boxDistance(vec{X: s.radius, Y: s.halfLength, Z: hugeLength}, vec{X: radial.Len(), Y: c.Dot(s.axis)})
	return unitOr(radial, s.radialAxis()).Scale(n.X).AddScaled(s.axis, n.Y), distance
}

// radialAxis returns a coordinate axis perpendicular to the shape's axis: the next one in the order
// x, y, z.
func (s *Shape) radialAxis() vec { return vec{X: s.axis.Z, Y: s.axis.X, Z: s.axis.Y} }
