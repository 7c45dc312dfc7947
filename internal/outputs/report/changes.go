package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// Changes lists the changes to versions, inputs and the scene.
func Changes(title string, c replay.Changes) Section {
	var changes [][]string
	for _, v := range c.Version {
		changes = append(changes, []string{v.System + " version", fmt.Sprintf("%d → %d", v.Expected, v.Actual)})
	}
	for _, in := range c.Input {
		what := fmt.Sprintf("tick %d commands", in.Tick)
		if in.Seat != nil {
			what = fmt.Sprintf("tick %d seat %d %s", in.Tick, *in.Seat, in.Action)
		}
		changes = append(changes, []string{what, formatJSON(in.Expected) + " → " + formatJSON(in.Actual)})
	}
	for _, s := range c.Scene {
		changes = append(changes, sceneChange(s))
	}
	if more := c.SceneChanged - len(c.Scene); more > 0 {
		changes = append(changes, []string{MoreChanges(more)})
	}
	return Section{title, changes}
}

// MoreChanges returns the last row of [Changes], if some changes to the scene are not listed.
func MoreChanges(count int) string { return fmt.Sprintf("and %d more in the scene", count) }

func sceneChange(s replay.SceneChange) []string {
	what := s.Member
	if s.OID != "" {
		what += "/" + s.OID
	} else if s.Port != "" {
		what += " " + s.Port
	}
	if s.Row > 0 {
		what += fmt.Sprintf(" row %d", s.Row)
	}
	what = strings.TrimSpace(what)
	format := formatJSON
	switch {
	case s.Expected == nil:
		return []string{what, "added: " + truncate(formatJSON(s.Actual))}
	case s.Actual == nil:
		return []string{what, "removed"}
	case s.Column == "color":
		format = formatColor
	default:
		s.Expected, s.Actual = changedLines(s.Expected, s.Actual)
	}
	return []string{strings.TrimSpace(what + " " + s.Column), format(s.Expected) + " → " + format(s.Actual)}
}

// changedLines cuts two JSON texts of as many lines, such as expressions, down to the lines that differ.
func changedLines(expected, actual json.RawMessage) (_, _ json.RawMessage) {
	var was, now string
	if json.Unmarshal(expected, &was) != nil || json.Unmarshal(actual, &now) != nil {
		return expected, actual
	}
	a, b := strings.Split(was, "\n"), strings.Split(now, "\n")
	if len(a) == 1 || len(a) != len(b) {
		return expected, actual
	}
	for i := len(a) - 1; i >= 0; i-- {
		if a[i] == b[i] {
			a, b = slices.Delete(a, i, i+1), slices.Delete(b, i, i+1)
		}
	}
	return json.RawMessage(strconv.Quote(strings.Join(a, "\n"))), json.RawMessage(strconv.Quote(strings.Join(b, "\n")))
}

// truncate shortens the text of a whole row. The JSON output has it in full.
func truncate(text string) string {
	const width = 72
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width]) + "…"
	}
	return text
}

// formatJSON puts a space after each comma and colon of compact JSON, outside its strings.
func formatJSON(text json.RawMessage) string {
	var b strings.Builder
	quoted, escaped := false, false
	for _, c := range text {
		b.WriteByte(c)
		switch {
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == ':'):
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// formatColor formats a colour as #rrggbb or #rrggbbaa if that is exact, and as JSON otherwise.
func formatColor(text json.RawMessage) string {
	var parts []float64
	if json.Unmarshal(text, &parts) != nil || len(parts) != 4 {
		return formatJSON(text)
	}
	hex := "#"
	for _, part := range parts {
		level := math.Round(part * 255)
		if level/255 != part || part < 0 || part > 1 {
			return formatJSON(text)
		}
		hex += fmt.Sprintf("%02x", int(level))
	}
	return strings.TrimSuffix(hex, "ff")
}
