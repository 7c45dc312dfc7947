package program

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	magic           = "LSDP"
	protocolVersion = 1
	headerBytes     = 5 // a message's length and its kind
)

// Limits of the protocol.
const (
	maxStateBytes        = 1 << 30 // of a tick or a savestate; lsd holds a few copies of it
	maxDeclarationsBytes = 1 << 24 // a million objects
	maxMessageBytes      = 1 << 20 // of any other message, such as a packet
	maxNotices           = 1 << 20 // events, offers and checks in one step; stops a loop that never sends its tick
	maxNames             = 1 << 12 // of each kind; every field has a mark in every tick of the trace
	maxScalars           = 1 << 12 // in one object's value or a table's row; each is named in the trace's header
)

// errPastLimit is part of the error for declarations that pass one of these.
var errPastLimit = errors.New("past the limit")

// kind says what a message is.
type kind byte

// The kinds of message. Hello and savestate travel both ways.
const (
	kindHello     kind = 'H'
	kindSavestate kind = 'S'

	kindInputs  kind = 'I'
	kindRestore kind = 'R'
	kindEnd     kind = 'E'

	kindDeclarations kind = 'D'
	kindTick         kind = 'T'
	kindEvent        kind = 'V'
	kindOffer        kind = 'O'
	kindPacket       kind = 'P'
	kindFailure      kind = 'F'
	kindClose        kind = 'C'
	kindError        kind = 'X'
)

func (k kind) String() string {
	if k < 'A' || k > 'Z' {
		return fmt.Sprintf("0x%02x", byte(k))
	}
	return string(rune(k))
}

// limit returns the most bytes that the body of a message from a program may have.
func (k kind) limit() int {
	switch k {
	case kindTick, kindSavestate:
		return maxStateBytes
	case kindDeclarations:
		return maxDeclarationsBytes
	}
	return maxMessageBytes
}

// errCutShort says that the stream ended inside a message.
var errCutShort = errors.New("the stream ends inside a message")

// readerBytes is the first size of a reader's buffer.
const readerBytes = 1 << 16

// reader cuts a stream into messages.
type reader struct {
	source io.Reader // may return 0 and no error
	// keepWaiting is called whenever a read has not brought enough. An error ends the wait.
	keepWaiting func() error

	buffer     []byte
	start, end int  // of the bytes that have been read and not yet returned
	idle       bool // the last read brought nothing
}

// header returns the kind and the length of the next message, and leaves its body unread. At the
// end of the stream, the error is io.EOF.
func (r *reader) header() (kind, int64, error) {
	data, err := r.take(headerBytes)
	if errors.Is(err, errCutShort) && r.start == r.end {
		err = io.EOF
	}
	if err != nil {
		return 0, 0, err
	}
	return kind(data[4]), int64(binary.LittleEndian.Uint32(data)), nil
}

// take returns the next n bytes, which are valid until the next call.
func (r *reader) take(n int) ([]byte, error) {
	if r.start == r.end {
		r.start, r.end = 0, 0
	}
	for first := true; r.end-r.start < n; first = false {
		if !first {
			if err := r.keepWaiting(); err != nil {
				return nil, err
			}
		}
		r.makeRoom(n)
		count, err := r.source.Read(r.buffer[r.end:])
		r.end += count
		r.idle = count == 0
		if err != nil && r.end-r.start < n {
			return nil, errCutShort
		}
	}
	r.start += n
	return r.buffer[r.start-n : r.start : r.start], nil
}

// makeRoom leaves space at the end of the buffer, for a message of n bytes. The buffer grows only as
// bytes arrive, so a false length costs no memory.
func (r *reader) makeRoom(n int) {
	switch {
	case r.end < len(r.buffer):
	case r.start > headerBytes: // moving a large body by the length of its header would only waste time
		r.end = copy(r.buffer, r.buffer[r.start:r.end])
		r.start = 0
	default:
		size := max(min(2*len(r.buffer), n+2*headerBytes), readerBytes)
		r.buffer = slices.Grow(r.buffer, size-len(r.buffer))[:size]
	}
}

// beginMessage returns the start of a message in the given memory. [finishMessage] fills in its length.
func beginMessage(memory []byte, k kind) []byte { return append(memory[:0], 0, 0, 0, 0, byte(k)) }

func finishMessage(message []byte) []byte {
	binary.LittleEndian.PutUint32(message, uint32(len(message)-headerBytes))
	return message
}

func appendBlob[T string | []byte](message []byte, data T) []byte {
	return append(binary.LittleEndian.AppendUint32(message, uint32(len(data))), data...)
}

// cutBlob splits a blob off the start of a body.
func cutBlob(body []byte) (blob, rest []byte, ok bool) {
	if len(body) < 4 || int64(binary.LittleEndian.Uint32(body)) > int64(len(body)-4) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(body))
	return body[4:end], body[end:], true
}
