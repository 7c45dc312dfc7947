package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// Basis is the world directions that a camera's yaw and pitch are measured from.
//
// The cameras system puts what these methods compute into frames, and released
// traces store those frames. So their arithmetic must not change by a single bit.
type Basis struct {
	Up, Forward geom.Vec3 // Forward is +y in a z-up scene, and −z in a y-up scene
	level       geom.Quat // the rotation of a camera that looks along Forward
}

// NewBasis returns the basis of a scene with the given up axis.
func NewBasis(up scene.Axis) Basis {
	b := Basis{Up: up.Vector(), level: geom.Identity()}
	b.Forward = b.Up.Cross(geom.Vec3{X: 1})
	if up != scene.UpY {
		b.level = geom.EulerDegrees(geom.Vec3{X: 90})
	}
	return b
}

// YawPitch returns the angles of a view direction, in radians. Positive yaw is to the left
// of Forward, and positive pitch is up. A vertical direction has a yaw of 0, so a camera
// that looks straight down has Forward at the top of its picture.
func (b *Basis) YawPitch(direction geom.Vec3) (yaw, pitch float64) {
	horizontal := geom.Vec3{X: direction.X, Y: direction.Dot(b.Forward)}
	if horizontal != (geom.Vec3{}) {
		yaw = geom.Atan2(-horizontal.X, horizontal.Y)
	}
	return yaw, geom.Atan2(direction.Dot(b.Up), horizontal.Len())
}

// Rotation returns the rotation of a camera with the given yaw and pitch, and no roll.
func (b *Basis) Rotation(yaw, pitch float64) geom.Quat {
	return geom.AxisAngle(b.Up, yaw).Mul(b.level).Mul(geom.AxisAngle(geom.Vec3{X: 1}, pitch))
}
