package trace

import (
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
)

// Compression thresholds: a chunk with less content than this is stored uncompressed.
const (
	compressSmall = 1 << 10 // below this, zstd's tables take as many bytes as they save
	compressLarge = 1 << 12 // for frequent sections: setting up zstd takes as long as hundreds of ticks
	compressNever = maxChunkBytes + 1
)

// zstdWindow bounds the encoder's memory. A longer one finds little more in columns.
const zstdWindow = 1 << 18

// chunkWriter splits sections into chunks, compresses them, and adds their headers and checksums.
// After its first error it writes nothing more, and keeps that error in err.
type chunkWriter struct {
	w          io.Writer
	err        error
	written    int64  // bytes written to w
	out        []byte // the last checksum written to w, followed by the finished chunks not yet written
	encoder    *zstd.Encoder
	compressed []byte

	// The section being written.
	kind         kind
	compressFrom int
	size         int64
	content      []byte // at most one chunk's worth
}

// start writes the magic number and the format version.
func (c *chunkWriter) start(format int) {
	c.out = binary.LittleEndian.AppendUint16([]byte(magic), uint16(format))
	c.send(c.out)
}

// offset returns where the next chunk will start.
func (c *chunkWriter) offset() int64 { return c.written + int64(len(c.out)-checksumBytes) }

// lastChecksum returns the checksum of the last finished chunk.
func (c *chunkWriter) lastChecksum() uint64 {
	return binary.LittleEndian.Uint64(c.out[len(c.out)-checksumBytes:])
}

// section writes a whole section in one call.
func (c *chunkWriter) section(k kind, compressFrom int, content []byte) {
	c.begin(k, compressFrom)
	c.write(content)
	c.end()
}

func (c *chunkWriter) begin(k kind, compressFrom int) {
	c.kind, c.compressFrom, c.size = k, compressFrom, 0
}

func (c *chunkWriter) write(b []byte) {
	c.size += int64(len(b))
	if c.size > maxSectionBytes && c.err == nil {
		c.err = fault.New(fault.Limit, "a trace cannot hold more than %d GiB of scene or of state", maxSectionBytes>>30)
	}
	for len(b) > maxChunkBytes-len(c.content) {
		free := maxChunkBytes - len(c.content)
		c.content = append(c.content, b[:free]...)
		b = b[free:]
		c.finishChunk(flagMore)
		c.flush()
	}
	c.content = append(c.content, b...)
}

func (c *chunkWriter) writeVarint(n int) {
	var b [binary.MaxVarintLen64]byte
	c.write(appendVarint(b[:0], n))
}

func (c *chunkWriter) end() { c.finishChunk(0) }

// finishChunk turns the buffered content into a chunk. Its checksum also covers the previous
// checksum, so a chunk is valid only at its own position in its own trace.
func (c *chunkWriter) finishChunk(flags int) {
	stored := c.content
	if len(stored) >= c.compressFrom && c.err == nil {
		c.compress()
		if c.err == nil && len(c.compressed) < len(stored) {
			stored = c.compressed
			flags |= flagCompressed
		}
	}
	from := len(c.out) - checksumBytes
	c.out = appendVarint(append(c.out, byte(c.kind)), len(stored)<<flagBits|flags)
	if flags&flagCompressed != 0 {
		c.out = appendVarint(c.out, len(c.content))
	}
	c.out = append(c.out, stored...)
	c.out = binary.LittleEndian.AppendUint64(c.out, xxh3.Hash(c.out[from:]))
	c.content = c.content[:0]
}

// compress compresses c.content into c.compressed. If the ratio would exceed maxExpansion, it pads
// the result with a skippable zstd frame.
func (c *chunkWriter) compress() {
	if c.encoder == nil {
		c.encoder, c.err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(zstdWindow), zstd.WithLowerEncoderMem(true), zstd.WithEncoderCRC(false))
		if c.err != nil {
			return
		}
	}
	c.compressed = c.encoder.EncodeAll(c.content, c.compressed[:0])
	if short := (len(c.content)+maxExpansion-1)/maxExpansion - len(c.compressed); short > 0 {
		const skippableFrame = 0x184D2A50
		c.compressed = binary.LittleEndian.AppendUint32(c.compressed, skippableFrame)
		c.compressed = binary.LittleEndian.AppendUint32(c.compressed, uint32(short))
		c.compressed = append(c.compressed, make([]byte, short)...)
	}
}

// flush writes the finished chunks to w in one call.
func (c *chunkWriter) flush() {
	if len(c.out) > checksumBytes {
		c.send(c.out[checksumBytes:])
		c.out = append(c.out[:0], c.out[len(c.out)-checksumBytes:]...)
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
