package table

import (
	"io/fs"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// folderLimits are the limits that apply to all the part files of a folder together.
type folderLimits struct{ values, bytes int64 }

func (b folderLimits) checkColumn(values, text int64) error {
	switch {
	case values > b.values:
		return column.Exceeded("values in a column", b.values)
	case text > b.bytes:
		return column.Exceeded("bytes of text in a column", b.bytes)
	}
	return nil
}

// chargeMemory counts bytes that the table keeps in memory, and fails past the limit.
func (o *opener) chargeMemory(bytes int64) error {
	o.memoryBytes += bytes
	if o.memoryBytes > o.limits.bytes {
		return column.Exceeded("bytes in a folder's part files, once decompressed", o.limits.bytes).At(o.root).
			Hintf("write the table as Parquet, in fewer parts")
	}
	return nil
}

// memorySize returns how many bytes a file takes once it is read and decompressed. It
// ignores errors, which the real read reports later.
func (o *opener) memorySize(path string, info fs.FileInfo) int64 {
	file, err := o.fsys.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	if parquetSection(file, info) != nil {
		return 0
	}
	unpacked, _ := decompressedSize(file)
	return max(unpacked, info.Size())
}
