package columnar

import (
	"bufio"
	"context"
	"errors"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/table/column"
)

// checkPages walks the pages of a column chunk before any is decoded. They must
// hold as many values as the footer says, and match their CRCs, which the
// library ignores.
func checkPages(data *io.SectionReader, chunk *metadata.ColumnChunkMetaData) error {
	at := chunk.DataPageOffset()
	if dictionary := chunk.DictionaryPageOffset(); chunk.HasDictionaryPage() && dictionary > 0 {
		at = min(at, dictionary)
	}
	page := bufio.NewReader(nil)
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: page}, nil)
	for left := chunk.NumValues(); left != 0; {
		rest := io.NewSectionReader(data, at, data.Size()-at)
		page.Reset(rest)
		header, err := readPageHeader(protocol)
		if err != nil {
			return errors.Join(errors.New("a column has fewer pages than the footer says"), err)
		}
		if left -= int64(header.values); left < 0 || header.values < 0 || header.size < 0 {
			return errors.New("a page has more values than the footer says")
		}
		if max(header.size, header.unpacked) > column.MaxPageBytes {
			return column.Exceeded("bytes in a Parquet page", column.MaxPageBytes).Hintf("write the file with smaller pages or row groups")
		}
		read, _ := rest.Seek(0, io.SeekCurrent) // cannot fail
		at += read - int64(page.Buffered()) + int64(header.size)
		if !header.hasChecksum {
			continue
		}
		sum := crc32.NewIEEE()
		if _, err := io.CopyN(sum, page, int64(header.size)); err != nil {
			return err
		}
		if sum.Sum32() != uint32(header.checksum) {
			return errors.New("a page does not match its checksum")
		}
	}
	return nil
}

type pageHeader struct {
	unpacked, size, checksum int32
	values                   int32 // 0 for a dictionary
	hasChecksum              bool
}

func readPageHeader(protocol thrift.TProtocol) (header pageHeader, err error) {
	const unpacked, size, checksum, data, dataV2 = 2, 3, 4, 5, 8 // of PageHeader, in parquet.thrift
	const values = 1                                             // of either kind of data page
	ctx := context.Background()
	err = eachField(protocol, func(id int16, typ thrift.TType) (err error) {
		switch {
		case typ == thrift.I32 && id == unpacked:
			header.unpacked, err = protocol.ReadI32(ctx)
		case typ == thrift.I32 && id == size:
			header.size, err = protocol.ReadI32(ctx)
		case typ == thrift.I32 && id == checksum:
			header.hasChecksum = true
			header.checksum, err = protocol.ReadI32(ctx)
		case typ == thrift.STRUCT && (id == data || id == dataV2):
			header.values, err = numberIn(protocol, values)
		default:
			err = protocol.Skip(ctx, typ)
		}
		return err
	})
	return header, err
}

// eachField reads a Thrift struct. Its caller reads or skips each field's value.
func eachField(protocol thrift.TProtocol, read func(id int16, typ thrift.TType) error) error {
	ctx := context.Background()
	_, err := protocol.ReadStructBegin(ctx)
	for err == nil {
		var typ thrift.TType
		var id int16
		if _, typ, id, err = protocol.ReadFieldBegin(ctx); err != nil {
			break
		}
		if typ == thrift.STOP {
			return protocol.ReadStructEnd(ctx)
		}
		err = read(id, typ)
	}
	return err
}

// numberIn reads a Thrift struct for the sake of one 32-bit field, which is 0 if absent.
func numberIn(protocol thrift.TProtocol, field int16) (n int32, err error) {
	err = eachField(protocol, func(id int16, typ thrift.TType) (err error) {
		if id == field && typ == thrift.I32 {
			n, err = protocol.ReadI32(context.Background())
			return err
		}
		return protocol.Skip(context.Background(), typ)
	})
	return n, err
}
