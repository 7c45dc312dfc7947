package text

import (
	"encoding/json"
	"iter"
	"strings"
)

// jsonValue is the source text of a JSON value. Its methods assume that it has been
// validated, and do not copy it.
type jsonValue struct {
	text   string
	offset int // offset in the file
}

func (v jsonValue) isObject() bool { return v.text[0] == '{' }
func (v jsonValue) isArray() bool  { return v.text[0] == '[' }

// children yields an array's elements, or an object's keys and values in turn.
func (v jsonValue) children() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		for at := skipSeparators(v.text, 1); at < len(v.text)-1; {
			end := valueEnd(v.text, at)
			if !yield(jsonValue{v.text[at:end], v.offset + at}) {
				return
			}
			at = skipSeparators(v.text, end)
		}
	}
}

// properties yields an object's keys and values.
func (v jsonValue) properties() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		key, isKey := "", true
		for child := range v.children() {
			if isKey {
				key = child.entry().text
			} else if !yield(key, child) {
				return
			}
			isKey = !isKey
		}
	}
}

// entry returns the value as a cell.
func (v jsonValue) entry() entry {
	switch v.text[0] {
	case 'n':
		return entry{}
	case '"':
		s := v.text[1 : len(v.text)-1]
		if strings.IndexByte(s, '\\') < 0 {
			return entry{text: s}
		}
		var unescaped string
		_ = json.Unmarshal([]byte(v.text), &unescaped) // a valid string cannot fail
		return entry{text: unescaped}
	}
	return entry{text: v.text, nested: v.isObject() || v.isArray()}
}

func isSeparator(c byte) bool {
	return c == ' ' || c == ',' || c == ':' || c == '\n' || c == '\r' || c == '\t'
}

func skipSeparators(s string, at int) int {
	for at < len(s) && isSeparator(s[at]) {
		at++
	}
	return at
}

// valueEnd returns where the value that starts at s[at] ends. On text that is
// not JSON it returns some later offset within s.
func valueEnd(s string, at int) int {
	depth := 0
	for i := at; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
			if depth == 0 {
				return min(i+1, len(s))
			}
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth == 0 {
				return max(i, at+1)
			}
			depth--
			if depth == 0 {
				return i + 1
			}
		case depth == 0 && isSeparator(c):
			return max(i, at+1)
		}
	}
	return len(s)
}
