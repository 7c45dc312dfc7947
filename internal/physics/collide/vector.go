package collide

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// minOrFirst returns the smaller of a and b. It returns a if they are equal (as +0 and −0 are) or
// if either is NaN. That is cheaper than the built-in min, and gives the same bits on every
// platform. Results depend on which argument wins a tie, so a minimum that returns b cannot replace
// it.
func minOrFirst(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// maxOrFirst returns the larger of a and b. Like minOrFirst, it returns a on a tie or a NaN.
func maxOrFirst(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// minOfEach returns the lesser of each component. Like minOrFirst, it returns a's on a tie.
func minOfEach(a, b vec) vec {
	if b.X < a.X {
		a.X = b.X
	}
	if b.Y < a.Y {
		a.Y = b.Y
	}
	if b.Z < a.Z {
		a.Z = b.Z
	}
	return a
}

// maxOfEach returns the greater of each component, and a's on a tie.
func maxOfEach(a, b vec) vec {
	if b.X > a.X {
		a.X = b.X
	}
	if b.Y > a.Y {
		a.Y = b.Y
	}
	if b.Z > a.Z {
		a.Z = b.Z
	}
	return a
}

// clampAbs limits x to [−limit, limit].
func clampAbs(x, limit float64) float64 { return maxOrFirst(-limit, minOrFirst(x, limit)) }

// withSign returns size with the sign of x. Both +0 and −0 count as positive.
func withSign(size, x float64) float64 {
	if x < 0 {
		return -size
	}
	return size
}

func square(x float64) float64 { return float64(x * x) }

func splat(x float64) vec { return vec{X: x, Y: x, Z: x} }

func abs(v vec) vec { return vec{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }

func toArray(v vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func fromArray(p [3]float64) vec { return vec{X: p[0], Y: p[1], Z: p[2]} }

func unitAxis(axis int) vec {
	switch axis {
	case 0:
		return vec{X: 1}
	case 1:
		return vec{Y: 1}
	}
	return vec{Z: 1}
}

// dominantAxis returns the index of v's component of greatest magnitude.
func dominantAxis(v vec) int {
	v = abs(v)
	switch {
	case v.X >= v.Y && v.X >= v.Z:
		return 0
	case v.Y >= v.Z:
		return 1
	}
	return 2
}

// tinySq is the squared length below which a vector is too short to normalise.
const tinySq = 1e-60

// unitOr returns v normalised, or the fallback if v is too short.
func unitOr(v, fallback vec) vec {
	if sq := v.LenSq(); sq > tinySq {
		return v.Scale(1 / math.Sqrt(sq))
	}
	return fallback
}

// perpendicular returns a unit vector at right angles to v.
func perpendicular(v vec) vec {
	if math.Abs(v.X) > math.Abs(v.Z) {
		return unitOr(vec{X: -v.Y, Y: v.X}, vec{Y: 1})
	}
	return unitOr(vec{Y: v.Z, Z: -v.Y}, vec{Y: 1})
}

// tangential returns the component of v that is perpendicular to the unit vector n.
func tangential(v, n vec) vec { return v.AddScaled(n, -v.Dot(n)) }

// transform is a rigid transform: the three columns of a rotation matrix, and a translation.
type transform struct{ x, y, z, origin vec }

func (f *transform) setRotation(q geom.Quat) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, yz, zx := float64(q.X*y2), float64(q.Y*z2), float64(q.Z*x2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	f.x = vec{X: 1 - (yy + zz), Y: xy + wz, Z: zx - wy}
	f.y = vec{X: xy - wz, Y: 1 - (zz + xx), Z: yz + wx}
	f.z = vec{X: zx + wy, Y: yz - wx, Z: 1 - (xx + yy)}
}

// setRelative sets f to the pose pb expressed in the local space of the pose pa.
func (f *transform) setRelative(pa, pb *geom.Pose) {
	back := pa.Rotation.Conj()
	f.setRotation(back.Mul(pb.Rotation))
	f.origin = back.Rotate(pb.Position.Sub(pa.Position))
}

func (f *transform) rotate(v vec) vec {
	return vec{
		X: float64(f.x.X*v.X) + float64(f.y.X*v.Y) + float64(f.z.X*v.Z),
		Y: float64(f.x.Y*v.X) + float64(f.y.Y*v.Y) + float64(f.z.Y*v.Z),
		Z: float64(f.x.Z*v.X) + float64(f.y.Z*v.Y) + float64(f.z.Z*v.Z),
	}
}

func (f *transform) inverseRotate(v vec) vec { return vec{X: f.x.Dot(v), Y: f.y.Dot(v), Z: f.z.Dot(v)} }
