package columnar

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// checkPages checks a chunk's page headers before any page is decoded. It also verifies
// the CRCs, which the library ignores.
func checkPages(data *io.SectionReader, chunk *metadata.ColumnChunkMetaData) error {
	return eachPage(data, chunk, func(header pageHeader, body io.Reader) error {
		if !header.hasChecksum {
			return nil
		}
		sum := crc32.NewIEEE()
		if _, err := io.CopyN(sum, body, int64(header.compressedSize)); err != nil {
			return err
		}
		if sum.Sum32() != uint32(header.checksum) {
			return errors.New("a page does not match its checksum")
		}
		return nil
	})
}

// eachPage walks the pages of a column chunk, which must hold as many values as the footer says.
func eachPage(data *io.SectionReader, chunk *metadata.ColumnChunkMetaData, visit func(header pageHeader, body io.Reader) error) error {
	at := chunk.DataPageOffset()
	if dictionary := chunk.DictionaryPageOffset(); chunk.HasDictionaryPage() && dictionary > 0 {
		at = min(at, dictionary)
	}
	page := bufio.NewReader(nil)
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: page}, nil)
	for left := chunk.NumValues(); left != 0; {
		rest := io.NewSectionReader(data, at, data.Size()-at)
		page.Reset(rest)
		header, err := readPageHeader(protocol, func() int64 {
			read, _ := rest.Seek(0, io.SeekCurrent) // cannot fail
			return read - int64(page.Buffered())
		})
		if err != nil {
			return fmt.Errorf("a column has fewer pages than the footer says: %w", err)
		}
		left -= int64(header.values)
		if left < 0 || header.values < 0 || header.compressedSize < 0 {
			return errors.New("a page has more values than the footer says")
		}
		if max(header.compressedSize, header.uncompressedSize) > column.MaxPageBytes {
			return column.Exceeded("bytes in a Parquet page", column.MaxPageBytes).Hintf("write the file with smaller pages or row groups")
		}
		if header.rawBytes < 0 || header.rawBytes > min(header.compressedSize, header.uncompressedSize) {
			return errors.New("a page is shorter than its levels")
		}
		header.offset = at
		at = at + header.length + int64(header.compressedSize)
		if err := visit(header, page); err != nil {
			return err
		}
	}
	return nil
}

type pageHeader struct {
	uncompressedSize, compressedSize, checksum int32
	values                                     int32 // 0 for a dictionary
	rawBytes                                   int32 // how much of the body is not compressed
	hasChecksum                                bool

	offset                   int64 // in the file
	sizeFrom, sizeTo, length int64 // the byte range of compressedSize within the header, and the header's length
}

func readPageHeader(protocol thrift.TProtocol, offset func() int64) (header pageHeader, err error) {
	const unpacked, size, checksum, data, dataV2 = 2, 3, 4, 5, 8 // of PageHeader, in parquet.thrift
	const values = 1                                             // of DataPageHeader
	ctx := context.Background()
	err = eachField(protocol, func(id int16, typ thrift.TType) (err error) {
		switch {
		case typ == thrift.I32 && id == unpacked:
			header.uncompressedSize, err = protocol.ReadI32(ctx)
		case typ == thrift.I32 && id == size:
			header.sizeFrom = offset()
			header.compressedSize, err = protocol.ReadI32(ctx)
			header.sizeTo = offset()
		case typ == thrift.I32 && id == checksum:
			header.hasChecksum = true
			header.checksum, err = protocol.ReadI32(ctx)
		case typ == thrift.STRUCT && id == data:
			header.values, err = readInt32Field(protocol, values)
		case typ == thrift.STRUCT && id == dataV2:
			err = header.readV2(protocol)
		default:
			err = protocol.Skip(ctx, typ)
		}
		return err
	})
	header.length = offset()
	return header, err
}

func (h *pageHeader) readV2(protocol thrift.TProtocol) error {
	const values, definitions, repetitions, compressed = 1, 5, 6, 7 // of DataPageHeaderV2
	ctx := context.Background()
	return eachField(protocol, func(id int16, typ thrift.TType) (err error) {
		switch {
		case typ == thrift.I32 && id == values:
			h.values, err = protocol.ReadI32(ctx)
		case typ == thrift.I32 && (id == definitions || id == repetitions):
			var size int32
			size, err = protocol.ReadI32(ctx)
			h.rawBytes += size
		case typ == thrift.BOOL && id == compressed:
			var is bool
			is, err = protocol.ReadBool(ctx)
			if !is {
				h.rawBytes = h.compressedSize
			}
		default:
			err = protocol.Skip(ctx, typ)
		}
		return err
	})
}

// eachField reads a Thrift struct. Its caller reads or skips each field's value.
func eachField(protocol thrift.TProtocol, read func(id int16, typ thrift.TType) error) error {
	ctx := context.Background()
	_, err := protocol.ReadStructBegin(ctx)
	for err == nil {
		var typ thrift.TType
		var id int16
		_, typ, id, err = protocol.ReadFieldBegin(ctx)
		if err != nil {
			break
		}
		if typ == thrift.STOP {
			return protocol.ReadStructEnd(ctx)
		}
		err = read(id, typ)
	}
	return err
}

// readInt32Field reads a Thrift struct and returns one of its 32-bit fields, or 0 if that is absent.
func readInt32Field(protocol thrift.TProtocol, field int16) (n int32, err error) {
	err = eachField(protocol, func(id int16, typ thrift.TType) (err error) {
		if id == field && typ == thrift.I32 {
			n, err = protocol.ReadI32(context.Background())
			return err
		}
		return protocol.Skip(context.Background(), typ)
	})
	return n, err
}
