package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

type vec = geom.Vec3

// Kind is the family of a shape.
type Kind uint8

// The kinds of shape.
const (
	KindSphere Kind = iota
	KindBox
	KindCapsule
	KindCylinder
	KindPlane
	KindHull
	KindMesh
)

// String returns the kind's name as a scene spells it.
func (k Kind) String() string {
	return [...]string{"sphere", "box", "capsule", "cylinder", "plane", "hull", "mesh"}[k]
}

// Shape is an immutable piece of geometry in its own local space. The constructors of the
// primitives expect positive, finite sizes, except that a capsule's segment may have zero length.
type Shape struct {
	kind                     Kind
	half                     vec     // half extents of a box, or of an AABB about the centroid of a hull or mesh
	radius                   float64 // of a sphere, capsule or cylinder
	innerRadius, outerRadius float64
	halfLength               float64 // along axis
	axis                     vec     // of a capsule, cylinder or plane: a coordinate axis
	boundsCenter             vec     // centre of the AABB of a mesh
	mass                     Mass
	hull                     *hull
	mesh                     *mesh
}

// Sphere returns a sphere centred on the origin.
func Sphere(radius float64) *Shape {
	return &Shape{kind: KindSphere, radius: radius, innerRadius: radius, outerRadius: radius, mass: sphereMass(radius)}
}

// Box returns a box centred on the origin, with the given half extents.
func Box(half geom.Vec3) *Shape {
	return &Shape{kind: KindBox, half: half, innerRadius: min(half.X, half.Y, half.Z), outerRadius: half.Len(), mass: boxMass(half)}
}

// Capsule returns the points within radius of a segment that extends halfSegment each way along
// axis 1 (y) or 2 (z).
func Capsule(radius, halfSegment float64, axis int) *Shape {
	return &Shape{
		kind: KindCapsule, radius: radius, halfLength: halfSegment, axis: unitAxis(axis),
		innerRadius: radius, outerRadius: radius + halfSegment, mass: capsuleMass(radius, halfSegment, axis),
	}
}

// Cylinder returns a cylinder that extends halfHeight each way along axis 1 (y) or 2 (z).
func Cylinder(radius, halfHeight float64, axis int) *Shape {
	return &Shape{
		kind: KindCylinder, radius: radius, halfLength: halfHeight, axis: unitAxis(axis),
		innerRadius: min(radius, halfHeight), outerRadius: vec{X: radius, Y: halfHeight}.Len(),
		mass: cylinderMass(radius, halfHeight, axis),
	}
}

// Plane returns the half-space below the origin, where axis 1 (y) or 2 (z) is up.
func Plane(axis int) *Shape {
	return &Shape{kind: KindPlane, axis: unitAxis(axis), innerRadius: hugeLength, outerRadius: hugeLength}
}

// hugeLength stands in for an infinite length, such as a plane's size. It is finite so that sums
// that include it stay finite.
const hugeLength = 1e30

// Kind returns the shape's family.
func (s *Shape) Kind() Kind { return s.kind }

// Axis returns a plane's normal, or a capsule's or a cylinder's axis, in the shape's own axes.
func (s *Shape) Axis() geom.Vec3 { return s.axis }

// Mass returns the shape's mass properties at density 1. A plane has none. A mesh has only a
// Center, which is the centre of its AABB.
func (s *Shape) Mass() Mass { return s.mass }

// InnerRadius returns the radius of the largest sphere about Mass().Center that fits inside the
// shape. It is 0 for a mesh.
func (s *Shape) InnerRadius() float64 { return s.innerRadius }

// OuterRadius returns the radius of the smallest sphere about Mass().Center that contains the
// shape.
func (s *Shape) OuterRadius() float64 { return s.outerRadius }

// RollingRadius returns the radius on which the shape rolls. For a hull that is the inner radius.
// It is 0 for a box, a plane or a mesh, which do not roll.
func (s *Shape) RollingRadius() float64 {
	if s.kind == KindHull {
		return s.innerRadius
	}
	return s.radius
}

// AABB is an axis-aligned bounding box.
type AABB struct{ Min, Max geom.Vec3 }

// Bounds returns the tightest AABB of the shape at a pose. For a rotated mesh it may be larger than
// necessary, and for a plane it is all of space.
func (s *Shape) Bounds(p geom.Pose) AABB {
	extent := splat(s.outerRadius)
	switch s.kind {
	case KindBox, KindMesh:
		var f transform
		f.setRotation(p.Rotation)
		extent = abs(f.x).Scale(s.half.X).AddScaled(abs(f.y), s.half.Y).AddScaled(abs(f.z), s.half.Z)
		if s.kind == KindMesh {
			p.Position = p.Position.Add(f.rotate(s.boundsCenter))
		}
	case KindCapsule:
		extent = splat(s.radius).AddScaled(abs(p.Rotation.Rotate(s.axis)), s.halfLength)
	case KindCylinder:
		// A rim of radius r extends r·sin θ along a direction at the angle θ to the axis.
		a := p.Rotation.Rotate(s.axis)
		q := a.Mul(a)
		sin := vec{X: math.Sqrt(q.Y + q.Z), Y: math.Sqrt(q.Z + q.X), Z: math.Sqrt(q.X + q.Y)}
		extent = sin.Scale(s.radius).AddScaled(abs(a), s.halfLength)
	case KindHull:
		var f transform
		f.setRotation(p.Rotation)
		box := emptyBounds()
		for _, v := range s.hull.vertices {
			box.addPoint(f.rotate(v))
		}
		return AABB{p.Position.Add(box.Min), p.Position.Add(box.Max)}
	}
	return AABB{p.Position.Sub(extent), p.Position.Add(extent)}
}

// Reach returns the half extents of the AABB of a sphere or a box with a rotation. It is quicker than [Shape.Bounds].
func (s *Shape) Reach(q *geom.Quat) geom.Vec3 {
	if s.kind == KindSphere {
		return splat(s.radius)
	}
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(x*q.X), float64(y*q.Y), float64(z*q.Z)
	xy, xz, yz, wx, wy, wz := float64(x*q.Y), float64(x*q.Z), float64(y*q.Z), float64(x*q.W), float64(y*q.W), float64(z*q.W)
	return vec{
		X: abs(vec{X: 1 - yy - zz, Y: xy - wz, Z: xz + wy}).Dot(s.half),
		Y: abs(vec{X: xy + wz, Y: 1 - xx - zz, Z: yz - wx}).Dot(s.half),
		Z: abs(vec{X: xz - wy, Y: yz + wx, Z: 1 - xx - yy}).Dot(s.half),
	}
}

func emptyBounds() AABB { return AABB{splat(math.MaxFloat64), splat(-math.MaxFloat64)} }

func (b *AABB) addPoint(v vec) { b.Min, b.Max = minOfEach(b.Min, v), maxOfEach(b.Max, v) }
