package render

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// expectRed fails unless a pixel's red is the sRGB encoding of a linear value.
func expectRed(t *testing.T, what string, p *Picture, x, y int, linear float64) {
	t.Helper()
	want := 255 * max(1.055*math.Pow(linear, 1/2.4)-0.055, 0)
	if got := p.Color.RGBAAt(x, y).R; math.Abs(float64(got)-want) > 1.5 {
		t.Fatalf("%s: pixel (%d, %d) has the red %d, want %.1f", what, x, y, got, want)
	}
}

func lit(t *testing.T, lights, objects string) *Picture {
	t.Helper()
	return picture(t, fmt.Sprintf("members:\n- objects: [{oid: a, mesh: plane, scale: 1e4, color: white}, %s]\n- lights: [%s]", objects, lights), above())
}

func TestTheScenesLightsAddUp(t *testing.T) {
	p := lit(t, `{light: ambient, intensity: 0.1}, {light: sun, direction: [3, 0, -4], intensity: 0.25}, {light: sun, direction: [0, 0, -1], intensity: 0.05},
    {light: sun, direction: [0, 0, 1], intensity: 0.2}, {light: point, position: [0.05, -0.05, 3], intensity: 2}, {light: ambient, color: blue}`, "")
	expectRed(t, "under the lamp", p, 100, 100, 0.1+0.25*0.8+0.05+2.0/9)
	expectRed(t, "4 m from there", p, 140, 100, 0.1+0.25*0.8+0.05+2*0.6/25)
}

func TestAShadowFallsWhereTheSunPutsItAndNowhereElse(t *testing.T) {
	for opacity, color := range map[float64]string{1: "white", 0.4: `"#ffffff66"`, 0: `"#ffffff00"`} {
		// The roof is above the camera. Its shadow is from x = 1 to 5 and y = −2 to 2.
		p := lit(t, "{light: ambient, intensity: 0.2}, {light: sun, direction: [3, 0, -4], intensity: 0.5}", "{oid: b, mesh: plane, scale: 4, position: [-12, 0, 20], color: "+color+"}")
		for i := range 200 * 200 {
			x, y := i%200, i/200
			switch off := max(math.Abs(float64(x)+0.5-130), math.Abs(float64(y)+0.5-100)) - 20; {
			case off < -3:
				expectRed(t, "in shadow", p, x, y, 0.2+0.4*(1-opacity))
			case off > 3:
				expectRed(t, "in the sun", p, x, y, 0.6)
			}
		}
	}
}

func TestNeighboursDoNotShadeEachOthersTops(t *testing.T) {
	p := lit(t, "{light: sun, direction: [60, 0, -11]}", "{oid: b, scale: [10, 20, 2], position: [-5, 0, 0], color: white}, {oid: c, scale: [10, 20, 2], position: [5, 0, 0], color: white}")
	for i := range 200 * 200 {
		expectRed(t, "a low sun", p, i%200, i/200, 11.0/61)
	}
}

func TestEdgesAreSmoothedByCoverage(t *testing.T) {
	for quarters := range 5 {
		// The black sheet covers this many quarters of pixel 120.
		p := lit(t, "{light: ambient}", fmt.Sprintf("{oid: b, mesh: plane, scale: 4, color: black, position: [%v, 0, 0]}", float64(quarters)/40+1e-4))
		expectRed(t, "on the edge", p, 120, 100, 1-float64(quarters)/4)
	}
}

func TestOpacityBlendsInOrder(t *testing.T) {
	p := lit(t, "{light: ambient}", `{oid: b, mesh: plane, scale: 2, position: [0, 0, 2], color: "#ff000033"}, {oid: c, scale: [6, 6, 1], position: [0, 0, 1], color: "#00000099"},
    {oid: d, position: [0, 0, 5], color: "#00000000"}, {oid: e, position: [-6, 0, -2], color: "#00000099"}`)
	expectRed(t, "one pane", p, 125, 100, 0.4)
	expectRed(t, "two panes", p, 100, 100, 0.4*0.8+0.2)
	expectRed(t, "a pane under the floor", p, 50, 100, 1)
	if p.row(100, 100) != 1 || p.Depth[100*200+100] != 8 {
		t.Errorf("segmentation has row %d at %v m", p.row(100, 100), p.Depth[100*200+100])
	}
}

func TestACurvedSurfaceIsLitByItsTrueNormal(t *testing.T) {
	for _, scale := range []string{"8", "[-8, 8, 8]"} {
		p := picture(t, "members:\n- objects: [{mesh: sphere, color: red, scale: "+scale+"}]\n- lights: [{light: sun, direction: [-1, 0, 0]}]", above())
		for x := 104; x < 116; x++ { // short of the highlight
			depth := float64(p.Depth[100*200+x])
			cosine := (float64(x) + 0.5 - 100) / 100 * depth / 4
			if got := math.Pow((float64(p.Color.RGBAAt(x, 100).R)/255+0.055)/1.055, 2.4); math.Abs(got-cosine) > 0.02 {
				t.Errorf("scale %s, pixel %d: got %.3f of the light, want %.3f", scale, x, got, cosine)
			}
		}
	}
}

func TestAmbientLightFadesTowardsWhatFacesDownFromAnySide(t *testing.T) {
	for eye, share := range map[geom.Vec3]float64{{Z: 3}: 1, {X: 3}: 0.85, {X: 3, Y: 2}: 0.85, {X: 3, Y: -2, Z: 1}: 0.85, {Z: -3}: 0.7} {
		shot := Shot{Camera: LookAt(eye, geom.Vec3{}, scene.UpZ, 20), Width: 9, Height: 9}
		p := picture(t, "members: [{objects: [{color: white}]}, {lights: [{light: ambient, intensity: 0.5}]}]", shot)
		expectRed(t, fmt.Sprint("from ", eye), p, 4, 4, 0.5*share)
	}
}

func TestABoxStandsOutFromAFloorWhenNeitherHasAColour(t *testing.T) {
	const manifest = "members: [{objects: [{scale: [18, 18, 0.2]%s}, {position: [0, 0, 1]}, {mesh: plane, position: [4, 0, 1]}]}, {lights: [{light: ambient}]}]"
	w := load(t, fmt.Sprintf(manifest, ""))
	e := renderer(t, w, Options{}).Env(0)
	must(t, e.Update(w.Frame())) // for its light
	e.UnsetTime()
	must(t, e.Commit(above()))
	for _, p := range []*Picture{e.Read(), drawFrame(t, e, w.Frame(), above())} {
		if floor, box, tile := p.Color.RGBAAt(50, 50).R, p.Color.RGBAAt(100, 100).R, p.Color.RGBAAt(144, 100).R; box != 0xb8 || tile != 0xb8 || floor > box-32 {
			t.Errorf("tick %d: the floor's red is %#x, the box's %#x and the tile's %#x", p.Tick, floor, box, tile)
		}
	}
	if floor := picture(t, fmt.Sprintf(manifest, `, color: "#c0c0c0"`), above()).Color.RGBAAt(50, 50).R; floor != 0xc0 {
		t.Errorf("a floor with a colour of its own has the red %#x", floor)
	}
}
