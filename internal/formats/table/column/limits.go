package column

import "github.com/lsd/lsd/pkg/fault"

// Limits on one table. Each is checked before the memory is allocated.
const (
	// MaxRows is more than a day of ticks at 1 kHz.
	MaxRows = 1 << 27
	// MaxValues bounds one column, counting every item of its lists: six times
	// the quaternions of ten million objects.
	MaxValues = 1 << 28
	// MaxColumns is as many as a spreadsheet has.
	MaxColumns = 1 << 14
	// MaxBytes bounds a file that is held in memory, before and after
	// decompression, and the text of one Parquet column. It keeps offsets
	// within 32 bits.
	MaxBytes = 1<<31 - 1
	// MaxFields bounds a Parquet schema, counting the parts of lists and structs.
	MaxFields = 1 << 18
	// MaxFooterBytes bounds a Parquet footer, which takes many times its size
	// once decoded: 10,000 row groups of 50 columns fit.
	MaxFooterBytes = 1 << 26
	// MaxPageBytes bounds a Parquet page, before and after decompression: twice
	// the largest that a common writer makes.
	MaxPageBytes = 1 << 30
	// MaxDeltaBlock bounds the values in a block of a delta-encoded Parquet page,
	// which is decoded whole: common writers put 128 to 2,048 in one.
	MaxDeltaBlock = 1 << 16
	// MaxJSONDepth bounds the nesting of a JSON file. It is encoding/json's own.
	MaxJSONDepth = 10_000
	// MaxDepth bounds the nesting of a cell and of a folder of part files.
	MaxDepth = 32
	// MaxParts bounds the files and folders under a table's folder; the files
	// are open together.
	MaxParts = 10_000
	// MaxFolderBytes bounds what the parts of a folder hold in memory together,
	// and the text of one column in all of them: four of the largest files.
	MaxFolderBytes = 1 << 33
	// MaxInlineBytes bounds an inline table once its YAML aliases are
	// expanded, which can multiply its size at every level.
	MaxInlineBytes = 1 << 26
)

// Exceeded returns the fault for having more of something than its limit.
func Exceeded(what string, limit int64) *fault.Error {
	return fault.New(fault.Limit, "more than the limit of %d %s", limit, what).
		Hintf("split the table, or write it again if it is not meant to be this large")
}

// CheckValues returns a fault if a column of n values is past [MaxValues].
func CheckValues(n int64) error {
	if n > MaxValues {
		return Exceeded("values in a column", MaxValues)
	}
	return nil
}
