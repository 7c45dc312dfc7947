package render

import (
	"fmt"
	"math"
	"testing"
)

// expectRed fails unless a pixel's red is the sRGB of a share of light.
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
		// The black sheet ends so far into pixel 120.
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
