package view

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a headless Chromium with one tab, whose methods fail the test on an error.
type browser struct {
	t   *testing.T
	ctx context.Context
	log *browserLog
}

// browserLog collects what a page must never do: throw, violate its security policy, misuse WebGL, or make a request.
type browserLog struct {
	sync.Mutex
	problems []string
}

func (l *browserLog) handleEvent(event any) {
	l.Lock()
	defer l.Unlock()
	switch e := event.(type) {
	case *cdpruntime.EventExceptionThrown:
		l.problems = append(l.problems, fmt.Sprintf("exception: %+v", e.ExceptionDetails.Exception))
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError || strings.Contains(e.Entry.Text, "INVALID_") {
			l.problems = append(l.problems, e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
			l.problems = append(l.problems, "request: "+e.Request.URL)
		}
	}
}

func (l *browserLog) drain() (problems []string) {
	l.Lock()
	defer l.Unlock()
	problems, l.problems = l.problems, nil
	return problems
}

// startBrowser skips the test where there is no Chromium, except in CI.
func startBrowser(t *testing.T, flags ...string) browser {
	t.Helper()
	path := ""
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && path == "" {
			path = found
		}
	}
	if path == "" && os.Getenv("CI") == "true" {
		t.Fatal("there is no chromium on PATH")
	} else if path == "" {
		t.Skip("there is no chromium on PATH to test the page in")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range slices.Concat(flags, []string{"enable-unsafe-swiftshader", "disable-quic", "disable-component-update"}) {
		options = append(options, chromedp.Flag(flag, true))
	}
	b := browser{t: t, log: &browserLog{}}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 8*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(b.log.handleEvent))
	t.Cleanup(func() {
		_ = chromedp.Cancel(b.ctx) // releasing it ends the browser anyway
		release()
		stop()
	})
	b.do(chromedp.EmulateViewport(900, 560))
	return b
}

// open loads a page from a file. The test fails at its end if the browser has logged any problem.
func (b browser) open(t *testing.T, w writtenPage, fragment string) browser {
	t.Helper()
	b.t = t
	file := filepath.Join(t.TempDir(), "page.html")
	must(t, os.WriteFile(file, w.html, 0o600))
	t.Cleanup(func() { expect(t, "the browser's complaints", b.log.drain(), nil) })
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(file), Fragment: fragment}).String()))
	for evaluate[string](b, `document.body.dataset.state ?? ""`) == "" && !b.log.hasProblems() {
		time.Sleep(20 * time.Millisecond)
	}
	if state := evaluate[string](b, `document.body.dataset.state ?? ""`); state != "ready" {
		t.Fatalf("the page did not start: %s", b.text("#trouble"))
	}
	return b
}

func (l *browserLog) hasProblems() bool {
	l.Lock()
	defer l.Unlock()
	return l.problems != nil
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// evaluate returns the value of a JavaScript expression, after the page has drawn its next animation frame.
func evaluate[T any](b browser, expression string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("new Promise(requestAnimationFrame).then(() => "+fmt.Sprintf(expression, args...)+")", chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// text returns the texts of the visible elements that match a selector, joined by |.
func (b browser) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|")`, selector)
}

func (b browser) expectText(selector, want string) {
	b.t.Helper()
	if got := b.text(selector); got != want {
		b.t.Errorf("%s shows %q, expected %q", selector, got, want)
	}
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// search selects an object with the keyboard. chromedp types a key even if the page has called
// preventDefault, so the slash has to be deleted again.
func (b browser) search(name string) {
	b.t.Helper()
	b.press("/" + kb.Backspace + name + kb.Enter)
}

type point struct{ X, Y float64 }

type box struct{ X, Y, Width, Height float64 }

// at returns the point at given fractions of the box's width and height.
func (b box) at(across, down float64) point { return point{b.X + across*b.Width, b.Y + down*b.Height} }

func (b browser) box(selector string) box {
	b.t.Helper()
	edges := evaluate[[4]float64](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); return [r.x, r.y, r.width, r.height] }`, selector)
	return box{edges[0], edges[1], edges[2], edges[3]}
}

func (b browser) click(p point) {
	b.t.Helper()
	evaluate[bool](b, "true")
	b.do(chromedp.MouseClickXY(p.X, p.Y))
}

func (b browser) wheel(at point, pixels float64) {
	b.t.Helper()
	evaluate[bool](b, `document.elementFromPoint(%v, %v).dispatchEvent(new WheelEvent("wheel", {deltaY: %v, bubbles: true, cancelable: true}))`, at.X, at.Y, pixels)
}

func (b browser) drag(from, to point, options ...chromedp.MouseOption) {
	b.t.Helper()
	held := func(p *input.DispatchMouseEventParams) {
		p.Button, p.Buttons = input.MouseButtonLeft, 1
		for _, option := range options {
			option(p)
		}
	}
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, from.X, from.Y, held, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, to.X, to.Y, held),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// screen is a screenshot of the window.
type screen struct {
	t *testing.T
	image.Image
}

func (b browser) screen() screen {
	b.t.Helper()
	evaluate[bool](b, "true")
	data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must(b.t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(b.t, err)
	return screen{b.t, picture}
}

type rgb [3]int

func (s screen) pixel(p point) rgb {
	c := color.RGBAModel.Convert(s.At(int(p.X), int(p.Y))).(color.RGBA)
	return rgb{int(c.R), int(c.G), int(c.B)}
}

func (c rgb) near(d rgb, within int) bool {
	return max(c[0]-d[0], d[0]-c[0], c[1]-d[1], d[1]-c[1], c[2]-d[2], d[2]-c[2]) <= within
}

func (s screen) expectColor(what string, p point, want rgb) {
	s.t.Helper()
	if got := s.pixel(p); !got.near(want, 3) {
		s.t.Errorf("%s, at %.0f, is %v, expected %v", what, p, got, want)
	}
}

// find returns the number of pixels in a box that are close to a colour, and their centroid.
func (s screen) find(in box, want rgb) (count int, middle point) {
	for y := in.Y; y < in.Y+in.Height; y++ {
		for x := in.X; x < in.X+in.Width; x++ {
			if s.pixel(point{x, y}).near(want, 24) {
				count, middle = count+1, point{middle.X + x, middle.Y + y}
			}
		}
	}
	return count, point{middle.X / float64(count), middle.Y / float64(count)}
}
