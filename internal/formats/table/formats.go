package table

import (
	"bufio"
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/columnar"
	"github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
)

// The magic bytes that each binary format starts with.
const (
	parquetMagic     = "PAR1"
	arrowFileMagic   = "ARROW1"
	arrowStreamMagic = "\xff\xff\xff\xff"
)

// parse hands a decompressed file to the reader of its format, which it tells by
// the content. A new format to read is one more case here.
func parse(path string, data []byte) (*column.Source, error) {
	switch {
	case bytes.HasPrefix(data, []byte(parquetMagic)):
		return columnar.Parquet(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	case bytes.HasPrefix(data, []byte(arrowFileMagic)), bytes.HasPrefix(data, []byte(arrowStreamMagic)):
		return columnar.Arrow(data)
	}
	if err := refuseOtherFormats(data); err != nil {
		return nil, err
	}
	source, err := text.Read(path, data)
	if err == nil && source.Format == "CSV" {
		adaptTrajectory(source)
	}
	return source, err
}

// Format is a file format that can be written.
type Format int

// The formats.
const (
	Parquet Format = iota
	Arrow          // an IPC file
	CSV
	JSONLines
)

// FormatOf returns the format that a path's extension names.
func FormatOf(path string) (Format, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".parquet":
		return Parquet, true
	case ".arrow":
		return Arrow, true
	case ".csv":
		return CSV, true
	case ".jsonl":
		return JSONLines, true
	}
	return 0, false
}

// newEncoder starts a file in a format. A new format to write is a constant of
// [Format], an extension in [FormatOf] and one more case here.
func newEncoder(out *bufio.Writer, format Format, fields []Field, meta map[string]string) (encoder, error) {
	switch format {
	case Parquet:
		return newParquetEncoder(out, fields, meta)
	case Arrow:
		return newArrowEncoder(out, fields, meta)
	case CSV:
		return newCSVEncoder(out, fields)
	case JSONLines:
		return newJSONEncoder(out, fields), nil
	}
	return nil, fault.New(fault.Usage, "unknown table format %d", format)
}
