package columnar

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// checkFooter checks the size and depth of a Parquet schema before the library reads it.
// The library allocates by the schema's counts and recurses to its depth, and Go cannot
// recover from running out of memory or stack.
func checkFooter(data *io.SectionReader) error {
	const schemaField = 2 // of FileMetaData, in parquet.thrift
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], max(0, data.Size()-int64(len(tail)))); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	start := data.Size() - int64(len(tail)) - size
	if string(tail[4:]) != "PAR1" || start < 0 {
		return errors.New("it has no footer")
	}
	if size > column.MaxFooterBytes {
		return column.Exceeded("bytes in a Parquet footer", column.MaxFooterBytes).Hintf("write the file with fewer, larger row groups")
	}
	footer := make([]byte, size)
	if _, err := data.ReadAt(footer, start); err != nil {
		return err
	}
	protocol := thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(footer)}, nil)
	return eachField(protocol, func(id int16, typ thrift.TType) error {
		if id == schemaField && typ == thrift.LIST {
			return checkElements(protocol)
		}
		return protocol.Skip(context.Background(), typ)
	})
}

// checkElements checks a schema, which is a tree written depth first.
func checkElements(protocol thrift.TProtocol) error {
	const childrenField = 5 // of SchemaElement
	_, count, err := protocol.ReadListBegin(context.Background())
	if err != nil {
		return err
	}
	if count > column.MaxFields {
		return column.Exceeded("fields in a schema", column.MaxFields)
	}
	var remaining []int32 // how many more children each open group has
	for left := count - 1; left >= 0; left-- {
		children, err := readInt32Field(protocol, childrenField)
		if err != nil {
			return err
		}
		if children < 0 || int(children) > left {
			return errors.New("its schema counts more fields than it holds")
		}
		if len(remaining) > 0 {
			remaining[len(remaining)-1]--
		}
		// A list takes two levels of a schema.
		remaining = append(remaining, children)
		if len(remaining) > 2*column.MaxDepth+2 {
			return column.Exceeded("levels of nesting", column.MaxDepth)
		}
		for len(remaining) > 0 && remaining[len(remaining)-1] == 0 {
			remaining = remaining[:len(remaining)-1]
		}
	}
	return protocol.ReadListEnd(context.Background())
}

// countRows sets p.rows, and checks the footer's row count against the row groups and their columns.
func (p *parquetFile) countRows() error {
	metadata := p.reader.MetaData()
	for _, group := range metadata.RowGroups {
		rows := group.NumRows
		if rows < 0 {
			return errors.New("a row group has a negative length")
		}
		if rows > int64(column.MaxRows-p.rows) {
			return column.Exceeded("rows", column.MaxRows)
		}
		p.rows += int(rows)
		if rows > 0 && (len(group.Columns) == 0 || len(group.Columns) != metadata.Schema.NumColumns()) {
			return errors.New("a row group lacks its columns")
		}
		for _, chunk := range group.Columns {
			if chunk.MetaData != nil && chunk.MetaData.NumValues < rows {
				return errors.New("a column is shorter than its row group")
			}
		}
	}
	if int64(p.rows) != p.reader.NumRows() {
		return errors.New("its row groups do not add up to its length")
	}
	if int64(p.rows) > p.data.Size() { // more rows than bytes is suspect, so check the pages too
		_, _, err := p.countValues(0)
		return err
	}
	return nil
}

// countValues returns how many values a leaf has, nulls included, in each row group and in all.
func (p *parquetFile) countValues(leaf int) (counts []int, total int, _ error) {
	for g := range p.reader.NumRowGroups() {
		chunk, err := p.reader.MetaData().RowGroup(g).ColumnChunk(leaf)
		if err != nil {
			return nil, 0, err
		}
		if chunk.NumValues() < 0 {
			return nil, 0, errors.New("a column has a negative length")
		}
		counts = append(counts, int(min(chunk.NumValues(), column.MaxValues+1)))
		total += counts[g]
		if err := column.CheckValues(int64(total)); err != nil {
			return nil, 0, err
		}
		if err := checkPages(p.data, chunk); err != nil {
			return nil, 0, err
		}
	}
	return counts, total, nil
}
