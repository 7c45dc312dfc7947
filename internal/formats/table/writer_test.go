package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"pgregory.net/rapid"

	"github.com/lsd/lsd/internal/formats/table"
)

type fataler interface{ Fatal(...any) }

func write(t fataler, format table.Format, fields []table.Field, rows int, columns ...table.Values) string {
	var out bytes.Buffer
	w := must(table.NewWriter(&out, format, fields, map[string]string{"b": "2", "a": "1"}))
	if err := errors.Join(w.Write(rows, columns), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func drawColumn(t *rapid.T, f table.Field, rows int) table.Values {
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("ab1.,;|\"'#=-[]{} \t\r\né")))
	texts := rapid.OneOf(awkward, rapid.StringMatching(`[^\x00]+`), rapid.SampledFrom([]string{f.Name, "total", "NA", "```"}))
	floats := rapid.OneOf(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64), rapid.SampledFrom([]float64{1.234, 12.5, 100}))
	var v table.Values
	switch n := rows * max(f.Width, 1); f.Type {
	case table.Float64:
		v.Floats = rapid.SliceOfN(floats, n, n).Draw(t, "floats")
	case table.Int64:
		v.Ints = rapid.SliceOfN(rapid.Int64(), n, n).Draw(t, "ints")
	case table.Uint64:
		v.Uints = rapid.SliceOfN(rapid.Uint64(), n, n).Draw(t, "uints")
	case table.Bool:
		v.Bools = rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "bools")
	case table.Text:
		v.Texts = rapid.SliceOfN(texts.Filter(func(s string) bool { return s != "" }), n, n).Draw(t, "texts")
	}
	if rapid.Bool().Draw(t, "gaps") {
		v.Set = rapid.SliceOfN(rapid.Bool(), rows, rows).Draw(t, "set")
	}
	return v
}

func same[T comparable](t fataler, rows int, want []T, set []bool) func(table.Cells[T], error) {
	return func(got table.Cells[T], err error) {
		if err != nil || len(got.Values) != len(want) {
			t.Fatal(err, got, want)
		}
		for i, value := range want {
			row := i * rows / len(want)
			if isSet := set == nil || set[row]; got.Set[row] != isSet || isSet && got.Values[i] != value {
				t.Fatal("row", row, "got", got, "want", want, set)
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(0, 6).Draw(t, "rows")
		fields := rapid.SliceOfN(rapid.SampledFrom([]table.Field{
			{Type: table.Float64}, {Type: table.Float64, Width: 3}, {Type: table.Int64}, {Type: table.Int64, Quoted: true},
			{Type: table.Uint64}, {Type: table.Bool}, {Type: table.Text}, {Type: table.Text},
		}), 1, 5).Draw(t, "fields")
		var columns []table.Values
		for c := range fields {
			fields[c].Name = fmt.Sprint("c", c)
			columns = append(columns, drawColumn(t, fields[c], rows))
		}
		for _, path := range []string{"t.parquet", "t.arrow", "t.csv", "t.jsonl"} {
			format, _ := table.FormatOf(path)
			data := write(t, format, fields, rows, columns...)
			tab, err := table.Open(fstest.MapFS{path: {Data: []byte(data)}}, path)
			if err != nil || tab.Rows() != rows || format <= table.Arrow && tab.Meta("a") != "1" {
				t.Fatalf("%s: %v: %q", path, err, data)
			}
			for c, f := range fields {
				switch v, want := columns[c], xyz(f.Name); {
				case f.Width > 1:
					same(t, rows, v.Floats, v.Set)(tab.Vectors(want))
				case f.Type == table.Float64:
					same(t, rows, v.Floats, v.Set)(tab.Numbers(want))
				case f.Type == table.Int64:
					same(t, rows, v.Ints, v.Set)(tab.Integers(want))
				case f.Type == table.Bool:
					same(t, rows, v.Bools, v.Set)(tab.Bools(want))
				default:
					for _, u := range v.Uints {
						v.Texts = append(v.Texts, strconv.FormatUint(u, 10))
					}
					same(t, rows, v.Texts, v.Set)(tab.Texts(want))
				}
			}
		}
	})
}

func TestTextFormats(t *testing.T) {
	fields := []table.Field{{Name: "eid", Type: table.Int64, Quoted: true}, {Name: "oid", Type: table.Text}, {Name: "x"}}
	columns := []table.Values{{Ints: []int64{7, 8}}, {Texts: []string{"=A1", `a,"b"`}}, {Floats: []float64{1, 0.1}, Set: []bool{true, false}}}
	for format, want := range map[table.Format]string{
		table.CSV:       "eid,oid,x\n7,'=A1,1.0\n8,\"a,\"\"b\"\"\",\n",
		table.JSONLines: `{"eid":"7","oid":"=A1","x":1.0}` + "\n" + `{"eid":"8","oid":"a,\"b\"","x":null}` + "\n",
	} {
		if got := write(t, format, fields, 2, columns...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBytesDoNotDependOnBatches(t *testing.T) {
	const rows, width = 2500, 1000 // three row groups
	fields := []table.Field{{Name: "wide", Width: width}, {Name: "oid", Type: table.Text}}
	floats, texts, set := make([]float64, rows*width), make([]string, rows), make([]bool, rows)
	for row := range rows {
		floats[row*width] = float64(row)
		texts[row] = fmt.Sprint("o", row%7)
		set[row] = row != 1500
	}
	for _, format := range []table.Format{table.Parquet, table.Arrow} {
		whole := write(t, format, fields, rows, table.Values{Floats: floats}, table.Values{Texts: texts, Set: set})
		var out bytes.Buffer
		w := must(table.NewWriter(&out, format, fields, map[string]string{"a": "1", "b": "2"}))
		err := w.WriteInBackground(func() error {
			for row := 0; row < rows; row += 100 {
				batch := []table.Values{{Floats: slices.Clone(floats[row*width:][:100*width])}, {Texts: slices.Clone(texts[row:][:100])}}
				if row == 1500 {
					batch[1].Set = set[row:]
				}
				if err := w.Write(100, batch); err != nil {
					return err
				}
				clear(batch[0].Floats)
				clear(batch[1].Texts)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if out.Len() < len(whole)/3 {
			t.Errorf("format %d: only %d of %d bytes were written before Close", format, out.Len(), len(whole))
		}
		if err := w.Close(); err != nil || out.String() != whole {
			t.Errorf("format %d: the bytes differ: %v", format, err)
		}
		same(t, rows, texts, set)(must(open(whole)).Texts(table.ColumnQuery{Name: "oid"}))
	}
}

func TestParquetGroupsHaveTheirRowsAndRanges(t *testing.T) {
	long := strings.Repeat("a", 6<<20) // the third fills a group
	fields := []table.Field{{Name: "tick", Type: table.Int64}, {Name: "text", Type: table.Text}}
	texts := []string{long, "b", long, long, "c", "d"}
	data := write(t, table.Parquet, fields, 6, table.Values{Ints: []int64{5, -3, 99, 7, 8, 9}, Set: []bool{true, true, false, true, true, true}}, table.Values{Texts: texts})
	footer := must(file.NewParquetReader(strings.NewReader(data))).MetaData()
	var got [][4]int64
	for i := range footer.NumRowGroups() {
		group := footer.RowGroup(i)
		stats := must(must(group.ColumnChunk(0)).Statistics()).(*metadata.Int64Statistics)
		got = append(got, [4]int64{group.NumRows(), stats.NullCount(), stats.Min(), stats.Max()})
	}
	if want := [][4]int64{{4, 1, -3, 7}, {2, 0, 8, 9}}; !slices.Equal(got, want) {
		t.Errorf("rows, empty cells, least and greatest: got %v, want %v", got, want)
	}
	if !slices.Equal(must(must(open(data)).Texts(table.ColumnQuery{Name: "text"})).Values, texts) {
		t.Error("the texts differ")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriterFaults(t *testing.T) {
	fields := []table.Field{{Name: "x"}}
	for format := range table.JSONLines + 1 {
		for _, rows := range []int{1, 1 << 20} {
			noise := make([]float64, rows)
			for i := range noise {
				noise[i] = math.Sqrt(float64(i))
			}
			w := must(table.NewWriter(fullDisk{}, format, fields, nil))
			_ = w.Write(rows, []table.Values{{Floats: noise}}) // Close repeats its error
			if err := w.Close(); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("format %d: got %v", format, err)
			}
			w = must(table.NewWriter(fullDisk{}, format, fields, nil))
			err := w.WriteInBackground(func() error { return w.Write(rows, []table.Values{{Floats: noise}}) })
			if rows > 1 && !errors.Is(err, io.ErrShortWrite) || !errors.Is(w.Close(), io.ErrShortWrite) {
				t.Errorf("format %d, overlapped: got %v", format, err)
			}
		}
		if err := must(table.NewWriter(io.Discard, format, fields, nil)).Write(2, []table.Values{{Floats: []float64{1}}}); err == nil {
			t.Errorf("format %d: too few values were accepted", format)
		}
	}
	if _, err := table.NewWriter(io.Discard, table.CSV, []table.Field{{Name: "x"}, {Name: "X"}}, nil); err == nil {
		t.Error("a repeated name was accepted")
	}
}
