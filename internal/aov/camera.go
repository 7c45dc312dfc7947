package aov

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/look"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/state"
)

// Auto names the camera that frames the scene, unless the scene has one of that name.
const Auto = "auto"

// CameraOf returns the name of the scene's camera that a user's choice stands for, or ""
// for the framing. With no choice, it is the one named main, or else the first, if any.
func CameraOf(f *state.Frame, chosen string) string {
	cameras := look.Cameras(f)
	has := func(name string) bool {
		return slices.ContainsFunc(cameras, func(c look.Camera) bool { return c.Name == name })
	}
	switch {
	case chosen == Auto && !has(Auto):
		return ""
	case chosen != "" || cameras == nil:
		return chosen
	case has("main"):
		return "main"
	}
	return cameras[0].Name
}

// Camera is what a reader needs to take a pixel back into the world.
type Camera struct {
	Name     string     `json:"name"`
	Position [3]float64 `json:"position"`
	Rotation [4]float64 `json:"rotation"`
	FovDeg   float64    `json:"fov_deg"`
}

// Describe returns a camera as JSON has it.
func Describe(name string, c render.Camera) Camera {
	p, q := c.Position, c.Rotation
	return Camera{cmp.Or(name, Auto), [3]float64{p.X, p.Y, p.Z}, [4]float64{q.X, q.Y, q.Z, q.W}, c.FovDeg}
}
