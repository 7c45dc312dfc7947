package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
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

// hasMagic reports whether data starts with a format's magic bytes, and is not a text whose first column
// has a name like them. A whole file ends with them too, and in one that is cut short no text follows them.
func hasMagic(data []byte, magic string) bool {
	rest, found := bytes.CutPrefix(data, []byte(magic))
	startsText := len(rest) > 0 && (rest[0] >= ' ' && rest[0] <= '~' || strings.IndexByte("\t\r\n", rest[0]) >= 0)
	return found && (!startsText || bytes.HasSuffix(rest, []byte(magic)))
}

// isLegacyArrowStream recognises the framing from before Arrow 0.15, which has no magic bytes. It starts
// with the length of a message that is padded to 8 bytes, and ends with a length of 0.
func isLegacyArrowStream(data []byte) bool {
	if len(data) < 8 || !bytes.HasSuffix(data, make([]byte, 4)) {
		return false
	}
	length, root := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
	return length%8 == 4 && root < length && int64(length) < int64(len(data))
}

// parse hands a decompressed file to the reader of its format, which it tells by
// the content. A new format to read is one more case here.
func parse(path string, data []byte) (*column.Source, error) {
	switch {
	case hasMagic(data, parquetMagic):
		return columnar.Parquet(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	case hasMagic(data, arrowFileMagic), bytes.HasPrefix(data, []byte(arrowStreamMagic)), isLegacyArrowStream(data):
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
