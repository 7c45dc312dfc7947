package joint

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// Bodies is what joints need to know of the physics system's bodies.
type Bodies interface {
	// Index returns the body that an object is or is a part of, and false if there is none.
	Index(object scene.Row) (int, bool)
	// Dynamic reports whether forces move a body.
	Dynamic(body int) bool
	// Here reports whether an object and its body take part in this tick.
	Here(v *runtime.View, object scene.Row) bool
	// Authored returns a body's pose and its centre of mass, both in the world, as authored.
	Authored(body int) (pose geom.Pose, center geom.Vec3)
}

// Body is a rigid body during a tick, in the world's axes.
type Body struct {
	InvMass    float64   // 0 unless it is dynamic
	InvInertia Symmetric // likewise

	Center   geom.Vec3 // of mass, at the tick's start
	Rotation geom.Quat // at the tick's start
	Moved    geom.Vec3 // the centre is now at Center + Moved
	Turned   geom.Quat // the rotation is now Turned·Rotation

	Velocity geom.Vec3 // of the centre of mass
	Spin     geom.Vec3
}

// Symmetric is a symmetric 3 × 3 matrix.
type Symmetric struct{ XX, YY, ZZ, XY, XZ, YZ float64 }

func (m *Symmetric) apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: v.Dot(geom.Vec3{X: m.XX, Y: m.XY, Z: m.XZ}),
		Y: v.Dot(geom.Vec3{X: m.XY, Y: m.YY, Z: m.YZ}),
		Z: v.Dot(geom.Vec3{X: m.XZ, Y: m.YZ, Z: m.ZZ}),
	}
}

// inverse returns the zero matrix for one that has no inverse.
func (m *Symmetric) inverse() Symmetric {
	x, y, z := geom.Vec3{X: m.XX, Y: m.XY, Z: m.XZ}, geom.Vec3{X: m.XY, Y: m.YY, Z: m.YZ}, geom.Vec3{X: m.XZ, Y: m.YZ, Z: m.ZZ}
	u, v, w := y.Cross(z), z.Cross(x), x.Cross(y)
	det := x.Dot(u)
	if !(det > 0) {
		return Symmetric{}
	}
	return Symmetric{XX: u.X / det, YY: v.Y / det, ZZ: w.Z / det, XY: u.Y / det, XZ: u.Z / det, YZ: v.Z / det}
}

func (b *Body) rotation() geom.Quat { return b.Turned.Mul(b.Rotation).Unit() }
