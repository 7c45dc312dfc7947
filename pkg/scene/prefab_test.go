package scene_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

// armoury has a prefab of two objects, whose table also serves a port. Further members go on at line 6.
func armoury(params, members string) files {
	return files{"scene.yaml": `edition: 2
members:
  - {id: scene, objects: [{oid: wall}, {oid: fin}]}
  - {id: darts, params: {` + params + `}, objects: &darts [{oid: shaft, vx: 1, vy: 0, vz: 0}, {oid: fin, enabled: false, spin: [0, 0, 1]}]}
  - {id: move, movers: *darts}
` + members}
}

func TestPrefabCopiesItsObjectsAndTheirRows(t *testing.T) {
	p := armoury("copies: 11", `  - id: track
    keys:
      - {oid: shaft, time: 0, look_at: fin}
      - {oid: shaft, time: 1, look_at: wall}
      - {oid: scene/fin, time: 0, look_at: shaft@10}
`).build(t, ".", "move/shaft.drag=0.25", "move/shaft@3.drag=1", "darts/fin@10.enabled=true", "darts/shaft.scale=2")
	b := p.Bundle
	copies := b.Member("darts").Copies()
	same(t, []int{11, 2 + 22, 0}, []int{len(copies), b.Len(), len(b.Member("scene").Copies())})
	for k, c := range copies {
		fin, shaft := must(b.Find(fmt.Sprint("fin@", k))), must(b.Find(fmt.Sprint("darts/shaft@", k)))
		same(t, scene.Copy{Root: shaft, Objects: []scene.Row{fin, shaft}, Enabled: []bool{k == 10, true}}, c)
		same(t, []bool{false, false, true}, []bool{b.Object(fin).Enabled, b.Object(shaft).Enabled, b.Object(shaft).Scale == vec(2, 2, 2)})
	}
	var drags []float64
	for _, m := range must(movers().Rows(b.Member("move"))) {
		if strings.HasPrefix(b.OID(m.Object), "shaft") && m.Velocity == vec(1, 0, 0) {
			drags = append(drags, m.Drag)
		}
	}
	same(t, []float64{0.25, 0.25, 0.25, 1, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25}, drags)

	var got []string
	for _, k := range must(keys().Rows(b.Member("track"))) {
		got = append(got, b.Ref(k.Object)+" "+b.Ref(k.LookAt.Value))
	}
	want := []string{"scene/fin shaft@10"}
	for k := range 11 {
		want = append(want, fmt.Sprintf("shaft@%d fin@%[1]d", k), fmt.Sprintf("shaft@%d wall", k))
	}
	same(t, want, got)
	for glob, count := range map[string]int{"shaft": 11, "shaft@1": 1, "shaft@?": 10, "darts/fin": 11, "fin": 12, "*@0": 2} {
		same(t, count, len(b.Match(glob)))
	}
	same(t, "", rebuildDifference(p))
	_, err := built(p).try(".", "darts.copies=12")
	wantFaults(t, err, "scene.yaml:9: darts asks for 12 copies, and was built with 11 | built from")
}

func TestAnAuthoredNameOfACopyDrawsAWarning(t *testing.T) {
	for members, want := range map[string]string{
		"{id: more, objects: [{oid: shaft@1}, {oid: fin@0}]}":      `more has an object "fin@0", and that is also the name of a copy in the prefab darts`,
		"{id: more, params: {copies: 1}, objects: [{oid: fin@1}]}": `more has an object "fin@1", and that is also the name of a copy in the prefab darts`,
		"{id: more, objects: [{oid: shaft@2}, {oid: wall@0}]}":     "",
		"{id: more, params: {copies: 2}, objects: [{oid: bolt}]}":  "",
	} {
		got := ""
		for _, w := range armoury("copies: 2", "  - "+members).build(t, ".").Warnings {
			got += w.Message
		}
		same(t, want, got)
	}
}

func TestSceneWithNoPrefabStoresNothingOfThem(t *testing.T) {
	m := armoury("", "").build(t, ".").Bundle.Member("darts")
	same(t, []int{1, 9}, []int{len(m.Params.Columns), len(m.Objects.Columns)})
	same(t, 4, len(armoury("", "").build(t, ".", "darts.copies=4", "darts.root=fin").Bundle.Member("darts").Copies()))
}

func TestPrefabFaults(t *testing.T) {
	for _, c := range [][3]string{
		{"copies: 0", "", "scene.yaml:4: copies: "},
		{"copies: 1.5", "", "scene.yaml:4: copies: "},
		{"root: fin", "", "scene.yaml:4: darts has a root | copies"},
		{"copies: 2, root: shift", "", `scene.yaml:4: root: the prefab darts has no object "shift" | "shaft"`},
		{"copies: 2", "  - {keys: [{oid: wall, time: 0, look_at: shaft}]}", `scene.yaml:6: look_at: "shaft" is in every copy | "shaft@0"`},
		{"copies: 2", "  - {keys: [{oid: fin, time: 0}]}", `scene.yaml:6: oid: 2 members have an object "fin" | "darts/fin"`},
		{"copies: 2", "  - {keys: [{oid: shaft@2, time: 0}]}", `scene.yaml:6: oid: no object is named "shaft@2"`},
		{"copies: 30", "  - {id: more, movers: [{oid: shaft, spin: [1, 0, 0], drag: 2}]}", "scene.yaml:6: drag: "},
		{"copies: 3", "  - {id: more, movers: [{oid: shaft, spin: [1, 0, 0]}, {oid: shaft@1, spin: [1, 0, 0]}]}", `scene.yaml:6: row 1: oid "shaft@1" is repeated`},
		{"copies: 2", "  - {id: none, params: {copies: 2}, objects: []}", "scene.yaml:6: the prefab none has no objects"},
	} {
		_, err := armoury(c[0], c[1]).try(".")
		wantFaults(t, err, c[2])
	}
	_, err := armoury("copies: 2", "").try(".", "edition=1")
	wantFaults(t, err, "scene.yaml:4: darts has copies, and a prefab needs edition 2 | edition: 2")
	wantFaults(t, warnings(armoury("copies: 2", "").build(t, ".", "darts/*.enabled=false").Warnings), "scene.yaml:4: every object of the prefab darts | remove enabled")
}

func TestTooManyCopiesAreRefusedAtOnce(t *testing.T) {
	wantLimit(t, "scene.yaml:4: more than the limit of 100000 copies", func() (*scene.Project, error) { return armoury("copies: 4000000000", "").try(".") })
	wide := files{"scene.yaml": "edition: 2\nmembers: [{params: {copies: 100000}, objects: o.csv}]", "o.csv": "x,y,z\n" + strings.Repeat("0,0,0\n", 5000)}
	wantLimit(t, "o.csv:22: more than the limit of 2097152 rows", func() (*scene.Project, error) { return wide.try(".") })
}

// A trace stores a bundle as it is, so a damaged one must not reach the runtime.
func TestIndexRefusesBrokenCopies(t *testing.T) {
	for name, damage := range map[string]func(m *scene.Member){
		"too many":   func(m *scene.Member) { m.Params.Column("copies").Ints[0] = 1 << 40 },
		"too few":    func(m *scene.Member) { m.Params.Column("copies").Ints[0] = 1 },
		"negative":   func(m *scene.Member) { m.Params.Column("copies").Ints[0] = -2 },
		"no root":    func(m *scene.Member) { m.Params.Column("root").Texts[0] = "tip" },
		"uneven":     func(m *scene.Member) { m.Objects.Column("oid").Texts[1] = "fio@0" },
		"no number":  func(m *scene.Member) { m.Objects.Column("oid").Texts[1] = "fin@x" },
		"no flags":   func(m *scene.Member) { m.Objects.Columns = m.Objects.Columns[:9] },
		"no objects": func(m *scene.Member) { m.Objects = nil },
	} {
		b := armoury("copies: 2", "").build(t, ".").Bundle
		damage(b.Member("darts"))
		if b.Index() == nil {
			t.Errorf("%s: the bundle passed", name)
		}
	}
}
