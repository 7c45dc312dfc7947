package table_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/klauspost/compress/zstd"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// zigzag is an integer in Thrift's compact protocol.
func zigzag(n int64) string { return string(binary.AppendVarint(nil, n)) }

func parquetOf(pages, footer string) string {
	return "PAR1" + pages + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

const leaf = "\x15\x04\x25\x00\x18\x01n\x00" // the schema element: required int64 n

func group(children int64) string { return "\x35\x00\x18\x01n\x15" + zigzag(children) + "\x00" }

// noRows ends a footer.
const noRows = "\x16\x00\x19\x0c\x00"

// schemaOf starts a footer.
func schemaOf(count int, elements string) string {
	return "\x15\x02\x19\xfc" + string(binary.AppendUvarint(nil, uint64(count))) + elements
}

// fakeParquet builds a Parquet file that holds the number 7. The fields are the sizes that
// its metadata declares, which may be false.
type fakeParquet struct{ rows, values, pageValues, pageBytes int64 }

func (c fakeParquet) file() string { return c.packed(0, "\x07\x00\x00\x00\x00\x00\x00\x00") }

// packed returns the file with another body for its page.
func (c fakeParquet) packed(codec int64, body string) string {
	return c.encoded(parquet.Types.Int64, parquet.Encodings.Plain, codec, body)
}

func (c fakeParquet) encoded(physical parquet.Type, encoding parquet.Encoding, codec int64, body string) string {
	typ := "\x15" + zigzag(int64(physical))
	page := "\x15\x00\x15" + zigzag(c.pageBytes) + "\x15" + zigzag(int64(len(body))) +
		"\x2c\x15" + zigzag(c.pageValues) + "\x15" + zigzag(int64(encoding)) + "\x15\x06\x15\x06\x00\x00" + body
	size := "\x16" + zigzag(int64(len(page)))
	chunk := "\x26\x08\x1c" + typ + "\x19\x15\x00\x19\x18\x01n\x15" + zigzag(codec) + "\x16" + zigzag(c.values) + size + size + "\x26\x08\x00\x00"
	rows := "\x16" + zigzag(c.rows)
	return parquetOf(page, schemaOf(2, group(1)+typ+leaf[2:])+rows+"\x19\x1c\x19\x1c"+chunk+size+rows+"\x00\x00")
}

// deltaSequence delta-encodes count numbers that start at first and rise by step, with one
// miniblock per block.
func deltaSequence(block, count, first, step int64) string {
	unsigned := func(n int64) string { return string(binary.AppendUvarint(nil, uint64(n))) }
	return unsigned(block) + unsigned(1) + unsigned(count) + zigzag(first) + strings.Repeat(zigzag(step)+"\x00", int((count+block-2)/block))
}

func deltaFile(physical parquet.Type, encoding parquet.Encoding, count int64, body string) string {
	return fakeParquet{count, count, count, int64(len(body))}.encoded(physical, encoding, 0, body)
}

// streamOf is an Arrow stream with the one column n, which may have a key and a value as its metadata.
func streamOf(values arrow.Array, entry ...string) string {
	metadata := arrow.NewMetadata(entry[:len(entry)/2], entry[len(entry)/2:])
	schema := arrow.NewSchema([]arrow.Field{{Name: "n", Type: values.DataType(), Nullable: true, Metadata: metadata}}, nil)
	var stream strings.Builder
	w := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	must(0, w.Write(array.NewRecordBatch(schema, []arrow.Array{values}, int64(values.Len()))))
	must(0, w.Close())
	return stream.String()
}

// repeatedBatch is an Arrow stream that has one compressed batch of 4 MiB many times.
func repeatedBatch(times int) string {
	zeros := array.NewInt64Builder(memory.DefaultAllocator)
	zeros.AppendValues(make([]int64, 1<<19), nil)
	schema := arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	batch := array.NewRecordBatch(schema, []arrow.Array{zeros.NewArray()}, 1<<19)
	var stream strings.Builder
	w := ipc.NewWriter(&stream, ipc.WithSchema(schema), ipc.WithZstd())
	must(0, w.Write(batch))
	first := stream.Len()
	must(0, w.Write(batch))
	stream.WriteString(strings.Repeat(stream.String()[first:], times-2))
	must(0, w.Close())
	return stream.String()
}

func TestFalseSizesTakeNoMemory(t *testing.T) {
	tab, err := open(fakeParquet{1, 1, 1, 8}.file())
	check(t, tab, err, "n", "7")

	numbers := func(body string) string {
		return deltaFile(parquet.Types.Int64, parquet.Encodings.DeltaBinaryPacked, 2, body)
	}
	lengths := func(body string) string {
		return deltaFile(parquet.Types.ByteArray, parquet.Encodings.DeltaLengthByteArray, 2, body)
	}
	prefixed := func(count int64, body string) string {
		return deltaFile(parquet.Types.ByteArray, parquet.Encodings.DeltaByteArray, count, body)
	}
	// n texts, each the one before and a digit more
	growing := func(n int64) string {
		return prefixed(n, deltaSequence(128, n, 0, 1)+deltaSequence(128, n, 1, 0)+strings.Repeat("1", int(n)))
	}
	tab, err = open(numbers(deltaSequence(1<<16, 2, 7, 2)))
	check(t, tab, err, "n", "7|9")
	tab, err = open(growing(3))
	check(t, tab, err, "n", "1|11|111")

	deep := arrow.PrimitiveTypes.Int64
	for range 40 {
		deep = arrow.StructOf(arrow.Field{Name: "a", Type: deep, Nullable: true})
	}
	frame := must(zstd.NewWriter(nil)).EncodeAll(make([]byte, 1<<22), nil)
	for name, c := range map[string]struct {
		content, want string
		code          fault.Code
	}{
		"rows":               {fakeParquet{1 << 40, 1 << 40, 1, 8}.file(), "134217728 rows", fault.Limit},
		"values":             {fakeParquet{1, 1 << 40, 1, 8}.file(), "268435456 values", fault.Limit},
		"page":               {fakeParquet{1, 1, 1, 1<<31 - 1}.file(), "bytes in a Parquet page", fault.Limit},
		"rows not there":     {fakeParquet{1 << 25, 1, 1, 8}.file(), "shorter than its row group", fault.Scene},
		"values not there":   {fakeParquet{1, 1 << 27, 1, 8}.file(), "fewer pages than the footer says", fault.Scene},
		"page's values":      {fakeParquet{1, 1, 1<<31 - 1, 8}.file(), "more values than the footer says", fault.Scene},
		"children":           {parquetOf("", schemaOf(2, group(1<<31-1)+leaf)+noRows), "more fields than it holds", fault.Scene},
		"schema's depth":     {parquetOf("", schemaOf(100_001, strings.Repeat(group(1), 100_000)+leaf)+noRows), "32 levels", fault.Limit},
		"schema's width":     {parquetOf("", schemaOf(300_001, group(300_000)+strings.Repeat(leaf, 300_000))+"\x00"), "262144 fields", fault.Limit},
		"footer":             {parquetOf("", strings.Repeat("\x00", 1<<26+1)), "bytes in a Parquet footer", fault.Limit},
		"delta block":        {numbers(deltaSequence(1<<24, 2, 7, 2)), "65536 values in a block", fault.Limit},
		"block of lengths":   {lengths(deltaSequence(1<<24, 2, 1, 0) + "12"), "65536 values in a block", fault.Limit},
		"block of prefixes":  {prefixed(2, deltaSequence(1<<24, 2, 0, 0)+deltaSequence(128, 2, 1, 0)+"12"), "65536 values in a block", fault.Limit},
		"block of suffixes":  {prefixed(2, deltaSequence(128, 2, 0, 0)+deltaSequence(1<<24, 2, 1, 0)+"12"), "65536 values in a block", fault.Limit},
		"prefixes not there": {prefixed(2, deltaSequence(128, 3, 0, 0)), "do not fit its header", fault.Scene},
		"shared prefixes":    {growing(70_000), "bytes of text in a column", fault.Limit},
		"Arrow decompressed": {repeatedBatch(513), "bytes once decompressed", fault.Limit},
		"Arrow's rows":       {streamOf(array.NewNull(1<<27 + 1)), "134217728 rows", fault.Limit},
		"Arrow's depth":      {streamOf(array.MakeArrayOfNull(memory.DefaultAllocator, deep, 1)), "32 levels", fault.Limit},
		"header":             {strings.Repeat("n,", 4e6), "16384 columns", fault.Limit},
		"header with tabs":   {strings.Repeat("n\t", 4e6), "16384 columns", fault.Limit},
		"row":                {"n,m\n1,2\n" + strings.Repeat(",", 8e6), "16384 columns", fault.Limit},
		"JSON's depth":       {`{"n":` + strings.Repeat("[", 1e6), "10000 levels", fault.Limit},
		"decompressed":       {string(bytes.Repeat(frame, 513)), "2147483647 bytes", fault.Limit},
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

// The scene builder allocates by the row count, even if it reads no column.
func TestARowCountThatThePagesLackIsRefused(t *testing.T) {
	if tab, err := open(fakeParquet{1 << 25, 1 << 25, 1, 8}.file()); err == nil {
		t.Errorf("got %d rows", tab.Rows())
	}
}

func TestTooManyKeysAreOneFault(t *testing.T) {
	var rows strings.Builder
	for i := range 17_000 {
		fmt.Fprintf(&rows, "{\"k%d\": 1}\n", i)
	}
	if _, err := open(rows.String()); err == nil || err.Error() != "t:16385: more than the limit of 16384 columns" {
		t.Errorf("got %v", err)
	}
}

func TestFoldersAreBounded(t *testing.T) {
	long := &fstest.MapFile{Data: []byte(fakeParquet{1<<26 + 1, 1<<26 + 1, 1<<26 + 1, 8}.file())}
	_, tooLong := table.Open(fstest.MapFS{"d/a": long, "d/b": long}, "d")
	check(t, nil, tooLong, "n", "!d: more than the limit of 134217728 rows")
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

func TestPartsShareTheirLimits(t *testing.T) {
	text := "oid\n" + strings.Repeat("1", 995) + "\n"
	for name, c := range map[string]struct {
		part, column, want string
		values, bytes      int64 // what three parts come to
	}{
		"text":       {text, "oid", "bytes in a folder's part files", 1e9, 3000},
		"compressed": {string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)), "oid", "bytes in a folder's part files", 1e9, 3000},
		"Arrow":      {repeatedBatch(2), "absent", "bytes in a folder's part files", 1e9, int64(3 * (8<<20 + len(repeatedBatch(2))))},
		"list items": {fixture("types-polars.parquet"), "vector_array", "values in a column", 3 * (3 + 6), 1e9},
		"column's text": {
			deltaFile(parquet.Types.ByteArray, parquet.Encodings.DeltaByteArray, 100, deltaSequence(128, 100, 0, 1)+deltaSequence(128, 100, 1, 0)+strings.Repeat("1", 100)),
			"n", "bytes of text in a column", 1e9, 3 * 5050,
		},
	} {
		t.Run(name, func(t *testing.T) {
			part := &fstest.MapFile{Data: []byte(c.part)}
			read := func(less int64) error {
				tab, err := table.OpenWithLimits(fstest.MapFS{"d/a": part, "d/b": part, "d/c": part}, "d", c.values-less, c.bytes-less)
				if err == nil {
					_, err = tab.JSON(table.ColumnQuery{Name: c.column})
				}
				return err
			}
			if err := read(0); err != nil {
				t.Errorf("at the bounds: %v", err)
			}
			if err := read(1); err == nil || fault.From(err, "").Code != fault.Limit || !strings.Contains(err.Error(), c.want) {
				t.Errorf("past the bounds: got %v, want a limit on %s", err, c.want)
			}
		})
	}
}

func TestFootersCountInAFolder(t *testing.T) {
	part := &fstest.MapFile{Data: []byte(fixture("types.parquet"))}
	_, err := table.OpenWithLimits(fstest.MapFS{"d/a": part, "d/b": part}, "d", 1e9, 1000)
	check(t, nil, err, "n", "!bytes in a folder's part files")
}

// hugeFS reports that each of its files has the largest size allowed.
type hugeFS struct{ fstest.MapFS }

type hugeInfo struct{ fs.FileInfo }

func (hugeInfo) Size() int64 { return 1<<31 - 1 }

func (v hugeFS) Stat(name string) (fs.FileInfo, error) {
	info, err := v.MapFS.Stat(name)
	return hugeInfo{info}, err
}

func TestAFolderIsMeasuredBeforeAnyPartIsRead(t *testing.T) {
	bad := &fstest.MapFile{Data: []byte("PK\x03\x04")}
	_, err := table.Open(hugeFS{fstest.MapFS{"d/a": bad, "d/b": bad, "d/c": bad, "d/d": bad, "d/e": bad}}, "d")
	check(t, nil, err, "n", "!d: more than the limit of 8589934592 bytes")
	_, err = table.Open(fstest.MapFS{"d/a": {Mode: fs.ModeNamedPipe}}, "d")
	check(t, nil, err, "n", "!d/a: expected a part file, found a pipe")
}
