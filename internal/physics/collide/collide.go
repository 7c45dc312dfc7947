package collide

import "github.com/lsd/lsd/pkg/geom"

// toleranceFor returns the distance that is not worth telling apart in a
// contact whose thinner shape has the given inner radius: a millimetre, or
// less for small shapes. It is the bias towards face normals, and how far a
// corner may overhang a face before it is clipped and changes its id.
func toleranceFor(innerRadius float64) float64 { return minOrFirst(0.001, float64(0.01*innerRadius)) }

// Scratch is working memory for one goroutine. The zero value is ready, and
// what it holds never affects a result.
type Scratch struct {
	pair     pair
	clusters clusters
}

// Collide finds the points at which a and b are at most margin apart. Neither
// may be a mesh, and two planes never meet.
func Collide(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, cache *Cache, s *Scratch, m *Manifold) {
	m.Count = 0
	if a.kind == KindSphere && b.kind == KindSphere {
		sphereSphere(a.radius, b.radius, pb.Position.Sub(pa.Position), margin, m)
		return
	}
	// The work is done in the frame of the larger shape, whose faces are then
	// exact and are preferred in a tie. A sphere always comes second.
	swap := b.kind != KindSphere && (a.kind == KindSphere || b.outerRadius > a.outerRadius)
	if swap {
		a, pa, b, pb = b, pb, a, pa
	}
	switch {
	case a.kind == KindBox && b.kind == KindBox:
		boxBox(a, pa, b, pb, margin, cache, &s.pair, m)
	case a.kind == KindMesh || b.kind == KindMesh || b.kind == KindPlane:
	case b.kind == KindSphere && a.kind != KindHull:
		primitiveSphere(a, pa, b.radius, pb.Position, margin, m)
	case a.kind == KindPlane:
		s.pair.setUp(a, pa, b, pb, margin)
		s.pair.collidePlane(m)
		m.toWorld(pa.Rotation)
	default:
		s.pair.setUp(a, pa, b, pb, margin)
		if s.pair.collide(cache, m); m.Count > 0 {
			m.toWorld(pa.Rotation)
		}
	}
	if swap && m.Count > 0 {
		m.Normal = m.Normal.Neg()
		shift := pa.Position.Sub(pb.Position)
		for i := range m.Points[:m.Count] {
			m.Points[i].Offset = m.Points[i].Offset.Add(shift)
		}
	}
}

// onPlane collides the plane a with the feature of b that faces it.
func (p *pair) collidePlane(m *Manifold) {
	n, f := p.a.shape.axis, &p.featureB
	m.Normal, p.count = n, 0
	if p.b.transform.origin.Dot(n)-p.b.shape.boundingRadius() > p.margin {
		return
	}
	p.b.supportFeature(n.Neg(), f)
	for i, v := range f.points[:f.count] {
		separation := v.Dot(n) - p.b.radius
		p.addPoint(v.AddScaled(n, -p.b.radius-float64(separation/2)), separation, f.id<<8|uint32(i))
	}
	m.reduce(p.points[:p.count])
}

// reach returns a radius about the shape's origin that holds it.
func (s *Shape) boundingRadius() float64 {
	if s.kind == KindHull {
		return s.hull.boundingRadius
	}
	return s.outerRadius
}
