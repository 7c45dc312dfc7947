package cameras

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	fixed       = "fixed"
	follow      = "follow"
	orbit       = "orbit"
	firstPerson = "first_person"
	mounted     = "mounted"
)

// steepestPitch, in radians, keeps a seat from pitching a camera past the vertical.
const steepestPitch = 89 * math.Pi / 180

// rig says how a camera is placed. If it has a target, focus is an offset from that object,
// and so is eye unless the rig is fixed. Only a mounted rig rotates the offsets with the
// target, because a camera that rolled with a ball would be useless.
type rig struct {
	row
	eye, focus  geom.Vec3
	up, forward geom.Vec3
	level       geom.Quat // the rotation that looks forward
}

func newRig(r row, axis scene.Axis) rig {
	g := rig{row: r, eye: r.Position.Value, focus: r.LookAt.Value, up: axis.Vector(), level: geom.Identity()}
	g.forward = g.up.Cross(geom.Vec3{X: 1})
	if axis == scene.UpZ {
		g.level = geom.EulerDegrees(geom.Vec3{X: 90})
	}
	switch attached := r.Rig == firstPerson || r.Rig == mounted; {
	case attached && !r.LookAt.Set:
		g.focus = g.eye.Add(g.forward)
	case !attached && !r.Position.Set:
		g.eye = g.focus.AddScaled(g.forward, -8).AddScaled(g.up, 4)
	}
	return g
}

// turnable reports whether a seat turns the camera.
func (g *rig) turnable() bool { return g.Rig == orbit || g.Rig == firstPerson }

// tracks reports whether the camera stands still and keeps its target in view.
func (g *rig) tracks() bool { return g.Rig == fixed && g.Target.Set }

func (g *rig) place(v *runtime.View, turned turn) View {
	var origin geom.Vec3
	positions := v.Positions()
	eye, sight := g.eye, g.focus.Sub(g.eye)
	if g.tracks() {
		sight = sight.Add(positions[g.Target.Value])
	} else if g.Target.Set {
		origin = positions[g.Target.Value]
	}
	// Looking straight down, the top of the picture is forward.
	flat, yaw := geom.Vec3{X: sight.X, Y: sight.Dot(g.forward)}, 0.0
	if flat != (geom.Vec3{}) {
		yaw = geom.Atan2(-flat.X, flat.Y)
	}
	pitch := geom.Atan2(sight.Dot(g.up), flat.Len())
	pitch = geom.ClampAbs(pitch+turned.Pitch, max(steepestPitch, math.Abs(pitch)))
	rotation := geom.AxisAngle(g.up, yaw+turned.Yaw).Mul(g.level).Mul(geom.AxisAngle(geom.Vec3{X: 1}, pitch))
	if g.Rig == orbit && turned != (turn{}) {
		eye = g.focus.Add(rotation.Rotate(geom.Vec3{Z: sight.Len()}))
	}
	if g.Rig == mounted {
		mount := v.Rotations()[g.Target.Value]
		eye, rotation = mount.Rotate(eye), mount.Mul(rotation)
	}
	return View{Position: origin.Add(eye), Rotation: rotation.Canonical(), FovDeg: g.Fov}
}
