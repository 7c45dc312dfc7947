package columnar

import (
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// parquetFile reads columns from their pages and levels, and not through the
// library's Arrow layer, which copies more and misplaces the rows that follow
// a null in a fixed-size list. Nothing of a column is interpreted until it is read.
type parquetFile struct {
	data      *io.SectionReader
	footer    *metadata.FileMetaData // only its Thrift fields are set
	rows      int
	columns   []subtree
	leaves    int                       // how many primitive columns there are, at every depth
	durations map[string]arrow.TimeUnit // Parquet stores these as bare integers
	refused   refusals                  // such as 128-bit integers, which it stores as bare bytes
	buffers   sync.Pool                 // for the library's column readers
}

// footerGrowth is about how many times its size a footer takes once decoded.
const footerGrowth = 8

// Parquet opens a Parquet file, reading only its footer.
func Parquet(data *io.SectionReader) (source *column.Source, err error) {
	defer recoverAsFault("Parquet", &err)
	footer, err := readFooter(data)
	if err != nil {
		return nil, err
	}
	p := &parquetFile{data: data, durations: map[string]arrow.TimeUnit{}, refused: refusals{}}
	p.buffers.New = func() any { return memory.NewResizableBuffer(memory.DefaultAllocator) }
	p.footer, err = decodeFooter(footer)
	if err != nil {
		return nil, err
	}
	if err := p.splitSchema(); err != nil {
		return nil, err
	}
	if err := p.countRows(); err != nil {
		return nil, err
	}
	source = &column.Source{Format: "Parquet", Rows: p.rows, MemoryBytes: footerGrowth * int64(len(footer)), Read: p.read}
	for _, tree := range p.columns {
		source.Names = append(source.Names, p.footer.FileMetaData.Schema[tree.from].Name)
	}
	own := map[string]string{}
	for _, entry := range p.footer.GetKeyValueMetadata() {
		own[entry.GetKey()] = entry.GetValue()
	}
	source.Meta, err = p.readArrowSchema(own["ARROW:schema"])
	if err != nil { // it only adds to the file's own schema, and other readers do without it
		source.Meta = map[string]string{}
		clear(p.durations)
		clear(p.refused)
	}
	maps.Copy(source.Meta, own)
	addRangeIndex(source)
	return source, nil
}

// readArrowSchema finds the durations and the 128-bit integers in the Arrow schema that most writers embed,
// and returns its metadata. The library is not asked, since it refuses any type that it does not know.
func (p *parquetFile) readArrowSchema(encoded string) (meta map[string]string, err error) {
	defer recoverAsFault("Parquet", &err)
	meta = map[string]string{}
	if encoded == "" {
		return meta, nil
	}
	message, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return nil, err
	}
	header, _ := splitMessage(message)
	schema := follow(header, 0).table(messageHeader)
	walkSchema(schema, p.refused) // the library never sees it, so it may be of any depth
	text := string(header)        // so that entries which share their bytes share their memory
	stringAt := func(t flatTable, slot int) string {
		start, n := t.vector(slot, 1)
		return text[start : start+n]
	}
	for field := range schema.tables(schemaFields) {
		if field.typeKind() != durationType {
			continue
		}
		unit := arrow.Millisecond // the default, which a writer leaves out
		if at := field.table(fieldType).slot(0); at != 0 {
			unit = arrow.TimeUnit(header[at])
		}
		p.durations[stringAt(field, fieldName)] = unit
	}
	for entry := range schema.tables(schemaMetadata) {
		meta[stringAt(entry, entryKey)] = stringAt(entry, entryValue)
	}
	return meta, nil
}

func (p *parquetFile) read(index int) (chunks []*column.Column, err error) {
	defer recoverAsFault("Parquet", &err)
	reader, err := p.openColumn(p.columns[index])
	if err != nil {
		return nil, err
	}
	node := reader.schema.Root().Field(0)
	if err := p.refused[node.Name()]; err != nil {
		return nil, err
	}
	c, _, err := reader.field(node, position{})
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
