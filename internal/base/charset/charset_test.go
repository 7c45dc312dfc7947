package charset_test

import (
	"testing"

	"github.com/lsd/lsd/internal/base/charset"
)

type decoded struct {
	text    string
	damaged bool
}

func decodeWith(decode func([]byte) ([]byte, bool), data string) decoded {
	text, damaged := decode([]byte(data))
	return decoded{string(text), damaged}
}

func TestBothDecodersFollowAByteOrderMark(t *testing.T) {
	for data, want := range map[string]decoded{
		"":                           {},
		"é\ufffd":                    {text: "é\ufffd"},
		"\ufeff\ufeffa\ufeff\ufffd":  {text: "a\ufeff\ufffd"},
		"\xff\xfea\x00\xe9\x00":      {text: "aé"},
		"\xfe\xff\xd8\x3d\xde\x00":   {text: "\U0001f600"},
		"\xff\xfea\x00b":             {"a\ufffd", true},
		"\xff\xfe\x00\xd8a\x00":      {"\ufffda", true},
		"é\xe9":                      {text: "é\xe9"},
		"\ufffd\xe9":                 {text: "\ufffd\xe9"},
		"\ufeff\xe9":                 {text: "\xe9"},
		"\x89PNG\r\n\x1a\n\x00\x00a": {text: "\x89PNG\r\n\x1a\n\x00\x00a"},
	} {
		if got := decodeWith(charset.Decode, data); got != want {
			t.Errorf("Decode(%q) = %+v, want %+v", data, got, want)
		}
		if got := decodeWith(charset.DecodeLegacy, data); got != want {
			t.Errorf("DecodeLegacy(%q) = %+v, want %+v", data, got, want)
		}
	}
}

func TestOnlyDecodeLegacyGuesses(t *testing.T) {
	for data, want := range map[string]string{
		"\x80 caf\xe9":                     "€ café",
		"a\x00b\x00":                       "ab",
		"\x00a\x00b":                       "ab",
		"\xff\xfe\x00\x00\xe9\x00\x00\x00": "é",
		"\x00\x00\xfe\xff\x00\x00\x00\xe9": "é",
	} {
		if got := decodeWith(charset.DecodeLegacy, data); got != (decoded{text: want}) {
			t.Errorf("DecodeLegacy(%q) = %+v, want %q", data, got, want)
		}
		if decodeWith(charset.Decode, data).text == want {
			t.Errorf("Decode(%q) guessed the encoding", data)
		}
	}
}
