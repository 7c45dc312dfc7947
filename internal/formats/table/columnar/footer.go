package columnar

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// readFooter returns the bytes of a Parquet file's metadata.
func readFooter(data *io.SectionReader) ([]byte, error) {
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], max(0, data.Size()-int64(len(tail)))); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	start := data.Size() - int64(len(tail)) - size
	if string(tail[4:]) != "PAR1" || start < 0 {
		return nil, errors.New("it has no footer")
	}
	if size > column.MaxFooterBytes {
		return nil, column.Exceeded("bytes in a Parquet footer", column.MaxFooterBytes).Hintf("write the file with fewer, larger row groups")
	}
	footer := make([]byte, size)
	_, err := data.ReadAt(footer, start)
	return footer, err
}

// decodeFooter decodes a file's metadata, but does not build its schema. The library's own reader
// would, and so would refuse the whole file for one column of a type that it does not know.
func decodeFooter(footer []byte) (*metadata.FileMetaData, error) {
	open := func() thrift.TProtocol {
		return thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(footer)}, nil)
	}
	if err := checkFieldCount(open()); err != nil {
		return nil, err
	}
	decoded := new(metadata.FileMetaData)
	allocate(&decoded.FileMetaData)
	return decoded, decoded.Read(context.Background(), open())
}

// allocate is new for a type that cannot be named, because it is internal to the library.
func allocate[T any](pointer **T) { *pointer = new(T) }

// checkFieldCount checks the length of the schema before the library allocates by it.
func checkFieldCount(protocol thrift.TProtocol) error {
	const schemaField = 2 // of FileMetaData, in parquet.thrift
	ctx := context.Background()
	return eachField(protocol, func(id int16, typ thrift.TType) error {
		if id != schemaField || typ != thrift.LIST {
			return protocol.Skip(ctx, typ)
		}
		element, count, err := protocol.ReadListBegin(ctx)
		if count > column.MaxFields {
			return column.Exceeded("fields in a schema", column.MaxFields)
		}
		for ; count > 0 && err == nil; count-- {
			err = protocol.Skip(ctx, element)
		}
		return err
	})
}

// countRows sets p.rows from the row groups. The footer has a total too, but some writers get it
// wrong, and other readers ignore it.
func (p *parquetFile) countRows() error {
	if p.leaves == 0 {
		return nil
	}
	for _, group := range p.footer.RowGroups {
		rows := group.NumRows
		switch {
		case rows < 0:
			return errors.New("a row group has a negative length")
		case rows > int64(column.MaxRows-p.rows):
			return column.Exceeded("rows", column.MaxRows)
		case rows > 0 && len(group.Columns) != p.leaves:
			return errors.New("a row group lacks its columns")
		}
		p.rows += int(rows)
	}
	if int64(p.rows) <= p.data.Size() {
		return nil
	}
	// Callers allocate by the count, and more rows than bytes is suspect. So check one column's pages.
	_, _, err := p.chunks(0)
	for leaf := 1; leaf < p.leaves && errors.Is(err, errors.ErrUnsupported); leaf++ {
		_, _, err = p.chunks(leaf)
	}
	return err
}
