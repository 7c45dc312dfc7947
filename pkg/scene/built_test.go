package scene_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/scene"
)

func built(p *scene.Project) files {
	f := files{}
	for _, file := range must(p.Files()) {
		f[file.Name] = string(file.Data)
	}
	return f
}

// rebuildDifference says what changes when a project's built folder is built.
func rebuildDifference(p *scene.Project) string {
	folder := built(p)
	again, err := folder.try(".")
	if err != nil {
		return err.Error() + "\n" + folder["scene.yaml"]
	}
	diff := difference(p.Bundle, again.Bundle) + difference(p.Length, again.Length) + difference(0, len(again.Warnings))
	if !maps.Equal(folder, built(again)) {
		diff += "the files differ"
	}
	if p.Inputs != nil {
		want, _, _ := p.Inputs.Cues(p.Bundle.Rate, seats())
		got, _, _ := again.Inputs.Cues(p.Bundle.Rate, seats())
		diff += difference(want, got)
	}
	return diff
}

func TestBuildingABuiltSceneChangesNothing(t *testing.T) {
	for name, f := range map[string]files{
		"every key":       {"scene.yaml": fullManifest},
		"several members": crowd(),
		"shared table":    yard(),
		"meshes":          meshYard(),
		"path port":       modelYard(),
		"inputs":          withInputs(drive),
		"empty tables":    withCrate("  - {keys: [], route: []}\n  - {id: '007', objects: []}\ninputs: []\nticks: 0\nname: 'null'"),
		"windows":         withCrate("  - {movers: [], window: {start: 0}}\n  - {keys: [], window: {end: 1 m 0.5s}}\nduration: 1h"),
		"objects in cells": withCrate("  - {id: 'true', objects: [{oid: ball, rotation: [0.1, 0.2, 0.3, 0.93]}]}\n" +
			"  - {movers: [], params: {leader: true/ball, gravity: 1e-300, wind: [1e21, 0.1, 1.234], label: '~'}}\n" +
			"  - {keys: [{time: 1, look_at: scene/ball}, {time: 1, oid: crate, rotation_deg: [1, 2, 3]}, {time: 1}], params: {object: true/ball}}"),
	} {
		if diff := rebuildDifference(f.build(t, ".")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnyTextAndNumberSurvivesABuild(t *testing.T) {
	awkward := rapid.OneOf(rapid.StringN(1, 8, -1), rapid.StringMatching(`[ \t\n\x7f\x{85}\x{2028}\x{feff}#:'"\\/=~a0-]{1,5}`), rapid.SampledFrom([]string{"null", "NA", "1e3", "<<", "[]"}))
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return string(must(json.Marshal(awkward.Draw(t, "text")))) }
		oid, x := text(), rapid.Float64().Draw(t, "x")
		p, err := files{"scene.json": fmt.Sprintf(`{"name": %s, "members": [
			{"objects": [{"oid": %s, "name": %s, "position": [%v, 0, 0], "rotation": [%v, 0.5, 0.5, 0.5]}], "params": {"scene_id": %s}},
			{"movers": [{"oid": %[2]s, "spin": [0, %[4]v, 0]}], "params": {"leader": %[2]s, "wind": [0, 0, %[4]v], "label": %[7]s}}]}`,
			text(), oid, text(), x, rapid.Float64Range(0.45, 0.55).Draw(t, "qx"), text(), text())}.try(".")
		if err != nil {
			t.Fatal(err)
		}
		if diff := rebuildDifference(p); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestABadActionStaysBadWhenBuilt(t *testing.T) {
	for _, value := range []string{"much", "[1, 2]"} {
		again := built(withCrate("inputs: [{tick: 0, jump: "+value+"}]").build(t, ".")).build(t, ".")
		_, _, err := again.Inputs.Cues(60, seats())
		wantFaults(t, err, "inputs.parquet: row 1: jump: expected a number")
	}
}

func TestBuiltTablesCarryTheirMetadata(t *testing.T) {
	p := crowd().build(t, ".", "up_axis=y")
	f := built(p)
	same(t, []string{"move.movers.parquet", "objects.parquet", "scene.parquet", "scene.yaml"}, slices.Sorted(maps.Keys(f)))
	open := func(name, port string) *table.Table {
		tab := must(table.Open(f.fs(), name))
		for key, want := range map[string]string{
			"lsd.contract": "lsd:runtime", "lsd.pin": "lsd-runtime-scene-v4", "lsd.namespace": "lsd-runtime/object@1", "lsd.schema_version": "4", "lsd.port": port,
		} {
			same(t, want, tab.Meta(key))
		}
		return tab
	}
	column := func(tab *table.Table, name string) string {
		return strings.Join(must(tab.Texts(table.ColumnQuery{Name: name})).Values, " ")
	}
	open("move.movers.parquet", "movers")
	objects, summary := open("objects.parquet", "objects"), open("scene.parquet", "scene")
	same(t, "eid entity_id oid name position rotation scale mesh color shader enabled", strings.Join(objects.Names(), " "))
	same(t, "scene scene props props far", column(objects, "entity_id"))
	same(t, 9112912505217348122, must(objects.Integers(table.ColumnQuery{Name: "eid"})).Values[0])
	same(t, "scene:scene scene:none scene:props yard", column(summary, "scene_id"))
	same(t, "2 0 2 1", column(summary, "objects"))
	same(t, "y y y y", column(summary, "up_axis"))
	same(t, p.Bundle.MeshFingerprint(), column(summary, "mesh_fingerprint")[:16])
}

func TestMisusedBuiltTables(t *testing.T) {
	f := built(crowd().build(t, "."))
	_, err := f.try("scene.parquet")
	wantFaults(t, err, "scene.parquet: expected objects, found the summary of a built scene")

	f["a.yaml"] = "members: [{id: other, objects: objects.parquet}]"
	_, err = f.try("a.yaml")
	wantFaults(t, err, `objects.parquet: the built table holds several members, and none has the id "other"`)

	var newer bytes.Buffer
	w := must(table.NewWriter(&newer, table.Parquet, []table.Field{{Name: "oid", Type: table.Text}}, map[string]string{"lsd.pin": "lsd-runtime-scene-v5"}))
	wantFaults(t, w.Close())
	for _, name := range []string{"objects.parquet", "move.movers.parquet"} {
		f := maps.Clone(f)
		f[name] = newer.String()
		_, err = f.try(".")
		wantFaults(t, err, name+`: the table is stamped "lsd-runtime-scene-v5"`)
	}
}

func TestAnEmbeddedFileCannotReplaceABuiltOne(t *testing.T) {
	p := withCrate("").build(t, ".")
	p.Bundle.Files = []scene.File{{Name: "scene.yaml"}}
	_, err := p.Files()
	wantFaults(t, err, "the scene embeds a file with the name of a built one")
}
