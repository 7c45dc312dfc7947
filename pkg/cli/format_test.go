package cli

import (
	"math"
	"testing"
	"time"

	"github.com/lsd/lsd/internal/outputs/report"
)

func TestFormatting(t *testing.T) {
	for _, c := range [][2]string{
		{count(1, "entity"), "1 entity"}, {count(0, "entity"), "0 entities"}, {count(216000, "tick"), "216,000 ticks"},
		{withCommas(999), "999"}, {withCommas(-100), "-100"}, {withCommas(-1234567), "-1,234,567"},
		{formatBytes(999), "999 B"}, {formatBytes(22382), "22.4 kB"}, {formatBytes(999_600), "1 MB"},
		{formatMicros(3_599_983_333), "59m59.983333s"}, {formatMicros(math.MaxInt64), "9,223,372,036,854s"},
		{roughDuration(9_171_234), "9.17ms"}, {roughDuration(time.Hour + 400*time.Millisecond), "1h0m0s"},
		{shellQuote("a/b.lsdt"), "a/b.lsdt"}, {shellQuote("it's $5"), `'it'\''s $5'`},
		{report.EscapeControls("café\t\x1b\x7f\u2028\xff"), `café\t\x1b\x7f\u2028` + "\uFFFD"},
	} {
		if c[0] != c[1] {
			t.Errorf("found %q, expected %q", c[0], c[1])
		}
	}
}
