package collide

import "math"

// rimPoints is the number of candidate contact points on the rim of a cylinder's cap.
const rimPoints = 8

// feature is the part of a core that faces some direction: a vertex, an edge or a face. A face has
// three or more points, anticlockwise about its outward normal. A face with a radius is a disc, and
// its points lie on the rim.
type feature struct {
	count  int
	id     uint32
	normal vec
	center vec
	radius float64
	points [MaxHullVertices]vec
}

func (f *feature) isFace() bool { return f.count > 2 }

// supportFeature finds the feature that faces the unit direction d most directly, among those that
// contain the support point along d.
func (c *convex) supportFeature(d vec, f *feature) {
	d = c.directionToLocal(d)
	f.id, f.radius, f.normal = 0, 0, vec{}
	s := c.shape
	switch c.kind {
	case KindSphere:
		f.count, f.points[0] = 1, c.corners[0]
	case KindCapsule:
		f.count, f.points[0], f.points[1] = 2, s.axis.Scale(-s.halfLength), s.axis.Scale(s.halfLength)
		if s.halfLength == 0 {
			f.count = 1
		}
	case KindBox:
		boxFeature(s.half, d, f)
	case KindCylinder:
		s.cylinderFeature(d, f)
		f.center = c.pointFromLocal(f.center)
	case KindHull:
		s.hull.supportFeature(d, f, c.simd)
	default:
		f.count, f.normal = copy(f.points[:], c.corners[:]), c.normal
		if d.Dot(c.normal) < 0 {
			f.id, f.normal, f.points[1], f.points[2] = 1, c.normal.Neg(), c.corners[2], c.corners[1]
		}
	}
	if c.transformed {
		f.normal = c.transform.rotate(f.normal)
		for i := range f.points[:f.count] {
			f.points[i] = c.transform.rotate(f.points[i]).Add(c.transform.origin)
		}
	}
}

func boxFeature(half, d vec, f *feature) {
	i := dominantAxis(d)
	k, l := nextAxes(i)
	f.count, f.id, f.normal = 4, uint32(2*i), unitAxis(i)
	if f.normal.Dot(d) < 0 {
		f.id, f.normal, k, l = f.id+1, f.normal.Neg(), l, k
	}
	center, du, dv := f.normal.Mul(half), unitAxis(k).Mul(half), unitAxis(l).Mul(half)
	ahead, behind := center.Add(du), center.Sub(du)
	f.points[0], f.points[1], f.points[2], f.points[3] = ahead.Add(dv), behind.Add(dv), behind.Sub(dv), ahead.Sub(dv)
}

// cylinderFeature finds a cylinder's support feature: a line along its side, or a cap.
//
// A cap's points are fixed to the cylinder, so that an upright cylinder rests stably on them. As
// the cap tilts, the one closest to the support point slides along the rim to it, so that the
// cylinder can also roll on its rim.
func (s *Shape) cylinderFeature(d vec, f *feature) {
	const diagonal = math.Sqrt2 / 2
	along, tilt := d.Dot(s.axis), tangential(d, s.axis)
	if math.Abs(along) < diagonal {
		side := unitOr(tilt, s.radialAxis()).Scale(s.radius)
		f.count, f.id, f.center = 2, 2, vec{}
		f.points[0], f.points[1] = side.AddScaled(s.axis, -s.halfLength), side.AddScaled(s.axis, s.halfLength)
		return
	}
	f.count, f.radius, f.normal = rimPoints, s.radius, s.axis
	if along < 0 {
		f.id, f.normal = 1, s.axis.Neg()
	}
	f.center = f.normal.Scale(s.halfLength)
	u := s.radialAxis()
	v := f.normal.Cross(u)
	rim := f.points[:rimPoints]
	rim[0], rim[1], rim[2], rim[3] = u, u.Add(v).Scale(diagonal), v, v.Sub(u).Scale(diagonal)
	for i := range rimPoints / 2 {
		rim[i+rimPoints/2] = rim[i].Neg()
	}
	const flatAngle, rollingAngle = 1e-4, 2e-3 // radians
	if angle := tilt.Len(); angle > flatAngle {
		i := supportIndex(rim, tilt)
		rim[i] = unitOr(tilt.Scale(1-flatAngle/angle).AddScaled(rim[i], maxOrFirst(rollingAngle-angle, 0)), rim[i])
	}
	for i := range rim {
		rim[i] = f.center.AddScaled(rim[i], s.radius)
	}
}

// reduceToEdge replaces a face whose normal is more than 60° from d by its edge that lies farthest
// along d. A face that is seen almost edge-on is useless for clipping.
func (f *feature) reduceToEdge(d vec) {
	if !f.isFace() || f.normal.Dot(d) >= 0.5 {
		return
	}
	i := supportIndex(f.points[:f.count], d)
	top, before, after := f.points[i], f.points[(i+f.count-1)%f.count], f.points[(i+1)%f.count]
	if unitOr(before.Sub(top), d).Dot(d) > unitOr(after.Sub(top), d).Dot(d) {
		top, after = before, top
	}
	f.count, f.radius, f.points[0], f.points[1] = 2, 0, top, after
}
