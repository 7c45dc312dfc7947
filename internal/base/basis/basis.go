// Package basis turns the axes of a rotation matrix into a quaternion, with the same bits everywhere.
package basis

import "github.com/lsd/lsd/pkg/geom"

// Rotation returns the rotation that takes the coordinate axes to x, y and z. Each
// candidate is the wanted quaternion, scaled by four times one of its own components. The
// longest candidate therefore has the smallest rounding error.
func Rotation(x, y, z geom.Vec3) geom.Quat {
	best := geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + x.X + y.Y + z.Z}
	for _, q := range []geom.Quat{
		{X: 1 + x.X - y.Y - z.Z, Y: x.Y + y.X, Z: z.X + x.Z, W: y.Z - z.Y},
		{X: x.Y + y.X, Y: 1 - x.X + y.Y - z.Z, Z: y.Z + z.Y, W: z.X - x.Z},
		{X: z.X + x.Z, Y: y.Z + z.Y, Z: 1 - x.X - y.Y + z.Z, W: x.Y - y.X},
	} {
		if q.Dot(q) > best.Dot(best) {
			best = q
		}
	}
	return best.Unit()
}
