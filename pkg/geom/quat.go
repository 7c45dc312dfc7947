package geom

import "math"

// Quat is a quaternion with vector part X, Y, Z and scalar part W. One of unit
// length is a rotation, and q and −q are the same rotation. The zero value is
// not a rotation: start from [Identity].
type Quat struct{ X, Y, Z, W float64 }

// Identity returns the identity rotation.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle returns the right-handed rotation by radians about axis, which may
// have any length. A zero axis gives the identity.
func AxisAngle(axis Vec3, radians float64) Quat {
	if axis == (Vec3{}) {
		return Identity()
	}
	sin, cos := Sincos(float64(radians / 2))
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Mul returns the product q·r: the rotation r followed by the rotation q.
func (q Quat) Mul(r Quat) Quat {
	// Summed in these pairs, the vector part of q·q.Conj() is exactly zero.
	return Quat{
		(float64(q.W*r.X) + float64(q.X*r.W)) + (float64(q.Y*r.Z) - float64(q.Z*r.Y)),
		(float64(q.W*r.Y) + float64(q.Y*r.W)) + (float64(q.Z*r.X) - float64(q.X*r.Z)),
		(float64(q.W*r.Z) + float64(q.Z*r.W)) + (float64(q.X*r.Y) - float64(q.Y*r.X)),
		(float64(q.W*r.W) - float64(q.X*r.X)) - (float64(q.Y*r.Y) + float64(q.Z*r.Z)),
	}
}

// Conj returns the conjugate of q, which for a rotation is its inverse.
func (q Quat) Conj() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Neg returns −q, which is the same rotation as q.
func (q Quat) Neg() Quat { return Quat{-q.X, -q.Y, -q.Z, -q.W} }

// Dot returns the dot product of q and r as four-vectors.
func (q Quat) Dot(r Quat) float64 {
	return (float64(q.X*r.X) + float64(q.Y*r.Y)) + (float64(q.Z*r.Z) + float64(q.W*r.W))
}

// Len returns q's length, over the same range as [Vec3.Len].
func (q Quat) Len() float64 { return math.Sqrt(q.Dot(q)) }

// Rotate returns v rotated by q, which must have unit length.
func (q Quat) Rotate(v Vec3) Vec3 {
	// q v q* = v + w·t + u × t, where u is q's vector part and t = 2 u × v.
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v).Scale(2)
	return v.Add(u.Cross(t).AddScaled(t, q.W))
}

// Unit returns q divided by its length, however large or small that is.
// The zero quaternion stays zero.
func (q Quat) Unit() Quat {
	sq := q.Dot(q)
	if s := safeScale(sq); s != 1 {
		q = q.scale(s)
		sq = q.Dot(q)
		if sq == 0 {
			return q
		}
	}
	n := math.Sqrt(sq)
	return Quat{float64(q.X / n), float64(q.Y / n), float64(q.Z / n), float64(q.W / n)}
}

// unitTolerance is how far q·q may be from 1 in a canonical quaternion. It is
// several times the error that Unit can leave, which makes Canonical idempotent.
const unitTolerance = 0x1p-48

// Canonical returns q as a bundle stores it: divided by its length only if
// |q·q − 1| > 2⁻⁴⁸, and with every −0 made +0. Unlike [Quat.Unit], applying it
// again changes no bit. It keeps q's sign, and zero stays zero.
func (q Quat) Canonical() Quat {
	if math.Abs(q.Dot(q)-1) > unitTolerance {
		q = q.Unit()
	}
	return q.withPlusZeros()
}

func (q Quat) withPlusZeros() Quat {
	plus := func(x float64) float64 {
		if x == 0 {
			return 0
		}
		return x
	}
	return Quat{plus(q.X), plus(q.Y), plus(q.Z), plus(q.W)}
}

func (q Quat) add(r Quat) Quat { return Quat{q.X + r.X, q.Y + r.Y, q.Z + r.Z, q.W + r.W} }

func (q Quat) sub(r Quat) Quat { return Quat{q.X - r.X, q.Y - r.Y, q.Z - r.Z, q.W - r.W} }

func (q Quat) scale(s float64) Quat {
	return Quat{float64(q.X * s), float64(q.Y * s), float64(q.Z * s), float64(q.W * s)}
}
