package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Sweep says which contacts a moving shape needs: those that come within Margin while it moves
// along Path. That is far fewer than all those within Margin plus the path's length.
type Sweep struct {
	Path   geom.Vec3 // of b relative to a, along the world's axes
	Margin float64
}

// reach returns the greatest gap along the unit normal n, from a to b, that the sweep needs.
func (s *Sweep) reach(n vec) float64 { return s.Margin + maxOrFirst(0, -n.Dot(s.Path)) }

// MayTouch reports false if two convex shapes stay further apart than the margin throughout a
// sweep. Neither may be a plane. It is much quicker than [Collide], because it runs GJK on the
// swept shapes only until the answer is known.
func MayTouch(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, sweep Sweep, s *Scratch) bool {
	const steps = 8
	p := s.readyPair()
	p.setUp(a, pa, b, pb, sweep.Margin)
	path, limit := pa.Rotation.Conj().Rotate(sweep.Path), sweep.Margin+p.a.radius+p.b.radius

	// v is the point closest to the origin that is known to be in the swept Minkowski difference.
	v := p.b.center().Sub(p.a.center())
	x := &p.simplex
	x.count, x.vertices[0].point = 1, v
	for range steps {
		if v.LenSq() <= square(limit) {
			break
		}
		w := p.minSupport(v)
		if v.Dot(path) < 0 {
			w.point = w.point.Add(path)
		}
		if lower := w.point.Dot(v); lower > 0 && square(lower) > square(limit)*v.LenSq() {
			return false
		}
		x.vertices[x.count] = w
		next := x.closest(x.count + 1)
		if !(next.point.LenSq() < v.LenSq()) {
			break
		}
		v = next.point
		x.reduceTo(&next)
	}
	return true
}

// SpinMargin bounds how far the shape's surface moves outwards when it turns about its centroid.
// The turn is an axis times an angle, in the shape's own axes.
func (s *Shape) SpinMargin(turn geom.Vec3) float64 {
	var margin float64
	switch s.kind {
	case KindSphere, KindPlane:
	case KindCapsule:
		margin = turn.Cross(s.axis).Len() * s.halfLength
	case KindCylinder:
		margin = turn.Cross(s.axis).Len() * s.outerRadius
	default:
		// Each component of turn × p is greatest at a corner of the AABB. And a support point is at
		// least the inner radius along its direction, which leaves only so much of it as a lever.
		t, h := abs(turn), s.half
		mixed := vec{X: t.Y, Y: t.Z, Z: t.X}.Mul(vec{X: h.Z, Y: h.X, Z: h.Y}).Add(vec{X: t.Z, Y: t.X, Z: t.Y}.Mul(vec{X: h.Y, Y: h.Z, Z: h.X}))
		margin = math.Sqrt(minOrFirst(mixed.LenSq(), turn.LenSq()*(square(s.outerRadius)-square(s.innerRadius))))
	}
	return minOrFirst(float64(margin), s.outerRadius)
}

// SetBounds is [Shape.Bounds] in place, with a flag that allows AVX2, as [Scratch.SIMD] does.
func (b *AABB) SetBounds(s *Shape, p *geom.Pose, avx2 bool) {
	switch s.kind {
	case KindSphere:
		b.Min, b.Max = p.Position.Sub(splat(s.radius)), p.Position.Add(splat(s.radius))
	case KindHull:
		var f transform
		f.setRotation(p.Rotation)
		s.hull.points.rotate(&f, nil, b, avx2)
		b.Min, b.Max = p.Position.Add(b.Min), p.Position.Add(b.Max)
	default:
		*b = s.Bounds(*p)
	}
}
