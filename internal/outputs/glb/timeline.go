package glb

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// What a node and a key are taken to cost in the file, at most.
const (
	nodeBytes     = 1024
	keyframeBytes = 20
)

// take is the tracks of a run, gathered frame by frame.
type timeline struct {
	bundle  *scene.Bundle
	objects []animatedObject
	cameras []animatedCamera
	lights  []animatedLight
	step    step
	frames  int
	bytes   int // of the keys
}

type animatedObject struct {
	pose
	scale, color track
	row          scene.Row
	alive        bool
	lastColor    scene.Color // that color.now came from
}

type animatedCamera struct {
	pose
	appearance.Camera
}

// lamp is a sun or a point light. glTF has no ambient one.
type animatedLight struct {
	pose
	intensity track
	lastOn    appearance.Light // as it last was while on
}

func newTimeline(b *scene.Bundle, rows []scene.Row) *timeline {
	t := &timeline{bundle: b, objects: make([]animatedObject, len(rows))}
	for i, row := range rows {
		t.objects[i].row = row
	}
	return t
}

// add takes in a frame at a time in seconds.
func (t *timeline) add(f *state.Frame, seconds float64) error {
	t.step = step{t.step.to, float32(seconds), t.frames == 0}
	if t.frames++; !t.step.first && t.step.to <= t.step.from {
		return fault.New(fault.Limit, "glTF keeps times as float32, in which tick %d is no later than the frame before it", f.Tick).
			Hintf("choose a shorter stretch with --from and --to, or fewer ticks with --every")
	}
	if err := t.addObjects(f); err != nil {
		return err
	}
	if err := t.addCameras(f); err != nil {
		return err
	}
	return t.addLights(f)
}

// addObjects hides an object that is not alive by a scale of 0, which every player understands.
func (t *timeline) addObjects(f *state.Frame) error {
	positions, rotations, alive, scales, colors := f.Positions(), f.Rotations(), f.Alive(), appearance.Scales(f), appearance.Colors(f)
	for i := range t.objects {
		o, keys := &t.objects[i], 0
		row, jump := o.row, o.alive != alive[o.row]
		var scale value
		if o.alive = alive[row]; o.alive {
			scale = scaleVector(scales[row], t.bundle.Up)
		}
		keys += o.scale.set(t.step, scale, jump)
		if o.alive || t.step.first {
			keys += o.set(t.step, t.bundle.Up, positions[row], unit(rotations[row]), jump)
		}
		if colors[row] != o.lastColor || t.step.first {
			o.lastColor = colors[row]
			keys += o.color.set(t.step, linear(o.lastColor), jump)
		}
		if t.bytes += keys * keyframeBytes; !fitsFloat32(scale) || !fitsFloat32(o.translation.current) {
			return outOfRange("the object", t.bundle.Ref(row), f.Tick)
		}
	}
	return nil
}

func (t *timeline) addCameras(f *state.Frame) error {
	views := appearance.Cameras(f)
	if t.step.first {
		t.cameras = make([]animatedCamera, len(views))
	}
	for i := range min(len(views), len(t.cameras)) {
		c := &t.cameras[i]
		c.Camera = views[i]
		t.bytes += keyframeBytes * c.set(t.step, t.bundle.Up, c.Position, aimRotation(c.Rotation, t.bundle.Up), false)
		if !fitsFloat32(c.translation.current) || !(c.FovDeg > 0 && c.FovDeg < 180) {
			return outOfRange("the camera", c.Name, f.Tick)
		}
	}
	return nil
}

func (t *timeline) addLights(f *state.Frame) error {
	if !slices.ContainsFunc(f.Schema.Fields, func(field state.Field) bool { return field.Owner == "lighting" }) {
		return nil // an editor lights a scene better than fixed daylight would
	}
	lights := appearance.Lights(f)
	if t.step.first {
		t.lights = make([]animatedLight, len(lights))
	}
	for i := range min(len(lights), len(t.lights)) {
		l, light := &t.lights[i], lights[i]
		was := l.intensity.current[0] > 0
		if light.Kind == appearance.Sun || light.Kind == appearance.Point {
			l.lastOn = light
		}
		// glTF's surfaces send back 1/π of the light that falls on them.
		keys := l.intensity.set(t.step, value{float32(max(light.Intensity, 0) * math.Pi)}, true)
		keys += l.set(t.step, t.bundle.Up, l.lastOn.Position, aimRotation(directionToRotation(l.lastOn.Direction), t.bundle.Up), !was)
		if t.bytes += keys * keyframeBytes; !fitsFloat32(l.translation.current) || !fitsFloat32(l.intensity.current) {
			return outOfRange("the light", appearance.LightField(i), f.Tick)
		}
	}
	return nil
}

// aimed prepares the rotation of a camera or a light for [pose.set]. That turns
// an object's own axes with the world's, as its mesh is turned; these have no
// mesh, and must go on facing along their own −z.
func aimRotation(q geom.Quat, up scene.Axis) geom.Quat {
	if q = unit(q); up == scene.UpY {
		return q
	}
	return q.Mul(geom.Quat{X: -math.Sqrt2 / 2, W: math.Sqrt2 / 2})
}

// shining returns a rotation that turns −z, along which a glTF light shines, to a direction.
func directionToRotation(direction geom.Vec3) geom.Quat {
	if direction.Z > 0.999999 {
		return geom.Quat{X: 1}
	}
	return unit(geom.Quat{X: direction.Y, Y: -direction.X, W: 1 - direction.Z})
}

// unit returns the rotation that a field holds, which a system need not have normalised.
func unit(q geom.Quat) geom.Quat {
	if length := q.Len(); !(length > 0 && length < math.MaxFloat64) {
		return geom.Identity()
	}
	return q.Unit()
}

func outOfRange(what, name string, tick int64) error {
	return fault.New(fault.Limit, "%s %q is beyond the range of glTF's float32 at tick %d", what, name, tick).Hintf("stop before then with --to, or leave it out with --object")
}
