package columnar

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// chunkPages hands a chunk's pages to the library's decoders. The library's own page reader ignores
// checksums, lacks the old LZ4 codec, and fails on a page that has no values to decompress.
type chunkPages struct {
	file.PageReader // nil; it stands for the methods that reading from start to end does not call

	data *io.SectionReader
	leaf *schema.Column
	chunk
	page           file.Page
	err            error
	stored, buffer []byte // reused: a page as the file has it, and a data page once decompressed
}

func (r *chunkPages) Page() file.Page { return r.page }
func (r *chunkPages) Err() error      { return r.err }
func (r *chunkPages) Close() error    { return nil }

// GetDictionaryPage is called only if a page needs a dictionary that has not come before it.
func (r *chunkPages) GetDictionaryPage() (*file.DictionaryPage, error) {
	return nil, errors.New("a column lacks its dictionary")
}

func (r *chunkPages) Next() bool {
	if len(r.pages) == 0 {
		return false
	}
	r.page, r.err = r.read(r.pages[0])
	r.pages = r.pages[1:]
	return r.err == nil
}

func (r *chunkPages) read(h pageHeader) (file.Page, error) {
	content, err := r.content(h)
	if err != nil {
		return nil, err
	}
	buffer, encoding := memory.NewBufferBytes(content), parquet.Encoding(h.encoding)
	if h.kind == dictionaryPage {
		r.buffer = nil // a dictionary of texts keeps pointing into it
		if r.leaf.PhysicalType() == parquet.Types.Boolean {
			return nil, cannotRead("it has a dictionary of booleans")
		}
		return file.NewDictionaryPage(buffer, h.values, encoding), nil
	}
	values := r.skipLevels(h, content)
	switch {
	case len(values) == 0: // every value is null, and the other decoders expect a header
		encoding = parquet.Encodings.Plain
	case encoding < 0 || encoding > parquet.Encodings.ALP:
		return nil, cannotRead(fmt.Sprintf("it has Parquet's encoding %d, which lsd does not know", h.encoding))
	default:
		checkDeltas(encoding, values, h.values)
	}
	if encoding == parquet.Encodings.DeltaByteArray && r.leaf.PhysicalType() == parquet.Types.FixedLenByteArray {
		levels := slices.Clip(content[:len(content)-len(values)])
		buffer, encoding = memory.NewBufferBytes(appendFixedDeltas(levels, values, h.values, r.leaf.TypeLength())), parquet.Encodings.Plain
	}
	if h.kind == dataPageV2 {
		return file.NewDataPageV2(buffer, h.values, h.nulls, h.rows, encoding, h.definitionBytes, h.repetitionBytes, h.uncompressedSize, false), nil
	}
	return file.NewDataPageV1(buffer, h.values, encoding, parquet.Encoding(h.definitionEncoding), parquet.Encoding(h.repetitionEncoding), h.uncompressedSize), nil
}

// content reads a page, verifies its checksum and decompresses it into r.buffer.
func (r *chunkPages) content(h pageHeader) ([]byte, error) {
	r.stored = resized(r.stored, h.compressedSize)
	if _, err := r.data.ReadAt(r.stored, h.body); err != nil {
		return nil, err
	}
	if h.hasChecksum && crc32.ChecksumIEEE(r.stored) != uint32(h.checksum) {
		return nil, errors.New("a page does not match its checksum")
	}
	// Arrow before version 2 called its compressed pages uncompressed, so the sizes must agree too.
	if r.codec == compress.Codecs.Uncompressed || h.uncompressed && h.compressedSize == h.uncompressedSize {
		r.stored, r.buffer = r.buffer, r.stored
		return slices.Clip(r.buffer), nil
	}
	r.buffer = resized(r.buffer, h.uncompressedSize)
	levels := copy(r.buffer, r.stored[:h.definitionBytes+h.repetitionBytes])
	return slices.Clip(r.buffer), decompress(r.codec, r.buffer[levels:], r.stored[levels:])
}

func resized(buffer []byte, size int32) []byte { return slices.Grow(buffer[:0], int(size))[:size] }

// decompress fills out exactly.
func decompress(codec compress.Compression, out, packed []byte) error {
	if len(out) == 0 {
		return nil
	}
	if codec == compress.Codecs.Lz4 {
		return decompressOldLZ4(out, packed)
	}
	decoder, err := compress.GetCodec(codec)
	if err != nil {
		return cannotRead(fmt.Sprintf("it is compressed with %s, which lsd does not have", codec)).Hintf("write the file with Snappy or Zstandard")
	}
	decoded, err := compress.Decode(decoder, out, packed)
	if err != nil {
		return err
	}
	if len(decoded) != len(out) {
		return errors.New("a page is not as long as its header says")
	}
	if &decoded[0] != &out[0] { // a codec may choose to allocate
		copy(out, decoded)
	}
	return nil
}

// skipLevels returns what follows a data page's levels.
func (r *chunkPages) skipLevels(h pageHeader, content []byte) []byte {
	if h.kind == dataPageV2 {
		return content[h.repetitionBytes+h.definitionBytes:]
	}
	skip := func(highest int16, encoding int32) {
		switch {
		case highest == 0:
		case parquet.Encoding(encoding) == parquet.Encodings.RLE:
			content = content[4+uint32At(content, 0):]
		default:
			content = content[(int(h.values)*bits.Len16(uint16(highest))+7)/8:]
		}
	}
	skip(r.leaf.MaxRepetitionLevel(), h.repetitionEncoding)
	skip(r.leaf.MaxDefinitionLevel(), h.definitionEncoding)
	return content
}
