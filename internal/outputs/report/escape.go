package report

import (
	"strconv"
	"strings"
	"unicode"
)

// EscapeControls makes text safe to show. It replaces control characters, bidirectional controls and line
// separators with Go escapes, and invalid UTF-8 with U+FFFD.
func EscapeControls(text string) string {
	return EscapeControlsWith(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// EscapeControlsWith is like [EscapeControls], but the caller chooses each character's escape.
func EscapeControlsWith(text string, escape func(rune) string) string {
	isControl := func(r rune) bool {
		return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isControl(r) {
			b.WriteString(escape(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
