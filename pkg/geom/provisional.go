package geom

import "math"

const quarterPi = math.Pi / 4

// EulerDegrees returns the rotation about the fixed x, y and z axes in turn.
func EulerDegrees(d Vec3) Quat {
	d = d.Scale(math.Pi / 180)
	return AxisAngle(Vec3{Z: 1}, d.Z).Mul(AxisAngle(Vec3{Y: 1}, d.Y)).Mul(AxisAngle(Vec3{X: 1}, d.X))
}

// Integrate returns q turned by the angular velocity omega for dt.
func (q Quat) Integrate(omega Vec3, dt float64) Quat {
	if omega == (Vec3{}) {
		return q
	}
	return AxisAngle(omega, omega.Len()*dt).Mul(q).Unit()
}

// Sincos returns the sine and cosine of x.
func Sincos(x float64) (sin, cos float64) { return math.Sincos(x) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return math.Atan2(y, x) }
