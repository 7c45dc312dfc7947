package glb

import (
	"math"
	"slices"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Upper estimates of what a node and a keyframe add to the file, in bytes.
const (
	nodeBytes     = 1024
	keyframeBytes = 20
)

// timeline collects the animation tracks of a run, frame by frame.
type timeline struct {
	bundle   *scene.Bundle
	model    *appearance.Model
	objects  []animatedObject
	entities entitySet
	cameras  []animatedCamera
	lights   []animatedLight
	step     step
	frames   int
	bytes    int // the estimated size of all keyframes
}

type animatedObject struct {
	pose
	scale, color track
	row          scene.Row
	alive        bool
	lastColor    scene.Color // the sRGB colour that color.current was converted from
}

type animatedCamera struct {
	pose
	appearance.Camera
}

// animatedLight is a sun or a point light. glTF has no ambient light.
type animatedLight struct {
	pose
	intensity track
	lastOn    appearance.Light // its state the last time that it was on
}

func newTimeline(b *scene.Bundle, model *appearance.Model, rows []scene.Row, entityGlob string) *timeline {
	t := &timeline{bundle: b, model: model, objects: make([]animatedObject, len(rows))}
	t.entities = entitySet{glob: entityGlob, byID: map[entityID]*animatedEntity{}}
	for i, row := range rows {
		t.objects[i].row = row
	}
	return t
}

// add appends a frame, at the given time in the animation.
func (t *timeline) add(f *state.Frame, seconds float64) error {
	t.step = step{t.step.to, float32(seconds), t.frames == 0}
	t.frames++
	if !t.step.first && t.step.to <= t.step.from {
		return fault.New(fault.Limit, "glTF keeps times as float32, in which tick %d is no later than the frame before it", f.Tick).
			Hintf("choose a shorter stretch with --from and --to, or fewer ticks with --every")
	}
	if err := t.addObjects(f); err != nil {
		return err
	}
	if err := t.addEntities(f); err != nil {
		return err
	}
	if err := t.addCameras(f); err != nil {
		return err
	}
	return t.addLights(f)
}

// addObjects adds the objects' keyframes. An object that is not alive gets a scale of 0, which hides it in every player.
func (t *timeline) addObjects(f *state.Frame) error {
	positions, rotations, alive, scales, colors := f.Positions(), f.Rotations(), f.Alive(), appearance.Scales(f), appearance.Colors(f)
	for i := range t.objects {
		o, keys := &t.objects[i], 0
		row, jump := o.row, o.alive != alive[o.row]
		var scale value
		o.alive = alive[row]
		switch {
		case o.alive && len(t.model.ShapesOf(row)) > 0:
			scale = value{1, 1, 1} // its shapes are child nodes, and have their own scales
		case o.alive:
			scale = scaleVector(scales[row], t.bundle.Up)
		}
		keys += o.scale.set(t.step, scale, jump)
		if o.alive || t.step.first {
			keys += o.set(t.step, t.bundle.Up, positions[row], fieldview.Unit(rotations[row]), jump)
		}
		if colors[row] != o.lastColor || t.step.first {
			o.lastColor = colors[row]
			keys += o.color.set(t.step, linear(o.lastColor), jump)
		}
		t.bytes += keys * keyframeBytes
		if !fitsFloat32(scale) || !fitsFloat32(o.translation.current) {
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
		wasOn := l.intensity.current[0] > 0
		if light.Kind == appearance.Sun || light.Kind == appearance.Point {
			l.lastOn = light
		}
		// glTF's diffuse BRDF divides by π and ours does not, so the intensity is multiplied by π.
		keys := l.intensity.set(t.step, value{float32(max(light.Intensity, 0) * math.Pi)}, true)
		keys += l.set(t.step, t.bundle.Up, l.lastOn.Position, aimRotation(directionToRotation(l.lastOn.Direction), t.bundle.Up), !wasOn)
		t.bytes += keys * keyframeBytes
		if !fitsFloat32(l.translation.current) || !fitsFloat32(l.intensity.current) {
			return outOfRange("the light", appearance.LightField(i), f.Tick)
		}
	}
	return nil
}

// aimRotation prepares the rotation of a camera or a light for [pose.set]. For a z-up scene, set
// converts an object's local axes to y-up too, which matches the conversion of its mesh. A camera
// or a light has no mesh and must still face along its local −z, so that part is undone here.
func aimRotation(q geom.Quat, up scene.Axis) geom.Quat {
	q = fieldview.Unit(q)
	if up == scene.UpY {
		return q
	}
	return q.Mul(geom.Quat{X: -math.Sqrt2 / 2, W: math.Sqrt2 / 2})
}

// directionToRotation returns a rotation that turns −z, along which a glTF light shines, to a direction.
func directionToRotation(direction geom.Vec3) geom.Quat {
	if direction.Z > 0.999999 {
		return geom.Quat{X: 1}
	}
	return fieldview.Unit(geom.Quat{X: direction.Y, Y: -direction.X, W: 1 - direction.Z})
}

func outOfRange(what, name string, tick int64) error {
	return fault.New(fault.Limit, "%s %q is beyond the range of glTF's float32 at tick %d", what, name, tick).Hintf("stop before then with --to, or leave it out with --object")
}
