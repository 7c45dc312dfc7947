// Package text reads tables from delimited text, JSON and YAML. Every cell
// stays the text that was written, to be given a type by whoever asks for it.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// ErrEmpty is the cause of the fault for a file with nothing in it.
var ErrEmpty = errors.New("an empty file")

// Read opens a text file as JSON, JSON Lines or delimited text, by its content.
func Read(file string, data []byte) (*column.Source, error) {
	s, err := decode(file, data)
	if err != nil {
		return nil, err
	}
	s = TrimCodeFence(s)
	start := strings.TrimSpace(s)
	if start == "" {
		// JSON Lines has no header, so only its name tells it from a failed write.
		if extension := strings.ToLower(path.Ext(file)); extension == ".jsonl" || extension == ".ndjson" {
			return newRecords().source("JSON"), nil
		}
		return nil, fault.New(fault.Scene, "expected a table, found %w", ErrEmpty).At(file).
			Hintf("a table needs at least a line of column names")
	}
	if looksLikeJSON(start) {
		return readJSON(file, s)
	}
	return readDelimited(file, s)
}

// TrimCodeFence removes the Markdown code fence that pasted text may come with,
// keeping the lines' numbers.
func TrimCodeFence(s string) string {
	const fence = "```"
	body, closed := strings.CutSuffix(strings.TrimRight(s, " \t\r\n"), fence)
	if start := strings.IndexAny(body, "\r\n"); closed && start >= 0 && strings.HasPrefix(body, fence) {
		return body[start:]
	}
	return s
}

func linePlace(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

// decode returns a file's text as UTF-8, without its byte-order mark.
func decode(file string, data []byte) (string, error) {
	wide := wideEncoding(data)
	if wide != nil {
		var err error
		data, err = wide.NewDecoder().Bytes(data)
		if err != nil || bytes.ContainsRune(data, utf8.RuneError) {
			return "", fault.New(fault.Scene, "the UTF-16 or UTF-32 text is damaged or cut short").At(file).
				Hintf("save the file again, as UTF-8")
		}
	}
	if nul := bytes.IndexByte(data, 0); nul >= 0 {
		if line := 1 + bytes.Count(data[:nul], []byte("\n")); line > 1 && utf8.Valid(data[:nul]) {
			return "", fault.New(fault.Scene, "expected text, found a NUL byte").At(linePlace(file, line)).
				Hintf("remove it, or write the file again if a crash cut it short")
		}
		return "", fault.New(fault.Scene, "expected a table, found binary data of another kind").At(file).
			Hintf("save it as Parquet, Arrow, CSV, JSON or JSON Lines")
	}
	if !utf8.Valid(data) {
		if bad, mixed := mixedEncodings(data); mixed {
			return "", fault.New(fault.Scene, "expected UTF-8 like the rest of the file, found the byte 0x%02x", data[bad]).
				At(linePlace(file, 1+bytes.Count(data[:bad], []byte("\n")))).Hintf("retype the character, and save the file as UTF-8")
		}
		var err error
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
		if err != nil {
			return "", fault.From(err, fault.Scene).At(file)
		}
	}
	if len(data) > column.MaxBytes {
		return "", column.Exceeded("bytes of text", column.MaxBytes).At(file)
	}
	return strings.TrimSuffix(strings.TrimLeft(string(data), "\ufeff"), "\x1a"), nil
}

// wideEncoding recognises UTF-16 and UTF-32, by a mark or by the zero bytes of ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	if len(data) < 4 {
		return nil
	}
	switch head := string(data[:4]); {
	case head == "\xff\xfe\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case head == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// mixedEncodings finds the first byte that is not UTF-8, and reports whether
// the text also has UTF-8 characters, which Windows-1252 would garble.
func mixedEncodings(data []byte) (bad int, mixed bool) {
	bad = -1
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 && bad < 0 {
			bad = i
		}
		mixed = mixed || size > 1
		i += size
	}
	return bad, mixed
}
