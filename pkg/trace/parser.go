package trace

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// parser consumes values from the front of a section. After its first error it returns zeros, so
// callers need to check err only once, before they use what they read.
type parser struct {
	rest []byte
	err  error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = nil
}

// finish returns the first error, or an error if bytes are left over.
func (p *parser) finish() error {
	if len(p.rest) > 0 {
		return errors.New("it goes on past its last value")
	}
	return p.err
}

// take returns the next n bytes, without a copy, or nil if there are fewer.
func (p *parser) take(n int) []byte {
	if n > len(p.rest) {
		p.fail("it ends in the middle of a value")
		return nil
	}
	taken := p.rest[:n:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) uint8() byte {
	if b := p.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (p *parser) uint16() uint16 {
	if b := p.take(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

func (p *parser) uint64() uint64 {
	if b := p.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// varint reads an unsigned varint, and fails if it exceeds limit.
func (p *parser) varint(limit int64) int64 {
	value, n := binary.Uvarint(p.rest)
	if n <= 0 {
		p.fail("it ends in the middle of a number")
		return 0
	}
	if limit < 0 || value > uint64(limit) {
		p.fail("it has the number %d where at most %d can stand", value, limit)
		return 0
	}
	p.rest = p.rest[n:]
	return int64(value)
}

// varintInt is varint for lengths and indices.
func (p *parser) varintInt(limit int) int { return int(p.varint(int64(limit))) }

// count reads the length of a list whose items each take at least size bytes.
func (p *parser) count(size int) int { return p.varintInt(len(p.rest) / size) }

// blob reads a length-prefixed byte string.
func (p *parser) blob() []byte { return p.take(p.count(1)) }

func appendVarint[T ~int | ~int32 | ~int64](b []byte, n T) []byte {
	return binary.AppendUvarint(b, uint64(n))
}

func appendBlob[T ~string | ~[]byte](b []byte, blob T) []byte {
	return append(appendVarint(b, len(blob)), blob...)
}
