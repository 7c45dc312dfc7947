// Package inertia has the inertia tensor, and integrates the torque-free rotation of a rigid body.
// It keeps no state, and its results have the same bits on every platform.
package inertia

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// Tensor is a symmetric 3 × 3 matrix.
type Tensor struct{ XX, YY, ZZ, XY, XZ, YZ float64 }

// FromRows returns the symmetric tensor that has the upper triangle of a matrix.
func FromRows(r [3]geom.Vec3) Tensor { return Tensor{r[0].X, r[1].Y, r[2].Z, r[0].Y, r[0].Z, r[1].Z} }

// OfPoint returns the inertia of a unit point mass at r, |r|²·1 − r·rᵀ. This is the term that the
// parallel axis theorem adds.
func OfPoint(r geom.Vec3) Tensor {
	square, mixed := r.Mul(r), geom.Vec3{X: r.X, Y: r.X, Z: r.Y}.Mul(geom.Vec3{X: r.Y, Y: r.Z, Z: r.Z})
	return Tensor{square.Y + square.Z, square.X + square.Z, square.X + square.Y, -mixed.X, -mixed.Y, -mixed.Z}
}

func (t *Tensor) rows() (x, y, z geom.Vec3) {
	return geom.Vec3{X: t.XX, Y: t.XY, Z: t.XZ}, geom.Vec3{X: t.XY, Y: t.YY, Z: t.YZ}, geom.Vec3{X: t.XZ, Y: t.YZ, Z: t.ZZ}
}

// AddScaled returns t + u·s.
func (t Tensor) AddScaled(u Tensor, s float64) Tensor {
	return Tensor{
		t.XX + float64(u.XX*s), t.YY + float64(u.YY*s), t.ZZ + float64(u.ZZ*s),
		t.XY + float64(u.XY*s), t.XZ + float64(u.XZ*s), t.YZ + float64(u.YZ*s),
	}
}

// Apply returns t·v.
func (t *Tensor) Apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float64(t.XX*v.X) + float64(t.XY*v.Y) + float64(t.XZ*v.Z),
		Y: float64(t.XY*v.X) + float64(t.YY*v.Y) + float64(t.YZ*v.Z),
		Z: float64(t.XZ*v.X) + float64(t.YZ*v.Y) + float64(t.ZZ*v.Z),
	}
}

// Inverse returns the inverse, or zero if the determinant is not positive.
func (t *Tensor) Inverse() Tensor {
	x, y, z := t.rows()
	adjugate := [3]geom.Vec3{y.Cross(z), z.Cross(x), x.Cross(y)}
	det := x.Dot(adjugate[0])
	if !(det > 0) {
		return Tensor{}
	}
	return Tensor{}.AddScaled(FromRows(adjugate), 1/det)
}

// Turned returns R·t·Rᵀ, where R is the rotation matrix of q. That is the tensor of a body after it
// has rotated by q.
func (t *Tensor) Turned(q geom.Quat) Tensor {
	v := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	twice := v.Add(v)
	square, w, mixed := twice.Mul(v), twice.Scale(q.W), twice.Mul(geom.Vec3{X: q.Y, Y: q.Z, Z: q.X})
	x := geom.Vec3{X: 1 - square.Y - square.Z, Y: mixed.X - w.Z, Z: mixed.Z + w.Y}
	y := geom.Vec3{X: mixed.X + w.Z, Y: 1 - square.X - square.Z, Z: mixed.Y - w.X}
	z := geom.Vec3{X: mixed.Z - w.Y, Y: mixed.Y + w.X, Z: 1 - square.X - square.Y}
	tx, ty, tz := t.Apply(x), t.Apply(y), t.Apply(z)
	return Tensor{x.Dot(tx), y.Dot(ty), z.Dot(tz), x.Dot(ty), x.Dot(tz), y.Dot(tz)}
}

// Isotropic reports whether the tensor is the same about every axis, up to rounding.
func (t *Tensor) Isotropic() bool {
	return math.Abs(t.YY-t.XX)+math.Abs(t.ZZ-t.XX)+math.Abs(t.XY)+math.Abs(t.XZ)+math.Abs(t.YZ) <= 1e-12*t.XX
}
