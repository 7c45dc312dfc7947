package scene_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestATableOfWhichNothingIsReadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\"oid,x,y,z\"\n\"a,1,2,3\"\n":          `["oid,x,y,z"] | one delimiter`,
		"oid x y z\na 1 2 3\nb 1 2\nc 1 2\n":    `["oid x y z"]`,
		`{"objects": [{}], "bodies": [{}, {}]}`: `["objects" "bodies"]`,
		"positin\n[1, 2, 3]\n":                  `["positin"] | "position"`,
	} {
		_, err := files{"o.txt": text}.try("o.txt")
		wantFaults(t, err, "o.txt: expected columns such as oid, position or mesh, found only "+want)
	}
	same(t, 1, files{"o.csv": "vx,vy,vz\n1,0,0\n"}.build(t, "o.csv").Bundle.Len())
}

func TestALikelyMistakeDrawsAWarning(t *testing.T) {
	track := func(rows string) files {
		f := withCrate("  - keys: k.csv\n    params: {object: crate}")
		f["k.csv"] = "time,x,y,z\n" + rows
		return f
	}
	objects := func(text string) files { return files{"scene.yaml": "members: [{objects: o.csv}]", "o.csv": text} }
	for _, c := range []struct {
		files
		want []string
	}{
		{objects("oid,scale\na,1\n,2\n,3\n"), []string{"o.csv:3: this row has no oid, though others have, so it is named object_1"}},
		{objects("oid,name\na,\n,b\n"), nil},
		{objects(",scale\ncrate,1\n"), []string{"o.csv: nothing reads the index | reset_index"}},
		{track("0,0,0,0\n1000000000,1,0,0\n"), []string{"k.csv:3: time: 1000000000 is read as seconds"}},
		{withCrate("  - movers: [{oid: crate, spin: [0, 0, 1]}, {oid: typo, drag: 1}]"), []string{"scene.yaml:3: row 2: this row is left out, so nothing reads its drag | velocity"}},
		{files{"scene.yaml": "members: [{objects: o.csv}, {movers: o.csv}]", "o.csv": "oid,drag\na,1\n"}, nil},
		{track("0s,0,0,0\n1000000s,1,0,0\n"), nil},
		{track("0,0,0,0\n86400,1,0,0\n"), nil},
	} {
		wantFaults(t, warnings(c.build(t, ".").Warnings), c.want...)
	}
}

func TestUnreadColumnsPastTheFirstAreCounted(t *testing.T) {
	header := []byte("oid")
	for i := range 16_000 {
		header = fmt.Append(header, ",c", i)
	}
	got := files{"o.csv": string(header) + "\na" + strings.Repeat(",1", 16_000)}.build(t, "o.csv").Warnings
	same(t, 21, len(got))
	same(t, "o.csv: nor does anything read 15980 more of its columns", got[len(got)-1].Error())
}

func TestGapsInAColumnOfOidsOrChoices(t *testing.T) {
	build := func(objects, keys string) files {
		return files{"scene.yaml": "members: [{objects: o.csv}, {keys: k.csv}]", "o.csv": "oid,mesh\n" + objects, "k.csv": "oid,time,look_at,ease\n" + keys}
	}
	clean := build("1,\n2,\n", "1,0,,\n1,1,2,step\n").build(t, ".").Bundle
	same(t, clean, build("1,NA\n2,NULL\n", "1,0,NA,\\N\n1.0,1,2.0,step\n").build(t, ".").Bundle)

	literal := build("1,\n1.0,\nNA,\n", "1.0,0,NA,\n").build(t, ".").Bundle
	rows := must(keys().Rows(literal.Members[1]))
	same(t, []string{"1.0", "NA"}, []string{literal.OID(rows[0].Object), literal.OID(rows[0].LookAt.Value)})
}

func TestAMessageNamesTheCause(t *testing.T) {
	dates := withCrate("  - keys: k.csv\n    params: {object: crate}")
	dates["k.csv"] = "time\n2024-01-01T00:00:00Z\n2024-01-01T00:00:01Z\n01/02/2024\n"
	for want, f := range map[string]files{
		"k.csv:4: time: expected seconds or an ISO 8601 date":              dates,
		"scene.yaml:3: expected name: value, found the number 5 | decimal": withCrate("  - {id: b, objects: [{oid: a, scale: 1,5}]}"),
		"*.csv: cannot read | no globs":                                    withCrate("  - keys: '*.csv'"),
		"scene.yaml:1: oid: no object is named | Unicode form":             {"scene.yaml": "members: [{objects: [{oid: Tu\u0308r}]}, {movers: [{oid: T\u00fcr, spin: [0, 0, 1]}]}]"},
	} {
		_, err := f.try(".")
		wantFaults(t, err, want)
	}
}
