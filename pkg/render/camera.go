package render

import (
	"cmp"
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Camera is a pinhole camera that looks along its local −z, with its local +y up. It has no far plane.
type Camera struct {
	Position geom.Vec3
	Rotation geom.Quat
	FovDeg   float64 // the vertical field of view, in degrees
	Near     float64 // the distance to the near plane, in metres; 0 means a millimetre
}

func (c Camera) near() float64 { return cmp.Or(c.Near, 1e-3) }

func (c Camera) check() error {
	switch length := c.Rotation.Len(); {
	case !(c.FovDeg >= 0.01 && c.FovDeg <= 179):
		return fault.New(fault.Usage, "expected a field of view from 0.01° to 179°, found %v", c.FovDeg).Hintf("60 is usual")
	case c.Position.Scale(0) != geom.Vec3{} || !(length > 0) || math.IsInf(length, 0):
		return fault.New(fault.Usage, "the camera has the position %v and the rotation %v", c.Position, c.Rotation).Hintf("give it a finite position and a rotation that is not zero")
	case !(c.Near >= 0) || math.IsInf(c.Near, 0):
		return fault.New(fault.Usage, "expected a near plane at a finite distance from 0, found %v", c.Near).Hintf("leave it at 0 for a millimetre")
	}
	return nil
}

// LookAt returns a camera at eye that faces target, with no roll. If it looks straight
// down, the top of its picture is +y in a z-up scene, and −z in a y-up scene.
func LookAt(eye, target geom.Vec3, up scene.Axis, fovDeg float64) Camera {
	basis := appearance.NewBasis(up)
	yaw, pitch := basis.YawPitch(target.Sub(eye))
	return Camera{Position: eye, Rotation: basis.Rotation(yaw, pitch), FovDeg: fovDeg}
}

// SceneCamera returns the scene's camera of the given name, with its pose in a frame.
func SceneCamera(f *state.Frame, name string) (Camera, error) {
	if f == nil {
		return Camera{}, fault.New(fault.Usage, "the frame is nil").Hintf("a scene's cameras are in the frames of a world or a trace")
	}
	var names []string
	for _, c := range appearance.Cameras(f) {
		names = append(names, c.Name)
		if c.Name == name {
			return Camera{Position: c.Position, Rotation: c.Rotation, FovDeg: c.FovDeg}, nil
		}
	}
	err := fault.New(fault.Usage, "the scene has no camera %q", name)
	if names == nil {
		return Camera{}, err.Hintf("it has none; name no camera, or add a member with cameras")
	}
	return Camera{}, err.Suggest(name, names)
}
