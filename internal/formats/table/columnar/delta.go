package columnar

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// deltaCheckingReader checks delta-encoded pages before the library decodes them. The
// library allocates whatever their block sizes and shared prefixes call for. A failed
// check panics, as does reading past a damaged page, and recoverAsFault reports both.
type deltaCheckingReader struct {
	file.PageReader
	leaf *schema.Column
}

func (d deltaCheckingReader) Next() bool {
	if !d.PageReader.Next() {
		return false
	}
	page := d.Page()
	switch parquet.Encoding(page.Encoding()) {
	case parquet.Encodings.DeltaBinaryPacked, parquet.Encodings.DeltaLengthByteArray:
		d.values(page).header()
	case parquet.Encodings.DeltaByteArray:
		values := d.values(page)
		if values.sum(uint64(page.NumValues())) > column.MaxBytes {
			panic(tooMuchText())
		}
		values.header() // of the suffixes' lengths
	}
	return true
}

// values returns what follows a page's levels.
func (d deltaCheckingReader) values(page file.Page) *deltaDecoder {
	rest := deltaDecoder(page.Data())
	skip := func(highest int16, encoding parquet.Encoding) {
		switch {
		case highest == 0:
		case encoding == parquet.Encodings.RLE:
			rest = rest[4+uint32At(rest, 0):]
		default:
			rest = rest[(int(page.NumValues())*bits.Len16(uint16(highest))+7)/8:]
		}
	}
	switch page := page.(type) {
	case *file.DataPageV1:
		skip(d.leaf.MaxRepetitionLevel(), page.RepetitionLevelEncoding())
		skip(d.leaf.MaxDefinitionLevel(), page.DefinitionLevelEncoding())
	case *file.DataPageV2:
		rest = rest[page.RepetitionLevelByteLen()+page.DefinitionLevelByteLen():]
	}
	return &rest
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

// sum decodes a sequence of lengths and returns their sum. It panics if there are more
// than most of them.
func (d *deltaDecoder) sum(most uint64) (sum int64) {
	block, parts, left, length := d.header(), d.unsigned(), d.unsigned(), d.signed()
	if left == 0 {
		return 0
	}
	if left > most || parts == 0 || parts > block {
		panic(errors.New("a page's deltas do not fit its header"))
	}
	for sum, left = int64(uint32(length)), left-1; left > 0; {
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
				sum += int64(uint32(length))
			}
			left -= count
		}
	}
	return sum
}
