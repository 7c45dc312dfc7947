package table

import (
	"io/fs"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// bounds are the limits that the parts of a folder share.
type bounds struct{ values, bytes int64 }

func (b bounds) checkColumn(values, text int64) error {
	switch {
	case values > b.values:
		return column.Exceeded("values in a column", b.values)
	case text > b.bytes:
		return column.Exceeded("bytes of text in a column", b.bytes)
	}
	return nil
}

// hold counts bytes that the table keeps in memory.
func (o *opener) hold(bytes int64) error {
	if o.held += bytes; o.held > o.bounds.bytes {
		return column.Exceeded("bytes in a folder's part files, once decompressed", o.bounds.bytes).At(o.root).
			Hintf("write the table as Parquet, in fewer parts")
	}
	return nil
}

// measure returns how many bytes of a file are read into memory. What is wrong
// with the file is left for that reading to report.
func (o *opener) measure(path string, info fs.FileInfo) int64 {
	file, err := o.fsys.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	if parquetSection(file, info) != nil {
		return 0
	}
	unpacked, _ := unpackedSize(file)
	return max(unpacked, info.Size())
}
