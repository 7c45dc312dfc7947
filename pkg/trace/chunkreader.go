package trace

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// The reader reads ahead, so that a live recording's many tiny chunks do not cost a system call
// each. The read-ahead is smallest after a seek, and doubles with each read.
const (
	minReadAhead = 1 << 9
	maxReadAhead = 1 << 16
)

// zstdSlack is the spare capacity, in bytes, that zstd needs after its output to take its fast
// path.
const zstdSlack = 32

// chunkReader reads the sections in a range of a file, one after another.
type chunkReader struct {
	*source
	at, end int64 // file offsets of the next chunk and of the end of the range

	buffer    []byte // the file's bytes from the offset bufferAt
	bufferAt  int64
	readAhead int
	decoder   *zstd.Decoder
}

// chunkHeader is the parsed header that precedes a chunk's stored bytes.
type chunkHeader struct {
	kind    kind
	flags   int
	size    int // bytes of the header itself
	stored  int // bytes of content in the file
	content int // bytes of content after decompression
}

// totalSize returns the size of the chunk in the file, including its header and checksum.
func (h chunkHeader) totalSize() int { return h.size + h.stored + checksumBytes }

func (c *chunkReader) seek(offset int64) { c.at, c.readAhead = offset, 0 }

// fetch returns the previous chunk's checksum, followed by the first n bytes of the next chunk.
func (c *chunkReader) fetch(n int) ([]byte, error) {
	from, n := c.at-checksumBytes, n+checksumBytes
	if from < c.bufferAt || from+int64(n) > c.bufferAt+int64(len(c.buffer)) {
		c.readAhead = min(max(2*c.readAhead, minReadAhead), maxReadAhead)
		size := int(min(int64(max(n+maxHeadBytes, c.readAhead)), c.end-from))
		c.buffer, c.bufferAt = slices.Grow(c.buffer[:0], size)[:size], from
		if err := c.readAt(c.buffer, from); err != nil {
			c.buffer = c.buffer[:0]
			return nil, err
		}
	}
	return c.buffer[from-c.bufferAt:][:n], nil
}

// readHeader parses the next chunk's header without advancing. It checks the lengths against their
// limits, but does not verify the checksum.
func (c *chunkReader) readHeader() (chunkHeader, error) {
	if c.at >= c.end {
		return chunkHeader{}, c.damaged(c.at, "a chunk is missing")
	}
	b, err := c.fetch(int(min(maxHeadBytes, c.end-c.at)))
	if err != nil {
		return chunkHeader{}, err
	}
	p := parser{rest: b[checksumBytes:]}
	h := chunkHeader{kind: kind(p.uint8())}
	length := p.varintInt((maxChunkBytes+1)<<flagBits - 1)
	h.flags, h.stored, h.content = length&(1<<flagBits-1), length>>flagBits, length>>flagBits
	if h.flags&flagCompressed != 0 {
		h.content = p.varintInt(min(maxChunkBytes, h.stored*maxExpansion))
	}
	h.size = len(b) - checksumBytes - len(p.rest)
	if p.err != nil || int64(h.totalSize()) > c.end-c.at {
		return chunkHeader{}, c.damaged(c.at, "a chunk has an impossible length")
	}
	return h, nil
}

// verifyChunk verifies the next chunk's checksum, and returns its stored bytes.
func (c *chunkReader) verifyChunk(h chunkHeader) ([]byte, error) {
	b, err := c.fetch(h.totalSize())
	if err != nil {
		return nil, err
	}
	covered := b[:len(b)-checksumBytes]
	if xxh3.Hash(covered) != binary.LittleEndian.Uint64(b[len(covered):]) {
		return nil, c.damaged(c.at, "a chunk does not match its checksum: it was changed, or is out of place")
	}
	return covered[checksumBytes+h.size:], nil
}

// lastChecksum returns the checksum of the chunk just read.
func (c *chunkReader) lastChecksum() (uint64, error) {
	b, err := c.fetch(0)
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint64(b), nil
}

// eachChunk calls visit for each chunk of the next section, and advances past the section.
func (c *chunkReader) eachChunk(k kind, visit func(chunkHeader) error) error {
	for {
		h, err := c.readHeader()
		if err != nil {
			return err
		}
		if h.kind != k {
			return c.damaged(c.at, "found a chunk of kind %q where one of kind %q belongs", h.kind, k)
		}
		if err := visit(h); err != nil {
			return err
		}
		c.at += int64(h.totalSize())
		if h.flags&flagMore == 0 {
			return nil
		}
	}
}

// skip advances past the next section, reading only its chunk headers, and returns the size of its
// content.
func (c *chunkReader) skip(k kind) (size int64, err error) {
	err = c.eachChunk(k, func(h chunkHeader) error {
		size += int64(h.content)
		if h.totalSize() > c.readAhead {
			c.readAhead = 0 // reading ahead would not reach the next header
		}
		return nil
	})
	return size, err
}

// verifySection advances past the next section, and verifies its checksums.
func (c *chunkReader) verifySection(k kind) error {
	return c.eachChunk(k, func(h chunkHeader) error {
		_, err := c.verifyChunk(h)
		return err
	})
}

// peek advances past any optional sections, and returns the kind of the next one. It returns false
// at the end of the range.
func (c *chunkReader) peek() (k kind, ok bool, err error) {
	for c.at < c.end {
		h, err := c.readHeader()
		if err != nil {
			return 0, false, err
		}
		if !h.kind.optional() {
			return h.kind, true, nil
		}
		if err := c.verifySection(h.kind); err != nil {
			return 0, false, err
		}
	}
	return 0, false, nil
}

// read returns the content of the next section that is not optional. It reuses buf if that is large
// enough.
func (c *chunkReader) read(k kind, buf []byte) ([]byte, error) {
	if _, _, err := c.peek(); err != nil {
		return nil, err
	}
	return c.readHere(k, buf)
}

// readHere is like read for the very next section, which may be an optional one.
func (c *chunkReader) readHere(k kind, buf []byte) ([]byte, error) {
	start, readAhead := c.at, c.readAhead
	size, err := c.skip(k)
	if err != nil {
		return nil, err
	}
	c.at, c.readAhead = start, readAhead // rewind, now that the size is known
	if size > k.sizeLimit() {
		if err := c.verifySection(k); err != nil {
			return nil, err
		}
		return nil, errLimit(fmt.Sprintf("bytes in a section of kind %q", k), size, k.sizeLimit()).At(c.path)
	}
	buf = slices.Grow(buf[:0], int(size)+zstdSlack)
	err = c.eachChunk(k, func(h chunkHeader) (err error) {
		buf, err = c.appendContent(buf, h)
		return err
	})
	return buf, err
}

func (c *chunkReader) appendContent(buf []byte, h chunkHeader) ([]byte, error) {
	stored, err := c.verifyChunk(h)
	if err != nil {
		return nil, err
	}
	if h.flags&flagCompressed == 0 {
		return append(buf, stored...), nil
	}
	if c.decoder == nil {
		c.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxMemory(maxChunkBytes), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return nil, err
		}
	}
	buf = slices.Grow(buf, h.content+zstdSlack)
	content, err := c.decoder.DecodeAll(stored, buf[len(buf):][:0:h.content+zstdSlack])
	if err != nil || len(content) != h.content {
		return nil, c.damaged(c.at, "a chunk does not decompress to its %d bytes", h.content)
	}
	return append(buf, content...), nil // only extends buf: the content was decoded in place
}
