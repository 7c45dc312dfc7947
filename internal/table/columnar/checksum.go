package columnar

import (
	"bufio"
	"context"
	"errors"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
)

// verifyChecksums checks the pages of a column chunk against their CRCs, which
// the library ignores. A writer gives every page one or none.
func verifyChecksums(data *io.SectionReader, chunk *metadata.ColumnChunkMetaData) error {
	start := chunk.DataPageOffset()
	if dictionary := chunk.DictionaryPageOffset(); chunk.HasDictionaryPage() && dictionary > 0 {
		start = min(start, dictionary)
	}
	if chunk.NumValues() == 0 {
		return nil
	}
	pages := bufio.NewReader(io.NewSectionReader(data, start, chunk.TotalCompressedSize()))
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: pages}, nil)
	for {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		header, err := readPageHeader(protocol)
		if err != nil || !header.hasChecksum {
			return err
		}
		sum := crc32.NewIEEE()
		if _, err := io.CopyN(sum, pages, int64(header.size)); err != nil {
			return err
		}
		if sum.Sum32() != uint32(header.checksum) {
			return errors.New("a page does not match its checksum")
		}
	}
}

type pageHeader struct {
	size, checksum int32
	hasChecksum    bool
}

func readPageHeader(protocol thrift.TProtocol) (header pageHeader, err error) {
	const sizeField, checksumField = 3, 4 // of PageHeader, in parquet.thrift
	ctx := context.Background()
	if _, err := protocol.ReadStructBegin(ctx); err != nil {
		return header, err
	}
	for {
		_, typ, id, err := protocol.ReadFieldBegin(ctx)
		switch {
		case err != nil:
		case typ == thrift.STOP:
			return header, protocol.ReadStructEnd(ctx)
		case typ == thrift.I32 && id == sizeField:
			header.size, err = protocol.ReadI32(ctx)
		case typ == thrift.I32 && id == checksumField:
			header.hasChecksum = true
			header.checksum, err = protocol.ReadI32(ctx)
		default:
			err = protocol.Skip(ctx, typ)
		}
		if err != nil {
			return header, err
		}
	}
}
