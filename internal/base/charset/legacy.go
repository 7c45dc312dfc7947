package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// DecodeLegacy is [Decode] plus three encodings that release 1 reads in a table,
// and that must therefore stay readable there: UTF-32 with a BOM, UTF-16 without
// one, and Windows-1252. It has to guess, so a new reader should not use it.
func DecodeLegacy(data []byte) (text []byte, damaged bool) {
	if wide := wideEncoding(data); wide != nil {
		text = convert(wide.NewDecoder(), data)
		return TrimBOM(text), bytes.ContainsRune(text, utf8.RuneError)
	}
	if isWindows1252(data) {
		return convert(charmap.Windows1252.NewDecoder(), data), false
	}
	return Decode(data)
}

// wideEncoding recognises UTF-32 by its BOM, and UTF-16 by its BOM or by the zero
// bytes of two ASCII characters. It returns nil for anything else.
func wideEncoding(data []byte) encoding.Encoding {
	if len(data) < 4 {
		return nil
	}
	switch head := string(data[:4]); {
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM) // the BOM sets the byte order
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isWindows1252 reports whether data is text that is not UTF-8. One multi-byte
// UTF-8 character rules that out, since Windows-1252 would garble it.
func isWindows1252(data []byte) bool {
	multiByte := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }
	return !utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 &&
		!bytes.ContainsFunc(data, multiByte) && !bytes.Contains(data, []byte(string(utf8.RuneError)))
}
