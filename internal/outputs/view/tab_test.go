package view

import (
	"testing"

	"github.com/lsd/lsd/internal/testing/browser"
)

type (
	point = browser.Point
	box   = browser.Box
	rgb   = browser.RGB
)

// open loads a page from a file. The test fails at its end if the browser has complained, or the page has made a request.
func open(t *testing.T, b browser.Tab, w writtenPage, fragment string) browser.Tab {
	t.Helper()
	b = b.Open(t, browser.File(t, w.html)+"#"+fragment)
	t.Cleanup(func() { expect(t, "the page's requests", b.Requests(), nil) })
	b.WaitFor("document.body.dataset.state")
	if state := browser.Eval[string](b, "document.body.dataset.state"); state != "ready" {
		t.Fatalf("the page did not start: %s", b.Text("#trouble"))
	}
	return b
}

// stopClock makes playback follow a clock that only passTime moves, so that a slow machine plays what a fast one does.
func stopClock(b browser.Tab) {
	b.T.Helper()
	browser.Eval[bool](b, `{
		const { advance } = Session.prototype;
		window.stoppedClock = 0;
		Session.prototype.advance = function () { advance.call(this, stoppedClock) };
	}`)
}

// passTime moves a stopped clock on, and waits until the page has nothing more to play.
func passTime(b browser.Tab, milliseconds int) {
	b.T.Helper()
	browser.Eval[int](b, "stoppedClock += %d", milliseconds)
	b.Settle()
	b.Settle() // a loop takes one more frame to start again
}

// search selects an object with the keyboard.
func search(b browser.Tab, name string) {
	b.T.Helper()
	b.Press("/" + name + browser.Enter)
}
