package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Hit is where a ray meets a shape.
type Hit struct {
	Distance float64
	Normal   geom.Vec3 // of unit length, in the world, on the ray's side
}

// Ray casts a ray at the shape, placed at pose p, and returns the first hit within maxDistance. A
// ray that starts inside a solid misses it. A mesh is a surface, and not a solid.
func (s *Shape) Ray(p *geom.Pose, origin, unitDirection geom.Vec3, maxDistance float64) (Hit, bool) {
	var f transform
	f.setRotation(p.Rotation)
	o, d := f.inverseRotate(origin.Sub(p.Position)), f.inverseRotate(unitDirection)
	in := wholeLine()
	switch s.kind {
	case KindSphere:
		in.clipToSphere(o, d, s.radius)
	case KindBox:
		in.clipToSlab(o, d, vec{X: 1}, s.half.X)
		in.clipToSlab(o, d, vec{Y: 1}, s.half.Y)
		in.clipToSlab(o, d, vec{Z: 1}, s.half.Z)
	case KindCylinder:
		in = s.cylinderInterval(o, d)
	case KindCapsule:
		in = s.cylinderInterval(o, d)
		for _, end := range [...]float64{-s.halfLength, s.halfLength} {
			ball := wholeLine()
			ball.clipToSphere(o.AddScaled(s.axis, end), d, s.radius)
			if !ball.empty() && (in.empty() || ball.enter <= in.enter) {
				in = ball
			}
		}
	case KindPlane:
		in.clipToHalfSpace(o, d, s.axis, 0)
	case KindHull:
		for i := 0; i < len(s.hull.faces) && !in.empty(); i++ {
			in.clipToHalfSpace(o, d, s.hull.faces[i].normal, s.hull.faces[i].offset)
		}
	case KindMesh:
		in = s.mesh.castRay(o, d, minOrFirst(maxDistance, o.Sub(s.boundsCenter).Len()+s.outerRadius+1))
	}
	if in.empty() || !(in.enter >= 0 && in.enter <= maxDistance) {
		return Hit{}, false
	}
	return Hit{math.Abs(in.enter), f.rotate(in.normal)}, true
}

// interval is the range of t for which the line o + t·d lies inside a convex solid, with the normal
// where it enters.
type interval struct {
	enter, exit float64
	normal      vec
}

func wholeLine() interval { return interval{enter: math.Inf(-1), exit: math.Inf(1)} }

func (s *interval) empty() bool { return s.enter > s.exit }

func (s *interval) clear() { s.enter, s.exit = math.Inf(1), math.Inf(-1) }

// clipToHalfSpace keeps the part where n·x ≤ offset.
func (s *interval) clipToHalfSpace(o, d, n vec, offset float64) {
	height, rate := o.Dot(n)-offset, d.Dot(n)
	switch t := -height / rate; {
	case rate > 0:
		s.exit = minOrFirst(s.exit, t)
	case rate < 0:
		if t > s.enter {
			s.enter, s.normal = t, n
		}
	case height > 0:
		s.clear()
	}
}

func (s *interval) clipToSlab(o, d, n vec, half float64) {
	s.clipToHalfSpace(o, d, n, half)
	s.clipToHalfSpace(o, d, n.Neg(), half)
}

// clipToSphere reduces a whole line to the part within radius of the origin. It starts from the
// line's closest point, because the usual quadratic discriminant loses its digits when o is far
// away.
func (s *interval) clipToSphere(o, d vec, radius float64) {
	rateSq := d.LenSq()
	if rateSq <= tinySq {
		if o.LenSq() > square(radius) {
			s.clear()
		}
		return
	}
	mid := -o.Dot(d) / rateSq
	nearest := o.AddScaled(d, mid)
	chordSq := (square(radius) - nearest.LenSq()) / rateSq
	if chordSq < 0 {
		s.clear()
		return
	}
	chord := math.Sqrt(chordSq)
	*s = interval{mid - chord, mid + chord, unitOr(nearest.AddScaled(d, -chord), d.Neg())}
}

// cylinderInterval returns the interval inside a cylinder, or inside the straight part of a
// capsule.
func (s *Shape) cylinderInterval(o, d vec) interval {
	in := wholeLine()
	in.clipToSphere(tangential(o, s.axis), tangential(d, s.axis), s.radius)
	in.clipToSlab(o, d, s.axis, s.halfLength)
	return in
}

// castRay returns the first hit on a triangle within limit, as an interval that starts there.
//
// The test is watertight. Projected along the ray, a triangle is hit if its three edges wind the
// same way about the origin. Two triangles compute their shared edge from the same numbers with
// opposite signs, so no ray slips between them.
func (m *mesh) castRay(o, d vec, limit float64) (first interval) {
	first.clear()
	u := perpendicular(d)
	view := transform{x: u, y: d.Cross(u), z: d}
	sweep := sweptBox{center: o, direction: d, limit: limit}
	cross2D := func(p, q vec) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }
	for i := range m.query(&sweep) {
		t := &m.triangles[i]
		a := view.inverseRotate(m.vertices[t.corners[0]].Sub(o))
		b := view.inverseRotate(m.vertices[t.corners[1]].Sub(o))
		c := view.inverseRotate(m.vertices[t.corners[2]].Sub(o))
		w := vec{X: cross2D(b, c), Y: cross2D(c, a), Z: cross2D(a, b)}
		sum := w.X + w.Y + w.Z
		if sum == 0 || (w.X < 0 || w.Y < 0 || w.Z < 0) && (w.X > 0 || w.Y > 0 || w.Z > 0) {
			continue
		}
		if distance := w.Dot(vec{X: a.Z, Y: b.Z, Z: c.Z}) / sum; distance >= 0 && distance <= sweep.limit && distance < first.enter {
			sweep.limit = distance
			first = interval{distance, distance, t.normal.Scale(-withSign(1, t.normal.Dot(d)))}
		}
	}
	return first
}
