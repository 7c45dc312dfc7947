package trace

import (
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
)

// The sizes from which a chunk is worth compressing.
const (
	compressSmall = 1 << 10 // under this, zstd's tables cost what they save
	compressLarge = 1 << 12 // for what is written often: setting zstd up costs as much as hundreds of ticks
	compressNever = maxChunkBytes + 1
)

// zstdWindow bounds the encoder's memory. A longer one finds little more in columns.
const zstdWindow = 1 << 18

// chunkWriter splits sections into chunks, and compresses, frames and
// checksums those. Its first error sticks.
type chunkWriter struct {
	w       io.Writer
	err     error
	written int64  // bytes handed to w
	out     []byte // the last sumBytes handed to w, then whole chunks that are yet to be
	encoder *zstd.Encoder
	packed  []byte

	// The open section.
	kind         kind
	compressFrom int
	size         int64
	content      []byte // at most one chunk's worth
}

// start writes the bytes that open a file.
func (c *chunkWriter) start() {
	c.out = binary.LittleEndian.AppendUint16([]byte(magic), Format)
	c.send(c.out)
}

// offset returns where the next chunk will start.
func (c *chunkWriter) offset() int64 { return c.written + int64(len(c.out)-sumBytes) }

// lastSum returns the checksum of the last chunk.
func (c *chunkWriter) lastSum() uint64 {
	return binary.LittleEndian.Uint64(c.out[len(c.out)-sumBytes:])
}

// section writes a section whose content is at hand.
func (c *chunkWriter) section(k kind, compressFrom int, content []byte) {
	c.begin(k, compressFrom)
	c.write(content)
	c.end()
}

func (c *chunkWriter) begin(k kind, compressFrom int) {
	c.kind, c.compressFrom, c.size = k, compressFrom, 0
}

func (c *chunkWriter) write(b []byte) {
	if c.size += int64(len(b)); c.size > maxSectionBytes && c.err == nil {
		c.err = fault.New(fault.Limit, "a trace cannot hold more than %d GiB of scene or of state", maxSectionBytes>>30)
	}
	for len(b) > maxChunkBytes-len(c.content) {
		room := maxChunkBytes - len(c.content)
		c.content, b = append(c.content, b[:room]...), b[room:]
		c.chunk(flagMore)
		c.flush()
	}
	c.content = append(c.content, b...)
}

func (c *chunkWriter) writeNumber(n int) {
	var b [binary.MaxVarintLen64]byte
	c.write(appendNumber(b[:0], n))
}

func (c *chunkWriter) end() { c.chunk(0) }

// chunk moves the content into a chunk. Its checksum also covers the one
// before it, which fixes each chunk's place and the trace that it belongs to.
func (c *chunkWriter) chunk(flags int) {
	stored := c.content
	if len(stored) >= c.compressFrom && c.err == nil {
		if c.compress(); c.err == nil && len(c.packed) < len(stored) {
			stored, flags = c.packed, flags|flagCompressed
		}
	}
	from := len(c.out) - sumBytes
	c.out = appendNumber(append(c.out, byte(c.kind)), len(stored)<<flagBits|flags)
	if flags&flagCompressed != 0 {
		c.out = appendNumber(c.out, len(c.content))
	}
	c.out = append(c.out, stored...)
	c.out = binary.LittleEndian.AppendUint64(c.out, xxh3.Hash(c.out[from:]))
	c.content = c.content[:0]
}

// compress fills packed from content, padded to respect maxExpansion.
func (c *chunkWriter) compress() {
	if c.encoder == nil {
		c.encoder, c.err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(zstdWindow), zstd.WithLowerEncoderMem(true), zstd.WithEncoderCRC(false))
		if c.err != nil {
			return
		}
	}
	c.packed = c.encoder.EncodeAll(c.content, c.packed[:0])
	if short := (len(c.content)+maxExpansion-1)/maxExpansion - len(c.packed); short > 0 {
		const skippableFrame = 0x184D2A50
		c.packed = binary.LittleEndian.AppendUint32(c.packed, skippableFrame)
		c.packed = binary.LittleEndian.AppendUint32(c.packed, uint32(short))
		c.packed = append(c.packed, make([]byte, short)...)
	}
}

// flush hands the finished chunks to w in one call.
func (c *chunkWriter) flush() {
	if len(c.out) > sumBytes {
		c.send(c.out[sumBytes:])
		c.out = append(c.out[:0], c.out[len(c.out)-sumBytes:]...)
	}
}

func (c *chunkWriter) send(b []byte) {
	c.written += int64(len(b))
	if c.err != nil {
		return
	}
	n, err := c.w.Write(b)
	if err == nil && n < len(b) {
		err = io.ErrShortWrite
	}
	if err != nil {
		c.err = fault.New(fault.IO, "cannot write the trace: %w", err)
	}
}
