package glb

import (
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// yard has a bar that slides and turns a quarter a second about z, a box that
// is there from 1 s to 1.5 s, and a ball that fades from red to clear blue.
const yard = `
up_axis: UP
rate: 10
ticks: 40
members:
  - id: scene
    objects:
      - {oid: bar, position: [1, 2, 3], scale: [4, 2, 1], color: "#3366cc"}
      - {oid: "</script>\"é", mesh: cylinder, scale: [1, 2, 3]}
      - {oid: ball, mesh: sphere}
      - {oid: nothing, mesh: none}
      - {oid: line, mesh: line.obj}
  - id: brief
    objects: [{oid: flash, scale: 2}]
    window: {start: 1s, end: 1.5s}
  - id: motion
    motion: [{oid: bar, velocity: [1, -2, 0.5], angular_velocity: [0, 0, 1.5707963267948966]}]
  - id: fade
    timeline: [{time: 0, oid: ball, color: "#ff0000"}, {time: 1, oid: ball, color: "#0000ff00"}]
  - id: cameras
    cameras: [{name: main, position: [-5, 0, 0], look_at: [0, 0, 0], fov_deg: 40}]
  - id: lights
    lights: [{light: sun, direction: [0, 3, -4], intensity: 2}, {light: ambient}, {light: point, position: [0, 0, 1], object: flash}]
`

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 2e-5)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestThreeJSPlaysTheRunForBothUpAxes(t *testing.T) {
	for up, toGLTF := range map[string]func(x, y, z float64) [3]float64{
		"y": func(x, y, z float64) [3]float64 { return [3]float64{x, y, z} },
		"z": func(x, y, z float64) [3]float64 { return [3]float64{x, z, -y} },
	} {
		t.Run(up, func(t *testing.T) {
			extent := func(x, y, z float64) [3]float64 {
				v := toGLTF(x, y, z)
				return [3]float64{math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])}
			}
			times := []float64{0, 0.55, 0.95, 1, 1.45, 1.5, 3, 3.95}
			got := inspect(t, whole(t, record(t, strings.Replace(yard, "UP", up, 1))), times...)
			expect(t, "duration", got.Duration, 4)
			for i, time := range times {
				nodes := got.Frames[i]
				sin, cos := math.Sincos(time * math.Pi / 2)
				sin, cos = math.Abs(sin), math.Abs(cos)
				expect(t, "the bar's position", nodes["bar"].Position, toGLTF(1+time, 2-2*time, 3+time/2))
				if diff := cmp.Diff(extent(4*cos+2*sin, 4*sin+2*cos, 1), nodes["bar"].Size, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
					t.Errorf("the bar's box at %v s:\n%s", time, diff)
				}
				side := 0.0
				if time >= 1 && time < 1.5 {
					side = 2
				}
				expect(t, "the flash's box", nodes["flash"].Size, [3]float64{side, side, side})
			}
			nodes := got.Frames[3]
			expect(t, "the bar's own y", toGLTF(-1, 0, 0), map[string][3]float64{"y": nodes["bar"].Up, "z": nodes["bar"].Ahead}[up])
			expect(t, "the cylinder's box", nodes[`</script>"é`].Size, extent(1, 2, 3))
			expect(t, "colours", []string{nodes["bar"].Color, nodes["ball"].Color}, []string{"3366cc", "ff0000"})
			expect(t, "the camera", nodes["main"], seen{Position: [3]float64{-5, 0, 0}, Ahead: [3]float64{1, 0, 0}, Up: [3]float64{0, 1, 0}, Fov: 40})
			expect(t, "the sun's direction", nodes["light_0"].Ahead, toGLTF(0, 0.6, -0.8))
			expect(t, "the sun's intensity", nodes["light_0"].Intensity, 2*math.Pi)
			expect(t, "the lamp", nodes["light_2"].Position, toGLTF(0, 0, 1))
		})
	}
}

func TestColoursAndLightsChangeThroughPointers(t *testing.T) {
	doc, data := split(t, whole(t, record(t, strings.Replace(yard, "UP", "z", 1))))
	numbers := func(accessor int) []float32 {
		view := doc.BufferViews[doc.Accessors[accessor].BufferView]
		out := make([]float32, view.ByteLength/4)
		_, err := binary.Decode(data[view.ByteOffset:], binary.LittleEndian, out)
		check(t, err)
		return out
	}
	got := map[string][]float32{}
	for _, c := range doc.Animations[0].Channels {
		got[c.Target.Extensions.Pointer.Pointer] = numbers(doc.Animations[0].Samplers[c.Sampler].Output)
	}
	colors := got["/materials/1/pbrMetallicRoughness/baseColorFactor"]
	expect(t, "the ball's material", doc.Materials[1].Name+" "+doc.Materials[1].AlphaMode, "ball BLEND")
	expect(t, "its first and last colour", append(colors[:4:4], colors[len(colors)-4:]...), []float32{1, 0, 0, 1, 0, 0, 1, 0})
	expect(t, "the lamp", got["/extensions/KHR_lights_punctual/lights/1/intensity"], []float32{0, 0, math.Pi, math.Pi, 0, 0})
}

func TestEveryGoldenTraceIsValid(t *testing.T) {
	paths, _ := filepath.Glob("../../../golden/*.lsdt")
	if len(paths) == 0 {
		t.Fatal("no golden traces")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			r, err := trace.OpenFile(path)
			check(t, err)
			defer r.Close()
			inspect(t, whole(t, r))
		})
	}
}

func TestStaticObjectsHaveNoKeyframesAndShareMeshes(t *testing.T) {
	file := whole(t, record(t, "members: [{id: s, objects: [{oid: a}, {oid: b}, {oid: c, color: red}]}]"))
	doc, _ := split(t, file)
	expect(t, "animations, meshes and accessors", []int{len(doc.Animations), len(doc.Meshes), len(doc.Accessors)}, []int{0, 2, 3})
	inspect(t, file)
	inspect(t, whole(t, record(t, "members: [{id: s, objects: [{oid: a, mesh: none}]}]")))
}

func TestATickRangeStartsAtTimeZero(t *testing.T) {
	file, err := export(t, record(t, strings.Replace(yard, "UP", "y", 1)), tickrange.Range{From: scene.Tick(10), To: scene.Tick(31), Every: 5}, MaxBytes)
	check(t, err)
	got := inspect(t, file, 0)
	expect(t, "duration", got.Duration, 2)
	expect(t, "position", got.Frames[0]["bar"].Position, [3]float64{2, 0, 3.5})
}

func TestWhatGLTFCannotHoldIsRefused(t *testing.T) {
	moving := record(t, strings.Replace(yard, "UP", "z", 1))
	_, manyObjects := export(t, moving, tickrange.Range{}, 5*nodeBytes)
	_, manyKeys := export(t, moving, tickrange.Range{}, 6*nodeBytes+40*keyframeBytes)
	_, far := export(t, record(t, "members: [{id: s, objects: [{oid: a, position: [1e39, 0, 0]}]}]"), tickrange.Range{}, MaxBytes)
	late := &timeline{frames: 1, step: step{to: 1 << 24}}
	for want, errs := range map[string][]error{
		"larger than 1024 MiB":    {manyObjects, manyKeys},
		`"a" is beyond the range`: {far},
		"no later than the frame": {late.add(&state.Frame{Tick: 7}, 1<<24+0.5)},
	} {
		for _, err := range errs {
			if e := new(fault.Error); !errors.As(err, &e) || e.Code != fault.Limit || !strings.Contains(e.Error(), want) {
				t.Errorf("got %v, want a limit error with %q", err, want)
			}
		}
	}
}
