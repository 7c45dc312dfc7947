package appearance

import (
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// View is where a camera is and what it takes in. It looks along its own −z, with its +y up.
type View struct {
	Position geom.Vec3 `unit:"m"`
	Rotation geom.Quat
	FovDeg   float64 `unit:"°"` // from the bottom of the picture to its top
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

// Outlook returns the unit direction from a scene to where it is seen from when
// no camera is given: from the front, the right and above, with +x to the right.
func DefaultEyeDirection(up scene.Axis) geom.Vec3 {
	return fromZUp(geom.Vec3{X: 0.5, Y: -1, Z: 0.65}, up).Unit()
}
