package table_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
)

const (
	snappy       = 1
	optionalLeaf = "\x15\x04\x25\x02\x18\x01n\x00" // optional int64 n
	seven        = "\x07\x00\x00\x00\x00\x00\x00\x00"
)

// pageV1 is an uncompressed page of optional int64s, with its levels in body.
func pageV1(values int64, encoding parquet.Encoding, body string) string {
	size := "\x15" + zigzag(int64(len(body)))
	return "\x15\x00" + size + size + "\x2c\x15" + zigzag(values) + "\x15" + zigzag(int64(encoding)) + "\x15\x06\x15\x06\x00\x00" + body
}

// pageV2 is a page of one optional int64, which is null if it has no bytes. flag is its field is_compressed, or "".
func pageV2(encoding parquet.Encoding, stored string, size int64, flag string) string {
	levels, nulls := "\x02\x01", int64(0)
	if size == 0 {
		levels, nulls = "\x02\x00", 1
	}
	return "\x15\x06\x15" + zigzag(2+size) + "\x15" + zigzag(int64(2+len(stored))) + "\x5c\x15\x02\x15" + zigzag(nulls) +
		"\x15\x02\x15" + zigzag(int64(encoding)) + "\x15\x04\x15\x00" + flag + "\x00\x00" + levels + stored
}

// handMade is a file whose columns all have the same pages. Its footer counts 0 rows, and its first row group is empty.
func handMade(codec, rows int64, pages string, leaves int, fields ...string) string {
	groupOf := func(rows, offset int64) string {
		size := "\x16" + zigzag(int64(len(pages)))
		chunk := "\x26\x08\x1c\x15\x04\x19\x15\x00\x19\x18\x01n\x15" + zigzag(codec) + "\x16" + zigzag(rows) + size + size +
			"\x26" + zigzag(offset) + "\x26\x00\x00\x00" // with a dictionary offset of 0
		return "\x19" + string([]byte{byte(leaves<<4 | 0xc)}) + strings.Repeat(chunk, leaves) + size + "\x16" + zigzag(rows) + "\x00"
	}
	schema := schemaOf(1+len(fields), group(int64(len(fields)))+strings.Join(fields, ""))
	return parquetOf(pages, schema+"\x16\x00\x19\x2c"+groupOf(0, 0)+groupOf(rows, 4)+"\x00")
}

func TestRarerPages(t *testing.T) {
	const plain, notCompressed, packedSeven = parquet.Encoding(0), "\x12", "\x08\x1c" + seven
	one := pageV1(1, plain, "\x02\x00\x00\x00\x02\x01"+seven)
	for name, c := range map[string]struct {
		codec       int64
		pages, want string
	}{
		"nulls with nothing to decompress": {snappy, pageV2(plain, "", 0, "") + pageV2(plain, packedSeven, 8, ""), "-|7"},
		"nulls with no dictionary":         {snappy, pageV2(parquet.Encodings.RLEDict, "\x00", 0, "") + pageV2(parquet.Encodings.DeltaBinaryPacked, "", 0, ""), "-|-"},
		"a page left uncompressed":         {snappy, pageV2(plain, seven, 8, notCompressed) + pageV2(plain, packedSeven, 8, notCompressed), "7|7"},
		"empty pages":                      {0, pageV1(0, plain, "") + one + pageV1(0, plain, "\x00\x00\x00\x00") + one, "7|7"},
		"an index page":                    {0, one + "\x15\x02\x15\x04\x15\x04\x00ab" + one, "7|7"},
		"an encoding of the future":        {0, one + pageV1(1, 40, "\x02\x00\x00\x00\x02\x01x"), "!cannot be read: it has Parquet's encoding 40"},
		"LZO":                              {3, one + one, "!cannot be read: it is compressed with LZO"},
		"zeros":                            {0, one + "\x00\x00\x00", "!damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			tab, err := open(handMade(c.codec, 2, c.pages, 1, optionalLeaf))
			check(t, tab, err, "n", c.want)
		})
	}
}

func TestFixedLengthValuesMayShareTheirPrefixes(t *testing.T) {
	body := deltaSequence(128, 3, 0, 1) + deltaSequence(128, 3, 3, -1) + "123" + "45" + "6"
	file := deltaFile(parquet.Types.FixedLenByteArray, parquet.Encodings.DeltaByteArray, 3, body)
	pages, footer := file[4:strings.Index(file, body)+len(body)], file[strings.Index(file, body)+len(body):len(file)-8]
	tab, err := open(parquetOf(pages, strings.Replace(footer, "\x25\x00\x18", "\x15\x06\x15\x00\x18", 1))) // with a type_length of 3
	check(t, tab, err, "n", "123|145|146")
}

func TestBytesOfAnotherEncodingMayBeInAColumnThatIsNotRead(t *testing.T) {
	tab, err := open("oid,note\n\xc3\xa9,\xe9\n")
	check(t, tab, err, "oid", "é")
}

func TestAnArrowExtensionTypeIsReadAsItsStorage(t *testing.T) {
	for _, name := range []string{"arrow.uuid", "arrow.parquet.variant"} { // neither may be stored as a number
		values := array.NewInt64Builder(memory.DefaultAllocator)
		values.Append(7)
		tab, err := open(streamOf(values.NewArray(), "ARROW:extension:name", name))
		check(t, tab, err, "n", "7")
	}
}

func TestAColumnThatIsNotReadCannotStopALoad(t *testing.T) {
	const other = "\x15\x04\x25\x02\x18\x01x" // optional int64 x, not yet closed
	for name, c := range map[string]struct {
		field  string
		leaves int
	}{
		"a logical type of the future":   {other + "\x6c\x0c\xc6\x01\x00\x00\x00", 2},
		"a converted type of the future": {other + "\x25\x7e\x00", 2},
		"a type that does not apply":     {other + "\x6c\x1c\x00\x00\x00", 2},
		"a struct with no fields":        {"\x35\x02\x18\x01x\x15\x00\x00", 1},
	} {
		t.Run(name, func(t *testing.T) {
			tab, err := open(handMade(0, 1, pageV2(parquet.Encodings.Plain, seven, 8, ""), c.leaves, c.field, optionalLeaf))
			check(t, tab, err, "n", "7")
			if _, err := tab.Series("x"); !errors.Is(err, errors.ErrUnsupported) || strings.Contains(err.Error(), "damaged") {
				t.Errorf("reading it gave %v", err)
			}
		})
	}
}
