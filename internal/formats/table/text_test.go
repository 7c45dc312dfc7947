package table_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
)

func TestTextFiles(t *testing.T) {
	for name, c := range map[string][3]string{
		"byte-order mark":    {"\ufeffoid,n\r\na,1\r\n", "oid", "a"},
		"old line endings":   {"oid,n\ra,1\rb,x\r", "n", "!t:3:"},
		"Windows-1252":       {"oid\ncaf\xe9\n", "oid", "café"},
		"UTF-16 big-endian":  {"\xfe\xff\x00n\x00\n\x007", "n", "7"},
		"UTF-16 cut":         {"\xff\xfen\x00\n\x007", "n", "!cut short"},
		"mixed encodings":    {"oid\ncafé\ncaf\xe9\n", "oid", "!t:3: oid: expected UTF-8"},
		"padding":            {" oid , n \n a , 1 \n \" b \" ,2\n,\n\n", "oid", "a| b "},
		"quoted lines":       {"oid,n\n\"a\n\"\"b\",1\nc,x\n", "n", "!t:4:"},
		"bare brackets":      {"oid,vector\na,[1, 2, 3]\n", "vector", "1 2 3"},
		"titles":             {"Yard, north side\nv2\n\noid,n,m\na,1,2\n", "n", "1"},
		"padded titles":      {"Yard;;;\nAuthor;Kim;;\noid;n;m;k\na;1;2;3\n", "n", "1"},
		"grouped header":     {"Who,,,Where,,\noid,a,b,n,c,d\na,1,2,3,4,5\n", "n", "3"},
		"separator line":     {"sep=;\noid;n\na,b;1\n", "oid", "a,b"},
		"one column":         {"oid\ndrone a\ndrone b\n", "oid", "drone a|drone b"},
		"header only":        {"oid,n\n", "oid", ""},
		"joined files":       {"oid,n\na,1\noid,n\nb,2\n", "n", "1|2"},
		"joined, quoted":     {"\"oid\",\"name\"\n\"a\",\"b\"\n\"oid\",\"name\"\n\"c\",\"d\"\n", "oid", "a|c"},
		"joined, marked":     {"\ufeffoid,name\na,b\n\ufeffoid,name\nc,d\n", "oid", "a|c"},
		"a row like names":   {"oid,name\n\"oid\",name\n", "oid", "oid"},
		"OBJ":                {"# Blender\nmtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "n", "!found a mesh"},
		"STL":                {"solid a\n facet normal 0 0 1\n", "n", "!found a mesh"},
		"glb":                {"glTF\x02\x00\x00\x00", "n", "!found a mesh"},
		"glTF":               {`{"nodes": [{}], "asset": {"version": "2.0"}}`, "n", "!found a mesh"},
		"oids v and f":       {"oid x y z\nv 0 0 0\nf 1 2 3\n", "oid", "v|f"},
		"a column solid":     {"solid oid\ntrue a\n", "oid", "a"},
		"a column asset":     {`{"oid": "a", "asset": {"version": "2.0"}}`, "oid", "a"},
		"labelled titles":    {"Projekt;Halle;;\nOrt;Meier;;\noid;x;y;z\na;1;2;3\n", "oid", "a"},
		"titles as names":    {"Name,Yard,,\nVersion,2.5,,\n,,,\nname,x,y,z\na,1.5,2,3\n", "name", "a"},
		"narrow titles":      {"Projekt;Halle\noid;mesh\na;box\n", "oid", "a"},
		"group row":          {"Objekt;Lage;Lage;Lage\nname;x;y;z\na;1,5;2;3\n", "name", "a"},
		"objects as axes":    {"name,parent\nx,time\ny,x\n", "name", "x|y"},
		"a later header":     {"name,n\na,1.5\noid,m\nb,2\n", "name", "a|oid|b"},
		"sums, no gap":       {"oid;x;y\na;1;2,5\nb;1;2\nTotal;2;4,5\n", "n", "!t:4: the last row"},
		"sums in German":     {"oid;mesh;x\na;box;1\nb;box;1\nSumme;;2\n", "n", "!t:4: the last row"},
		"sums, no label":     {"oid;mesh;x;y\na;box;1;2\nb;box;1;2\n;;2;4\n", "n", "!t:4: the last row"},
		"no sums":            {"oid,n,m\na,1,1\nb,1,1\n,2,3\n", "n", "1|1|2"},
		"sums by chance":     {"oid,n,m\na,1,1\nb,2,2\nc,3,3\n", "n", "1|2|3"},
		"commas and spaces":  {"oid;vector\na;1,5 2,5 3\n", "vector", `!found "1,5 2,5 3"`},
		"ORC":                {"ORC\x0a\x00\x03ORC\x19", "n", "!found an ORC file"},
		"UTF-32":             {"\xff\xfe\x00\x00n\x00\x00\x00\n\x00\x00\x007\x00\x00\x00", "n", "7"},
		"UTF-32 big-endian":  {"\x00\x00\xfe\xff\x00\x00\x00n\x00\x00\x00\n\x00\x00\x007", "n", "7"},
		"only comments":      {"# a note, and no more\n", "n", "!found only comments"},
		"JSON comments":      {"// a\n{\"n\": 1}\n# b\n{\"n\": 2}\n# c", "n", "1|2"},
		"JSON of numbers":    {"[1, 2]", "n", "!expected a JSON object"},
		"split row short":    {`{"columns":["oid","n"],"data":[["a"]]}`, "n", "!expected 2 cells"},
		"fenced":             {"```json\n{\"n\": 1}\n{\"n\": \"x\"}\n```\n", "n", "!t:3: n:"},
		"comments":           {"# yard, v2\noid,n\n# a,1\n#note\nb,2\n", "oid", "b"},
		"commented header":   {"#oid,parent\na,b\n", "oid", "a"},
		"colour first":       {"color,n\n#ff0000,1\n", "color", "1 0 0 1"},
		"hash oid":           {"oid,n\n#7,1\nb,2\n", "oid", `!t:2: oid: "#7" may be a value or the start of a comment`},
		"quoted hash oid":    {"oid,n\n\"#7\",1\n", "oid", "#7"},
		"short row":          {"oid,n,m\na,1,2\nb,1\n", "n", "!t:3: expected 3 cells as in the header, found 2"},
		"long row":           {"oid,number\na,1,5\n", "number", "!t:2: expected 2 cells"},
		"open quote":         {"oid,n\na,1\n\"b,2\n", "n", "!t:3: a quoted cell is never closed"},
		"no header":          {"a,1.5\nb,2.5\n", "n", "!t:1: expected a line of column names"},
		"numbered columns":   {"oid,n,0,1\na,1,2,3\n", "n", "1"},
		"numbered, no oid":   {"x,y,n,0,1\n1,1,7,2,3\n", "n", "7"},
		"named like Parquet": {"PAR1,n\n1,2\n", "n", "2"},
		"named like Arrow":   {"ARROW1_x,n\n1,2\n", "n", "2"},
		"sums":               {"oid,mesh,n\na,box,1\nb,box,2\nTotal,,3\n", "n", "!t:4: the last row"},
		"named total":        {"oid,n\na,1\ntotal,3\n", "n", "1|3"},
		"empty":              {"", "n", "!empty file"},
		"workbook":           {"PK\x03\x04", "n", "!workbook"},
		"pickle":             {"\x80\x05\x95\x00", "n", "!found a Python pickle"},
		"web page":           {"\n\n<!DOCTYPE html>\n<p>a,b</p>\n", "n", "!found a web page"},
		"NUL":                {"n\n1\n\x00\x00", "n", "!t:3: expected text, found a NUL byte"},
		"padded separator":   {"sep=;;\noid;n\na,b;1\n", "oid", "a,b"},
		"zeros kept":         {"oid,n\n=\"007\",1\n\"=\"\"08\"\"\",2\n007,3\n'=\"a\",4\n", "oid", `007|08|007|="a"`},
		"Markdown":           {"| oid | n |\n|:--|--:|\n| a | 1 |\n", "n", "1"},
		"heading in words":   {"Number Of Legs,m\n4,1\n", "number_of_legs", "4"},
		"rows by label":      {`{"crate": {"n": 1}, "ball": {"n": 2}}`, "n", `!keys ("crate" first) may name either`},
		"cells by label":     {`{"n": {"007": 1, "8": 2}}`, "n", "!object of objects"},
		"JSON of vectors":    {`{"vector": {"x": 1, "y": 2, "z": 3}}`, "vector", "1 2 3"},
		"decimal comma":      {"oid;number\na;1,234\nb;0,5\n", "number", "1.234|0.5"},
		"comma by file":      {"number\tm\n1,234\t0,5\n", "number", "1.234"},
		"point by file":      {"number;m\n1.234;0.5\n", "number", "1.234"},
		"point by default":   {"number,m\n1.234,5\n", "number", "1.234"},
		"grouped by commas":  {"number,m\n\"1,234\",1\n\"1,234.5\",2\n", "number", "1234|1234.5"},
		"grouped by points":  {"number;m\n1.234;1\n1.234,5;2\n", "number", "1234|1234.5"},
		"ambiguous point":    {"number;m\n1.234;5\n", "number", `!t:2: number: "1.234" is ambiguous`},
		"ambiguous comma":    {"number\tm\n1,234\t5\n", "number", "!ambiguous"},
		"mixed marks":        {"number;m\n1.234;1\n0,5;2\n", "number", "!ambiguous"},
		"uniform comma":      {"scale;m\n1,5;1\n[1.5, 2, 3];2\n", "scale", "1.5 1.5 1.5|1.5 2 3"},
		"TUM":                {"# a, b\n# timestamp tx ty tz qx qy qz qw\n1.5 7 0 0 0 0 0 1\n#2 7 0 0 0 0 0 1\n3.5\t8  0 0 0 0 0 1 \n", "tx", "7|8"},
		"TUM without header": {"# one two three four five more words here\n1.5 7 0 0 0 0 0 1\n", "tx", "7"},
		"TUM of no rows":     {"# timestamp tx ty tz qx qy qz qw\n", "tx", ""},
		"JSON array":         {"[\n{\"oid\": \"caf\\u00e9\"},\n{\"n\": 1}, {\"OID\": 7}]", "oid", "café|-|7"},
		"JSON place":         {"[\n{\"n\": 1},\n{\"n\": 1.5}]", "n", "!t:3: n:"},
		"JSON minified":      {`[{"n":1},{"n":1.5}]`, "n", "!t:1: row 2: n:"},
		"JSON cut":           {"{\"n\": 1}\n{\"n\": 2", "n", "!t:2: expected JSON"},
		"JSON key twice":     {`{"n": 1, "n": 2}`, "n", "!twice"},
		"JSON one row":       {`{"vector": [1, 2, 3]}`, "vector", "1 2 3"},
		"JSON wrapped":       {`{"objects": [{"n": 1}, {"n": 2}]}`, "n", "1|2"},
		"JSON lists":         {`{"oid": ["a", "b"], "n": [1, 2]}`, "n", "1|2"},
		"pandas columns":     {`{"oid":{"0":"a","1":"b"},"n":{"0":1,"1":null}}`, "n", "1|-"},
		"pandas index":       {`{"0":{"n":1},"1":{"n":2}}`, "n", "1|2"},
		"pandas split":       {`{"columns":["oid","n"],"index":[0],"data":[["a",1]]}`, "n", "1"},
		"pandas table":       {`{"schema":{"fields":[]},"data":[{"n":1}]}`, "n", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			tab, err := open(c[0])
			check(t, tab, err, c[1], c[2])
		})
	}
}

func TestIndexesInJSON(t *testing.T) {
	for content, want := range map[string]string{
		`{"columns":["n"],"index":[5],"data":[[1]]}`:                     "n",
		`{"columns":["n"],"index":["crate"],"data":[[1]]}`:               "n index",
		`{"schema":{"primaryKey":["index"]},"data":[{"index":0,"n":1}]}`: "n",
	} {
		if got := strings.Join(must(open(content)).Unread(), " "); got != want {
			t.Errorf("%s has the columns %s", content, got)
		}
	}
}

func TestCompressedText(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte("n\n1\n2\n")))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	tab, err := open(packed.String())
	check(t, tab, err, "n", "1|2")
	tab, err = open(packed.String()[:packed.Len()-1])
	check(t, tab, err, "n", "!cut short")
}

// FuzzText checks that no text makes a read panic or lose a row.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"Title\n\noid;n;vector\n\"a\"\"\";1,5;[1, 2, 3]\n# c\n",
		"# timestamp tx ty tz qx qy qz qw\n1 2 3 4 5 6 7 8\n",
		"t,u\n1h30m,2024-01-01T00:00:00Z\n0 days 00:00:01,#fff\n",
		`[{"a": {"x": 1, "y": [null, "\u00e9"]}}]`,
		`{"columns": ["a"], "data": [[1]]}`,
		"sep=|\n|a|b|\n|-|-|\n|=\"01\"|{'k': [None, True]}|\n",
		`{"a": {"0": 1}, "b": {"0": "c"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if tab, err := open(content); err == nil {
			readEveryWay(t, tab)
		}
	})
}
