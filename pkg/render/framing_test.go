package render

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

func TestFramingFillsThePictureWithWhatMattersOverAllTicks(t *testing.T) {
	for _, c := range []struct{ up, floor, fall string }{
		{"z", "scale: [1000, 1000, 2], position: [1e5, 0, -1.5]", "[0, 0, 0]"},
		{"z", "scale: 1000, position: [1e5, 0, -500.5]", "[0, 0, 0]"},
		{"y", "mesh: plane, scale: 1e4, position: [1e5, -0.5, 0]", "[0, 0, 0]"},
		{"z", "mesh: plane, scale: 40, position: [1e5, 0, -0.5]", "[0, 0, -500]"},
	} {
		for _, size := range [][2]int{{160, 120}, {60, 200}} {
			w := load(t, fmt.Sprintf(`up_axis: %s
rate: 1
members:
- objects: [{oid: a, position: [1e5, 0, 0]}, {oid: b, position: [1e5, 0, 0], scale: 0.5}, {oid: c, %s}, {oid: d, enabled: false}]
- motion: [{oid: a, velocity: [3, 0, 0]}, {oid: b, velocity: %s}]`, c.up, c.floor, c.fall))
			r := renderer(t, w, Options{})
			framing, first := r.NewFraming(size[0], size[1]), w.Frame().Clone()
			must(t, framing.Add(first))
			must(t, framing.Add(w.To(2).Frame()))
			shot := Shot{Camera: framing.Camera(), Width: size[0], Height: size[1], Outputs: Segmentation}
			from, to := drawFrame(t, r.Env(0), first, shot).extent(0), drawFrame(t, r.Env(0), w.Frame(), shot).extent(0)
			if margin := size[0] / 10; from[0] < 1 || from[0] > margin || to[2] > size[0]-2 || to[2] < size[0]-margin || from[1] < 1 || to[3] > size[1]-2 {
				t.Errorf("%v, %v: the body goes from %v to %v", c, size, from, to)
			}
		}
	}
}

func TestTheDefaultCameraTakesInASmallFloorAndATinyScene(t *testing.T) {
	for _, size := range []float64{1, 1e-5} {
		p := picture(t, fmt.Sprintf("members: [{objects: [{oid: a, scale: %v}, {oid: b, mesh: plane, scale: %v}]}]", size, 2*size), Shot{Width: 100, Height: 100, Outputs: Segmentation})
		if e := p.extent(1); e[0] < 1 || e[2] > 98 || e[2]-e[0] < 80 || p.row(50, 50) != 0 {
			t.Errorf("size %v: the floor is in %v", size, e)
		}
	}
}

func TestASceneCameraIsTheOneThatLookAtGives(t *testing.T) {
	for _, up := range []string{"z", "y"} {
		w := load(t, "up_axis: "+up+"\nmembers: [{objects: [{oid: a}]}, {cameras: [{name: side, position: [3, -4, 5], look_at: [1, 0, 0], fov_deg: 40}]}]")
		got, err := SceneCamera(w.Frame(), "side")
		must(t, err)
		if want := LookAt(geom.Vec3{X: 3, Y: -4, Z: 5}, geom.Vec3{X: 1}, w.Bundle().Up, 40); got.Position != want.Position || got.Rotation.Angle(want.Rotation) > 1e-7 || got.FovDeg != 40 {
			t.Errorf("%s up: got %v, want %v", up, got, want)
		}
	}
}

func TestAnArmAmongSmallPartsIsNotScenery(t *testing.T) {
	for _, floor := range []string{"mesh: plane, scale: 100", "scale: [9, 9, 9], position: [0, 0, -4.5]", "mesh: none"} {
		w := load(t, `members: [{objects: [{oid: arm, mesh: cylinder, scale: [0.15, 0.15, 0.8], position: [-0.4, 0.2, 1.15]}, {oid: floor, `+floor+`},
  {oid: table, scale: [1.2, 0.8, 0.04], position: [0, 0, 0.73]},
  {oid: x, scale: 0.03, position: [0, 0, 0.765]}, {oid: y, scale: 0.03, position: [0.1, 0, 0.765]}, {oid: z, scale: 0.03, position: [0, 0.1, 0.765]}]}]`)
		p := drawFrame(t, renderer(t, w, Options{}).Env(0), w.Frame(), Shot{Width: 120, Height: 100, Outputs: Segmentation})
		if e := p.extent(w.Row("arm")); min(e[0], e[1]) < 1 || e[2] > 118 || e[3] > 98 || e[3]-e[1] < 35 {
			t.Errorf("on the floor {%s} the arm is in %v", floor, e)
		}
	}
}
