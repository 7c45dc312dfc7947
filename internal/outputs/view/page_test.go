package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/pkg/systems"
)

// studio is 4 s of a red box that slides right from x = −2 at 1 m/s, in front of a grey
// wall. The sun comes from the left at 45°, with an intensity that shows a surface
// facing the camera in exactly its own colour.
const studio = `
name: "</title><b>"
rate: 16
ticks: 64
inputs:
- {tick: 8, move_x: 0.5}
- {tick: 24, move_x: 0}
- {tick: 40, command: enable, payload: '{"object": "coin"}'}
members:
- id: scene
  objects:
  - {oid: "</script><b>", position: [-2, 0, 0], color: "#e01010"}
  - {oid: wall, position: [0, 3.5, 0], scale: [16, 1, 9], color: "#808080"}
  - {oid: coin, position: [-4, 0, 3], color: "#e0e010", enabled: false}
  - {oid: walker, position: [-4, 0, -3], color: "#10e010"}
  - {oid: anvil, position: [5, 0, -4]}
  - {oid: stone, mesh: sphere, position: [5, 0, -2]}
- {id: motion, motion: [{oid: "</script><b>", velocity: [1, 0, 0]}]}
- {id: player, actors: [{oid: walker, speed: 1}]}
- {id: physics, bodies: [{oid: anvil, body: static}, {oid: stone, body: dynamic}]}
- {id: cameras, cameras: [{name: front, position: [0, -10.5, 0], look_at: [0, 0, 0]}]}
- {id: lights, lights: [{light: sun, direction: [1, 1, 0], intensity: 1.41421356}]}
- {id: ui, readouts: [{name: "<b>twice", object: "</script><b>", value: 2 * position.x}]}
`

func red() rgb   { return rgb{0xe0, 0x10, 0x10} }
func grey() rgb  { return rgb{0x80, 0x80, 0x80} }
func black() rgb { return rgb{} }
func pink() rgb  { return rgb{0xff, 0x5f, 0xa8} }

// pinhole projects a point in camera space to the screen, for a vertical field of view of 60°.
func pinhole(picture box, right, up, ahead float64) point {
	middle, focal := picture.At(0.5, 0.5), picture.Height/2/math.Tan(math.Pi/6)
	return point{X: middle.X + focal*right/ahead, Y: middle.Y - focal*up/ahead}
}

func TestPage(t *testing.T) {
	t.Parallel()
	browser.Each(t, browser.Options{}, testPage)
}

func testPage(t *testing.T, b browser.Tab) {
	first := record(t, systems.Builtin(), "first", studio)
	t.Run("one run", func(t *testing.T) {
		b := open(t, b, writeBuiltin(t, 0, first), "")
		namesStayText(b)
		theSceneIsDrawn(b)
		anObjectIsInspected(b)
		playbackIsControlled(b)
		theOrbitTurns(b)
		aNarrowWindow(b)
		nothingIsFetched(b)
	})
	t.Run("the orbit and the loop", func(t *testing.T) {
		b := open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "field", meadow)), "")
		theOrbitPansZoomsAndFollows(b)
		playbackLoops(b)
		ambientLightFades(b)
	})
	t.Run("framing", func(t *testing.T) { theSceneFillsTheStage(t, b) })
	t.Run("steering", func(t *testing.T) { keysSteerTheCamera(t, b) })
	t.Run("a report stays in view", func(t *testing.T) { aReportStaysInView(t, b) })
	t.Run("two runs", func(t *testing.T) { twoRuns(t, b, first) })
	t.Run("physics", func(t *testing.T) { thePhysicsIsShown(t, b) })
	t.Run("labels", func(t *testing.T) { labelsStepAside(t, b) })
	t.Run("a program", func(t *testing.T) { aProgram(t, b) })
	t.Run("y up and far away", func(t *testing.T) { farAway(t, b) })
}

func namesStayText(b browser.Tab) {
	b.ExpectText("#name", "</title><b>")
	expect(b.T, "the title", browser.Eval[string](b, "document.title"), "</title><b> · lsd view")
	b.ExpectText("#readouts span", "<b>twice")
	search(b, "script")
	b.ExpectText("#matches button .clip:not(.faint)", hostile)
	b.ExpectText("#object", hostile)
	b.ExpectText("#name b, #object b, #matches b, #readouts span b, #globals b, body > b", "")
	b.Press(browser.Escape)
	b.ExpectText("#object", "")
}

func theSceneIsDrawn(b browser.Tab) {
	b.Press("c")
	expect(b.T, "the camera", browser.Eval[string](b, `document.getElementById("camera").value`), "front")
	picture, s := b.Box("#picture"), b.Screen()
	s.ExpectColor("the box", pinhole(picture, -2, 0, 10), red())
	s.ExpectColor("the wall", pinhole(picture, -1, 3, 13.5), grey())
	s.ExpectColor("the box's shadow", pinhole(picture, 1, 0, 13.5), black())
	s.ExpectColor("a disabled object's place", pinhole(picture, -4, 3, 10), grey())

	b.Press(browser.End)
	s = b.Screen()
	s.ExpectColor("where the box was", pinhole(picture, -2, 0, 10), grey())
	s.ExpectColor("where its shadow was", pinhole(picture, 1, 0, 13.5), grey())
	s.ExpectColor("the enabled object", pinhole(picture, -4, 3, 10), rgb{0xe0, 0xe0, 0x10})
	edge := pinhole(picture, 2.5, 0, 10)
	s.ExpectColor("just inside the box's edge", point{X: edge.X - 2.5, Y: edge.Y}, red())
	s.ExpectColor("just outside it", point{X: edge.X + 1.5, Y: edge.Y}, grey())
}

func anObjectIsInspected(b browser.Tab) {
	picture := b.Box("#picture")
	b.Click(pinhole(picture, -2, 0, 10))
	b.ExpectText("#object", "wall")
	b.Click(pinhole(picture, 2, 0, 10))
	b.ExpectText("#object", hostile)
	b.ExpectText("#about", "box · moved by motion")
	b.ExpectText(`#fields [data-field="position"] .own`, "2|0|0")
	b.ExpectText("#readouts b", "4")

	// x rises through the plot, and y and z lie level.
	plot, s := b.Box("#fields .plot"), b.Screen()
	height := func(across float64, line rgb) float64 {
		_, middle := s.Find(box{X: plot.At(across, 0).X, Y: plot.Y, Width: 6, Height: plot.Height}, line)
		return 1 - (middle.Y-plot.Y)/plot.Height
	}
	x, z := rgb{0xff, 0x85, 0x77}, rgb{0x7f, 0xb0, 0xff}
	if rises := height(0.25, x) < 0.4 && height(0.75, x) > 0.6 && math.Abs(height(0.75, z)-0.5) < 0.03; !rises {
		b.T.Errorf("the plot has x at %.2f and %.2f of its height, and z at %.2f", height(0.25, x), height(0.75, x), height(0.75, z))
	}
	b.Click(plot.At(0.5, 0.5))
	b.ExpectText("#tick", "32")
	b.ClickOn(`#fields [data-field="velocity"] button`)
	b.ExpectText("#fields .own", "1|0|0")
	b.Click(picture.At(0.5, 0.01))
	b.ExpectText("#object", "")
}

func playbackIsControlled(b browser.Tab) {
	b.Press(browser.Home + browser.ArrowRight + browser.ArrowRight + browser.ArrowRight + browser.ArrowLeft)
	b.ExpectText("#tick, #time, #readouts b", "-3.75|2|0.13 s")
	bar := b.Box("#scrubber")
	b.Drag(bar.At(0.9, 0.5), bar.At(0.25, 0.5))
	b.ExpectText(`#tick, [data-track="move_x"] b`, "16|0.5")
	b.Press("]")
	b.ExpectText("#tick, #events li", "move_x = 0|24")
	b.Press("]")
	b.ExpectText("#tick, #events li", `enable {"object":"coin"}|40`)

	// The stone falls 1 m in 0.45 s.
	track := b.Box(`[data-track="contact_begin"] .track-area`)
	count, middle := b.Screen().Find(track, rgb{0x6f, 0xd6, 0x9a})
	if seconds := 4 * (middle.X - track.X) / track.Width; count == 0 || math.Abs(seconds-0.45) > 0.1 {
		b.T.Errorf("the contact is marked at %.2f s, by %d pixels", seconds, count)
	}
	b.Click(middle)
	if text := b.Text("#events"); !strings.Contains(text, "contact_begin") || !strings.Contains(text, "stone") {
		b.T.Errorf("at the marker the page says %q", text)
	}

	stopClock(b)
	b.Press(browser.Home + "-- ")
	passTime(b, 1000)
	b.ExpectText("#tick", "4") // at a quarter of 16 Hz
	b.Press(" ")
	passTime(b, 1000)
	b.ExpectText(`#play[aria-pressed="false"] ~ #clock #tick`, "4")
	b.Press("++++++++ ")
	passTime(b, 1000)
	b.ExpectText(`#play[aria-pressed="false"] ~ #clock #tick`, "64")

	b.Press("?")
	if !strings.Contains(b.Text("#help"), "first divergence") {
		b.T.Error("there is no help")
	}
	b.Press("?")
	b.ExpectText("#help", "")
}

func theOrbitTurns(b browser.Tab) {
	b.Press("h")
	picture := b.Box("#picture")
	if count, _ := b.Screen().Find(picture, red()); count < 50 {
		b.T.Errorf("the first view has %d pixels of the box", count)
	}
	b.Drag(picture.At(0.1, 0.5), picture.At(0.1+0.9*picture.Height/picture.Width, 0.5)) // half a turn
	s := b.Screen()
	s.ExpectColor("the wall from behind", picture.At(0.5, 0.5), black())
	b.ExpectText("#object", "")
}

func aNarrowWindow(b browser.Tab) {
	b.Resize(360, 640)
	defer b.Resize(900, 560)
	b.Press("h")
	for _, selector := range []string{"#picture", "#panel", "#scrubber", "#play", "#loop", "#camera", "#ask"} {
		if e := b.Box(selector); e.X < 0 || e.Y < 0 || e.X+e.Width > 360.5 || e.Y+e.Height > 640.5 || min(e.Width, e.Height) < 24 {
			b.T.Errorf("%s is at %+v", selector, e)
		}
	}
	if count, _ := b.Screen().Find(b.Box("#picture"), red()); count < 20 {
		b.T.Errorf("a narrow window has %d pixels of the box", count)
	}
}

func nothingIsFetched(b browser.Tab) {
	expect(b.T, "the browser's complaints", b.Complaints(), nil)
	refused := browser.Eval[string](b, `new Promise((done) => {
		addEventListener("securitypolicyviolation", (e) => done(e.effectiveDirective));
		fetch("data:,").then(() => done("nothing"), () => {});
	})`)
	expect(b.T, "what the policy refuses", refused, "connect-src")
	b.Screen() // gives the refusal time to reach the log
	b.Complaints()
}

func twoRuns(t *testing.T, b browser.Tab, first Trace) {
	jump := `- {tick: 32, command: teleport, payload: '{"object": "</script><b>", "position": [0, 0, 3]}'}` + "\n- {tick: 40,"
	b = open(t, b, writeBuiltin(t, 0, first, record(t, systems.Builtin(), "second", strings.Replace(studio, "- {tick: 40,", jump, 1))), "tick=32&camera=front")
	picture := b.Box("#picture")
	solid, ghost := pinhole(picture, 0.3, -0.3, 10), pinhole(picture, 0.3, 3.2, 10)
	around := func(p point) box { return box{X: p.X - 30, Y: p.Y - 30, Width: 60, Height: 60} }
	s := b.Screen()
	s.ExpectColor("the box before the divergence", solid, red())
	s.ExpectColor("the ghost's place before it", ghost, grey())

	b.Press(browser.Home + "d")
	b.ExpectText("#tick, #object, .divergence h2, .divergence .objects button", hostile+"|Diverges at tick 33|"+hostile+"|33")
	b.ExpectText("#fields .differs", "position m")
	b.ExpectText(`#fields [data-field="position"] .other`, "||3")
	b.ExpectText(`[data-track="drift, m"] b`, "3")
	b.Press(browser.Escape)
	s = b.Screen()
	if c := s.Pixel(ghost); c[2] < c[0]+30 || c[1] < c[0]+30 {
		t.Errorf("the ghost is %v", c)
	}
	if lit, _ := s.Find(around(solid), pink()); lit < 100 {
		t.Errorf("%d pixels light the box", lit)
	}
	if lit, _ := s.Find(around(pinhole(picture, -3.5, -3, 10)), pink()); lit > 0 {
		t.Errorf("%d pixels light an object that does not differ", lit)
	}

	b.Press("g")
	b.Screen().ExpectColor("a hidden ghost's place", ghost, grey())
	b.Press("s")
	b.ExpectText("#runs .solid bdi", "second")
	s = b.Screen()
	if !s.Pixel(solid).Near(grey(), 3) || s.Pixel(ghost)[0] < 0xe0 {
		t.Errorf("after a swap the two places are %v and %v", s.Pixel(solid), s.Pixel(ghost))
	}
}

// farAway has thousands of objects, every mesh and a point light, 10¹⁰ m out,
// where 32-bit floats are a kilometre apart.
func farAway(t *testing.T, b browser.Tab) {
	const out = 1e10
	var table strings.Builder
	table.WriteString("oid,mesh,x,y,z,scale,color,rotation_deg\n")
	for i := range 3000 {
		fmt.Fprintf(&table, "b%d,box,%.2f,%.2f,%f,0.2,#2020e0,\n", i, out-7.5+float64(i%60)/4, out-13.5+float64(i/60)/4, out-0.1)
	}
	meshes := []string{"sphere", "capsule", "cylinder", "plane", "off.obj"}
	for i, mesh := range meshes {
		fmt.Fprintf(&table, "%s,%[1]s,%f,%f,%f,1.5,#e01010,\"[%d,0,0]\"\n", mesh, out+float64(2*i-4), out+2, out, map[string]int{"plane": 90}[mesh])
	}
	manifest := fmt.Sprintf(`
up_axis: y
ticks: 100
members:
- {id: scene, objects: objects.csv}
- {id: cameras, cameras: [{name: front, position: [%[1]f, %[1]f, %[2]f], look_at: [%[1]f, %[1]f, %[1]f]}]}
- {id: lights, lights: [{light: point, position: [%[1]f, %[1]f, %[2]f], intensity: 100}]}
- {id: checks, checks: [{name: early, objects: sphere, require: time < 0.49}]}`, out, out+10)
	far := record(t, systems.Builtin(), "far", manifest, "objects.csv", table.String(), "off.obj", "v 0 1 0\nv 1 1 0\nv 0 2 0\nf 1 3 2\n")
	b = open(t, b, writeBuiltin(t, 0, far), "camera=front")
	picture, s := b.Box("#picture"), b.Screen()

	// The light falls off as the cosine over the squared distance.
	shade := func(channel int, right, up float64) int {
		linear := math.Pow((float64(channel)/255+0.055)/1.055, 2.4) * math.Pow(10/math.Sqrt(100+right*right+up*up), 3)
		return int(math.Round(255 * (1.055*math.Pow(linear, 1/2.4) - 0.055)))
	}
	s.ExpectColor("the plane", pinhole(picture, 2, 2, 10), rgb{shade(0xe0, 2, 2), shade(0x10, 2, 2), shade(0x10, 2, 2)})
	s.ExpectColor("the mesh file", pinhole(picture, 4.4, 3.9, 10), rgb{shade(0xe0, 4.4, 3.9), 10, 10})
	for i, mesh := range meshes[:3] {
		b.Click(pinhole(picture, float64(2*i-4), 2, 10))
		b.ExpectText("#object", mesh)
	}
	b.Click(pinhole(picture, 1, -2, 10))
	b.ExpectText("#object", "b2794") // in column 34 of row 46
	b.Press("x")
	b.ExpectText("#object, .failure h2, #tick", "sphere|Fails at tick 30|30")
}

// Without WebGL the page says so, and still has every value: exact, or rounded and thinned to fit.
func TestPageWithoutWebGL(t *testing.T) {
	t.Parallel()
	pages := sharedPages{}
	browser.Each(t, browser.Options{NoWebGL: true}, func(t *testing.T, b browser.Tab) {
		t.Run("values", func(t *testing.T) { testValuesWithoutWebGL(t, b, pages) })
		testNavigation(t, b, pages)
		testPanels(t, b)
		t.Run("sound", func(t *testing.T) { soundInThePage(t, b) })
	})
}

func testValuesWithoutWebGL(t *testing.T, b browser.Tab, pages sharedPages) {
	still := recordSwarm(t, 60, 3000, 10)
	for _, size := range []int64{DefaultSize, MinSize} {
		w := pages.get(fmt.Sprint("swarm in ", size), func() writtenPage { return writeBuiltin(t, size, still) })
		b := open(t, b, w, "object=b41")
		b.ExpectText("#trouble h2", "This browser has no WebGL 2")
		b.ExpectText("#notes li", strings.Join(w.Notes, "|"))
		within := 1e-9
		if size == MinSize {
			within = 0.5e-4 + 1e-9
			w.expectWarning(t, "thinned")
		}
		for _, step := range []struct {
			keys string
			tick int64
		}{{browser.ArrowRight + browser.ArrowRight, 2 * w.summary.Every}, {browser.End, 3000}} {
			b.Press(step.keys)
			b.ExpectText("#tick", strings.Replace(strconv.FormatInt(step.tick, 10), "3000", "3,000", 1))
			seconds := float64(step.tick) / 60
			z, err := strconv.ParseFloat(strings.TrimPrefix(b.Text("#fields .own"), "41|0|"), 64)
			if want := math.Sin(1000*seconds*seconds + 41); err != nil || math.Abs(z-want) > within {
				t.Errorf("in %d bytes, z at tick %d is %v (%v), expected %v", size, step.tick, z, err, want)
			}
		}
	}

	// A recording that no longer replays has only its stored frames, so the page puts the rerun in front.
	stale := open(t, b, write(t, heating(40, 2), Request{Traces: []Trace{record(t, heating(0, 1), "kitchen", kitchen)}}), "")
	stale.Press("d")
	stale.ExpectText("#runs button, #object, #tick", "recordednot stored here|now|pot|40")
	browser.Eval[string](stale, `location.hash = "tick=300&object=pot"`)
	stale.ClickOn(`#fields [data-field="heat"] button`)
	stale.ExpectText("#fields .parts .own, #fields .parts .other", "561|300")

	// The floor's position is rounded in the run that moves it, and exact in the other. That must not count as a difference.
	manifest, files := swarm(60, 3000, 10)
	manifest = strings.Replace(manifest, "inputs: [", `inputs: [{tick: 2000, command: teleport, payload: '{"object": "floor", "position": [5, 0, 0]}'}, `, 1)
	moved := pages.get("moved floor", func() writtenPage {
		return writeBuiltin(t, MinSize, still, record(t, systems.Builtin(), "moved", manifest, files...))
	})
	b = open(t, b, moved, "object=floor")
	b.ExpectText(`#fields .differs, [data-track="drift, m"] b`, "0")
	b.Press("d")
	b.ExpectText(`#fields .differs, [data-track="drift, m"] b`, "position m|4.877")
}
