package play_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/internal/testing/playclient"
)

func TestPage(t *testing.T) {
	browser.Each(t, browser.Options{}, func(t *testing.T, b browser.Tab) {
		t.Run("keys, edits and a golden", func(t *testing.T) { testPlaying(t, b) })
		t.Run("other keys and a gamepad", func(t *testing.T) { testBindings(t, b) })
		t.Run("sound and contacts", func(t *testing.T) { testSoundAndContacts(t, b) })
		t.Run("a robot", func(t *testing.T) { testSliders(t, b) })
		if b.Kind == browser.Chromium { // it uses nothing in which the browsers differ
			t.Run("a failure", func(t *testing.T) { testFailure(t, b) })
		}
	})
}

// open starts a session and opens its page. The second page watches what the server does.
func open(t *testing.T, b browser.Tab, args ...string) (browser.Tab, *playclient.Session, *playclient.Page) {
	s := playclient.Start(t, args...)
	b = b.Open(t, s.URL)
	t.Cleanup(func() { b.Open(t, "about:blank") })
	p := s.Connect(t)
	p.Until(func() bool { return p.Status.Playing })
	b.WaitFor(`document.body.dataset.state === "ready"`)
	showPicture(b, false)
	return b, s, p
}

// showPicture hides the picture or shows it. Drawing every frame in software would take most of the test's time.
func showPicture(b browser.Tab, shown bool) {
	browser.Eval[bool](b, `byId("picture").hidden = %v`, !shown)
}

func pause(b browser.Tab, p *playclient.Page) {
	b.WaitFor(`byId("play").ariaPressed === "true"`) // a page that has yet to hear of the start would ask to play
	b.Press("p")
	p.Until(func() bool { return !p.Status.Playing })
	expectTick(b, p.Last())
}

func expectTick(b browser.Tab, tick int64) {
	b.T.Helper()
	b.WaitFor(`byId("tick").textContent === formatInteger(%d)`, tick)
}

func testPlaying(t *testing.T, b browser.Tab) {
	inProject(t, walk)
	b, s, p := open(t, b, "-o", "played.lsdt")
	release := b.Hold("d")
	p.Until(func() bool { return p.Status.Values[0] == 1 })
	release()
	release = b.Hold(browser.ArrowDown)
	p.Until(func() bool { return p.Status.Values[0] == 0 && p.Status.Values[1] == -1 })
	browser.Eval[bool](b, `dispatchEvent(new Event("blur"))`)
	p.Until(func() bool { return p.Status.Values[1] == 0 && p.Last() > 20 })
	release()
	pause(b, p)
	b.ExpectText("#end, .track.input bdi", fmt.Sprintf("/ %d|move_x|move_y", p.Last()))
	b.ExpectText(`[data-action="move_x"] .control`, "A  ←|D  →")

	// A step has the key that is held, and looking back drops nothing.
	last := p.Last()
	before, _ := p.Position(0, "ball", last)
	release = b.Hold("a")
	b.Press(".")
	p.Until(func() bool { return p.Last() == last+1 })
	release()
	expectAt(t, p, 0, "ball", last+1, before[0]-0.1, before[1])
	expectTick(b, last+1)
	b.Press(",,,")
	expectTick(b, last-2)
	b.ExpectText("#banner", "PPlay on from here, and drop 3 ticks")

	// The round button plays back, and drops nothing.
	b.ClickOn("#play")
	expectTick(b, last+1)
	b.WaitFor(`byId("banner").textContent.startsWith("Paused")`)
	b.Press(",,,/ball" + browser.Enter + "z")
	expectTick(b, last-2)
	b.ClickOn(`#fields [data-field="scale"] button`)
	const chosen = `[document.querySelector("#fields .open")?.dataset.field, byId("query").value, byId("zoom-all").ariaDisabled].join()`
	b.WaitFor(chosen + ` === "scale,ball,false"`)

	save(t, "scene.yaml", with(walk, "rate: 50", "<b>rat</b>: 50"))
	b.WaitFor(`document.querySelector("#problems .edit")`)
	if got := b.Text("#problems .problem"); !strings.HasPrefix(got, "scene.yaml:3") || !strings.Contains(got, "<b>rat</b>") {
		t.Errorf("the error is shown as %q", got)
	}
	edit(t, p, "scene.yaml", with(walk, "speed: 5", "speed: 8"))
	b.WaitFor(`document.querySelector("#runs .ghost") && !document.querySelector("#problems .edit")`)
	expectTick(b, last-2)
	b.WaitFor(chosen + ` === "scale,ball,false"`)
	b.Keep("play-ghost")
	b.ExpectText("#trouble", "")
	showPicture(b, false)
	b.Press(",") // a key of the old parts would step twice
	expectTick(b, last-3)

	b.ClickOn("#golden-name")
	b.Press("wasd" + browser.Enter)
	b.WaitFor(`document.querySelector("#golden-outcome .saved")`)
	expectOK(t, "gate", "golden/wasd.lsdt")

	b.ClickOn("#golden-name")
	b.Press(browser.Enter)
	b.WaitFor(`document.querySelector("#golden-outcome button")`)
	b.ClickOn("#golden-name")
	b.Press("2" + browser.Escape)
	b.ExpectText("#golden-outcome", "")

	b.Press(browser.Home + "p")
	p.Until(func() bool { return p.Status.Playing && p.Status.Undo == last+1 })
	pause(b, p)
	expectAt(t, p, 0, "ball", p.Last(), 0, 0)
	scenes := p.Scenes
	b.ClickOn("#undo")
	p.Until(func() bool { return p.Scenes > scenes })
	b.WaitFor(`!document.querySelector("#runs .ghost")`)
	expectTick(b, last+1)
	expectTrace(t, s, last+1)
	b.WaitFor(`byId("banner").textContent.startsWith("lsd play has ended")`)
}

func testBindings(t *testing.T, tab browser.Tab) {
	inProject(t, with(walk, "name: walk", "name: other keys"))
	b, _, _ := open(t, tab)
	b.ClickOn(`[data-action="move_x"] [data-way="more"]`)
	b.Press("w")
	b.ExpectText(`[data-action="move_x"] [data-way="more"], [data-action="move_y"] [data-way="more"]`, "W|↑")
	b.ExpectText("#actions > p", "W no longer works move_y.")
	b.ClickOn(`[data-action="move_x"] [data-way="more"]`)
	b.Press("p")
	b.ExpectText("#actions > p", "P is kept for the page itself. Choose another.")

	b, _, p := open(t, tab) // on another port
	release := b.Hold("w")
	p.Until(func() bool { return p.Status.Values[0] == 1 })
	release()
	if p.Status.Values[1] != 0 {
		t.Errorf("W still works move_y: %v", p.Status.Values)
	}
	// No browser can be given a gamepad, so the page is. One axis is within the dead zone, and the other halfway from there.
	browser.Eval[bool](b, `{ navigator.getGamepads = () => [{ axes: [0.1, -0.575], buttons: [] }]; return true }`)
	p.Until(func() bool { return p.Status.Values[0] == 0 && p.Status.Values[1] == 0.5 })
}

func testSliders(t *testing.T, b browser.Tab) {
	b, _, p := open(t, b, "--example", "robot")
	elbow := p.Status.Actions[0]
	b.Click(b.Box(`[data-action="elbow"] [type="range"]`).At(0.01, 0.5))
	p.Until(func() bool { return p.Status.Values[0] < elbow.Low+0.2 })
	release := b.Hold("d")
	p.Until(func() bool { return p.Status.Values[0] > elbow.Low+0.3 })
	release()
	pause(b, p)
	if got := p.Status.Values[0]; got == elbow.Rest || got < elbow.Low+0.3 {
		t.Errorf("the elbow's target has gone to %v", got)
	}
	b.Press(browser.Home)
	b.ExpectText(`[data-action="elbow"] b`, fmt.Sprint(elbow.Rest))
}

func testFailure(t *testing.T, b browser.Tab) {
	inProject(t, with(walk, "name: walk", "name: failing")+"  - {id: checks, checks: [{name: near, objects: ball, require: position.x < 0.25}]}\n"+hum)
	write(t, "hum.wav", silence(100))
	b, _, p := open(t, b)
	release := b.Hold("d")
	p.Until(func() bool { return p.Status.Failure != nil })
	release()
	b.WaitFor(`byId("flags").textContent.startsWith("Fails at tick")`)
	showPicture(b, true)
	b.Press(browser.Home + "x")
	expectTick(b, p.Last())
	b.ExpectText("#object", "ball")
	b.Keep("play-failure")
	showPicture(b, false)
	b.ClickOn("#golden-name")
	b.Press("lap" + browser.Enter)
	b.WaitFor(`document.querySelector("#golden-outcome .problem")`)

	b.Press(",,p")
	b.WaitFor(`byId("flags").textContent + byId("problems").textContent + byId("golden-outcome").textContent === ""`)
}

func testSoundAndContacts(t *testing.T, b browser.Tab) {
	b, _, p := open(t, b, "--example", "clatter")
	browser.Eval[bool](b, `{
		const { start } = AudioBufferSourceNode.prototype;
		window.started = 0;
		AudioBufferSourceNode.prototype.start = function (...when) { window.started++; start.apply(this, when); };
		return true;
	}`)
	b.Press("mk")
	pause(b, p)
	b.Press(browser.Home + "p")
	if b.Kind == browser.Chromium { // Firefox starts no audio on a machine that has no device for it
		b.WaitFor(`window.started > 0`)
	}
	p.Until(func() bool { return p.Status.Playing && p.Last() > 30 })
	pause(b, p)
	b.WaitFor(`/Contacts.* N/.test(byId("panel").textContent)`)
}
