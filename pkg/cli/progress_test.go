package cli

import (
	"io"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestTheProgressLineFitsTheTerminal(t *testing.T) {
	line := func(columns int) string {
		return newPrinter(io.Discard, "never").render(progressLine("playing", "ticks", 25_000, 100_000, 10*time.Second, columns)...)
	}
	for columns, want := range map[int]string{
		80: "playing " + strings.Repeat("━", 6) + strings.Repeat("─", 18) + "  25%  2,500 ticks/s, 30s left",
		50: "playing  25%  2,500 ticks/s, 30s left",
		20: "playing  25%",
	} {
		if got := line(columns); got != want {
			t.Errorf("in %d columns: found %q, expected %q", columns, got, want)
		}
	}
	for columns := 1; columns < 100; columns++ {
		if got := line(columns); utf8.RuneCountInString(got) >= columns {
			t.Errorf("%q would wrap in %d columns", got, columns)
		}
	}
}

func TestAFitWithNoTerminalPrintsALineNowAndThen(t *testing.T) {
	var log strings.Builder
	var clock time.Time
	now := func() time.Time { return clock }
	a := &app{stderr: &log, err: newPrinter(&log, "never")}
	progress := a.fitProgress(now)
	for i, least := range []float64{math.NaN(), math.NaN(), math.NaN(), 0.5, 0.5, 0.25, 0.125} {
		clock = clock.Add(4 * time.Second)
		progress(i+1, 50, least)
	}
	if want := "fitting: run 3 of about 50\nfitting: run 6 of about 50, residual 0.25\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
	a.quiet = true
	if a.fitProgress(now) != nil {
		t.Error("--quiet shows progress")
	}
}
