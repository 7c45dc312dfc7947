package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Harmless spells out control characters, the marks that reorder text, and bytes that are not UTF-8.
func Harmless(text string) string {
	return EscapeControlsWith(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SpellOut is Harmless with another spelling for each character.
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
