package view

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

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

func theOrbitPansZoomsAndFollows(b browser) {
	picture := b.box("#picture")
	middle := picture.at(0.5, 0.5)
	expectBall := func(what string, want point) (width float64) {
		b.t.Helper()
		count, got := b.screen().find(picture, rgb{0xd4, 0x10, 0x10})
		if !(math.Hypot(got.X-want.X, got.Y-want.Y) < 4) {
			b.t.Errorf("%s, the ball is at %.0f, expected %.0f", what, got, want)
		}
		return math.Sqrt(float64(count))
	}
	b.search("ball")
	b.press("f")
	expectBall("when followed", middle)
	b.press(kb.End)
	near := expectBall("when followed to the end", middle)

	b.wheel(middle, math.Ln2/0.0012) // twice as far off
	if far := expectBall("after a zoom", middle); math.Abs(near/far-2) > 0.15 {
		b.t.Errorf("twice as far off, the ball's width goes from %.0f to %.0f", near, far)
	}

	// Panning keeps the orbit's target under the pointer, and stops following the object.
	panned := point{middle.X + 90, middle.Y - 40}
	b.drag(middle, panned, chromedp.ButtonModifiers(chromedp.ModifierShift))
	expectBall("after a pan", panned)
	b.press(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
	if _, at := b.screen().find(picture, rgb{0xd4, 0x10, 0x10}); !(at.X < panned.X-10) {
		b.t.Errorf("half a metre back the ball is at %.0f, and was at %.0f", at, panned)
	}
	b.press(kb.Escape)
}

func playbackLoops(b browser) {
	b.press(kb.End + kb.ArrowLeft + "l ")
	b.expectText(`#loop:not([aria-pressed="true"])`, "")
	for tick := 63; tick >= 63; tick, _ = strconv.Atoi(b.text("#tick")) {
		if evaluate[string](b, `document.getElementById("play").ariaPressed`) != "true" {
			b.t.Fatal("playback stopped at the end of a loop")
		}
	}
	b.press("l" + kb.Home)
}

// The CPU renderer's test expects the same three fractions of the ambient light.
func ambientLightFades(b browser) {
	for _, share := range []float64{1, 0.7, 0.85} { // the cameras are sorted by name
		b.press("c")
		level := int(math.Round(255 * (1.055*math.Pow(share, 1/2.4) - 0.055)))
		b.screen().expectColor("the box", b.box("#picture").at(0.5, 0.5), rgb{level, level, level})
	}
}

func aReportStaysInView(t *testing.T, b browser) {
	manifest := strings.Replace(meadow, "name: above", "name: main", 1)
	larger := strings.Replace(manifest, "mesh: sphere,", "mesh: sphere, scale: 2,", 1)
	b = b.open(t, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", manifest), record(t, systems.Builtin(), "b", larger)), "tick=2s")
	b.expectText("#tick", "32")
	expect(t, "the first camera", evaluate[string](b, `document.getElementById("camera").value`), "main")
	b.press("d")
	b.expectText("#fields .open .differs, #fields .other", "scale|2|2|2")
	if top := evaluate[float64](b, `document.querySelector(".divergence").getBoundingClientRect().top`); math.Abs(top-b.box("#panel").Y) > 2 {
		t.Errorf("the report starts at %v", top)
	}
}
