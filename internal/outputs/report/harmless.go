package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Harmless spells out control characters, the marks that reorder text, and bytes that are not UTF-8.
func Harmless(text string) string {
	return SpellOut(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SpellOut is Harmless with another spelling for each character.
func SpellOut(text string, spell func(rune) string) string {
	steers := func(r rune) bool {
		return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if steers(r) {
			b.WriteString(spell(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
