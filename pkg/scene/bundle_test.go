package scene_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lsd/lsd/pkg/scene"
)

func crowd() files {
	return withCrate("  - {id: none, objects: []}\n  - movers: [{oid: ball, spin: [0, 0, 1]}]\n  - {id: props, objects: [{oid: crate}, {oid: scene/ball}]}\n" +
		"  - {id: far, objects: [{oid: café}], params: {scene_id: yard}}")
}

func TestNames(t *testing.T) {
	b := crowd().build(t, ".").Bundle
	same(t, 5, b.Len())
	for row, want := range []string{"ball", "scene/crate", "props/crate", "props/scene/ball", "café"} {
		same(t, want, b.Ref(scene.Row(row)))
		same(t, scene.Row(row), must(b.Find(want)))
		same(t, []string{"scene", "scene", "props", "props", "far"}[row], b.MemberOf(scene.Row(row)).ID)
	}
	for name, want := range map[string]string{
		"crate": `2 members have an object "crate" | "scene/crate"`, "bal": `no object is named "bal" | "ball"`,
		"prop/crate": `no object is named "prop/crate" | "props/crate"`, "none/ball": "no object is named",
	} {
		row, err := b.Find(name)
		wantFaults(t, err, want)
		same(t, scene.NoRow, row)
	}
	for glob, want := range map[string][]scene.Row{"*": {0, 1, 2, 3, 4}, "crate": {1, 2}, "props/*": {2, 3}, "caf?": {4}, "p*": nil, "[bc]*": nil, "": nil} {
		same(t, want, b.Match(glob))
	}
}

func TestGlobsMatchAsRegularExpressionsDo(t *testing.T) {
	names := []string{"a", "é", "*", "ab", "aab", "aéb", "abab", "béé", "a*b"}
	b := lone(t, "oid\n"+strings.Join(names, "\n"))
	rapid.Check(t, func(t *rapid.T) {
		glob := rapid.StringMatching(`[abé*?]{0,5}`).Draw(t, "glob")
		pattern := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(glob) + "$")
		var want []scene.Row
		for row, oid := range oids(b) {
			if pattern.MatchString(oid) {
				want = append(want, scene.Row(row))
			}
		}
		if diff := difference(want, b.Match(glob)); diff != "" {
			t.Fatal(diff)
		}
	})
}

// The eids are from Python: xxhash.xxh3_64_intdigest(b"scene:scene\0object\0ball") & (2**63 - 1).
func TestIdentities(t *testing.T) {
	b := crowd().build(t, ".").Bundle
	for eid, row := range map[int64]scene.Row{9112912505217348122: 0, 7613282524083934032: 1, 6998150444581979507: 2, 5417449291814720371: 4} {
		same(t, eid, b.EID(row))
		same(t, row, b.RowsByEID()[eid])
	}
	same(t, 8608211610183674874, scene.StableEID("a", "camera", "b")) // its hash has the top bit set
	same(t, []string{"scene:props", "yard"}, []string{b.Member("props").SceneID(), b.Member("far").SceneID()})
}

func TestMembersShareASceneIDOnlyWithoutSharingAnOID(t *testing.T) {
	same(t, "scene:scene", crowd().build(t, ".", "far.scene_id=scene:scene").Bundle.Member("far").SceneID())
	_, err := crowd().try(".", "props.scene_id=scene:scene")
	wantFaults(t, err, `scene.yaml:5: scene and props have the scene id "scene:scene" and an object "crate"`)
}

func TestIndexRefusesInconsistentBundles(t *testing.T) {
	type bundle = scene.Bundle
	objects := func(b *bundle) *scene.Data { return b.Members[0].Objects }
	move := func(b *bundle) *scene.Member { return b.Members[2] }
	spin := func(b *bundle) *scene.Column { return move(b).Tables[0].Column("spin") }
	for name, damage := range map[string]func(b *bundle){
		"up axis":        func(b *bundle) { b.Up = "x" },
		"rate":           func(b *bundle) { b.Rate = 0 },
		"substeps":       func(b *bundle) { b.Substeps = 0 },
		"no members":     func(b *bundle) { b.Members = nil },
		"nil member":     func(b *bundle) { b.Members[1] = nil },
		"repeated id":    func(b *bundle) { b.Members[1].ID = "scene" },
		"id with a path": func(b *bundle) { b.Members[1].ID = "../a" },
		"too many members": func(b *bundle) {
			for i := range scene.MaxMembers {
				b.Members = append(b.Members, &scene.Member{ID: fmt.Sprint("m", i), Role: "move"})
			}
		},
		"version":          func(b *bundle) { move(b).Version = -1 },
		"file outside":     func(b *bundle) { b.Files = []scene.File{{Name: "../a"}} },
		"files unsorted":   func(b *bundle) { b.Files = []scene.File{{Name: "b"}, {Name: "a"}} },
		"file missing":     func(b *bundle) { move(b).Paths = []scene.PathRef{{Port: "model", File: "a"}} },
		"negative rows":    func(b *bundle) { objects(b).Rows = -1 },
		"too few cells":    func(b *bundle) { objects(b).Rows = 3 },
		"column missing":   func(b *bundle) { objects(b).Columns = objects(b).Columns[:8] },
		"oids unsorted":    func(b *bundle) { objects(b).Columns[0].Texts = []string{"crate", "ball"} },
		"one oid for all":  func(b *bundle) { objects(b).Columns[0].Texts = []string{"ball"} },
		"empty oid":        func(b *bundle) { objects(b).Columns[0].Texts[0] = "" },
		"empty position":   func(b *bundle) { objects(b).Columns[2].Set = []bool{false} },
		"params of 0 rows": func(b *bundle) { move(b).Params.Rows = 0 },
		"param outside":    func(b *bundle) { move(b).Params.Column("leader").Ints[0] = -2 },
		"nil table":        func(b *bundle) { move(b).Tables[0] = nil },
		"repeated port":    func(b *bundle) { move(b).Tables = append(move(b).Tables, move(b).Tables[0]) },
		"port with a path": func(b *bundle) { move(b).Tables[0].Port = "/../../a" },
		"repeated column":  func(b *bundle) { spin(b).Name = "oid" },
		"unknown type":     func(b *bundle) { spin(b).Type = "matrix" },
		"other type":       func(b *bundle) { spin(b).Type = scene.TypeText },
		"short vector":     func(b *bundle) { spin(b).Floats = []float64{1, 2} },
		"NaN":              func(b *bundle) { spin(b).Floats[0] = math.NaN() },
		"short Set":        func(b *bundle) { spin(b).Set = []bool{} },
		"row outside":      func(b *bundle) { move(b).Tables[0].Column("oid").Ints[0] = 5 },
	} {
		t.Run(name, func(t *testing.T) {
			b := crowd().build(t, ".").Bundle
			damage(b)
			wantFaults(t, b.Index(), "the built scene is inconsistent")
		})
	}
}

func TestLayer(t *testing.T) {
	p := modelYard().build(t, ".")
	layer := p.Layer()
	same(t, `{"kind":"runtime_objects","version":4,"up":[0,1,0],"mesh_fingerprint":"`+p.Bundle.MeshFingerprint()+
		`","feature_reference":{"kind":"runtime_object","namespace":"lsd-runtime/object@1","key":"eid","label":"oid"},`+
		`"authored":[{"member":"car","port":"model","path":"art/car.txt"}]}`, string(must(json.Marshal(layer))))
	if layer.Built != p.Bundle {
		t.Error("the layer lacks the bundle")
	}
}
