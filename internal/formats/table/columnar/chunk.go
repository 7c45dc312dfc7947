package columnar

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// chunk is the pages of one leaf column in one row group.
type chunk struct {
	codec  compress.Compression
	values int          // nulls included
	pages  []pageHeader // its dictionary, and the data pages that are not empty
}

// chunks returns a leaf's chunks and their total of values. It checks every page's header, so that the
// caller can allocate by the total.
func (p *parquetFile) chunks(leaf int) (all []chunk, total int, _ error) {
	for _, group := range p.footer.RowGroups {
		if group.NumRows == 0 {
			continue
		}
		stored := group.Columns[leaf]
		meta := stored.MetaData
		switch {
		case stored.IsSetCryptoMetadata():
			return nil, 0, cannotRead("it is encrypted").Hintf("decrypt the file with the tool that wrote it")
		case stored.GetFilePath() != "":
			return nil, 0, cannotRead("its values are in another file").Hintf("name the folder that holds the part files")
		case meta == nil:
			return nil, 0, errors.New("a column has no metadata")
		case meta.NumValues < group.NumRows:
			return nil, 0, errors.New("a column is shorter than its row group")
		}
		c := chunk{codec: compress.Compression(meta.Codec), values: int(min(meta.NumValues, column.MaxValues+1))}
		total += c.values
		if err := column.CheckValues(int64(total)); err != nil {
			return nil, 0, err
		}
		// Writers give an offset of 0 for a page that is not there.
		start := meta.DataPageOffset
		if dictionary := meta.GetDictionaryPageOffset(); dictionary > 0 && (dictionary < start || start == 0) {
			start = dictionary
		}
		if err := c.findPages(p.data, start); err != nil {
			return nil, 0, err
		}
		all = append(all, c)
	}
	return all, total, nil
}

// findPages reads page headers from an offset on, until the pages hold the chunk's values.
func (c *chunk) findPages(data *io.SectionReader, at int64) error {
	buffer := bufio.NewReaderSize(nil, 256) // enough for a usual header
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: buffer}, nil)
	for left := c.values; left > 0; {
		rest := io.NewSectionReader(data, at, data.Size()-at)
		buffer.Reset(rest)
		header, err := readPageHeader(protocol)
		if err != nil {
			return fmt.Errorf("a column has fewer pages than the footer says: %w", err)
		}
		read, _ := rest.Seek(0, io.SeekCurrent) // cannot fail
		header.body = at + read - int64(buffer.Buffered())
		if err := header.check(left, data.Size()); err != nil {
			return err
		}
		at = header.body + int64(header.compressedSize)
		switch {
		case header.kind == dictionaryPage:
			c.pages = append(c.pages, header)
		case header.isData() && header.values > 0:
			c.pages = append(c.pages, header)
			left -= int(header.values)
		}
	}
	return nil
}
