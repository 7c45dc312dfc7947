package view

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// drifting is an hour of a yard with a red ball, which its crates leave for good in the first minute.
const drifting = `
rate: 1
duration: 1h
members:
- objects:
  - {oid: ground, mesh: plane, scale: [20, 20, 1], color: "#108010"}
  - {oid: wall, position: [0, 8, 1], scale: [18, 0.4, 2]}
  - {oid: ball, mesh: sphere, position: [6, -6, 0.5], color: "#e01010"}
  - {oid: crate, position: [-6, 0, 0.5]}
  - {oid: crate_2, position: [6, 2, 0.5]}
  - {oid: crate_3, position: [0, 2, 0.5]}
  - {oid: crate_4, position: [0, -2, 0.5]}
- motion: [{oid: crate, velocity: [0.5, 0, 0]}, {oid: crate_2, velocity: [-0.3, -0.2, 0]}, {oid: crate_3, velocity: [0, 0, 1]}, {oid: crate_4, velocity: [0, -0.02, 0]}]
- lights: [{light: ambient}]
`

// findBall returns the width of a red ball under an ambient light, in pixels, and its middle.
func findBall(b browser.Tab) (float64, point) {
	b.T.Helper()
	count, middle := b.Screen().Find(b.Box("#picture"), rgb{0xd4, 0x10, 0x10})
	return math.Sqrt(float64(count) * 4 / math.Pi), middle
}

func distance(a, b point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func theSceneFillsTheStage(t *testing.T, b browser.Tab) {
	hour := record(t, systems.Builtin(), "hour", drifting)
	var width float64
	var ball point
	for _, ticks := range [][2]int64{{0, 300}, {1800, 1860}, {0, 3600}} {
		b = open(t, b, write(t, systems.Builtin(), Request{Traces: []Trace{hour}, From: scene.Tick(ticks[0]), To: scene.Tick(ticks[1])}), "")
		b.Keep(fmt.Sprint("yard-to-", ticks[1]))
		// The yard is 20 balls wide.
		width, ball = findBall(b)
		if picture := b.Box("#picture"); 20*width < 0.5*picture.Width {
			t.Errorf("in ticks %d the ball has %.0f pixels of %.0f", ticks, width, picture.Width)
		}
	}

	b.Wheel(ball, 0, -578) // half as far off
	b.Wheel(ball, 0, -578)
	if grown, at := findBall(b); !(distance(at, ball) < 6) || math.Abs(grown/width-4) > 0.8 {
		t.Errorf("zooming by 4 on a ball of %.0f pixels at %.0f makes it %.0f at %.0f", width, ball, grown, at)
	}
}

func keysSteerTheCamera(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "field", meadow)), "object=ball&follow=on")
	middle := b.Box("#picture").At(0.5, 0.5)
	width, _ := findBall(b)
	b.Press(browser.Escape + "o---")
	b.Keep("steering")
	if far, _ := findBall(b); math.Abs(width/far-2) > 0.25 {
		t.Errorf("three steps out, the ball's width goes from %.0f to %.0f", width, far)
	}
	b.Press(browser.Enter)
	b.ExpectText("#object", "ball")
	b.PressWith(browser.Shift, strings.Repeat(browser.ArrowLeft, 5))
	_, panned := findBall(b)
	if want := b.Box("#picture").Height / 5; math.Abs(panned.X-middle.X-want) > 4 {
		t.Errorf("after a pan the ball is at %.0f, expected %.0f right of %.0f", panned, want, middle)
	}
	b.Press(strings.Repeat(browser.ArrowRight, 22)) // half a turn
	_, turned := findBall(b)
	if !(turned.X < middle.X-20) {
		t.Errorf("after half a turn the ball is at %.0f", turned)
	}
	b.Press(browser.Escape + browser.ArrowRight + browser.ArrowLeft + browser.ArrowRight)
	b.ExpectText("#tick, #steering", "1")

	// A link has the orbit too.
	b.Press(browser.Home)
	browser.Eval[bool](b, `new Promise((done) => setTimeout(done, ADDRESS_DELAY, true))`) // it may still have an earlier orbit
	b.WaitFor(`location.hash.startsWith("#tick=0&object=ball&orbit=")`)
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "field", meadow)), browser.Eval[string](b, "location.hash.slice(1)"))
	if _, linked := findBall(b); !(distance(linked, turned) < 1) {
		t.Errorf("the link shows the ball at %.0f, and it was at %.0f", linked, turned)
	}

	b.Press("f")
	b.ExpectText(`#follow[aria-pressed="true"]`, "Follow")
	b.Press("c")
	b.ExpectText(`#follow[aria-pressed="true"]`, "")
}
