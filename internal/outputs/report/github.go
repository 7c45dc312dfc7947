package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lsd/lsd/pkg/replay"
)

// shownAnnotations is how many error annotations GitHub shows for one step. It drops the rest.
const shownAnnotations = 10

// Annotations returns a GitHub Actions error annotation for each golden that fails. If there are more
// than GitHub shows, the last one that it shows counts the rest. file converts a path into one
// relative to the repository.
func Annotations(verdicts []*replay.Verdict, file func(path string) string) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	failed := slices.DeleteFunc(slices.Clone(verdicts), func(v *replay.Verdict) bool { return v.OK })
	var b strings.Builder
	for i, v := range failed {
		if i == shownAnnotations-1 && len(failed) > shownAnnotations {
			fmt.Fprintf(&b, "::error title=lsd gate::%d more goldens fail, %d in all; this step's log has every one\n", len(failed)-i, len(failed))
			break
		}
		text := EscapeControls(Headline(v)) + "\n" + Text(Details(v, UpdateAdvice))
		fmt.Fprintf(&b, "::error file=%s,title=%s::%s\n", property.Replace(EscapeWorkflowCommands(EscapeControls(file(v.Path)))),
			property.Replace(EscapeWorkflowCommands("lsd gate: "+EscapeControls(v.Path))), message.Replace(EscapeWorkflowCommands(strings.TrimSpace(text))))
	}
	return b.String()
}

// EscapeWorkflowCommands keeps whole lines of text from being run as commands by the GitHub Actions
// runner, which obeys any line that starts with :: or contains ##[. One character of each marker is
// replaced by its JSON escape, so a line of JSON keeps its meaning.
func EscapeWorkflowCommands(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "##[", `#\u0023[`)) {
		visible := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
		if strings.HasPrefix(visible, "::") {
			line = strings.Replace(line, ":", `\u003a`, 1)
		}
		b.WriteString(line)
	}
	return b.String()
}
