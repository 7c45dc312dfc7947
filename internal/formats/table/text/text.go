// Package text reads tables from delimited text, JSON and YAML. It infers no types: every
// cell keeps its source text until a caller reads it as some type.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/base/charset"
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
		if err := checkUTF8(file, s); err != nil { // the JSON decoder would replace such bytes in silence
			return nil, err
		}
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

// decode returns a table's text as UTF-8, and refuses binary data. Stray bytes of another
// encoding stay, so that they are a fault only in a cell that is read.
func decode(file string, data []byte) (string, error) {
	text, damaged := charset.DecodeLegacy(data)
	if damaged {
		return "", fault.New(fault.Scene, "the UTF-16 or UTF-32 text is damaged or cut short").At(file).
			Hintf("save the file again, as UTF-8")
	}
	lineOf := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		if lineOf(nul) > 1 && utf8.Valid(text[:nul]) {
			return "", fault.New(fault.Scene, "expected text, found a NUL byte").At(linePlace(file, lineOf(nul))).
				Hintf("remove it, or write the file again if a crash cut it short")
		}
		return "", fault.New(fault.Scene, "expected a table, found binary data of another kind").At(file).
			Hintf("save it as Parquet, Arrow, CSV, JSON or JSON Lines")
	}
	if len(text) > column.MaxBytes {
		return "", column.Exceeded("bytes of text", column.MaxBytes).At(file)
	}
	return strings.TrimSuffix(string(text), "\x1a"), nil // Ctrl-Z ends a DOS file
}

func checkUTF8(file, text string) error {
	if utf8.ValidString(text) { // far faster than the search
		return nil
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return fault.New(fault.Scene, "expected UTF-8 like the rest of the file, found the byte 0x%02x", text[at]).
				At(linePlace(file, 1+strings.Count(text[:at], "\n"))).Hintf("retype the character, and save the file as UTF-8")
		}
	}
	return nil
}
