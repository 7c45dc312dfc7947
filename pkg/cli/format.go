package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lsd/lsd/pkg/scene"
)

// count returns "1 tick" or "1,200 ticks".
func count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return withCommas(int64(n)) + " " + noun
}

// withCommas formats a number with thousands separators.
func withCommas(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func formatBytes(bytes int64) string {
	value, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for ; value >= 999.5 && len(units) > 1; units = units[1:] {
		value /= 1000
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}

// formatMicros formats a time in microseconds without rounding. Only a time too long for a
// time.Duration is cut to whole seconds.
func formatMicros(micros int64) string {
	if micros > int64(time.Duration(1<<62)/time.Microsecond) {
		return withCommas(micros/1e6) + "s"
	}
	return (time.Duration(micros) * time.Microsecond).String()
}

// timeAt formats the time of a tick, and adds the play time if that differs.
func timeAt(rate scene.Rate, tick, playMicros int64) string {
	whole := rate.Micros(tick)
	return formatMicros(whole) + when(whole != playMicros, "; play time "+formatMicros(playMicros)+", after a reset or a pause")
}

// roughDuration formats a duration to about three digits.
func roughDuration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit).String()
}

// shellQuote quotes a path if a shell would otherwise misread it.
func shellQuote(path string) string {
	if !strings.ContainsAny(path, " \t'\"$`&|;<>()*?[]{}#!~") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// joinNonEmpty joins the non-empty texts with commas.
func joinNonEmpty(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" }), ", ")
}

// when returns text if a condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
