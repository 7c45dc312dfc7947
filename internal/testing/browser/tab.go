package browser

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Tab is a browser's one tab. Its methods fail the test T on an error.
type Tab struct {
	T    *testing.T
	Kind Kind

	conn    *conn
	context string
}

// watchdog runs before each page. It logs as errors what the protocol leaves out: breaches of the
// Content Security Policy and, when Complaints asks, misuse of WebGL.
const watchdog = `() => {
	addEventListener("beforeunload", () => { history.replaceState = () => {}; }); // a late one would confuse the driver
	addEventListener("securitypolicyviolation", (e) => console.error("the policy refuses " + e.effectiveDirective + " " + e.blockedURI));
	const contexts = new Set(), getContext = HTMLCanvasElement.prototype.getContext;
	HTMLCanvasElement.prototype.getContext = function (...args) {
		const context = getContext.apply(this, args);
		if (context?.getError) contexts.add(context);
		return context;
	};
	addEventListener("check-webgl", () => [...contexts].map((gl) => gl.getError()).filter(Boolean).forEach((code) => console.error("WebGL error " + code)));
}`

// call sends a command, and decodes its result unless that is nil.
func (b Tab) call(method string, params object, result any) {
	b.T.Helper()
	answer, err := b.conn.call(method, params, patience)
	check(b.T, err)
	if result != nil {
		check(b.T, json.Unmarshal(answer, result))
	}
}

// Open loads an address afresh. The tab that it returns belongs to t, which fails at its end if the browser has any complaints.
func (b Tab) Open(t *testing.T, address string) Tab {
	t.Helper()
	b.T = t
	// Firefox now and then never reports that a navigation has ended, so a slow one is tried again.
	if b.navigate(address, patience/6) != nil {
		check(t, b.navigate(address, patience))
	}
	t.Cleanup(func() {
		for _, complaint := range b.Complaints() {
			t.Errorf("the browser complains: %s", complaint)
		}
	})
	return b
}

func (b Tab) navigate(address string, timeout time.Duration) error {
	for _, to := range []string{"about:blank", address} { // a change of the fragment alone would load nothing
		if _, err := b.conn.call("browsingContext.navigate", object{"context": b.context, "url": to, "wait": "complete"}, timeout); err != nil {
			return err
		}
	}
	return nil
}

// File saves a page in a temporary folder, and returns its address.
func File(t *testing.T, html []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "page.html")
	check(t, os.WriteFile(file, html, 0o600))
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
}

// Resize sets the size of the viewport, in CSS pixels.
func (b Tab) Resize(width, height int) {
	b.T.Helper()
	b.call("browsingContext.setViewport", object{"context": b.context, "viewport": object{"width": width, "height": height}}, nil)
}

// Complaints returns the errors since it was last called: exceptions, console.error, breaches of the security policy and misuse of WebGL.
func (b Tab) Complaints() []string {
	b.T.Helper()
	Eval[bool](b, `dispatchEvent(new Event("check-webgl"))`)
	b.Settle() // an event may come after the answer to the command that caused it
	complaints := b.conn.complaints
	b.conn.complaints = nil
	return complaints
}

// Requests returns the addresses that pages have fetched since it was last called. The pages themselves are not among them.
func (b Tab) Requests() []string {
	b.T.Helper()
	b.Settle()
	requests := b.conn.requests
	b.conn.requests = nil
	return requests
}

// Eval returns the value of a JavaScript expression or function body in braces, after the page has drawn its next animation frame.
// The script is a format for args. A promise is awaited, and the value comes by way of JSON.
func Eval[T any](b Tab, script string, args ...any) (value T) {
	b.T.Helper()
	script = fmt.Sprintf(script, args...)
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	expression := "new Promise(requestAnimationFrame).then(() => " + script + ").then((value) => JSON.stringify(value ?? null))"
	b.call("script.evaluate", object{"expression": expression, "target": object{"context": b.context}, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		b.T.Fatalf("%s throws %s", script, answer.ExceptionDetails.Text)
	}
	check(b.T, json.Unmarshal([]byte(answer.Result.Value), &value))
	return value
}

// Settle waits for the page to draw its next animation frame.
func (b Tab) Settle() {
	b.T.Helper()
	Eval[bool](b, "true")
}

// WaitFor waits until a JavaScript expression is truthy. It gives up if the browser complains.
func (b Tab) WaitFor(script string, args ...any) {
	b.T.Helper()
	script = fmt.Sprintf(script, args...)
	for start := time.Now(); !Eval[bool](b, "Boolean(%s)", script); time.Sleep(20 * time.Millisecond) {
		if b.conn.complaints != nil || time.Since(start) > patience {
			b.T.Fatalf("%s does not come true", script)
		}
	}
}

// Text returns the texts of the visible elements that match a selector, joined by |.
func (b Tab) Text(selector string) string {
	b.T.Helper()
	return Eval[string](b, `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|")`, selector)
}

// ExpectText fails the test unless Text returns want.
func (b Tab) ExpectText(selector, want string) {
	b.T.Helper()
	if got := b.Text(selector); got != want {
		b.T.Errorf("%s shows %q, expected %q", selector, got, want)
	}
}

// Point is a place in the viewport, in CSS pixels.
type Point struct{ X, Y float64 }

// Box is a rectangle in the viewport.
type Box struct{ X, Y, Width, Height float64 }

// At returns the point at given fractions of the box's width and height.
func (b Box) At(across, down float64) Point { return Point{b.X + across*b.Width, b.Y + down*b.Height} }

// Box waits for an element that matches a selector, scrolls it into view, and returns where it is.
func (b Tab) Box(selector string) Box {
	b.T.Helper()
	b.WaitFor("document.querySelector(%q)", selector)
	return Eval[Box](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "nearest"}); return e.getBoundingClientRect() }`, selector)
}
