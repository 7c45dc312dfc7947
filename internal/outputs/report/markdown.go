package report

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/replay"
)

// A step summary lists at most summaryRows goldens and explains at most summaryDetails. That keeps
// it far below GitHub's limit of one megabyte.
const (
	summaryRows    = 200
	summaryDetails = 50
)

// StepSummary returns the gate's result as GitHub Markdown, with the failures first.
func StepSummary(verdicts []*replay.Verdict) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### lsd gate: %s\n\n| | golden | result | drift |\n| --- | --- | --- | --- |\n", Summary(verdicts))
	listed := worstFirst(verdicts)[:min(len(verdicts), summaryRows)]
	for _, v := range listed {
		drift := ""
		if v.Drift != nil {
			drift = Drift(v.Drift)
		}
		icon := [...]string{Failed: "❌", Updated: "🔄", Passed: "✅"}[StatusOf(v)]
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", icon, markdownCell(v.Path), markdownCell(Headline(v)), markdownCell(drift))
	}
	if more := len(verdicts) - len(listed); more > 0 {
		fmt.Fprintf(&b, "| | and %d more | | |\n", more)
	}
	for _, v := range listed[:min(len(listed), summaryDetails)] {
		if details := Text(Details(v, UpdateAdvice)); details != "" {
			fmt.Fprintf(&b, "\n#### %s\n\n", markdownCode(v.Path))
			for line := range strings.Lines(details) {
				b.WriteString("  " + line) // with Text's two spaces this is an indented code block, so nothing in it is markup
			}
		}
	}
	return b.String() + "\n"
}

// markdownCell formats text for a table cell. It uses a code span if any part of the text could be
// read as markup, a link, a mention or an emoji.
func markdownCell(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _.,;()/+-"
	if strings.Trim(text, safe) == "" && !strings.Contains(text, "www.") {
		return strings.ReplaceAll(text, "_", `\_`)
	}
	return strings.ReplaceAll(markdownCode(text), "|", `\|`)
}

// markdownCode returns a code span whose fence is longer than any run of backticks in the text.
func markdownCode(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + EscapeControls(text) + " " + fence
}
