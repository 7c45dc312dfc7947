package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/pierrec/lz4/v4"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// lz4Pages reads a chunk in Parquet's deprecated LZ4 codec, which Spark and fastparquet
// write. The library lacks that codec, and registering one would affect the whole process.
// So the pages are decompressed here, and passed to it as uncompressed pages.
func (p *parquetFile) lz4Pages(chunk *metadata.ColumnChunkMetaData) (file.PageReader, error) {
	var plain []byte
	err := eachPage(p.data, chunk, func(header pageHeader, _ io.Reader) error {
		if len(plain)+int(header.uncompressedSize) > column.MaxBytes {
			return tooMuchDecompressed()
		}
		page, err := io.ReadAll(io.NewSectionReader(p.data, header.offset, header.length+int64(header.compressedSize)))
		if err != nil {
			return err
		}
		plain = binary.AppendVarint(append(plain, page[:header.sizeFrom]...), int64(header.uncompressedSize))
		packed := header.length + int64(header.rawBytes)
		plain = append(plain, page[header.sizeTo:packed]...)
		values := make([]byte, header.uncompressedSize-header.rawBytes)
		if !decompressHadoop(values, page[packed:]) && !decompressBlock(values, page[packed:]) {
			return errors.New("a page is not valid LZ4")
		}
		plain = append(plain, values...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	properties := parquet.NewReaderProperties(nil)
	properties.BufferedStreamEnabled = true
	stream, err := properties.GetStream(bytes.NewReader(plain), 0, int64(len(plain)))
	if err != nil {
		return nil, err
	}
	//nolint:staticcheck // the only way to decode pages that are not in the file; recoverAsFault catches its panics
	return file.NewPageReader(stream, chunk.NumValues(), compress.Codecs.Uncompressed, nil, nil)
}

// decompressBlock decompresses one raw LZ4 block, and reports whether it fills out exactly.
func decompressBlock(out, packed []byte) bool {
	n, err := lz4.UncompressBlock(packed, out)
	return err == nil && n == len(out)
}

// decompressHadoop decompresses LZ4 in Hadoop's framing, and reports whether it fills out
// exactly. Each unit has its decompressed size, and then blocks that each start with their
// compressed size.
func decompressHadoop(out, packed []byte) bool {
	size := func() int {
		if len(packed) < 4 {
			return -1
		}
		n := binary.BigEndian.Uint32(packed)
		packed = packed[4:]
		return int(n)
	}
	for len(packed) > 0 {
		left := size()
		if left < 0 || left > len(out) {
			return false
		}
		for left > 0 {
			block := size()
			if block < 0 || block > len(packed) {
				return false
			}
			n, err := lz4.UncompressBlock(packed[:block], out[:left])
			if err != nil {
				return false
			}
			out, packed, left = out[n:], packed[block:], left-n
		}
	}
	return len(out) == 0
}
