package logs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/outputs/logs"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

func read(text string, rate scene.Rate) (*logs.Log, error) {
	return logs.Read(fstest.MapFS{"log.csv": {Data: []byte(text)}}, "log.csv", rate)
}

func imported(t *testing.T, text string, rate scene.Rate) *trace.Reader {
	t.Helper()
	log, err := read(text, rate)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	path := filepath.Join(t.TempDir(), "log.lsdt")
	if err := log.Record(t.Context(), path, nil); err != nil {
		t.Fatal(err)
	}
	r, err := trace.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func diff(t *testing.T, a, b *trace.Reader, tolerance map[string]float64) *replay.Comparison {
	t.Helper()
	c, err := replay.Diff(t.Context(), a, b, replay.Options{Compare: scene.Compare{Tolerance: tolerance}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// column is a column of a random log: its header, the field that it becomes, and cells that all differ.
type column struct {
	header, field string
	cells         []string
}

func randomColumns() []column {
	floats := []string{"0.1", "0.10000000000000002", "0.0", "-0.0", "5e-324", "-3", "1e300", "nan", "inf", "-inf", ""}
	large := []string{"9007199254740992", "9007199254740993", "9223372036854775807", "-9223372036854775808", "-9007199254740993", "1", "1.5", "nan", ""}
	return []column{
		{"x", "position", floats}, {"y", "position", floats}, {"z", "position", floats},
		{"qx", "rotation", []string{"0", "1e-300", "nan"}}, {"qy", "rotation", []string{"0", ""}}, {"qz", "rotation", []string{"0", "-0.0"}},
		{"qw", "rotation", []string{"1", "2", "-1", "0"}},
		{"color_r", "color_r", []string{"0.5", "0.500000000001", "300"}}, {"color_g", "color_g", floats}, {"color_b", "color_b", floats},
		{"colour", "colour_2", []string{"#ff0000", "#ff0001"}},
		{"Speed (m/s)", "speed (m/s)", floats}, {"温度", "温度", floats}, {"a.b", "a.b", floats}, {"a_b", "a_b", floats},
		{"logged", "logged", floats}, {"alive", "alive", []string{"true", "false", "2"}}, {"clock", "clock", floats},
		{"count", "count", []string{"1", "2", "2.5", "4607182418800017408", ""}},
		{"signed", "signed", large}, {"unsigned", "unsigned", []string{"18446744073709551615", "18446744073709551614", "7", "0.5", ""}},
		{"received", "received", []string{"1305031102.175304123", "1305031102.175304124", "1305031102.5", "1305031102"}},
		{"force", "force_1", []string{"[1 2]", "[1 2.5]", "[1 nan]"}},
	}
}

// timing is a way to say when the rows of a log were written.
type timing struct {
	name, header string
	rate         scene.Rate
	cell         func(step, nanos int) string // nanos is added to the time of a step
	tick         func(step int) int64
}

func timings() []timing {
	same := func(step int) int64 { return int64(step) }
	gap := func(step int) int64 { return int64(step + step/4*50) }
	epoch := func(step, nanos int) string { return strconv.Itoa(1403715524907143168 + step*5_000_000 + nanos) }
	return []timing{
		{"ticks", "tick", 0, func(step, _ int) string { return strconv.Itoa(3 + 2*step) }, func(step int) int64 { return int64(3 + 2*step) }},
		{"nanoseconds", "timestamp", 0, epoch, same},
		{"closer than a tick", "timestamp", 10, epoch, same},
		{"a finer rate", "timestamp", 1000, epoch, func(step int) int64 { return int64(5 * step) }},
		{"gaps", "time", 0, func(step, nanos int) string { return fmt.Sprintf("0.%03d%06d", gap(step), nanos) }, gap},
		{"irregular", "time", 0, func(step, nanos int) string {
			return fmt.Sprintf("%d.%09d", 3<<(2*step)/100, 3<<(2*step)%100*10_000_000+nanos)
		}, same},
		{"seconds since 1970", "timestamp", 0, func(step, nanos int) string { return fmt.Sprintf("1305031102.%02d%07d", step, nanos+step%3*100_000) }, same},
		{"dates", "timestamp", 0, func(step, nanos int) string { return fmt.Sprintf("2024-05-31T12:00:%02d.%09dZ", step, nanos) }, same},
	}
}

func csvOf(rows [][]string) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return text.String()
}

// TestDiffFindsAnyCell changes one cell of a random log. Its rows are shuffled, one object is missing at
// some times, and half of its columns are constant, so that the change often alters a column's type.
func TestDiffFindsAnyCell(t *testing.T) {
	const steps = 9
	columns := randomColumns()
	for seed := range uint64(len(timings()) * (len(columns) + 1)) {
		random := rand.New(rand.NewPCG(seed, 15))
		when, changed := timings()[int(seed)%len(timings())], int(seed)/len(timings())
		header, varied := []string{"oid", when.header}, random.Uint64()
		for _, c := range columns {
			header = append(header, c.header)
		}
		var rows [][]string
		var stepOf []int
		for _, n := range random.Perm(2 * steps) {
			step, oid := n/2, []string{"arm", "base"}[n%2]
			if oid == "base" && (step == 0 || step == 5) && when.rate != 10 {
				continue
			}
			row := []string{oid, when.cell(step, 0)}
			for i, c := range columns {
				row = append(row, c.cells[random.IntN(len(c.cells))*int(varied>>i&1)])
			}
			rows, stepOf = append(rows, row), append(stepOf, step)
		}
		a := imported(t, csvOf(append([][]string{header}, rows...)), when.rate)
		at := random.IntN(len(rows))
		if seed%3 == 0 {
			at = slices.Index(stepOf, steps-1)
		}
		row, field := rows[at], when.header
		switch {
		case changed < len(columns):
			c := columns[changed]
			others := slices.DeleteFunc(slices.Clone(c.cells), func(cell string) bool { return cell == row[2+changed] })
			row[2+changed], field = others[random.IntN(len(others))], c.field
		case when.header == "tick":
			row[1] = strconv.FormatInt(when.tick(stepOf[at])+1, 10)
		default:
			row[1] = when.cell(stepOf[at], 1)
		}
		b := imported(t, csvOf(append([][]string{header}, rows...)), when.rate)
		d := diff(t, a, b, nil).Divergence
		found := d != nil && d.Tick == when.tick(stepOf[at]) &&
			slices.ContainsFunc(d.Differences, func(d replay.Difference) bool { return d.OID == row[0] && d.Field == field })
		if !found {
			t.Errorf("seed %d, %s: expected %s of %s at tick %d, in the row %q; found %+v", seed, when.name, field, row[0], when.tick(stepOf[at]), row, d)
		}
		slices.Reverse(rows)
		if seed%5 == 0 && !diff(t, b, imported(t, csvOf(append([][]string{header}, rows...)), when.rate), nil).OK() {
			t.Errorf("seed %d, %s: the order of the rows matters", seed, when.name)
		}
	}
}

func TestTicksAndRates(t *testing.T) {
	for _, c := range []struct {
		log     string
		given   scene.Rate
		rate    string
		ticks   int64
		warning string
	}{
		{"time\n0\n0.015\n0.03", 0, "15ms a tick", 2, ""},
		{"time\n0.1\n0.2\n0.3\n1", 0, "10 Hz", 10, ""},
		{"time\n0\n0.0333\n0.0667\n0.1\n0.1333", 0, "30 Hz", 4, ""},
		{"time\n0\n60\n120", 0, "1m0s a tick", 2, ""},
		{"time\n-0.5\n0\n0.5", 0, "2 Hz", 2, ""},
		{"time\n5", 0, "60 Hz", 0, ""},
		{"time\n0\n0.001\n0.0037\n9", 0, "3s a tick", 3, "not evenly spaced"},
		{"time\n0\n1\n1\n2", 0, "", 3, "log.csv:4: object_0 has another row with this time"},
		{"time\n0\n0.01\n0.02\n1", 10, "10 Hz", 10, "such rows (2) are put up to 200ms later"},
		{"time\n0\n0.001\n0.002\n1000000", 0, "1h0m0s a tick", 3, "not evenly spaced"},
		{"time_ms\n0\n20\n40", 0, "50 Hz", 2, ""},
		{"Timestamp [us]\n700\n1700", 0, "1000 Hz", 1, ""},
		{"timestamp\n1717156800000\n1717156800010", 0, "100 Hz", 1, "read as ms since 1970"},
		{"time,oid\n0,a\n0.001,b\n0.01,a\n0.011,b\n0.02,a\n0.021,b", 0, "100 Hz", 2, ""},
		{"tick,time\n1,0.004\n2,0.008\n5,0.02", 0, "250 Hz", 5, ""},
		{"time,0,1\n0,5,5\n1,5,5", 0, "1 Hz", 1, ""},
		{"p_RS_R_x [m],#timestamp\n1,0\n2,5000000", 0, "200 Hz", 1, ""},
		{"tick\n0\n7", 30, "30 Hz", 7, ""},
		{"tick\n-9223372036854775808\n-9223372036854775807", 0, "60 Hz", 1, "which is tick 0 of the trace"},
		{"tick,state\n0,idle\n1,run\n2,7", 0, "60 Hz", 2, "left out: state"},
		{"1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 1 0 0 0 0 1 1", 100, "100 Hz", 1, ""},
		{"1 0 0 0 0 1 0 0 0 0 1 0\n1 2 3 4 5 6 7 8 9 1 2 3", 0, "10 Hz", 1, "log.csv:2: twelve numbers are read as a KITTI pose"},
	} {
		log, err := read(c.log, c.given)
		if err != nil {
			t.Errorf("%q: %v", c.log, err)
			continue
		}
		warnings := fmt.Sprint(log.Warnings)
		if c.rate != "" && log.Rate.Label() != c.rate || log.Ticks != c.ticks || !strings.Contains(warnings, c.warning) || c.warning == "" && log.Warnings != nil {
			t.Errorf("%q: %d ticks at %s, with %s; expected %d at %s, with %q", c.log, log.Ticks, log.Rate.Label(), warnings, c.ticks, c.rate, c.warning)
		}
	}
}

func TestPythonsNaNIsReadFromJSON(t *testing.T) {
	fromJSON := imported(t, `{"tick": 0, "v": NaN, "f": [-Infinity, 1]}`+"\n"+`{"tick": 1, "v": Infinity, "f": [NaN, 2]}`, 0)
	if c := diff(t, fromJSON, imported(t, "tick,v,f_0,f_1\n0,nan,-inf,1\n1,inf,nan,2", 0), nil); c.Divergence != nil {
		t.Error(c.Divergence)
	}
}

func TestNamesThatLookAlikeDrawAWarning(t *testing.T) {
	for other, warnings := range map[string]int{"CAFÉ": 1, "cafe\u0301": 1, `"café "`: 1, "cafe": 0} {
		log, err := read("tick,oid\n0,café\n1,"+other, 0)
		if err != nil || log.Objects != 2 || len(log.Warnings) != warnings {
			t.Errorf("%s: got %v, %v", other, log, err)
		}
	}
}

// pyarrow wrote the file, with the columns tick and extra, a sparse union.
func TestAColumnThatCannotBeDecodedIsLeftOut(t *testing.T) {
	data, err := os.ReadFile("testdata/union.arrows")
	if err != nil {
		t.Fatal(err)
	}
	log, err := read(string(data), 0)
	if err != nil || !slices.Equal(log.Fields, []string{"tick"}) || !strings.Contains(fmt.Sprint(log.Warnings), "sparse_union") {
		t.Errorf("got %v, %v", log, err)
	}
}

func TestRefusals(t *testing.T) {
	for log, want := range map[string]string{
		"x,y\n1,2":                           "expected a column tick, time or timestamp, found x, y",
		"time,x\n":                           "the log has no rows",
		"time,x\n0,1\n,2":                    "log.csv:3: time: expected when the row was written",
		"time,x\n0,1\nnan,2":                 "log.csv:3: time:",
		"time,x\n0,1\n1e30,2\n1,1":           "log.csv:3: time: the time is more than 292 years",
		"time,x\n0,1\n1":                     "log.csv:3: expected 2 cells",
		"time,x\n0,1\n1,ERR\n2,3":            `log.csv:3: x: expected a number like the column's other cells, found "ERR"`,
		"time,x\n0,1\n1,(2.5)\n2,3":          `log.csv:3: x: expected a number like the column's other cells, found "(2.5)"`,
		"time,oid\n0,a\n1,":                  "log.csv:3: oid: expected the row's object",
		"tick,x\n0,1\n0.5,1":                 "log.csv:3: tick: expected a whole number",
		"tick,x\n0,1\n1,1\n0,2":              "log.csv:4: object_0 has a second row for tick 0; the first is at log.csv:2",
		"tick\n0\n9223372036854775807":       "log.csv:3: more than the limit of 4194304 ticks would have no row",
		"tick,n\n0,-1\n1,0xffffffffffffffff": "n: no 64-bit integer holds",
	} {
		if _, err := read(log, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, expected %s", log, err, want)
		}
	}
}

func TestToleranceBetweenLogs(t *testing.T) {
	const header = "timestamp,x,y,qx,qy,qz,qw,load,count\n"
	a := imported(t, header+"1403715524000000000,0,nan,0,0,0,1,0,1\n1403715525000000000,1,0,0,0,0,1,0,2", 0)
	b := imported(t, header+"1403715524000000001,0.001,nan,0,0,0,-1,0,1\n1403715525000000003,1,0,0,0,0,1,0.004,3", 0)
	for _, c := range []struct {
		tolerance map[string]float64
		want      string
	}{
		{map[string]float64{"*": 5}, "0 [timestamp]"},
		{map[string]float64{"*": 5, "timestamp": 2, "count": 1}, "1 [timestamp]"},
		{map[string]float64{"*": 5, "timestamp": 3}, "1 [count]"},
		{map[string]float64{"*": 0.002, "timestamp": 3, "count": 1}, "1 [load]"},
		{map[string]float64{"*": 0.005, "position": 1e-4, "timestamp": 3, "count": 1}, "0 [position]"},
		{map[string]float64{"*": 0.005, "timestamp": 3, "count": 1}, "none"},
	} {
		for _, pair := range [][2]*trace.Reader{{a, b}, {b, a}} {
			got := "none"
			if d := diff(t, pair[0], pair[1], c.tolerance).Divergence; d != nil {
				got = fmt.Sprint(d.Tick, d.Fields)
			}
			if got != c.want {
				t.Errorf("within %v, the divergence is %s, expected %s", c.tolerance, got, c.want)
			}
		}
	}
}

func TestSpellingOfANumberIsNoDifference(t *testing.T) {
	a := imported(t, "tick,n,big\n0,1,9007199254740993\n1,20,5", 0)
	b := imported(t, `{"tick": 0, "n": 1.0, "big": 9007199254740993.0}`+"\n"+`{"tick": 1, "n": 2e1, "big": 5}`, 0)
	if c := diff(t, a, b, nil); !c.OK() || c.FieldsAdded != nil || c.FieldsRemoved != nil {
		t.Errorf("they differ: %+v, %+v", c, c.Divergence)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("time,oid,x,y,f\n0,a,1,2,\"[1,[2,3]]\"\n0.5,b,nan,,{x: 1}", 0)
	f.Add("tick,n\n3,18446744073709551615\n4,0.5", 10)
	f.Add("#timestamp [ns],p_RS_R_x [m]\n1403715524000000000,1", 0)
	f.Add("1 0 0 0 0 1 0 0 0 0 1 0", 0)
	f.Fuzz(func(t *testing.T, text string, rate int) {
		log, err := read(text, scene.Rate(uint(rate)%scene.MaxRate))
		if err != nil || log.Ticks > 1000 {
			return
		}
		if err := log.Record(t.Context(), filepath.Join(t.TempDir(), "log.lsdt"), nil); err != nil {
			t.Fatal(err)
		}
	})
}
