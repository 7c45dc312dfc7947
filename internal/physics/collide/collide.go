package collide

import "github.com/lsd/lsd/pkg/geom"

// toleranceFor returns the linear tolerance of a contact whose thinner shape has the given inner
// radius: a millimetre, or less for small shapes. It is the bias in favour of face normals. It is
// also how far a vertex may overhang a face before it is clipped, which changes its id.
func toleranceFor(innerRadius float64) float64 { return minOrFirst(0.001, float64(0.01*innerRadius)) }

// Scratch is working memory for one goroutine. The zero value is ready, and
// what it holds never affects a result.
type Scratch struct {
	// SIMD allows AVX2, which the processor must then have. It changes no bit.
	SIMD bool

	pair       pair
	clusters   clusters
	mesh       meshContact
	polyhedron polyhedron
	nearby     []nearTriangle
	triangles  TriangleCache // for a caller that has none
}

func (s *Scratch) readyPair() *pair {
	s.pair.a.simd, s.pair.b.simd = s.SIMD, s.SIMD
	return &s.pair
}

// Collide fills m with the contact points at which a and b are at most margin apart. It finds none
// if either shape is a mesh (see [CollideMesh]), or if both are planes.
func Collide(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, cache *Cache, s *Scratch, m *Manifold) {
	m.Count = 0
	if a.kind == KindSphere && b.kind == KindSphere {
		sphereSphere(a.radius, b.radius, pb.Position.Sub(pa.Position), margin, m)
		return
	}
	// Work in the local space of the larger shape, so that its faces are exact and win ties. A
	// sphere always comes second.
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
		s.readyPair().setUp(a, pa, b, pb, margin)
		s.pair.collidePlane(m)
		m.toWorld(pa.Rotation)
	default:
		s.readyPair().setUp(a, pa, b, pb, margin)
		s.pair.collide(cache, m)
		if m.Count > 0 {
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

// collidePlane collides the plane a with the feature of b that faces it.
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

// boundingRadius returns the radius of a sphere about the shape's origin that contains the shape.
func (s *Shape) boundingRadius() float64 {
	if s.kind == KindHull {
		return s.hull.boundingRadius
	}
	return s.outerRadius
}
