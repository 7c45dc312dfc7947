package table_test

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

func fixture(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

// The values are those in testdata/generate.py.
func TestColumnTypes(t *testing.T) {
	expected := map[string]string{
		"whole": "3|-|100", "number": "1.5|-|-0.25", "decimal": "0.1|-|-1234.567", "bool": "true|-|false",
		"text": "007|-|a text of more than twelve bytes", "vector": "1 2 3|-|4 5 6", "null": "-|-|-",
		"instant": "0.009|-|0", "seconds": "0.15|-|3600", "nested": "[[1],[],null,[2,null]]|-|[[3]]",
		"json":           `{"object":"a","push":[1,2]}|-|{"object":"b"}`,
		"large_unsigned": "18446744073709551615|-|4294967295", "large_unsigned32": "4294967295|-|0",
		"unsupported": "!found the type sparse_union", "wide": "!found the type int128",
	}
	for file, columns := range map[string]int{
		"types.parquet": 41, "types-v2.parquet": 41, "types.arrow": 44, "types.arrows": 44, "types-duckdb.parquet": 2,
		"row-duckdb.parquet": 1, "types-polars.parquet": 6, "types-polars.arrow": 6, "types-polars.arrows": 6,
	} {
		t.Run(file, func(t *testing.T) {
			tab := must(table.Open(os.DirFS("testdata"), file))
			defer tab.Close()
			if len(tab.Names()) != columns || columns > 6 && tab.Meta("origin") != "pyarrow" {
				t.Errorf("got %d columns from %q", len(tab.Names()), tab.Meta("origin"))
			}
			for _, name := range tab.Names() {
				kind, _, _ := strings.Cut(name, "_")
				check(t, tab, nil, name, expected[kind]+expected[name])
			}
		})
	}
}

func TestRarerTypes(t *testing.T) {
	expected := map[string]string{
		"instant_date": "86400|-|0", "instant_date64": "86400|-|0", "seconds": "90|-|3600", "fixed": "ab|-|abc",
		"uuid": "00010203-0405-0607-0809-0a0b0c0d0e0f|-|-", "whole": "3|-|-100", "json": `{"a":1}|-|{}`,
		"number":           "!found +Inf\nt: row 3: number: expected a finite number, found NaN",
		"seconds_interval": "86400.5|-|1e-06", "seconds_months": `!found "2 months"`,
		"vector": "4 5 6|-|1 2 3", "nested": `{"a":false}|-|{"a":true}`, "outside": "!outside its dictionary",
	}
	for file, columns := range map[string]int{"rare.parquet": 8, "rare.arrows": 13} {
		tab := must(open(fixture(file)))
		if len(tab.Names()) != columns {
			t.Errorf("%s has %q", file, tab.Names())
		}
		for _, name := range tab.Names() {
			check(t, tab, nil, name, expected[name])
		}
	}
}

func TestCodecs(t *testing.T) {
	for _, name := range []string{"snappy.parquet", "gzip.parquet", "brotli.parquet", "zstd.parquet", "lz4.parquet", "lz4-old.parquet", "lz4-old-v2.parquet", "bzip2.csv.bz2"} {
		tab, err := open(fixture("codec-" + name))
		check(t, tab, err, "n", "1111|2222|3333")
	}
}

// The values are those in testdata/generate.py.
func TestDeltaEncodings(t *testing.T) {
	var texts, lists []string
	for i := range 310 {
		text := strings.Repeat("ab", i*i%23) + strconv.Itoa(i)
		if i%7 == 0 {
			texts = append(texts, "-")
			lists = append(lists, "[]")
		} else {
			texts = append(texts, text)
			lists = append(lists, `["`+text+`"]`)
		}
	}
	for _, name := range []string{"delta-1.0.parquet", "delta-2.0.parquet"} {
		tab, err := open(fixture(name))
		check(t, tab, err, "prefixed", strings.Join(texts, "|"))
		check(t, tab, err, "lengths", strings.Join(texts, "|"))
		check(t, tab, err, "nested", strings.Join(lists, "|"))
	}
}

// Spark frames its LZ4 blocks as Hadoop does. These hold literals alone, counted in a block's first four bits.
func TestHadoopFrames(t *testing.T) {
	const lz4, size = 5, "\x00\x00\x00"
	frames := size + "\x03" + size + "\x04\x30\x01\x02\x00" +
		size + "\x05" + size + "\x02\x10\x01" + size + "\x05\x40\x00\x00\x00\x00"
	tab, err := open(fakeParquet{1, 1, 1, 8}.packed(lz4, frames))
	check(t, tab, err, "n", strconv.Itoa(0x01000201))
	tab, err = open(fakeParquet{1, 1, 1, 8}.packed(lz4, frames[:12]))
	check(t, tab, err, "n", "!not valid LZ4")
}

func TestBatchesShareTheirDictionary(t *testing.T) {
	const words, batches = 100_000, 200
	texts := array.NewStringBuilder(memory.DefaultAllocator)
	for i := range words {
		texts.Append(strconv.Itoa(i))
	}
	dictionary, indexes := texts.NewArray(), array.NewInt32Builder(memory.DefaultAllocator)
	typ := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}
	schema := arrow.NewSchema([]arrow.Field{{Name: "oid", Type: typ}}, nil)
	var stream strings.Builder
	w := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	for i := range int32(batches) {
		indexes.Append(3 * i)
		must(0, w.Write(array.NewRecordBatch(schema, []arrow.Array{array.NewDictionaryArray(typ, indexes.NewArray(), dictionary)}, 1)))
	}
	must(0, w.Close())
	tab := must(open(stream.String()))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	oids := must(tab.Texts(table.ColumnQuery{Name: "oid"})).Values
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; oids[batches-1] != "597" || taken > 100*words {
		t.Errorf("the last oid is %s, after %d bytes", oids[batches-1], taken)
	}
}

func TestIndexInMetadata(t *testing.T) {
	tab, err := open(fixture("range-index.parquet"))
	check(t, tab, err, "oid", "10|12|14")
	if names := must(open(fixture("stale-index.parquet"))).Names(); len(names) != 1 {
		t.Errorf("an index that outlived a slice of the rows gave %q", names)
	}
}

func TestValuesWithNoNameDrawAWarning(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"": {"d/a.csv": ",n,\n0,1,\n1.5,2,\n", "d/m=1/b.csv": ""},
		`d: nothing reads the index, which has no name and holds text such as "crate"`: {"d": fixture("text-index.parquet")},
		`d: nothing reads the index, which has no name and holds text such as "ball"`:  {"d": ",n\n7,1\nball,2\n"},
		"d/box: nothing reads the folder's name, which may be the value of a column":   {"d/box/a.csv": "n\n1\n"},
	} {
		folder, got := fstest.MapFS{}, ""
		for name, content := range files {
			folder[name] = &fstest.MapFile{Data: []byte(content)}
		}
		for _, warning := range must(table.Open(folder, "d")).UnnamedWarnings() {
			got += warning.Error()
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPageChecksums(t *testing.T) {
	whole := fixture("checksums.parquet")
	tab, err := open(whole)
	check(t, tab, err, "n", "1111|2222|3333")
	tab, err = open(strings.Replace(whole, "\xae\x08\x00\x00", "\xaf\x08\x00\x00", 1)) // 2222 to 2223
	check(t, tab, err, "n", "!checksum")
}

func TestACutFileIsNeverAShorterTable(t *testing.T) {
	written := write(t, table.Arrow, []table.Field{{Name: "n"}}, 1, table.Values{Floats: []float64{1}})
	for _, whole := range []string{fixture("batches.arrows"), fixture("checksums.parquet"), written} {
		must(open(whole))
		for size := len("ARROW1"); size < len(whole); size++ {
			if tab, err := open(whole[:size]); err == nil {
				t.Fatalf("%d of %d bytes gave %d rows", size, len(whole), tab.Rows())
			}
		}
	}
	stream := fixture("batches.arrows")
	tab, err := open(stream[:len(stream)-8])
	check(t, tab, err, "n", "!no end marker")
	tab, err = open(stream + stream)
	check(t, tab, err, "n", "!bytes follow the end")
}

func TestDamageNeverPanics(t *testing.T) {
	for _, path := range []string{"plain/duckdb.parquet", "varied/struct-w-first.parquet", "plain/polars.arrow", "plain/pyarrow-stream.arrows"} {
		whole := must(fs.ReadFile(samples(), path))
		for at := 0; at < len(whole); at += 3 {
			whole[at] ^= 0x55
			tab, err := open(string(whole))
			if err == nil {
				for _, name := range tab.Names() {
					if rows := count(tab.JSON(table.ColumnQuery{Name: name})); rows >= 0 && rows != tab.Rows() {
						t.Fatalf("%s, byte %d: %q has %d of %d rows", path, at, name, rows, tab.Rows())
					}
				}
			}
			whole[at] ^= 0x55
		}
	}
}

// FuzzBinary checks that no Parquet or Arrow file makes a read panic or lose a row.
func FuzzBinary(f *testing.F) {
	for _, name := range []string{"types.parquet", "types-v2.parquet", "types-duckdb.parquet", "types.arrow", "types.arrows", "types-polars.arrows", "checksums.parquet", "batches.arrows", "codec-lz4-old.parquet", "delta-1.0.parquet"} {
		f.Add(fixture(name))
	}
	f.Fuzz(func(t *testing.T, content string) {
		if tab, err := open(content); err == nil && tab.Rows() < 1000 {
			readEveryWay(t, tab)
		}
	})
}

func readEveryWay(t *testing.T, tab *table.Table) {
	for _, name := range tab.Names() {
		want := xyz(name)
		want.Uniform = true
		for _, rows := range []int{
			count(tab.Numbers(want)), count(tab.Integers(want)), count(tab.Bools(want)), count(tab.Texts(want)),
			count(tab.JSON(want)), count(tab.Seconds(want)), count(tab.Instants(want)),
			count(tab.Vectors(want)), count(tab.Colors(want)),
		} {
			if rows >= 0 && rows != tab.Rows() {
				t.Fatalf("%q has %d of %d rows", name, rows, tab.Rows())
			}
		}
	}
}

func count[T any](cells table.Cells[T], err error) int {
	if err != nil {
		return -1
	}
	return len(cells.Set)
}

func TestFolders(t *testing.T) {
	files := fstest.MapFS{}
	for path, content := range map[string]string{
		"d/_SUCCESS": "", "d/oid=a%2Fb/.part.crc": "x",
		"d/oid=a%2Fb/part-10.csv": "n\n3\n", "d/oid=a%2Fb/part-2.csv": "n\n2\n",
		"d/oid=__HIVE_DEFAULT_PARTITION__/part-0.csv": "n\n\n1\n",
		"mixed/a.csv": "n\n1\n", "mixed/b.csv": "m\n1\n", "none/_SUCCESS": "",
		"forms/a.csv": "n\n1\n", "forms/b.json": `{"n": 1}`, "keys/a.json": `{"n": 1}`, "keys/b.json": `{"m": 1}`, "own/n=2/a.csv": "n\n1\n",
		"spark/part-0.csv": "", "spark/part-1.csv": "n\n1\n", "blank/part-0.csv": "",
		"cut/part-0.parquet": fixture("checksums.parquet"), "cut/part-1.parquet": "",
		"failed/part-0.csv": "n\n1\n", "failed/_temporary/0": "", "delta/_delta_log/0.json": "",
		"done/part-0.csv": "n\n1\n", "done/_temporary/0": "", "done/_SUCCESS": "",
	} {
		files[path] = &fstest.MapFile{Data: []byte(content)}
	}
	tab, err := table.Open(files, "d")
	check(t, tab, err, "n", "1|2|3")
	check(t, tab, err, "oid", "-|a/b|a/b")
	if got := tab.Places().At(2); got != "d/oid=a%2Fb/part-10.csv:2" {
		t.Errorf("row 2 is at %s", got)
	}
	for folder, want := range map[string]string{
		"mixed": "!mixed/b.csv: expected the columns of mixed/a.csv", "none": "!found none",
		"forms": "!expected CSV like forms/a.csv, found JSON", "keys": "1|-", "own": "1",
		"spark": "1", "blank": "!empty file", "cut": "!cut/part-1.parquet: expected a table, found an empty file",
		"failed": "!did not finish", "done": "1", "delta": "!Delta",
	} {
		tab, err = table.Open(files, folder)
		check(t, tab, err, "n", want)
	}
	if _, err := table.Open(files, "absent"); !errors.Is(err, fs.ErrNotExist) || fault.From(err, "").Code != fault.IO {
		t.Errorf("got %v", err)
	}
}

// streamFS takes any path, and hides its files' ReadAt.
type streamFS struct{}

func (streamFS) Open(path string) (fs.File, error) {
	file, err := os.Open(path)
	return struct{ fs.File }{file}, err
}

func TestAnyPathAndPlainFiles(t *testing.T) {
	tab, err := table.Open(streamFS{}, "../table/testdata/checksums.parquet")
	check(t, tab, err, "n", "1111|2222|3333")
}
