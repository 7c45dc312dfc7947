package mesh

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// decode returns text without its byte order mark, and in UTF-8 if the mark
// says UTF-16.
func decode(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	units := make([]uint16, len(data)/2-1)
	for i := range units {
		units[i] = order.Uint16(data[2+2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// text reads a file by lines, which end in LF, CRLF or CR.
type text struct {
	name string
	rest []byte
	line int // the number of the line last read
}

func (t *text) nextLine() ([]byte, bool) {
	if len(t.rest) == 0 {
		return nil, false
	}
	t.line++
	for i, c := range t.rest {
		if c == '\n' || c == '\r' {
			line := t.rest[:i]
			if t.rest = t.rest[i+1:]; c == '\r' {
				t.rest = bytes.TrimPrefix(t.rest, []byte("\n"))
			}
			return line, true
		}
	}
	line := t.rest
	t.rest = nil
	return line, true
}

// fault returns a fault at the line last read.
func (t *text) fault(format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).At(fmt.Sprintf("%s:%d", t.name, t.line))
}

// number parses a finite decimal number.
func (t *text) number(word []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(word), 64)
	if err == nil && math.Abs(x) <= math.MaxFloat64 && !bytes.ContainsAny(word, "xX_") {
		return x + 0, nil
	}
	hint := "correct the number, or export the mesh again"
	if bytes.ContainsRune(word, ',') {
		hint = "write a decimal point, not a comma, and only spaces between numbers"
	}
	return 0, t.fault("expected a finite number, found %s", quote(word)).Hintf("%s", hint)
}

// point parses three words.
func (t *text) point(words [][]byte) (geom.Vec3, error) {
	var p [3]float64
	for i := range p {
		var err error
		if p[i], err = t.number(words[i]); err != nil {
			return geom.Vec3{}, err
		}
	}
	return geom.Vec3{X: p[0], Y: p[1], Z: p[2]}, nil
}

// quote shows the start of a word in a message.
func quote(word []byte) string {
	const longest = 32
	if len(word) > longest {
		return strconv.Quote(string(word[:longest])) + "…"
	}
	return strconv.Quote(string(word))
}
