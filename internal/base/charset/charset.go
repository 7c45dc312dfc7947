// Package charset turns the bytes of a text file into UTF-8.
//
// Readers call [Decode], so that a byte-order mark (BOM) means the same in all of
// them. Tables call [DecodeLegacy], and formats that must be UTF-8 call [TrimBOM].
// No function changes its input, and a result may share the input's memory.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark in UTF-8. Concatenated files have one in mid-text.
const BOM = "\ufeff"

// Decode returns a file's text without its BOM. If the BOM says UTF-16, the text
// is converted to UTF-8. Any other bytes are returned as they are, valid or not.
//
// damaged reports that converted text holds U+FFFD, which the decoder writes for
// a lone surrogate or a file that is cut short.
func Decode(data []byte) (text []byte, damaged bool) {
	if len(data) == 0 || data[0] < utf8.RuneSelf { // no BOM starts with ASCII, so a large file is not copied
		return data, false
	}
	text = convert(unicode.BOMOverride(transform.Nop), data)
	converted := !bytes.HasSuffix(data, text)
	return TrimBOM(text), converted && bytes.ContainsRune(text, utf8.RuneError)
}

// TrimBOM removes any BOMs from the start of text whose format allows only UTF-8.
func TrimBOM(text []byte) []byte { return bytes.TrimLeft(text, BOM) }

func convert(decoder transform.Transformer, data []byte) []byte {
	text, _, _ := transform.Bytes(decoder, data) // these decoders write U+FFFD instead of failing
	return text
}
