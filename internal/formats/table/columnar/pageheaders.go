package columnar

import (
	"context"
	"errors"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// The values of PageType in parquet.thrift. A reader skips any other kind of page.
const (
	dataPageV1     = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

// pageHeader holds the fields of parquet.thrift's PageHeader, and those of the header for its kind.
type pageHeader struct {
	kind                                       int32
	uncompressedSize, compressedSize, checksum int32
	hasChecksum                                bool
	values, encoding                           int32

	definitionEncoding, repetitionEncoding int32 // of a version 1 page

	// These are of a version 2 page, which never compresses its levels.
	nulls, rows                      int32
	definitionBytes, repetitionBytes int32
	uncompressed                     bool // it says that its values are not compressed either

	body int64 // where its content starts in the file
}

func (h *pageHeader) isData() bool { return h.kind == dataPageV1 || h.kind == dataPageV2 }

// check checks the header's sizes against the values that its chunk has left, and the file's size.
func (h *pageHeader) check(valuesLeft int, fileSize int64) error {
	levelBytes := int64(h.definitionBytes) + int64(h.repetitionBytes)
	switch {
	case min(h.compressedSize, h.uncompressedSize, h.values, h.definitionBytes, h.repetitionBytes) < 0:
		return errors.New("a page has a negative size")
	case h.isData() && int(h.values) > valuesLeft:
		return errors.New("a page has more values than the footer says")
	case h.kind == dictionaryPage && h.values/8 > h.uncompressedSize:
		return errors.New("a dictionary counts more values than it holds")
	case max(h.compressedSize, h.uncompressedSize) > column.MaxPageBytes:
		return column.Exceeded("bytes in a Parquet page", column.MaxPageBytes).Hintf("write the file with smaller pages or row groups")
	case levelBytes > int64(min(h.compressedSize, h.uncompressedSize)):
		return errors.New("a page is shorter than its levels")
	case h.body+int64(h.compressedSize) > fileSize:
		return errors.New("a page runs past the end of the file")
	}
	return nil
}

func readPageHeader(protocol thrift.TProtocol) (h pageHeader, err error) {
	const checksum, data, dictionary, dataV2 = 4, 5, 7, 8 // of PageHeader
	const isCompressed = 7                                // of DataPageHeaderV2
	ctx := context.Background()
	// read reads or skips one field of a struct whose 32-bit fields, from 1 on, are listed.
	read := func(id int16, typ thrift.TType, fields ...*int32) (err error) {
		if typ != thrift.I32 || id < 1 || int(id) > len(fields) {
			return protocol.Skip(ctx, typ)
		}
		*fields[id-1], err = protocol.ReadI32(ctx)
		return err
	}
	readV1 := func(id int16, typ thrift.TType) error {
		return read(id, typ, &h.values, &h.encoding, &h.definitionEncoding, &h.repetitionEncoding)
	}
	readV2 := func(id int16, typ thrift.TType) error {
		if id == isCompressed && typ == thrift.BOOL {
			compressed, err := protocol.ReadBool(ctx)
			h.uncompressed = !compressed
			return err
		}
		return read(id, typ, &h.values, &h.nulls, &h.rows, &h.encoding, &h.definitionBytes, &h.repetitionBytes)
	}
	err = eachField(protocol, func(id int16, typ thrift.TType) error {
		switch {
		case typ == thrift.STRUCT && (id == data || id == dictionary): // both start with the count and the encoding
			return eachField(protocol, readV1)
		case typ == thrift.STRUCT && id == dataV2:
			return eachField(protocol, readV2)
		case id == checksum:
			h.hasChecksum = true
		}
		return read(id, typ, &h.kind, &h.uncompressedSize, &h.compressedSize, &h.checksum)
	})
	if err == nil && h == (pageHeader{}) { // as a run of zeros reads
		err = errors.New("a page has no header")
	}
	return h, err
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
