// Package browser drives headless Chromium and Firefox for tests, as a user would: with real key presses,
// a mouse and fingers. It speaks WebDriver BiDi, to Firefox itself and to Chromium through chromedriver.
//
// Neither browser can look up a host name, so they reach only files and loopback.
package browser

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/testing/cprogram"
)

// Kind is a make of browser, named as its program is on Debian.
type Kind string

// The browsers that pages are tested in.
const (
	Chromium Kind = "chromium"
	Firefox  Kind = "firefox-esr"
)

// Options says how a browser differs from the usual one.
type Options struct {
	NoWebGL bool
}

// patience is how long a browser may take over any one step. It only ends a test that would hang.
const patience = 2 * time.Minute

// Each runs a subtest in each browser.
func Each(t *testing.T, options Options, test func(t *testing.T, tab Tab)) {
	t.Helper()
	for _, kind := range []Kind{Chromium, Firefox} {
		t.Run(string(kind), func(t *testing.T) { test(t, Start(t, kind, options)) })
	}
}

// Start starts a browser with one tab of 900 by 560 pixels, and ends it with the test.
// Where the browser is not installed the test is skipped, except in CI.
func Start(t *testing.T, kind Kind, options Options) Tab {
	t.Helper()
	cprogram.Need(t, string(kind))
	launch := launchChromium
	if kind == Firefox {
		launch = launchFirefox
	}
	port, capabilities := launch(t, options)
	tab := Tab{T: t, Kind: kind, conn: dial(t, port)}
	tab.call("session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil)
	t.Cleanup(func() { _, _ = tab.conn.call("browser.close", object{}, patience) }) // the socket may close before the answer comes

	var created struct{ Context string }
	tab.call("browsingContext.create", object{"type": "tab"}, &created) // in Firefox's first tab, the address bar keeps the focus
	tab.context = created.Context
	tab.call("session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}}, nil)
	tab.call("script.addPreloadScript", object{"functionDeclaration": watchdog}, nil)
	tab.Resize(900, 560)
	return tab
}

func launchChromium(t *testing.T, options Options) (port string, capabilities object) {
	cprogram.Need(t, "chromedriver")
	args := []string{
		"--headless", "--user-data-dir=" + t.TempDir(), "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
		"--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-accelerated-2d-canvas", // an emulated GPU is slow at all but WebGL
		"--mute-audio", "--hide-scrollbars", "--disable-smooth-scrolling", "--disable-dev-shm-usage",
		"--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium has no sandbox for root
	}
	if options.NoWebGL {
		args = append(args, "--disable-3d-apis", "--disable-gpu")
	}
	port = serve(t, nil, `started successfully on port (\d+)`, "chromedriver", "--port=0")
	return port, object{"goog:chromeOptions": object{"args": args}}
}

// firefoxPreferences adds to those that Firefox sets for automation, which turn off updates and telemetry.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("general.smoothScroll", false);
user_pref("media.volume_scale", "0.0");
user_pref("webgl.force-enabled", true);
user_pref("webgl.disabled", %t);
`

func launchFirefox(t *testing.T, options Options) (port string, capabilities object) {
	profile := t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, options.NoWebGL), 0o600))
	env := []string{"HOME=" + profile, "LIBGL_ALWAYS_SOFTWARE=1", "MOZ_CRASHREPORTER_DISABLE=1"}
	if runtime.GOOS == "linux" && !options.NoWebGL {
		cprogram.Need(t, "Xvfb") // even a headless Firefox gets its WebGL from an X server
		env = append(env, "DISPLAY=:"+serve(t, nil, `^(\d+)$`, "Xvfb", "-displayfd", "1", "-nolisten", "tcp"))
	}
	return serve(t, env, `BiDi listening on ws://127.0.0.1:(\d+)`, string(Firefox), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"), object{}
}

// serve starts a program that lives as long as the test. It waits for a line of output that matches a pattern, and returns the pattern's group.
func serve(t *testing.T, env []string, pattern, program string, args ...string) string {
	t.Helper()
	output, sink, err := os.Pipe()
	check(t, err)
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), sink, sink
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // it reports the interrupt
		// The output ends when the program's children have ended too, and have stopped writing to the profile.
		_ = output.SetReadDeadline(time.Now().Add(cmd.WaitDelay))
		_, _ = io.Copy(io.Discard, output)
		_ = output.Close()
	})
	check(t, cmd.Start())
	check(t, sink.Close())

	giveUp := time.AfterFunc(patience, stop)
	defer giveUp.Stop()
	var said strings.Builder
	wanted := regexp.MustCompile(pattern)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := wanted.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }() // a full pipe would stall the program
			return match[1]
		}
		fmt.Fprintln(&said, lines.Text())
	}
	t.Fatalf("%s did not start:\n%s", program, &said)
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
