package table_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/lsd/lsd/internal/table"
	"github.com/lsd/lsd/pkg/fault"
)

// zigzag is an integer in Thrift's compact protocol.
func zigzag(n int64) string { return string(binary.AppendVarint(nil, n)) }

func parquetOf(pages, footer string) string {
	return "PAR1" + pages + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

const leaf = "\x15\x04\x25\x00\x18\x01n\x00" // the schema element: required int64 n

func group(children int64) string { return "\x35\x00\x18\x01g\x15" + zigzag(children) + "\x00" }

// schemaOf starts a footer.
func schemaOf(count int, elements string) string {
	return "\x15\x02\x19\xfc" + string(binary.AppendUvarint(nil, uint64(count))) + elements
}

// claims is a Parquet file that holds the number 7, and what it says of itself.
type claims struct{ rows, values, pageValues, pageBytes int64 }

func (c claims) file() string { return c.packed(0, "\x07\x00\x00\x00\x00\x00\x00\x00") }

// packed returns the file with another body for its page.
func (c claims) packed(codec int64, body string) string {
	page := "\x15\x00\x15" + zigzag(c.pageBytes) + "\x15" + zigzag(int64(len(body))) +
		"\x2c\x15" + zigzag(c.pageValues) + "\x15\x00\x15\x06\x15\x06\x00\x00" + body
	size := "\x16" + zigzag(int64(len(page)))
	chunk := "\x26\x08\x1c\x15\x04\x19\x15\x00\x19\x18\x01n\x15" + zigzag(codec) + "\x16" + zigzag(c.values) + size + size + "\x26\x08\x00\x00"
	rows := "\x16" + zigzag(c.rows)
	return parquetOf(page, schemaOf(2, group(1)+leaf)+rows+"\x19\x1c\x19\x1c"+chunk+size+rows+"\x00\x00")
}

func TestClaimsTakeNoMemory(t *testing.T) {
	tab, err := open(claims{1, 1, 1, 8}.file())
	check(t, tab, err, "n", "7")

	frame := must(zstd.NewWriter(nil)).EncodeAll(make([]byte, 1<<22), nil)
	for name, c := range map[string]struct {
		content, want string
		code          fault.Code
	}{
		"rows":             {claims{1 << 40, 1 << 40, 1, 8}.file(), "134217728 rows", fault.Limit},
		"values":           {claims{1, 1 << 40, 1, 8}.file(), "268435456 values", fault.Limit},
		"page":             {claims{1, 1, 1, 1<<31 - 1}.file(), "bytes in a Parquet page", fault.Limit},
		"rows not there":   {claims{1 << 25, 1, 1, 8}.file(), "shorter than its row group", fault.Scene},
		"values not there": {claims{1, 1 << 27, 1, 8}.file(), "fewer pages than the footer says", fault.Scene},
		"page's values":    {claims{1, 1, 1<<31 - 1, 8}.file(), "more values than the footer says", fault.Scene},
		"children":         {parquetOf("", schemaOf(2, group(1<<31-1)+leaf)+"\x00"), "more fields than it holds", fault.Scene},
		"schema's depth":   {parquetOf("", schemaOf(100_001, strings.Repeat(group(1), 100_000)+leaf)+"\x00"), "32 levels", fault.Limit},
		"schema's width":   {parquetOf("", schemaOf(300_001, group(300_000)+strings.Repeat(leaf, 300_000))+"\x00"), "262144 fields", fault.Limit},
		"footer":           {parquetOf("", strings.Repeat("\x00", 1<<26+1)), "bytes in a Parquet footer", fault.Limit},
		"header":           {strings.Repeat("n,", 4e6), "16384 columns", fault.Limit},
		"header with tabs": {strings.Repeat("n\t", 4e6), "16384 columns", fault.Limit},
		"row":              {"n,m\n1,2\n" + strings.Repeat(",", 8e6), "16384 columns", fault.Limit},
		"JSON's depth":     {`{"n":` + strings.Repeat("[", 1e6), "10000 levels", fault.Limit},
		"decompressed":     {string(bytes.Repeat(frame, 513)), "2147483647 bytes", fault.Limit},
	} {
		t.Run(name, func(t *testing.T) {
			files := fstest.MapFS{"t": {Data: []byte(c.content)}}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			tab, err := table.Open(files, "t")
			if err == nil {
				_, err = readAs(tab, "n")
			}
			runtime.ReadMemStats(&after)
			check(t, nil, err, "n", "!"+c.want)
			if taken := after.TotalAlloc - before.TotalAlloc; fault.From(err, "").Code != c.code || taken > 50e6 {
				t.Errorf("got a %s after %d bytes", fault.From(err, "").Code, taken)
			}
		})
	}
}

// A builder sizes its columns by the length, whether it reads any or not.
func TestALengthThatNoPageBearsOutDoesNotOpen(t *testing.T) {
	if tab, err := open(claims{1 << 25, 1 << 25, 1, 8}.file()); err == nil {
		t.Errorf("got %d rows", tab.Rows())
	}
}

func TestFoldersAreBounded(t *testing.T) {
	part := &fstest.MapFile{Data: []byte("n\n1\n")}
	wide := fstest.MapFS{}
	for i := range 10_001 {
		wide[fmt.Sprint("d/", i)] = part
	}
	_, err := table.Open(wide, "d")
	check(t, nil, err, "n", "!limit of 10000 part files")
	_, err = table.Open(fstest.MapFS{strings.Repeat("d/", 40) + "p": part}, "d")
	check(t, nil, err, "n", "!limit of 32 levels")
}
