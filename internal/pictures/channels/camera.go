package channels

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/state"
)

const (
	autoName   = "auto"    // the automatically framed camera, unless the scene has a camera of this name
	placedName = "request" // a camera that the user placed
)

// Choice is the camera that a user asked for: by name, or by its pose. The zero value is the default camera.
type Choice struct {
	name   string
	placed *placement
}

// placement is the JSON that places a camera. It accepts every key of [Camera], so that a client can send a reply's camera back.
type placement struct {
	Name     string    `json:"name"`
	Position []float64 `json:"position"`
	LookAt   []float64 `json:"look_at"`
	Rotation []float64 `json:"rotation"`
	FovDeg   float64   `json:"fov_deg"`
}

// Choose parses the --camera flag: a name, or the JSON of a camera.
func Choose(text string) (c Choice, err error) {
	if !strings.HasPrefix(text, "{") {
		return Choice{name: text}, nil
	}
	err = c.UnmarshalJSON([]byte(text))
	return c, err
}

const cameraExample = `{"position": [0, -5, 2], "look_at": [0, 0, 0], "fov_deg": 60}`

// UnmarshalJSON reads a name, or an object that places a camera.
func (c *Choice) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &c.name) == nil {
		return nil
	}
	c.placed = &placement{FovDeg: 60}
	if problem := c.placed.read(text); problem != "" {
		return fault.New(fault.Usage, "camera: %s", problem).Hintf("give a name, or %s, or a rotation [x, y, z, w] in place of look_at", cameraExample)
	}
	return nil
}

func (p *placement) read(text []byte) (problem string) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(p)
	if p.LookAt == nil && p.Rotation == nil {
		p.LookAt = make([]float64, 3)
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "unknown field"):
		return strings.TrimPrefix(err.Error(), "json: ")
	case err != nil || !json.Valid(text):
		return "expected a name, or a JSON object of numbers and lists of numbers"
	case len(p.Position) != 3:
		return "expected a position of three numbers"
	case p.Rotation != nil && p.LookAt != nil:
		return "look_at and rotation both say where it faces"
	case p.Rotation != nil && len(p.Rotation) != 4:
		return "expected a rotation of four numbers"
	case p.LookAt != nil && len(p.LookAt) != 3:
		return "expected a look_at of three numbers"
	case slices.Equal(p.Position, p.LookAt):
		return "expected another point to look at than its own position"
	}
	return ""
}

// In returns the chosen camera at a frame, and its name. A zero camera means automatic framing. The default
// is the scene's camera named main, or else its first camera, or else automatic framing.
func (c Choice) In(f *state.Frame) (name string, camera render.Camera, err error) {
	if p := c.placed; p != nil {
		point := func(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }
		if q := p.Rotation; q != nil {
			camera = render.Camera{Position: point(p.Position), Rotation: geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}, FovDeg: p.FovDeg}
		} else {
			camera = render.LookAt(point(p.Position), point(p.LookAt), f.Bundle.Up, p.FovDeg)
		}
		if camera == (render.Camera{}) { // a shot would mistake this for automatic framing
			return placedName, camera, fault.New(fault.Usage, "camera: its rotation and field of view are zero").Hintf("write it as in %s", cameraExample)
		}
		return placedName, camera, render.Shot{Camera: camera}.Check()
	}
	cameras := appearance.Cameras(f)
	has := func(name string) bool {
		return slices.ContainsFunc(cameras, func(c appearance.Camera) bool { return c.Name == name })
	}
	name = c.name
	switch {
	case cmp.Or(name, autoName) == autoName && cameras == nil || name == autoName && !has(autoName):
		return autoName, camera, nil
	case name == "" && has("main"):
		name = "main"
	case name == "":
		name = cameras[0].Name
	}
	camera, err = render.SceneCamera(f, name)
	if err != nil && cameras == nil {
		err = fault.From(err, fault.Usage).Hintf("it has none; give auto, or place one as in %s", cameraExample)
	}
	return name, camera, err
}

// Camera is a camera as JSON. It has all that a client needs to unproject a pixel into the world.
type Camera struct {
	Name     string     `json:"name"`
	Position [3]float64 `json:"position"`
	Rotation [4]float64 `json:"rotation"`
	FovDeg   float64    `json:"fov_deg"`
}

// Describe converts a camera to its JSON form.
func Describe(name string, c render.Camera) Camera {
	p, q := c.Position, c.Rotation
	return Camera{name, [3]float64{p.X, p.Y, p.Z}, [4]float64{q.X, q.Y, q.Z, q.W}, c.FovDeg}
}
