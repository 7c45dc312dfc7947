package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// View is a camera's pose and field of view. The camera looks along its local −z, with its local +y up.
type View struct {
	Position geom.Vec3 `unit:"m"`
	Rotation geom.Quat
	FovDeg   float64 `unit:"°"` // vertical
}

// Camera is one of a scene's cameras at one tick.
type Camera struct {
	Name string
	View
}

// Cameras returns the cameras of a frame, in the order of their fields.
func Cameras(f *state.Frame) (cameras []Camera) {
	for i := range f.Schema.Fields {
		if field := &f.Schema.Fields[i]; field.Owner == "cameras" && field.Extent == state.PerWorld {
			if rows, err := state.Read[View](f, field.Owner, field.Name); err == nil && len(rows) == 1 {
				cameras = append(cameras, Camera{field.Info.Label, rows[0]})
			}
		}
	}
	return cameras
}

// DefaultEyeDirection returns the unit direction from a scene towards the default camera. That
// camera is in front, to the right and above, and sees +x pointing to the right.
func DefaultEyeDirection(up scene.Axis) geom.Vec3 {
	return fromZUp(geom.Vec3{X: 0.5, Y: -1, Z: 0.65}, up).Unit()
}
