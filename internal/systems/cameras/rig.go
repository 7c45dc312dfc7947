package cameras

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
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
	eye, focus geom.Vec3
	basis      appearance.Basis
}

func newRig(r row, axis scene.Axis) rig {
	g := rig{row: r, eye: r.Position.Value, focus: r.LookAt.Value, basis: appearance.NewBasis(axis)}
	switch attached := r.Rig == firstPerson || r.Rig == mounted; {
	case attached && !r.LookAt.Set:
		g.focus = g.eye.Add(g.basis.Forward)
	case !attached && !r.Position.Set:
		g.eye = g.focus.AddScaled(g.basis.Forward, -8).AddScaled(g.basis.Up, 4)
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
	yaw, pitch := g.basis.YawPitch(sight)
	pitch = geom.ClampAbs(pitch+turned.Pitch, max(steepestPitch, math.Abs(pitch)))
	rotation := g.basis.Rotation(yaw+turned.Yaw, pitch)
	if g.Rig == orbit && turned != (turn{}) {
		eye = g.focus.Add(rotation.Rotate(geom.Vec3{Z: sight.Len()}))
	}
	if g.Rig == mounted {
		mount := v.Rotations()[g.Target.Value]
		eye, rotation = mount.Rotate(eye), mount.Mul(rotation)
	}
	return View{Position: origin.Add(eye), Rotation: rotation.Canonical(), FovDeg: g.Fov}
}
