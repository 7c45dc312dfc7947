package columnar

import (
	"encoding/binary"
	"errors"

	"github.com/pierrec/lz4/v4"
)

// decompressOldLZ4 fills out from a page in Parquet's deprecated LZ4 codec, which the library lacks.
// Spark frames the blocks as Hadoop does, and fastparquet writes one bare block.
func decompressOldLZ4(out, packed []byte) error {
	if !decompressHadoop(out, packed) && !decompressBlock(out, packed) {
		return errors.New("a page is not valid LZ4")
	}
	return nil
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
