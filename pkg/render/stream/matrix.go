package stream

import (
	"iter"
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Matrix is an affine transform of column vectors, stored by rows: m[i][3] is the translation.
type Matrix [3][4]float64

// PoseMatrix is the one conversion from a simulation's pose to a matrix. It
// scales along the mesh's own axes, then rotates, then translates.
func PoseMatrix(pose geom.Pose, scale geom.Vec3) Matrix {
	q, t := pose.Rotation, pose.Position
	x, y, z := q.Rotate(geom.Vec3{X: scale.X}), q.Rotate(geom.Vec3{Y: scale.Y}), q.Rotate(geom.Vec3{Z: scale.Z})
	return Matrix{{x.X, y.X, z.X, t.X}, {x.Y, y.Y, z.Y, t.Y}, {x.Z, y.Z, z.Z, t.Z}}
}

// Column returns a column: a transformed basis vector for 0 to 2, and the translation for 3.
func (m *Matrix) Column(i int) geom.Vec3 { return geom.Vec3{X: m[0][i], Y: m[1][i], Z: m[2][i]} }

// Apply transforms a point.
func (m *Matrix) Apply(p geom.Vec3) geom.Vec3 {
	return m.Column(3).AddScaled(m.Column(0), p.X).AddScaled(m.Column(1), p.Y).AddScaled(m.Column(2), p.Z)
}

// Stretch returns an upper bound on the transform's largest scale factor. Without shear it is exact.
func (m *Matrix) Stretch() float64 {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	xy, xz, yz := math.Abs(x.Dot(y)), math.Abs(x.Dot(z)), math.Abs(y.Dot(z))
	return math.Sqrt(max(x.LenSq()+xy+xz, y.LenSq()+xy+yz, z.LenSq()+xz+yz))
}

// Sphere is a bounding sphere.
type Sphere struct {
	Center geom.Vec3
	Radius float64
}

// Enclose returns a sphere that contains the given ones, or the zero sphere if there are none.
// Every bound of a scene is computed here, so that no two can disagree. It iterates over
// the sequence twice.
func Enclose(spheres iter.Seq[Sphere]) Sphere {
	var lo, hi geom.Vec3
	first := true
	for s := range spheres {
		reach := geom.Vec3{X: s.Radius, Y: s.Radius, Z: s.Radius}
		if first {
			lo, hi = s.Center, s.Center
			first = false
		}
		lo, hi = lo.Min(s.Center.Sub(reach)), hi.Max(s.Center.Add(reach))
	}
	whole := Sphere{Center: lo.Lerp(hi, 0.5)}
	for s := range spheres {
		whole.Radius = max(whole.Radius, s.Center.Sub(whole.Center).Len()+s.Radius)
	}
	return whole
}
