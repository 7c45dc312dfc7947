package table_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

func open(content string) (*table.Table, error) {
	return table.Open(fstest.MapFS{"t": {Data: []byte(content)}}, "t")
}

func inline(content string) (*table.Table, error) {
	var node yaml.Node
	if err := yaml.Unmarshal([]byte(content), &node); err != nil {
		return nil, err
	}
	return table.FromYAML("t", &node)
}

// render prints cells as "1|-|3", with - for an empty one.
func render[T any](cells table.Cells[T], err error) (string, error) {
	var rows []string
	for row, set := range cells.Set {
		width := len(cells.Values) / len(cells.Set)
		text := fmt.Sprint(cells.Values[row*width:][:width])
		rows = append(rows, text[1:len(text)-1])
		if !set {
			rows[row] = "-"
		}
	}
	return strings.Join(rows, "|"), err
}

// readAs reads a column as the type that its name starts with.
func readAs(t *table.Table, name string) (string, error) {
	want := table.ColumnQuery{Name: name}
	switch kind, _, _ := strings.Cut(name, "_"); kind {
	case "whole", "n":
		return render(t.Integers(want))
	case "number", "decimal", "null", "tx":
		return render(t.Numbers(want))
	case "bool":
		return render(t.Bools(want))
	case "json", "nested":
		return render(t.JSON(want))
	case "seconds":
		return render(t.Seconds(want))
	case "instant", "timestamp":
		return render(t.Instants(want))
	case "color":
		return render(t.Colors(want))
	case "vector", "scale":
		want = xyz(name)
		want.Aliases, want.Spellings, want.Uniform = []string{"alias"}, [][]string{{"x", "y", "z"}}, kind == "scale"
		return render(t.Vectors(want))
	}
	return render(t.Texts(want))
}

// check compares a column with want, or its fault with what follows a "!" in want.
func check(t *testing.T, tab *table.Table, err error, name, want string) {
	t.Helper()
	got := ""
	if err == nil {
		got, err = readAs(tab, name)
	}
	message, refused := strings.CutPrefix(want, "!")
	var f *fault.Error
	switch {
	case !refused && (err != nil || got != want):
		t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
	case refused && (!errors.As(err, &f) || !strings.Contains(err.Error(), message)):
		t.Errorf("%s: got %q, %v; want a fault with %q", name, got, err, message)
	case refused && (f.Hint == "" || f.Place == ""):
		t.Errorf("%s: %v lacks a hint or a place", name, err)
	}
}

func TestCells(t *testing.T) {
	for name, cases := range map[string]map[string]string{
		"number": {
			"1.5": "1.5", " +.5e1 ": "5", "−2": "-2", "-0.0": "0", "1_000": "1000", "": "-", "NA": "-",
			"nan": "!finite", "-Infinity": "!finite", "1e999": "!finite", "0x1p3": "!expected a number",
			"1,5": "!expected a number", "1 000": "!expected a number", "2kg": `!number: expected a number, found "2kg"`,
		},
		"whole": {
			"3.0": "3", "3e2": "300", "010": "10", "0xff": "255", "9007199254740993.0": "9007199254740993",
			"3.5": "!whole number", "3.0000000000000000001": "!whole number", "9223372036854775808": "!64 bits",
			"1e999999999": "!range",
		},
		"bool": {"TRUE": "true", "yes": "true", "1": "true", "Off": "false", "VRAI": "true", "FALSCH": "false", "2": "!true or false"},
		"text": {"007": "007", "NA": "NA", "": "-", "\xff": "!UTF-8"},
		"json": {
			`{ "a": [1, 2.50] }`: `{"a":[1,2.50]}`, "{a: 1}": "!expected JSON",
			"{'a': None, 'b': [True, 'None', 1e-05], 'c': crate}": `{"a":null,"b":[true,"None",1e-05],"c":"crate"}`,
			`{'a': 'x\ny'}`: "!expected JSON", "{'a': (1, 2)}": "!expected JSON", "{'a': &b c}": "!expected JSON",
		},
		"seconds": {
			"2.5": "2.5", "2.5s": "2.5", "150ms": "0.15", "1h": "3600", "1h 30min": "5400", "-70 ms": "-0.07",
			"1.1h": "3960", "4.35ms": "0.00435", "0 days 00:01:30.500000": "90.5", "PT1M0.1S": "60.1", "-0s": "0",
			"1:30": "!duration", "P1M": "!duration", "-1 day, 23:59:59": "!duration", "2 ticks": "!duration", "s": "!duration",
		},
		"vector": {
			"[1, 2, 3]": "1 2 3", "(1,2,3)": "1 2 3", "[1. 2.\n 3.]": "1 2 3", "1 2 3": "1 2 3", "1;2;3": "1 2 3",
			"array([1., 2., 3.], dtype=float32)": "1 2 3", "[np.float64(1.0), np.float64(2.0), 3]": "1 2 3",
			"{'z': 3, 'X': 1, 'y': 2}": "1 2 3", "[]": "-", "[null, null, null]": "-", "[-0, 0, 0]": "0 0 0",
			"[1, 2]": "!expected 3 numbers, found 2", "1": "!found 1", "[1, , 3]": "!no y", "[1, nan, 3]": "!finite",
			"{x: 1, y: 2}": "!no z", "{x: 1, y: 2, w: 3}": `!"w"`, "{x: 1, x: 2, z: 3}": "!twice", "up": `!found "up"`,
			"[1, z: 2, 3]": "!all parts or for none",
		},
		"scale": {"2": "2 2 2", "[2]": "2 2 2", "1 2 3": "1 2 3", "1,5": "!1 or 3 numbers"},
		"color": {
			"#f00": "1 0 0 1", "#FF003366": "1 0 0.2 0.4", "Yellow": "1 1 0 1", "[0, 0.5, 1]": "0 0.5 1 1",
			"{r: 0, g: 0, b: 1, a: 0.5}": "0 0 1 0.5", "[255, 0, 0]": "!from 0 to 1", "#ff000": "!a colour", "yelow": "!a colour",
		},
	} {
		for text, want := range cases {
			t.Run(name+"/"+text, func(t *testing.T) { check(t, table.FromCell("--set", name, text), nil, name, want) })
		}
	}
}

func TestInstantsSubtractExactly(t *testing.T) {
	for content, want := range map[string]string{
		"instant\n1305031098.6758\n1305031098.6659\n":                       "0.0099|0",
		"instant\n2024-02-28T23:59:59.9Z\n2024-03-01 01:00:00.1+01:00\n":    "0|86400.2",
		"instant\n2024-01-01 00:00:00\n2024-01-01 00:00:00.000000001\nNA\n": "0|1e-09|-",
		"instant\n2024-01-01T00:00:00Z\n2024-01-01T00:00:01\n":              "!t:3: instant: expected a date with a time zone",
		"instant,n\n01/02/2024,1\n":                                         "!ISO 8601",
		"instant\n1403636579763555584\n":                                    "!nanoseconds since 1970",
		"instant\n1403636579763555584ns\n1403636579813555456ns\n":           "0|0.049999872",
		"instant\n-2e308\n1000\n":                                           "!finite",
	} {
		tab, err := open(content)
		check(t, tab, err, "instant", want)
	}
	floats := write(t, table.Parquet, []table.Field{{Name: "instant"}}, 2, table.Values{Floats: []float64{1305031098.6758, 1305031098.6659}})
	tab, err := open(floats)
	check(t, tab, err, "instant", "0.0099|0")
}

func TestFloatColumns(t *testing.T) {
	for _, c := range []struct {
		name  string
		width int
		cells []float64
		want  string
	}{
		{"number", 1, []float64{math.Copysign(0, -1)}, "0"},
		{"number", 1, []float64{1, math.NaN()}, "!t: row 2: number: expected a finite number, found NaN"},
		{"whole", 1, []float64{3.5}, "!whole number"},
		{"whole", 1, []float64{1 << 63}, "!64 bits"},
		{"bool", 1, []float64{0.5}, "!true or false"},
		{"text", 1, []float64{7}, "7"},
		{"vector", 3, []float64{math.Copysign(0, -1), 1, 2}, "0 1 2"},
		{"vector", 3, []float64{0, math.NaN(), 2}, "!finite"},
		{"vector", 4, []float64{0, 1, 2, 3}, "!found 4"},
		{"scale", 1, []float64{2}, "2 2 2"},
	} {
		fields := []table.Field{{Name: c.name, Width: c.width}}
		tab, err := open(write(t, table.Parquet, fields, len(c.cells)/c.width, table.Values{Floats: c.cells}))
		check(t, tab, err, c.name, c.want)
	}
}

func TestSpellings(t *testing.T) {
	for content, want := range map[string]string{
		"Vector.Z, vector.x ,vector.y\n3,1,2\n,,\n4,5,6": "1 2 3|5 6 4",
		"alias_x,alias_y,alias_z,n\n1,2,3,0\n,,,0":       "1 2 3|-",
		"x,y,z\n1,2,3":              "1 2 3",
		"other\n1":                  "",
		"x,y\n1,2":                  "!t: vector: expected a column for each part, found x, y but no z",
		"x,y,z\n1,,3":               "!t:2: vector: expected 3 numbers, found no y",
		"vector,alias\n1 2 3,1 2 3": `!both "vector" and "alias"`,
		"vector,x,y,z\n1 2 3,1,2,3": `!both "vector" and "x, y, z"`,
		"vector,VECTOR\n1 2 3,1":    "!several",
	} {
		tab, err := open(content)
		check(t, tab, err, "vector", want)
	}
	tab, err := open("color_r,color_g,color_b\n1,0,0.5")
	check(t, tab, err, "color", "1 0 0.5 1")
}

func TestUnread(t *testing.T) {
	tab := must(open(",OID,x,y,z,note,\n0,a,1,2,3,b,c\n"))
	must(tab.Texts(table.ColumnQuery{Name: "note", Peek: true}))
	must(readAs(tab, "vector"))
	if !tab.Has(table.ColumnQuery{Name: "oid"}) || tab.Has(table.ColumnQuery{Name: "name"}) {
		t.Error("Has is wrong")
	}
	if diff := cmp.Diff([]string{"oid", "note", "column 7"}, tab.Unread()); diff != "" {
		t.Error(diff)
	}
}

func TestBadCellsAreReportedTogether(t *testing.T) {
	_, err := readAs(must(open("n\n"+strings.Repeat("x\n", 25))), "n")
	var list *fault.List
	if !errors.As(err, &list) || len(list.Faults) != 20 || list.More != 5 || list.Faults[19].Place != "t:21" {
		t.Errorf("got %v", err)
	}
}

func TestTheCallerOwnsTheValues(t *testing.T) {
	fields := []table.Field{{Name: "vector", Width: 3}}
	for format := range table.JSONLines + 1 {
		tab := must(open(write(t, format, fields, 1, table.Values{Floats: []float64{1, 2, 3}})))
		clear(must(tab.Vectors(xyz("vector"))).Values)
		check(t, tab, nil, "vector", "1 2 3")
	}
}

func TestInline(t *testing.T) {
	for _, c := range [][3]string{
		{"- {oid: 007}\n- {oid: 1.50}\n- {n: 1}\n- {oid: ~}", "oid", "007|1.50|-|-"},
		{"vector: [.5, +1, 1e1]", "vector", "0.5 1 10"},
		{"- vector: {x: 1, y: 2, z: 3}\n- vector: 4 5 6", "vector", "1 2 3|4 5 6"},
		{"json: {object: 007, push: [0, 5.0], on: true, s: '1'}", "json", `{"object":"007","push":[0,5.0],"on":true,"s":"1"}`},
		{"- &a {oid: a, n: 1}\n- {<<: *a, oid: b}\n- {n: 2, <<: *a}", "n", "1|1|2"},
		{"- n: # none\n- n: 1 #one", "n", "-|1"},
		{"[]", "n", ""},
		{"- n: 1\n- n: x", "n", "!t:2: n: expected a number"},
		{"- oid: a\n  color: #ff0000\n  n: 1", "n", `!t:2: color: expected a value, found the comment "#ff0000"`},
		{"- oid: a\n  color: #ff0000\n", "n", "!the comment"},
		{"- {n: 1, N: 2}", "n", "!twice"},
		{"- [1, 2]", "n", "!expected a mapping"},
		{"oid: [a]", "oid", "!expected text"},
		{"number: .nan", "number", "!finite"},
		{"json: &a [*a]", "json", "!limit"},
	} {
		tab, err := inline(c[0])
		check(t, tab, err, c[1], c[2])
	}
}

func TestAliasesAreBounded(t *testing.T) {
	content := "a0: &a0 [" + strings.Repeat("x", 1000) + "]\n"
	for i := 1; i < 12; i++ {
		content += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	if _, err := inline(content); err == nil || fault.From(err, "").Code != fault.Limit {
		t.Errorf("got %v", err)
	}
}

func TestJSONObject(t *testing.T) {
	for content, want := range map[string]string{
		` {"Vector": [1, 2, 3], "s": "}\"" } `:  "1 2 3",
		`{"vector": [1]}`:                       "!inputs.csv:4: vector: expected 3 numbers, found 1",
		`{"vector": [1, 2, 3], "Vector": null}`: "1 2 3",
		`[1]`:                                   "!inputs.csv:4: expected a JSON object",
		`{"vector"`:                             "!expected JSON",
		``:                                      "!expected JSON",
	} {
		tab, err := table.FromJSONObject("inputs.csv:4", []byte(content))
		check(t, tab, err, "vector", want)
	}
}
