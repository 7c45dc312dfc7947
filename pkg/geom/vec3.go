package geom

import "math"

// Vec3 is a point or a direction in right-handed axes.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 {
	// The conversions keep a product that the caller passes in from being
	// fused with the sum once this method is inlined.
	return Vec3{float64(v.X) + float64(w.X), float64(v.Y) + float64(w.Y), float64(v.Z) + float64(w.Z)}
}

// Sub returns v − w.
func (v Vec3) Sub(w Vec3) Vec3 {
	return Vec3{float64(v.X) - float64(w.X), float64(v.Y) - float64(w.Y), float64(v.Z) - float64(w.Z)}
}

// Neg returns −v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v·s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// AddScaled returns v + w·s, with the same bits as v.Add(w.Scale(s)).
func (v Vec3) AddScaled(w Vec3, s float64) Vec3 {
	return Vec3{float64(v.X) + float64(w.X*s), float64(v.Y) + float64(w.Y*s), float64(v.Z) + float64(w.Z*s)}
}

// Mul multiplies v and w component by component.
func (v Vec3) Mul(w Vec3) Vec3 {
	return Vec3{float64(v.X * w.X), float64(v.Y * w.Y), float64(v.Z * w.Z)}
}

// Dot returns the dot product v · w.
func (v Vec3) Dot(w Vec3) float64 {
	return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z)
}

// Cross returns the cross product v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// LenSq returns the square of v's length.
func (v Vec3) LenSq() float64 { return v.Dot(v) }

// Len returns v's length. It is the square root of [Vec3.LenSq], so it overflows
// above about 1e154 and loses digits below about 1e-154.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v divided by its length, however large or small that is.
// The zero vector stays zero.
func (v Vec3) Unit() Vec3 {
	sq := v.LenSq()
	if s := safeScale(sq); s != 1 {
		v = v.Scale(s)
		sq = v.LenSq()
		if sq == 0 {
			return v
		}
	}
	n := math.Sqrt(sq)
	return Vec3{float64(v.X / n), float64(v.Y / n), float64(v.Z / n)}
}

// safeScale returns a power of two that scales a vector of squared length sq into the range where
// squaring neither overflows nor underflows.
func safeScale(sq float64) float64 {
	switch {
	case sq < 0x1p-900:
		return 0x1p600
	case sq > 0x1p900:
		return 0x1p-600
	}
	return 1
}

// Lerp returns the point at fraction t of the way from v to b. It is exactly v
// at t = 0, exactly b at t = 1, and constant when v == b. A t outside [0, 1]
// extrapolates.
func (v Vec3) Lerp(b Vec3, t float64) Vec3 {
	switch t {
	case 0:
		return v
	case 1:
		return b
	}
	return v.Sub(v.Sub(b).Scale(t))
}

// ClampLen returns v if it is no longer than limit, and otherwise the vector
// of length limit in v's direction. A limit of zero or less gives zero.
func (v Vec3) ClampLen(limit float64) Vec3 {
	switch {
	case limit <= 0:
		return Vec3{}
	case v.Len() <= limit:
		return v
	}
	return v.Unit().Scale(limit)
}

// Min returns the componentwise minimum. −0 is less than +0, and a NaN in either gives NaN.
func (v Vec3) Min(w Vec3) Vec3 { return Vec3{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }

// Max returns the componentwise maximum. +0 is greater than −0, and a NaN in either gives NaN.
func (v Vec3) Max(w Vec3) Vec3 { return Vec3{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }
