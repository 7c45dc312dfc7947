package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/systems"
)

// testPanels needs no picture.
func testPanels(t *testing.T, b browser.Tab) {
	t.Run("joints that come and go", func(t *testing.T) { jointsComeAndGo(t, b) })
	t.Run("two runs with physics", func(t *testing.T) { twoRunsCompareAtAGlance(t, b) })
	t.Run("an attached world", func(t *testing.T) { anAttachedWorld(t, b) })
	t.Run("absent entities", func(t *testing.T) { absentEntitiesDoNotDrift(t, b) })
	t.Run("a long report", func(t *testing.T) { aLongReportIsReadable(t, b) })
	t.Run("a failed run", func(t *testing.T) { aFailedRunEnds(t, b) })
	t.Run("layers", func(t *testing.T) { layersAreLinkedAndStayPut(t, b) })
	t.Run("many contacts", func(t *testing.T) { aListOfContactsOpensToItsEnd(t, b) })
}

// expectUncut checks that elements show all their text, and that they lie between the window's sides.
func expectUncut(b browser.Tab, selector string) {
	b.T.Helper()
	cut := browser.Eval[[]string](b, `[...document.querySelectorAll(%q)].filter((e) => {
		const { left, right, width } = e.getBoundingClientRect();
		return width === 0 || left < 0 || right > innerWidth || e.scrollWidth > e.clientWidth + 1;
	}).map((e) => e.textContent)`, selector)
	expect(b.T, "what is cut of "+selector, cut, []string{})
}

func boxWithoutScrolling(b browser.Tab, selector string) box {
	b.T.Helper()
	return browser.Eval[box](b, "document.querySelector(%q).getBoundingClientRect()", selector)
}

// The same sparks are last seen in different places, and are gone from both runs by the end.
func absentEntitiesDoNotDrift(t *testing.T, b browser.Tab) {
	slow, fast := record(t, sparks(), "slow", hearth), record(t, sparks(), "fast", "rate: 40\n"+hearth)
	b = open(t, b, write(t, sparks(), Request{Traces: []Trace{slow, fast}}), "tick=2&object=sparks/%230")
	b.ExpectText(`[data-track="drift, m"] b`, "0.5")
	b.Press(browser.End)
	b.ExpectText(`#fields .differs, #fields .own, [data-track="drift, m"] b`, "—|—|—|0")
	b.ExpectText("#matches .absent .clip:not(.faint)", "sparks/#0|sparks/#1")
	plot := b.Box("#fields .plot")
	if count, _ := b.Screen().Find(box{X: plot.At(0.8, 0).X, Y: plot.Y, Width: 20, Height: plot.Height}, rgb{0xff, 0x85, 0x77}); count > 0 {
		t.Errorf("the plot has %d pixels of a position after the spark has gone", count)
	}
}

func aLongReportIsReadable(t *testing.T, b browser.Tab) {
	short := strings.Replace(hail(""), "ticks: 3000", "ticks: 30", 1)
	nudged := strings.ReplaceAll(short, "body: dynamic", "body: dynamic, velocity: [0, 0, -0.00033]")
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "first", short), record(t, systems.Builtin(), "second", nudged)), "")
	for range 2 {
		b.Press("d")
		values, panel := boxWithoutScrolling(b, ".compared"), b.Box("#panel")
		if values.Y < panel.Y || values.At(0, 1).Y > panel.At(0, 1).Y {
			t.Errorf("the first value is at %+v, in a panel at %+v", values, panel)
		}
		b.Keep("report")
		b.Box("#query")
	}
	b.ClickOn(".finding dl > .more")
	expectToSay(b, ".finding dl", "stone_19", "A report lists 20 of the scene's 60 changes")

	blue := `[...document.querySelector(".compared").querySelectorAll("mark")].slice(0, 2).map((e) => getComputedStyle(e).color === "rgb(95, 220, 242)")`
	expect(t, "the blue values", browser.Eval[[]bool](b, blue), []bool{false, true})
	b.Press("s")
	expect(t, "the blue values after a swap", browser.Eval[[]bool](b, blue), []bool{true, false})
	expect(t, "the numbers that are marked", browser.Eval[[]string](b,
		`comparedLine("a, b1: n=[1, 2] j=31.39", ["a, b2: n=[5, 5] j=5", "a, b1: n=[1, 2] j=31.34"]).filter((e) => e.localName === "mark").map((e) => e.textContent)`), []string{"31.39"})

	search(b, "stone_7")
	b.Press(browser.Escape)
	b.ExpectText("#matches .more", "and 22 more")

	defer b.Resize(900, 560)
	b.Resize(740, 360)
	b.Press("d" + browser.ArrowRight)
	b.Keep("report-740")
	b.ExpectText(`[data-track="drift, m"] b`, "1.1e-5")
	expectUncut(b, ".track bdi, .track b:not(:empty)")
	if drift := b.Box(`[data-track="drift, m"] b`); drift.Height > 21 {
		t.Errorf("the drift %s is %v pixels tall", b.Text(`[data-track="drift, m"] b`), drift.Height)
	}
}

// Today's run fails at tick 16 of 32, while the input is held.
func aFailedRunEnds(t *testing.T, b browser.Tab) {
	check := func(limit int) string {
		return strings.Replace(walkIntoACheck, "CHECK", fmt.Sprintf("objects: ball, require: 'length(position) / 7e4 < %d / 7e4'", limit), 1)
	}
	golden, today := record(t, systems.Builtin(), "a", check(99)), testscene.Build(t, systems.Builtin(), check(1)).Project
	b = open(t, b, write(t, systems.Builtin(), Request{Traces: []Trace{golden}, Scene: today}), "front=2&ghost=off")
	lane, s := b.Box(`[data-track="move_x"] .track-area`), b.Screen()
	for along, want := range map[float64]bool{0.4: true, 0.8: false} {
		if count, _ := s.Find(box{X: lane.At(along, 0).X, Y: lane.Y, Width: 10, Height: lane.Height}, rgb{0x8b, 0xa4, 0xff}); count > 0 != want {
			t.Errorf("at %v of the lane, the input has %d pixels", along, count)
		}
	}
	defer b.Resize(900, 560)
	b.Resize(740, 360)
	b.Press("x")
	b.Keep("failure-740")
	expectUncut(b, ".finding dl, .finding dd, #panel")
}

func layersAreLinkedAndStayPut(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", workshop)), "tick=90&show=contacts,joints")
	b.ExpectText(`#layers [aria-pressed="true"] kbd`, "J|K")
	before := b.Box("#layers button")
	b.Press("kb")
	expect(t, "the first button", b.Box("#layers button"), before)
	b.WaitFor(`location.hash === "#tick=90&show=joints,colliders"`)

	defer b.Resize(900, 560)
	b.Resize(740, 360)
	b.ExpectText(".legend span", "dynamic|kinematic|static|sensor")
	browser.Eval[string](b, `location.hash = "show=joints,wires"`)
	b.WaitFor(`!document.getElementById("notice").hidden`)
	expectToSay(b, "#notice", "Expected some of joints,contacts,colliders")
	b.ExpectText(`#layers [aria-pressed="true"]`, "")
	if notice, layers := b.Box("#notice"), b.Box("#layers"); notice.At(0, 1).Y > layers.Y {
		t.Errorf("the message at %+v reaches the buttons at %+v", notice, layers)
	}
}

func aListOfContactsOpensToItsEnd(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, recordFog(t)), "tick=1&show=contacts")
	expectToSay(b, "#physics", "and 9,988 more", "leaves out 100 more contacts")
	b.ClickOn("#physics .more")
	browser.Eval[bool](b, `{ for (let i = 0; i < 4; i++) document.querySelector("#physics .more").click() }`)
	b.Press("l") // any change lists them again
	b.ExpectText("#physics .more", "and 7,488 more")
}

// Three objects that differ, and the anchors of five joints, are within a few pixels of each other.
func labelsStepAside(t *testing.T, b browser.Tab) {
	var objects, bodies, joints []string
	for i := range 3 {
		objects = append(objects, fmt.Sprintf("{oid: crate_%d, position: [%v, 0, 0], scale: 0.25}", i, 0.3*float64(i)))
		bodies = append(bodies, fmt.Sprintf("{oid: crate_%d, body: dynamic, mass: 1}", i))
	}
	for i := range 5 {
		joints = append(joints, fmt.Sprintf("{name: rope_%d, joint: distance, a: crate_%d, anchor: [%v, 0, 3]}", i, i%3, 0.3*float64(i)))
	}
	manifest := fmt.Sprintf("edition: 2\nticks: 5\nmembers: [{id: scene, objects: [%s]}, {id: physics, bodies: [%s], joints: [%s]}]",
		strings.Join(objects, ", "), strings.Join(bodies, ", "), strings.Join(joints, ", "))
	larger := strings.ReplaceAll(manifest, "scale: 0.25", "scale: 0.26")
	b = open(t, b, writeBuiltin(t, 0, record(t, systems.Builtin(), "a", manifest), record(t, systems.Builtin(), "b", larger)), "")
	browser.Eval[bool](b, `{
		const { draw } = LabelLayout.prototype;
		LabelLayout.prototype.draw = function () { window.layout = this; draw.call(this) };
	}`)
	b.Press("dj")
	b.Keep("labels")
	labels := browser.Eval[[]struct {
		Rect box
		From [2]float64
	}](b, "layout.labels")
	expect(t, "labels", len(labels), 8)
	for i, label := range labels {
		for k, other := range labels {
			if i != k && intersect(label.Rect, other.Rect) || intersect(label.Rect, box{X: other.From[0], Y: other.From[1]}) {
				t.Errorf("the label %+v covers %+v or its point", label, other)
			}
		}
	}
	if top := browser.Eval[[]float64](b, "project(layout.pen.view, [0, 0, 3])"); len(top) < 2 || top[1] < 0 {
		t.Errorf("a rope's anchor is at %v of the picture", top)
	}
}

func intersect(a, b box) bool {
	return a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height
}
