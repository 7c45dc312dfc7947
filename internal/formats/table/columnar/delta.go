package columnar

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// checkDeltas checks the values of a delta-encoded page before the library decodes them. The
// library allocates whatever their block sizes and shared prefixes call for. A failed
// check panics, as does reading past a damaged page, and recoverAsFault reports both.
func checkDeltas(encoding parquet.Encoding, values deltaDecoder, count int32) {
	switch encoding {
	case parquet.Encodings.DeltaBinaryPacked, parquet.Encodings.DeltaLengthByteArray:
		values.header()
	case parquet.Encodings.DeltaByteArray:
		shared := int64(0)
		values.each(count, func(prefix int) { shared += int64(prefix) })
		if shared > column.MaxBytes {
			panic(tooMuchText())
		}
		values.header() // of the suffixes' lengths
	}
}

// appendFixedDeltas appends the plain form of fixed-length values in DELTA_BYTE_ARRAY, a
// combination that Spark writes and the library lacks. checkDeltas has accepted them.
func appendFixedDeltas(plain []byte, values deltaDecoder, count int32, width int) []byte {
	var prefixes []int
	values.each(count, func(prefix int) { prefixes = append(prefixes, prefix) })
	values.each(count, func(int) {}) // the suffixes' lengths follow from the width
	var previous []byte
	for _, prefix := range prefixes {
		plain = append(plain, previous[:prefix]...)
		plain = append(plain, values.take(uint64(width-prefix))...)
		previous = slices.Clip(plain[len(plain)-width:])
	}
	return plain
}

// deltaDecoder holds the unread bytes of a DELTA_BINARY_PACKED sequence.
type deltaDecoder []byte

func (d *deltaDecoder) take(n uint64) (taken []byte) {
	taken, *d = (*d)[:n], (*d)[n:]
	return taken
}

func (d *deltaDecoder) unsigned() uint64 {
	v, n := binary.Uvarint(*d)
	d.take(uint64(n))
	return v
}

func (d *deltaDecoder) signed() int32 {
	v, n := binary.Varint(*d)
	d.take(uint64(n))
	return int32(v)
}

// header reads and checks the number of values per block.
func (d *deltaDecoder) header() uint64 {
	block := d.unsigned()
	if block > column.MaxDeltaBlock {
		panic(column.Exceeded("values in a block of a delta-encoded page", column.MaxDeltaBlock))
	}
	return block
}

// each decodes a sequence of lengths. It panics if there are more than most of them.
func (d *deltaDecoder) each(most int32, visit func(length int)) {
	block, parts, left, length := d.header(), d.unsigned(), d.unsigned(), d.signed()
	if left == 0 {
		return
	}
	if left > uint64(most) || parts == 0 || parts > block {
		panic(errors.New("a page's deltas do not fit its header"))
	}
	visit(int(uint32(length)))
	for left--; left > 0; {
		least := d.signed()
		for _, width := range d.take(parts) {
			if left == 0 {
				break
			}
			packed, count := d.take(block/parts*uint64(width)/8), min(left, block/parts)
			for i := range count {
				var word [8]byte
				at := i * uint64(width)
				copy(word[:], packed[at/8:])
				length += least + int32(binary.LittleEndian.Uint64(word[:])>>(at%8)&(1<<width-1))
				visit(int(uint32(length)))
			}
			left -= count
		}
	}
}
