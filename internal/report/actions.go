package report

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// summaryDetails is how many failures a step summary explains, which keeps it
// far below the megabyte that GitHub takes.
const summaryDetails = 50

// Annotations returns a GitHub Actions error for each golden that fails. file
// gives a path as the repository has it.
func Annotations(verdicts []*replay.Verdict, file func(path string) string) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, v := range verdicts {
		if !v.OK {
			text := Harmless(Headline(v)) + "\n" + Text(Details(v, Update))
			fmt.Fprintf(&b, "::error file=%s,title=%s::%s\n",
				property.Replace(Harmless(file(v.Path))), property.Replace("lsd gate: "+Harmless(v.Path)), message.Replace(strings.TrimSpace(text)))
		}
	}
	return b.String()
}

// StepSummary returns the gate's result as Markdown.
func StepSummary(verdicts []*replay.Verdict) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### lsd gate: %s\n\n| | golden | result | drift |\n| --- | --- | --- | --- |\n", Summary(verdicts))
	var explained []*replay.Verdict
	for _, v := range verdicts {
		mark, drift := "✅", ""
		if !v.OK {
			mark = "❌"
		}
		if v.Divergence != nil {
			drift = Drift(v.Drift)
		}
		if (!v.OK || v.Updated) && len(explained) < summaryDetails {
			explained = append(explained, v)
		}
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", mark, literal(v.Path), literal(Headline(v)), literal(drift))
	}
	for _, v := range explained {
		// An indented block is code, whatever it holds.
		fmt.Fprintf(&b, "\n#### %s\n\n    %s\n", literal(v.Path), strings.ReplaceAll(strings.TrimRight(Text(Details(v, Update)), "\n"), "\n", "\n    "))
	}
	return b.String() + "\n"
}

// literal keeps text from being read as Markdown or HTML.
func literal(text string) string {
	var b strings.Builder
	for _, r := range Harmless(text) {
		if strings.ContainsRune("\\`*_[]<>&|#~!@:$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
