package table_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lsd/lsd/internal/formats/table/columnar"
)

// besideADeepColumn has a 7 in the column n, and a null in a column nested of the given depth.
func besideADeepColumn(depth int) arrow.RecordBatch {
	deep := arrow.PrimitiveTypes.Int64
	for range depth {
		deep = arrow.StructOf(arrow.Field{Name: "a", Type: deep, Nullable: true})
	}
	schema := arrow.NewSchema([]arrow.Field{{Name: "nested", Type: deep, Nullable: true}, {Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	b := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	must(0, b.UnmarshalJSON([]byte(`{"nested": null, "n": 7}`)))
	return b.NewRecordBatch()
}

// withArrowSchema is a Parquet file with a 7 in the column n, and a text as its embedded Arrow schema.
func withArrowSchema(text string) string {
	file := handMade(0, 1, pageV1(1, 0, "\x02\x00\x00\x00\x02\x01"+seven), 1, optionalLeaf)
	end := len(file) - 8
	start := end - int(binary.LittleEndian.Uint32([]byte(file[end:])))
	entry := "\x19\x1c\x18\x0cARROW:schema\x18" + string(binary.AppendUvarint(nil, uint64(len(text)))) + text + "\x00"
	return parquetOf(file[4:start], file[start:end-1]+entry+"\x00")
}

func asStream(batch arrow.RecordBatch) string {
	var stream strings.Builder
	w := ipc.NewWriter(&stream, ipc.WithSchema(batch.Schema()))
	must(0, w.Write(batch))
	must(0, w.Close())
	return stream.String()
}

func TestADeepColumnStopsOnlyItsOwnReading(t *testing.T) {
	tab, err := open(asStream(besideADeepColumn(40)))
	check(t, tab, err, "n", "7")
	check(t, tab, err, "nested", "!32 levels")
}

func TestTheArrowSchemaOfAParquetFileCannotStopALoad(t *testing.T) {
	for _, text := range []string{"!", "zzzzzzzz", "/////w=="} {
		tab, err := open(withArrowSchema(text))
		check(t, tab, err, "n", "7")
	}
	for _, depth := range []int{40, 100} {
		metadata := arrow.MetadataFrom(map[string]string{"note": "kept"})
		var stream bytes.Buffer
		must(0, ipc.NewWriter(&stream, ipc.WithSchema(arrow.NewSchema(besideADeepColumn(depth).Schema().Fields(), &metadata))).Close())
		file := withArrowSchema(base64.StdEncoding.EncodeToString(stream.Bytes()))
		tab, err := open(file)
		check(t, tab, err, "n", "7")
		if source := must(columnar.Parquet(io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))))); source.Meta["note"] != "kept" {
			t.Errorf("with a column %d deep, the schema's metadata is lost", depth)
		}
	}
}

func TestAnArrowStreamInTheOldFraming(t *testing.T) {
	// The old framing has no marker before a message's length, which therefore covers 4 more bytes of padding.
	var old []byte
	for _, message := range strings.Split(asStream(besideADeepColumn(0)), "\xff\xff\xff\xff")[1:] {
		length := binary.LittleEndian.Uint32([]byte(message))
		if length > 0 {
			old = binary.LittleEndian.AppendUint32(old, length+4)
			old = append(old, message[4:4+length]...)
		}
		old = append(old, "\x00\x00\x00\x00"+message[4+length:]...)
	}
	tab, err := open(string(old))
	check(t, tab, err, "n", "7")
}
