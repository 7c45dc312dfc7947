package columnar

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// parquetFile reads columns from their pages and levels, and not through the
// library's Arrow layer, which copies more and misplaces the rows that follow
// a null in a fixed-size list.
type parquetFile struct {
	data      *io.SectionReader
	reader    *file.Reader
	rows      int
	leaves    map[schema.Node]int
	durations map[string]arrow.TimeUnit // Parquet stores these as bare integers
	int128s   int128Columns
}

// footerGrowth is about how many times its size a footer takes once decoded.
const footerGrowth = 8

// Parquet opens a Parquet file, reading only its footer.
func Parquet(data *io.SectionReader) (source *column.Source, err error) {
	defer recoverAsFault("Parquet", &err)
	if err := checkFooter(data); err != nil {
		return nil, err
	}
	properties := parquet.NewReaderProperties(nil)
	properties.BufferedStreamEnabled = true
	// DuckDB writes a row group's values as one page.
	properties.MaxCompressedPageSize = min(data.Size(), column.MaxPageBytes)
	properties.MaxUncompressedPageSize = column.MaxPageBytes
	reader, err := file.NewParquetReader(data, file.WithReadProps(properties))
	if err != nil {
		return nil, err
	}
	p := &parquetFile{data: data, reader: reader, leaves: map[schema.Node]int{}}
	if err := p.countRows(); err != nil {
		return nil, err
	}
	metadata := reader.MetaData()
	metadata.WriterVersion() // parsed on first use, which must not be concurrent
	for i, leaf := range metadata.Schema.Columns() {
		p.leaves[leaf.SchemaNode()] = i
	}
	source = &column.Source{Format: "Parquet", Rows: p.rows, MemoryBytes: footerGrowth * int64(metadata.Size()), Meta: map[string]string{}, Read: p.read}
	for i := range metadata.Schema.Root().NumFields() {
		source.Names = append(source.Names, metadata.Schema.Root().Field(i).Name())
	}
	for _, entry := range metadata.KeyValueMetadata() {
		source.Meta[entry.GetKey()] = entry.GetValue()
	}
	if err := p.readArrowSchema(source.Meta); err != nil {
		return nil, err
	}
	addRangeIndex(source)
	return source, nil
}

// readArrowSchema takes the units of durations, and any further metadata, from
// the Arrow schema that most writers embed.
func (p *parquetFile) readArrowSchema(meta map[string]string) error {
	encoded := strings.TrimRight(meta["ARROW:schema"], "=")
	if encoded == "" {
		return nil
	}
	message, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	p.int128s = int128Columns{}
	(&ipcChecker{int128s: p.int128s}).checkMessage(message)
	reader, err := ipc.NewReader(bytes.NewReader(message), ipc.WithAllocator(new(limitedAllocator)))
	if err != nil {
		return err
	}
	p.durations = map[string]arrow.TimeUnit{}
	for _, field := range reader.Schema().Fields() {
		if typ, ok := field.Type.(*arrow.DurationType); ok {
			p.durations[field.Name] = typ.Unit
		}
	}
	for key, value := range reader.Schema().Metadata().ToMap() {
		if _, have := meta[key]; !have {
			meta[key] = value
		}
	}
	return nil
}

func (p *parquetFile) read(index int) (chunks []*column.Column, err error) {
	defer recoverAsFault("Parquet", &err)
	node := p.reader.MetaData().Schema.Root().Field(index)
	if err := p.int128s.refuse(node.Name()); err != nil {
		return nil, err
	}
	c, _, err := p.field(node, position{})
	if err != nil {
		return nil, err
	}
	if c.Len != p.rows {
		return nil, errors.New("a column and the file differ in length")
	}
	if unit, ok := p.durations[node.Name()]; ok && c.Kind == column.Int {
		c.Kind, c.Digits = column.Duration, digitsOf(unit)
	}
	return []*column.Column{c}, nil
}
