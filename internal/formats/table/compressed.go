package table

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// The magic bytes of each kind of compressed file.
const (
	gzipMagic  = "\x1f\x8b"
	zstdMagic  = "\x28\xb5\x2f\xfd"
	bzip2Magic = "1AY&SY" // after BZh and a digit
)

// newDecompressor returns a reader that decompresses gzip, bzip2 or Zstandard data. It
// returns nil for other data.
func newDecompressor(data io.Reader) (io.ReadCloser, error) {
	r := bufio.NewReader(data)
	head, _ := r.Peek(4 + len(bzip2Magic)) // a shorter file is none of them
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return gzip.NewReader(r)
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte(bzip2Magic)):
		return io.NopCloser(bzip2.NewReader(r)), nil
	case bytes.HasPrefix(head, []byte(zstdMagic)):
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, nil
}

// decompressedSize measures compressed data without keeping it, and stops one byte past
// the limit of a file. It returns −1 for data that is not compressed.
func decompressedSize(data io.Reader) (int64, error) {
	r, err := newDecompressor(data)
	if r == nil || err != nil {
		return -1, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, column.MaxBytes+1))
	return size, errors.Join(err, r.Close())
}

// decompress decompresses data, or returns it as it is if it is not compressed. It
// measures first, so that no memory is allocated for data past the limit.
func decompress(data []byte) ([]byte, error) {
	size, err := decompressedSize(bytes.NewReader(data))
	if size < 0 || err != nil {
		return data, err
	}
	r, err := newDecompressor(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return readAll(r, size)
}
