package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Point is a contact point. It is speculative if the shapes do not touch there yet.
type Point struct {
	Offset     geom.Vec3 // midway between the surfaces, from pa.Position, along the world's axes
	Separation float64   // along the normal; negative in overlap
	ID         uint32    // feature id for warm starting: stable while the same features touch
}

// Manifold is up to four contact points that share a normal. The Points past Count are undefined,
// and so is Normal if Count is 0.
type Manifold struct {
	Normal geom.Vec3 // of unit length, in the world, from a to b
	Count  int
	Points [4]Point
}

// toWorld rotates a manifold from a shape's local axes to the world's.
func (m *Manifold) toWorld(rotation geom.Quat) {
	var f transform
	f.setRotation(rotation)
	m.Normal = f.rotate(m.Normal)
	for i := range m.Points[:m.Count] {
		m.Points[i].Offset = f.rotate(m.Points[i].Offset)
	}
}

// reduce fills the manifold, whose Normal is already set, with at most four of the points: the
// deepest, the one farthest from it, and the two that add the most area.
//
// The choice must not flicker from tick to tick. Resting points differ in depth only by noise, and
// regular polygons have many ties. So depth is measured against a slightly tilted plane, which
// always picks the same corner, and a later point must beat an earlier one by winFactor.
func (m *Manifold) reduce(points []Point) { m.reduceFavouring(points, 0) }

// reduceFavouring is reduce for points that do not lie in a plane. It discounts the spread of a point
// by its gap, beyond that of the deepest: to a quarter at about 1/bias metres. Without that, a distant point with
// a gap would displace a nearer one that bears a load, and the body would rock for ever.
func (m *Manifold) reduceFavouring(points []Point, bias float64) {
	if len(points) <= len(m.Points) {
		m.Count = copy(m.Points[:], points)
		return
	}
	const winFactor = 1.001
	n := m.Normal
	slope := tangential(vec{X: 4.1e-4, Y: 2.3e-4, Z: 1.3e-4}, n)
	first, least := 0, math.MaxFloat64
	for i := range points {
		if depth := points[i].Separation + points[i].Offset.Dot(slope); depth < least {
			first, least = i, depth
		}
	}
	m.Points[0], m.Count = points[first], 1
	a, touching := points[first].Offset, maxOrFirst(points[first].Separation, 0)
	weight := func(i int) float64 {
		const negligible = 0.25 // of 1/bias, so that noise does not decide among the points of a flat face
		excess := float64(bias*(points[i].Separation-touching)) - negligible
		if !(excess > 0) {
			return 1
		}
		return 1 / square(1+excess)
	}

	second, most := -1, 0.0
	for i := range points {
		if sq := tangential(points[i].Offset.Sub(a), n).LenSq() * square(weight(i)); sq > most*winFactor {
			second, most = i, sq
		}
	}
	if second < 0 {
		return
	}
	m.Points[1], m.Count = points[second], 2
	b := points[second].Offset

	// An area below a millionth of |ab|² is rounding error, and counts as none.
	noArea := float64(1e-6 * most)
	left := n.Cross(b.Sub(a))
	third, most := -1, noArea
	for i := range points {
		if area := math.Abs(points[i].Offset.Sub(a).Dot(left)) * weight(i); area > most*winFactor {
			third, most = i, area
		}
	}
	if third < 0 {
		return
	}
	m.Points[2], m.Count = points[third], 3
	c := points[third].Offset

	if c.Sub(a).Dot(left) < 0 {
		a, b = b, a
	}
	outAB, outBC, outCA := b.Sub(a).Cross(n), c.Sub(b).Cross(n), a.Sub(c).Cross(n)
	fourth, most := -1, noArea
	for i := range points {
		fromA, fromC := points[i].Offset.Sub(a), points[i].Offset.Sub(c)
		if area := maxOrFirst(fromA.Dot(outAB), maxOrFirst(fromC.Dot(outBC), fromC.Dot(outCA))) * weight(i); area > most*winFactor {
			fourth, most = i, area
		}
	}
	if fourth >= 0 {
		m.Points[3], m.Count = points[fourth], 4
	}
}
