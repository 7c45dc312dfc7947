package view

import (
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/pkg/systems"
)

// meadow is 4 s of a red ball that rolls 8 m past a white box, under an ambient light alone.
const meadow = `
rate: 16
ticks: 64
members:
- objects: [{oid: ball, mesh: sphere, position: [-4, 0, 0], color: "#e01010"}, {oid: box, position: [0, 3, 0], color: white}]
- motion: [{oid: ball, velocity: [2, 0, 0]}]
- cameras:
  - {name: above, position: [0, 3, 3], look_at: [0, 3, 0]}
  - {name: beside, position: [0, 6, 0], look_at: [0, 3, 0]}
  - {name: below, position: [0, 3, -3], look_at: [0, 3, 0]}
- lights: [{light: ambient}]
`

func theOrbitPansZoomsAndFollows(b browser.Tab) {
	picture := b.Box("#picture")
	middle := picture.At(0.5, 0.5)
	expectBall := func(what string, want point) (width float64) {
		b.T.Helper()
		count, got := b.Screen().Find(picture, rgb{0xd4, 0x10, 0x10})
		if !(math.Hypot(got.X-want.X, got.Y-want.Y) < 4) {
			b.T.Errorf("%s, the ball is at %.0f, expected %.0f", what, got, want)
		}
		return math.Sqrt(float64(count))
	}
	search(b, "ball")
	b.Press("f")
	expectBall("when followed", middle)
	b.Press(browser.End)
	near := expectBall("when followed to the end", middle)

	b.Wheel(middle, 0, 578) // ln 2 / 0.0012, for twice as far off
	if far := expectBall("after a zoom", middle); math.Abs(near/far-2) > 0.15 {
		b.T.Errorf("twice as far off, the ball's width goes from %.0f to %.0f", near, far)
	}

	// Panning keeps the orbit's target under the pointer, and stops following the object.
	panned := point{X: middle.X + 90, Y: middle.Y - 40}
	release := b.Hold(browser.Shift)
	b.Drag(middle, panned)
	release()
	expectBall("after a pan", panned)
	b.Press(browser.ArrowLeft + browser.ArrowLeft + browser.ArrowLeft + browser.ArrowLeft)
	if _, at := b.Screen().Find(picture, rgb{0xd4, 0x10, 0x10}); !(at.X < panned.X-10) {
		b.T.Errorf("half a metre back the ball is at %.0f, and was at %.0f", at, panned)
	}
	b.Press(browser.Escape)
}

func playbackLoops(b browser.Tab) {
	stopClock(b)
	b.Press(browser.End + browser.ArrowLeft + "l ")
	b.ExpectText(`#loop:not([aria-pressed="true"])`, "")
	passTime(b, 100)
	passTime(b, 250)
	b.ExpectText(`#play[aria-pressed="true"] ~ #clock #tick`, "4")
	b.Press("l" + browser.Home)
}

// The CPU renderer's test expects the same three fractions of the ambient light.
func ambientLightFades(b browser.Tab) {
	for _, share := range []float64{1, 0.7, 0.85} { // the cameras are sorted by name
		b.Press("c")
		level := int(math.Round(255 * (1.055*math.Pow(share, 1/2.4) - 0.055)))
		b.Screen().ExpectColor("the box", b.Box("#picture").At(0.5, 0.5), rgb{level, level, level})
	}
}

func aReportStaysInView(t *testing.T, b browser.Tab) {
	manifest := strings.Replace(meadow, "name: above", "name: main", 1)
	larger := strings.Replace(manifest, "mesh: sphere,", "mesh: sphere, scale: 2,", 1)
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", manifest), record(t, systems.Builtin(), "b", larger)), "tick=2s")
	b.ExpectText("#tick", "32")
	expect(t, "the first camera", browser.Eval[string](b, `document.getElementById("camera").value`), "main")
	b.Press("d")
	b.ExpectText("#fields .open .differs, #fields .other", "scale|2|2|2")
	if top := browser.Eval[float64](b, `document.querySelector(".divergence").getBoundingClientRect().top`); math.Abs(top-b.Box("#panel").Y) > 2 {
		t.Errorf("the report starts at %v", top)
	}
}
