package cli

import (
	"io"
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
