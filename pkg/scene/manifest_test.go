package scene_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const fullManifest = `name: yard/😀
up_axis: Y
rate: 100
substeps: 2
duration: 2.5s
inputs: [{tick: 3, go: 1}]
members:
  - id: props
    objects: [{oid: "007", position: [1.234, 2, 3]}]
  - movers: [{oid: "007", velocity: [1, 0, 0]}]
    params: {gravity: 3}
    version: 2
    window: {start: 0.07s, end: 50}
`

const fullJSON = `{
	"name": "yard\/\ud83d\ude00", "up_axis": "y", "rate": 1e2, "substeps": 2, "duration": "2.5s", "ticks": null,
	"inputs": [{"tick": 3, "go": true}],
	"members"
	: [
		{"id": "props", "objects": [{"oid": "007", "position": [1.234, 2, 3], "name": null}]},
		{"movers": [{"oid": "007", "velocity": [1, 0, 0]}], "params": {"gravity": 3}, "version": 2.0, "window": {"start": "0.07s", "end": 50}}
	]
}`

func TestManifestKeys(t *testing.T) {
	p := files{"yard/scene.yaml": fullManifest}.build(t, "yard")
	b, move := p.Bundle, p.Bundle.Member("move")
	same(t, []any{"yard/😀", scene.UpY, scene.Rate(100), 2}, []any{b.Name, b.Up, b.Rate, b.Substeps})
	same(t, []any{"yard/scene.yaml", int64(250), "scene", "move", 2}, []any{p.Path, p.Length.Floor(b.Rate), b.Member("props").Role, move.Role, move.Version})
	same(t, scene.Interval{Start: 7, End: 50}, move.Window.Ticks(b.Rate))
	same(t, vec(1.234, 2, 3), b.Object(0).Position)
	same(t, vec(0, 1, 0), b.Up.Vector())
	same(t, []scene.Document{{Member: "props", Port: "objects", Path: "yard/scene.yaml", Line: 9}, {Member: "move", Port: "movers", Path: "yard/scene.yaml", Line: 10}}, p.Documents)
	wantFaults(t, warnings(p.Warnings))
}

func TestManifestDefaults(t *testing.T) {
	p := withCrate("").build(t, "scene.yaml")
	b := p.Bundle
	same(t, []any{"scene", scene.UpZ, scene.Rate(60), 4, "scene", 0}, []any{b.Name, b.Up, b.Rate, b.Substeps, b.Members[0].ID, b.Members[0].Version})
	same(t, scene.Interval{End: math.MaxInt64}, b.Members[0].Window.Ticks(60))
	same(t, vec(0, 0, 1), b.Up.Vector())
	if p.Length.IsSet() || p.Inputs != nil {
		t.Errorf("got the length %q and the inputs %v", p.Length, p.Inputs)
	}
	same(t, scene.Tick(0), withCrate("ticks: 0").build(t, ".").Length)
}

func utf16LE(text string) string {
	return string(must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))))
}

func TestABareTagIsRefusedInEveryEncoding(t *testing.T) {
	const manifest = "name: yard\nmembers:\n  - objects: [{oid: a, enabled: ! true}]\n"
	for _, text := range []string{manifest, "\ufeff" + manifest, utf16LE(manifest), strings.ReplaceAll(manifest, "\n", "\r")} {
		_, err := files{"scene.yaml": text}.try(".")
		wantFaults(t, err, "scene.yaml:3: YAML takes a !")
	}
}

func TestManifestForms(t *testing.T) {
	want := files{"scene.yaml": fullManifest}.build(t, ".").Bundle
	for name, text := range map[string]string{
		"bom-crlf.yaml": "\ufeff" + strings.ReplaceAll(fullManifest, "\n", "\r\n"),
		"cr.YML":        strings.ReplaceAll(fullManifest, "\n", "\r") + "\x1a",
		"utf16.yaml":    utf16LE(fullManifest),
		"marks.yaml":    "# a yard\n---\n" + fullManifest + "---\n",
		"plain.json":    fullJSON,
		"bom.json":      "\ufeff" + strings.ReplaceAll(fullJSON, "\n", "\r\n"),
		"utf16.json":    utf16LE(fullJSON),
		"json.yaml":     fullJSON,
	} {
		t.Run(name, func(t *testing.T) { same(t, want, files{name: text}.build(t, name).Bundle) })
	}
}

func TestManifestAnchors(t *testing.T) {
	p := files{"scene.yaml": `members:
  - objects: &rows
      - &first {velocity: [1, 0, 0], mesh: sphere}
      - {<<: *first, velocity: [2, 0, 0]}
  - &base {id: a, movers: *rows, window: &w {start: 5}, params: {gravity: 2}}
  - {id: b, <<: [*base], window: {<<: *w, end: 9}}
  - {<<: [*base, *base], id: c, movers: []}
`}.build(t, ".")
	b := p.Bundle.Member("b")
	same(t, "sphere", p.Bundle.Object(1).Mesh)
	same(t, scene.Interval{Start: 5, End: 9}, b.Window.Ticks(60))
	same(t, 2, must(scene.Params[moverParams]().Of(b)).Gravity)
	same(t, []mover{{Object: 0, Velocity: vec(1, 0, 0), Drag: 0.5}, {Object: 1, Velocity: vec(2, 0, 0), Drag: 0.5}}, must(movers().Rows(b)))
	wantFaults(t, warnings(p.Warnings))
}

func TestManifestFaults(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"substep: 2", `3: unknown key "substep" in a manifest | did you mean "substeps"?`},
		{"rate: 1\nrate: 2", "4: the key rate is repeated"},
		{"rate: 0", `3: rate: expected a whole number from 1 to 100000, found "0"`},
		{"rate: 100001", "3: rate: expected a whole number"},
		{"rate: 59.94", "3: rate: expected a whole number"},
		{"rate: NaN", "3: rate: expected a whole number"},
		{"rate: [1]", "3: rate: expected one value, found a list"},
		{"substeps: 1001", "3: substeps: expected a whole number from 1 to 1000"},
		{"up_axis: x", `3: up_axis: expected y or z, found "x"`},
		{"ticks: 10s", "3: ticks: expected a whole number | duration"},
		{"duration: 10", `3: duration: "10" has no unit | 10s`},
		{"duration: -1s", "3: duration: expected a tick or a duration"},
		{"ticks: 1\nduration: 1s", "4: both ticks and duration"},
		{"---\nrate: 1", "3: a second document"},
		{"\trate: 1", "3: not valid YAML"},
		{"rate: [1\nticks: 1", "3: not valid YAML"},
		{"rate: [1,", "3: not valid YAML"},
		{"rate: {a: 1\nticks: 1", "3: not valid YAML"},
		{"name: caf\xe9", "3: expected UTF-8"},
		{"rate:\u00a01\nticks: 1", "3: not valid YAML | line 3 has a no-break space"},
		{"<<: 3", `3: unknown key "<<"`},
		{"  - mover: []", `3: unknown key "mover" in a member | did you mean "movers"?`},
		{"  - id: idle", "3: the member has no port | objects, movers"},
		{"  - movers", `3: expected a member, as keys with values, found "movers"`},
		{"  - movers: []\n    keys: []", "4: a member plays one role, and this one has ports of both move and track"},
		{"  - movers: []\n    movers: []", "4: the key movers is repeated"},
		{"  - {id: Scene, movers: []}", `3: two members have the id "Scene"`},
		{"  - {id: a/b, movers: []}", `3: id: expected a short name`},
		{"  - {movers: [], version: 0}", "3: version: expected a whole number from 1"},
		{"  - {movers: [], version: 99999999999999999999}", "3: version: expected a whole number from 1"},
		{"  - {movers: [], window: 3s}", "3: expected a window | start, end"},
		{"  - {movers: [], window: {staart: 1}}", `3: unknown key "staart" in a window | "start"`},
		{"  - {movers: [], window: {start: 1.5}}", `3: window start: expected a tick or a duration, not below 0, found "1.5" | 2.5s`},
		{"  - {movers: [], window: {start: 1s, end: 60}}", "3: the window of move holds no tick"},
		{"  - {movers: [], params: [1]}", "3: params: expected keys with values, found a list"},
		{"  - movers: []\n    params:\n      label: gravty\n      gravty: 1", `6: unknown key "gravty" | did you mean "gravity"?`},
		{"  - {movers: [], params: {steps: 1}}", "3: steps arises in play"},
		{"  - {movers: [], params: {leader: crte}}", `3: leader: no object is named "crte" | "crate"`},
		{"  - {movers: ''}", "3: expected a path or a table"},
		{"  - {keys: [{oid: ball}]}", "3: time is missing"},
		{"  - {keys: [{time: 0, oid: ball, position: [0, 0, 0], x: 1, y: 1, z: 1}]}", "3: position: expected one spelling"},
		{"inputs: [{go: 1}]", "3: the inputs have neither a tick nor a time"},
	} {
		_, err := withCrate(c.text).try(".")
		wantFaults(t, err, "scene.yaml:"+c.want)
		if err != nil && fault.From(err, "").Code != fault.Scene {
			t.Errorf("%q has the code %s", c.text, fault.From(err, "").Code)
		}
	}
}

func TestPathsThatAreNotScenes(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.yaml", "# nothing\n", "a.yaml: the manifest is empty"},
		{"a.json", "", "a.json: the manifest is empty"},
		{"a.yaml", "- oid: a", "a.yaml:1: expected a manifest, as keys with values, found a list"},
		{"a.yaml", "members: []", "a.yaml:1: the manifest has no members"},
		{"a.json", `{"rate": 30}`, "a.json:1: the manifest has no members"},
		{"a.yaml", "members: {objects: []}", "a.yaml:1: members: expected a list, found a mapping"},
		{"a.yaml", "members: [{objects: []}]", "a.yaml: the scene has no objects"},
		{"a.csv", "oid,mesh\n", "a.csv: the scene has no objects"},
		{"a.yaml", "members:\n- objects: b.csv", "b.csv: cannot read | a.yaml:2"},
		{"a.json", "{\n\"name\": \"a\",\n\"member\": []}", `a.json:3: unknown key "member" | "members"`},
		{"a.json", "{\"rate\": 1,\n\"rate\": 2, \"members\": [{\"objects\": [{}]}]}", "a.json:2: the key rate is repeated"},
		{"a.json", "{\"members\": [],\n// none\n\"rate\": 1}", "a.json:2: not valid JSON | no comments"},
		{"a.json", "{\"members\": [\n{}\n{}]}", "a.json:3: not valid JSON"},
		{"a.lsdt", "", "a.lsdt: expected a scene, found a trace | lsd replay"},
	} {
		_, err := files{c.name: c.text}.try(c.name)
		wantFaults(t, err, c.want)
	}
	_, err := files{"d/notes.txt": ""}.try("d")
	wantFaults(t, err, "d: the folder holds no scene.yaml")
	_, err = files{}.try("gone.yaml")
	wantFaults(t, err, "gone.yaml: cannot read")
}

func TestFaultsAreReportedTogether(t *testing.T) {
	_, err := files{"a.csv": "oid,position,rotation,mesh,shape,velocity,drag\n" +
		"a,1 2,,,,1 0 0,2\n" +
		"a,,0 0 0 0,cube,,,\n" +
		"b,,,,,1 0 0,\n" +
		"c,,,,,1 0 0,-1\n"}.try("a.csv")
	wantFaults(t, err, "a.csv: the column shape is refused", "a.csv:2: position: expected 3 numbers, found 2",
		"a.csv:3: rotation: expected a quaternion of length 1", `a.csv:3: oid "a" is repeated; it is first at a.csv:2`,
		"a.csv:3: mesh: expected a built-in mesh", "a.csv:2: drag: expected at most 1, found 2 | 1/s", "a.csv:5: drag: expected at least 0, found -1")

	f := withCrate("  - movers: m.csv\n    params: {gravty: 1, gravity: -1}")
	f["m.csv"] = "oid,velocity,spin\nball,1 0 0,x\nball,1 0 0,\nbal,1 0 0,\ncrat,1 0 0,\n,1 0 0,\n,1 0 0,\n"
	_, err = f.try(".")
	wantFaults(t, err, `scene.yaml:4: unknown key "gravty"`, "scene.yaml:4: gravity: expected at least 0", "m.csv:2: spin:",
		`m.csv:3: oid "ball" is repeated`, `m.csv:4: oid: no object is named "bal"`, `m.csv:5: oid: no object is named "crat"`,
		"m.csv:6: oid: expected a value", "m.csv:7: oid: expected a value")
}

func TestOneFaultCausesNoFollowOnFaults(t *testing.T) {
	_, err := files{"scene.yaml": "rate: 0\nmembers:\n- objcts: [{oid: a}]\n" +
		"- {keys: [{time: 0}, {time: 1, ease: stop}], params: {object: a}, window: {end: 1s}}\n" +
		"- movers: [{oid: a, spin: [0, 0, 1]}, {oid: b, spin: [0, 0, 1]}]"}.try(".", "scene/a.scale=2")
	wantFaults(t, err, "scene.yaml:1: rate:", `scene.yaml:3: unknown key "objcts"`, `scene.yaml:4: row 2: ease: expected one of linear, step, found "stop" | "step"`)

	_, err = withCrate("  - {keys: [{time: 0}], params: {object: crat}}").try(".")
	wantFaults(t, err, `scene.yaml:3: object: no object is named "crat"`)
}

func TestFaultsPastTheListAreCounted(t *testing.T) {
	f := withCrate("  - keys: k.csv")
	f["k.csv"] = "oid,time\n" + strings.Repeat("nobody,1\n", 50)
	_, err := f.try(".")
	if err == nil || !strings.HasSuffix(err.Error(), "\nand 30 more") {
		t.Errorf("got %v", err)
	}
}

func TestPathsAreRelativeToTheManifest(t *testing.T) {
	dir := t.TempDir()
	shared := filepath.ToSlash(filepath.Join(dir, "data", "o.csv"))
	if err := os.CopyFS(dir, files{
		"data/o.csv":     "velocity\n1 0 0\n",
		"yard/scene.yml": "members:\n- objects: ..\\data\\o.csv\n- movers: " + shared,
	}.fs()); err != nil {
		t.Fatal(err)
	}
	p := must(scene.Build(filepath.Join(dir, "yard"), scene.Options{Roles: testRoles()}))
	same(t, []string{shared, filepath.ToSlash(filepath.Join(dir, "yard", "scene.yml"))}, p.Reads)
	same(t, []scene.Row{0}, must(movers().Objects(p.Bundle.Member("move"))))
}
