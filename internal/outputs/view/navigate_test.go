package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// hail is 100 s in which 60 stones land at once, at tick 12, and an input changes at tick 355.
func hail(inputs string) string {
	var objects, bodies strings.Builder
	for i := range 60 {
		fmt.Fprintf(&objects, "  - {oid: stone_%d, mesh: sphere, position: [%d, 0, 1.2]}\n", i, 2*i)
		fmt.Fprintf(&bodies, "  - {oid: stone_%d, body: dynamic}\n", i)
	}
	return fmt.Sprintf(`
rate: 30
ticks: 3000
inputs: [%s]
members:
- id: scene
  objects:
  - {oid: ground, position: [60, 0, -0.5], scale: [130, 10, 1]}
  - {oid: "a+b &c", position: [0, 3, 3]}
%s- {id: player, actors: [{oid: "a+b &c", speed: 1}]}
- id: physics
  bodies:
  - {oid: ground, body: static}
%s`, inputs, &objects, &bodies)
}

func tickOf(b browser.Tab) int {
	b.T.Helper()
	tick, err := strconv.Atoi(strings.ReplaceAll(b.Text("#tick"), ",", ""))
	must(b.T, err)
	return tick
}

func expectToSay(b browser.Tab, selector string, parts ...string) {
	b.T.Helper()
	text := b.Text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.T.Errorf("%s shows %q, which lacks %q", selector, text, part)
		}
	}
}

// testNavigation needs no picture.
func testNavigation(t *testing.T, b browser.Tab, pages sharedPages) {
	page := pages.get("hail", func() writtenPage {
		first := record(t, systems.Builtin(), "first", hail("{tick: 355, move_x: 1}"))
		return writeBuiltin(t, 0, first, record(t, systems.Builtin(), "second", hail("{tick: 355, move_x: 0.5}")))
	})
	t.Run("the address", func(t *testing.T) { theAddressFollows(open(t, b, page, "")) })
	t.Run("spellings", func(t *testing.T) { spellingsAreRead(open(t, b, page, "")) })
	t.Run("time", func(t *testing.T) { timeZooms(open(t, b, page, "object=a%2Bb+%26c")) })
	t.Run("lists", func(t *testing.T) { listsOpen(open(t, b, page, "")) })
	t.Run("phones", func(t *testing.T) { phonesAreUsable(open(t, b, page, "object=stone_1&tick=1500")) })
	t.Run("thinned", func(t *testing.T) { aThinnedPageSaysSo(t, b, pages) })
}

func theAddressFollows(b browser.Tab) {
	search(b, "a+b")
	b.Press("5zs")
	b.ClickOn(`#fields [data-field="scale"] button`)
	const want = "#tick=1500&range=750..2250&front=2&object=a%2Bb%20%26c&field=scale"
	b.WaitFor("location.hash.endsWith('scale')")
	expect(b.T, "the fragment", browser.Eval[string](b, "location.hash"), want)

	b.Press("y")
	b.WaitFor(`!document.getElementById("notice").hidden`)
	b.Press("/")
	b.PressWith(browser.Control, "v")
	link := browser.Eval[string](b, `document.getElementById("query").value`)
	expect(b.T, "the link, pasted", link, browser.Eval[string](b, "location.href"))

	b = b.Open(b.T, link)
	b.WaitFor("document.body.dataset.state")
	b.ExpectText("#runs .solid bdi, #notice, #object, #fields .open .name, #tick", "second|a+b &c|scale|1,500")
	b.Click(b.Box("#scrubber").At(0.002, 0.5))
	if tick := tickOf(b); tick < 750 || tick > 760 {
		b.T.Errorf("the linked time bar starts at tick %d", tick)
	}
}

func spellingsAreRead(b browser.Tab) {
	goTo := func(fragment string) {
		browser.Eval[bool](b, `new Promise((done) => { addEventListener("hashchange", () => done(true), {once: true}); location.hash = %q })`, fragment)
	}
	// The command line's own reader gives the expected ticks.
	rate := record(b.T, systems.Builtin(), "rate", "rate: 30\nticks: 1\nmembers: [{objects: [{oid: a}]}]").Reader.Header().Bundle.Rate
	for _, text := range []string{"77", "1m5s", "0.025h", "4.1s", "1m 2.99 s", "150ms", "0h1m0s", "700000us"} {
		moment, err := scene.ParseMoment(text)
		must(b.T, err)
		goTo("tick=" + text)
		expect(b.T, "the tick of "+text, int64(tickOf(b)), moment.Floor(rate))
	}
	goTo("tick=1:05.03&object=scene/stone_7")
	b.ExpectText("#notice, #object, #tick", "stone_7|1,951")

	goTo("tick=soon&object=stoen&camera=top&tik=3&orbit=1,2&range=9..3&field=mass&front=3&ghost=no&follow=on")
	expectToSay(b, "#notice", "tick=soon", "No object is named “stoen”", "camera=top", "“tik”", "orbit=1,2", "range=9..3", "field=mass", "front=3", "ghost=no", "follow=on")
	goTo("tick=2h&object=stone_7")
	b.Keep("bad-address")
	b.ExpectText("#notice, #tick", "This page has ticks 0 to 3,000, and not 216,000.|3,000")

	search(b, "1m30s")
	b.ExpectText("#notice, #tick", "2,700")
	search(b, "scene/stone_5")
	b.ExpectText("#object", "stone_5")
	search(b, "s*_?9")
	b.ExpectText("#matches button .clip:not(.faint)", "stone_19|stone_29|stone_39|stone_49|stone_59")
}

func timeZooms(b browser.Tab) {
	expectTick := func(what string, want, within int) {
		b.T.Helper()
		if tick := tickOf(b); max(tick-want, want-tick) > within {
			b.T.Errorf("%s, the tick is %d, expected %d", what, tick, want)
		}
	}
	b.Press("5" + browser.PageDown + browser.PageDown + browser.PageUp)
	expectTick("after jumps", 1800, 0)
	b.ExpectText(`.ruler button[aria-disabled="true"]`, "|All")

	// Each of these zooms by 4 about the middle, which leaves ticks 1,125 to 1,875. The last does so exactly.
	bar, plot := b.Box("#scrubber"), b.Box("#fields .plot")
	for _, way := range []struct {
		name string
		zoom func()
	}{
		{"the wheel on the bar", func() { b.Wheel(bar.At(0.5, 0.5), 0, -578) }},
		{"the wheel on a plot", func() { b.Wheel(plot.At(0.5, 0.5), 0, -578) }},
		{"a pinch", func() { b.Pinch(bar.At(0.5, 0.5), 80, 320) }},
		{"keys", func() { b.Press("zzz"); b.PressWith(browser.Shift, "z") }},
		{"buttons", func() { b.ClickOn("#zoom-in"); b.ClickOn("#zoom-in") }},
	} {
		b.Press("a5")
		way.zoom()
		b.Click(bar.At(0.9, 0.5))
		expectTick("after "+way.name, 1800, 8)
	}
	b.Keep("zoomed")

	// x grows steadily, so it crosses the zoomed plot from corner to corner.
	_, line := b.Screen().Find(box{X: plot.At(0.8, 0).X, Y: plot.Y, Width: 6, Height: plot.Height}, rgb{0xff, 0x85, 0x77})
	b.Press("g")
	b.Click(plot.At(0.5, 0.5))
	expectTick("in the middle of the plot", 1500, 3)
	if !(line.Y < plot.At(0, 0.4).Y) {
		b.T.Errorf("the zoomed plot %+v has x at %.0f", plot, line)
	}

	release := b.Hold(browser.Shift)
	b.Drag(bar.At(0.9, 0.5), bar.At(0.5, 0.5))
	release()
	expectTick("after a pan", 1500, 3)
	b.Click(bar.At(0.5, 0.5))
	expectTick("in the middle after a pan", 1800, 5)
	b.Press("2")
	b.Click(bar.At(0.5, 0.5))
	expectTick("in the middle of a bar that has followed a jump", 600, 3)
}

func expectFocusInSight(b browser.Tab, when string) {
	b.T.Helper()
	hidden := browser.Eval[string](b, `{
		const e = document.activeElement, r = e.getBoundingClientRect();
		return e !== document.body && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)) ? "" : e.outerHTML.slice(0, 80);
	}`)
	if hidden != "" {
		b.T.Errorf("%s, the focus is out of sight, on %s", when, hidden)
	}
}

func listsOpen(b browser.Tab) {
	count := func(selector string) int {
		return browser.Eval[int](b, "document.querySelectorAll(%q).length", selector)
	}
	b.Press("]")
	b.ExpectText("#events .run, #events .more", "first|and 57 more|second|and 57 more")
	b.Keep("events")
	if top, panel := browser.Eval[float64](b, `document.getElementById("moment").getBoundingClientRect().top`), b.Box("#panel"); top > panel.At(0, 0.8).Y {
		b.T.Errorf("the events start at %v, in a panel at %+v", top, panel)
	}
	b.ClickOn("#events .ghost .more")
	expect(b.T, "the ghost's events", count("#events .ghost li"), 60)
	search(b, "355")
	b.ExpectText("#events li", "move_x = 1|move_x = 0.5")

	b.Press("/" + browser.Backspace + strings.Repeat(browser.ArrowDown, 41))
	b.ExpectText(":focus", "and 22 more")
	b.Press(browser.Enter)
	expect(b.T, "the objects", count("#matches button"), 62)
	expectFocusInSight(b, "in the opened list")
	b.Press(browser.Enter)
	b.ExpectText("#object", "stone_38")
	expectFocusInSight(b, "after choosing an object")
	b.Press(browser.TabKey + browser.TabKey)
	expect(b.T, "the focus", browser.Eval[string](b, "document.activeElement.id"), "close")
	b.Press(browser.Enter)
	expectFocusInSight(b, "after closing it")
}

func phonesAreUsable(b browser.Tab) {
	defer b.Resize(900, 560)
	for _, size := range [][2]int{{740, 360}, {390, 720}} {
		b.Resize(size[0], size[1])
		b.Keep(fmt.Sprint("phone-", size[0]))
		least := map[string]float64{"#stage": 170, "#panel": 220, "#scrubber": 24, "#play": 24, "#loop": 24, "#camera": 24, "#link": 24, "#ask": 24, "#zoom-in": 24}
		for selector, pixels := range least {
			e := browser.Eval[box](b, "document.querySelector(%q).getBoundingClientRect()", selector)
			if e.X < 0 || e.Y < 0 || e.X+e.Width > float64(size[0])+0.5 || e.Y+e.Height > float64(size[1])+0.5 || min(e.Width, e.Height) < pixels {
				b.T.Errorf("in %d, %s is at %+v", size, selector, e)
			}
		}
	}

	b.Box("#fields .plot")
	scrolled := browser.Eval[float64](b, `document.getElementById("panel").scrollTop`)
	for _, swiped := range []string{`[data-track="move_x"] .track-area`, "#fields .plot"} {
		from := b.Box(swiped).At(0.2, 0.6)
		b.Swipe(from, point{X: from.X + 4, Y: from.Y - 70})
		b.ExpectText("#tick", "1,500")
	}
	if b.Kind == browser.Chromium { // Firefox's driver sends touches to the page alone, and scrolls nothing
		b.WaitFor(`document.getElementById("panel").scrollTop > %v`, scrolled+30)
	}
	bar, lane := b.Box("#scrubber"), b.Box(`[data-track="move_x"] .track-area`)
	b.Swipe(lane.At(0.3, 0.5), lane.At(0.8, 0.5))
	swiped := tickOf(b)
	b.Tap(bar.At(0.4, 0.5))
	if tapped := tickOf(b); math.Abs(float64(swiped-2400)) > 15 || math.Abs(float64(tapped-1200)) > 15 {
		b.T.Errorf("a swipe along a lane goes to tick %d, and a tap to %d", swiped, tapped)
	}
}

func aThinnedPageSaysSo(t *testing.T, b browser.Tab, pages sharedPages) {
	const prime = 101 // no thinning keeps it
	w := pages.get("thinned", func() writtenPage { return writeBuiltin(t, MinSize, recordSwarm(t, 1200, 300, prime)) })
	b = open(t, b, w, "")
	b.Click(b.Box(`[data-track="disable"] .track-area`).At(prime/300.0, 0.5))
	b.Keep("thinned")
	b.ExpectText("#moment h3, #moment li", `At tick 101|disable {"object":"b7"}`)
	expectToSay(b, "#notice", "Tick 101 was left out", fmt.Sprint("show tick ", tickOf(b)))
	b.Press(browser.ArrowRight)
	b.ExpectText("#notice, #moment", "")

	shown := strings.Join(w.Objects, " ") + " "
	absent := 100
	for strings.Contains(shown, fmt.Sprintf("b%d ", absent)) {
		absent++
	}
	b.Press(fmt.Sprint("/b", absent))
	expectToSay(b, "#matches", fmt.Sprintf("%d of 1201 objects were left out", w.summary.LeftOut))
}
