package scene_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// wantLimit checks that a build stops at a limit, before it has taken much memory.
func wantLimit(t *testing.T, want string, build func() (*scene.Project, error)) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := build()
	runtime.ReadMemStats(&after)
	wantFaults(t, err, want)
	if err != nil && fault.From(err, "").Code != fault.Limit {
		t.Errorf("%v is no limit error", err)
	}
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 100e6 {
		t.Errorf("%v took %d bytes", err, taken)
	}
}

func members(n int, table string) string {
	var text strings.Builder
	text.WriteString("members:\n")
	for i := range n {
		fmt.Fprintf(&text, "- {id: m%d, objects: %s}\n", i, table)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	laughs, merges := "a0: &a0 [x]\n", "a0: &a0 {x: 1}\n"
	for i := 1; i < 100; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
		merges += fmt.Sprintf("a%d: &a%d {<<: *a%d}\n", i, i, i-1)
	}
	nested := func(depth int) string {
		return `{"members": ` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"
	}
	var sparse strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&sparse, "{\"tick\": 1, \"k%d\": 1}\n", i%16_000)
	}
	long := withCrate("  - keys: k.arrows")
	long["k.arrows"] = string(must(os.ReadFile("../../internal/formats/table/testdata/many-rows.arrows")))
	const deep = "more than the limit of 64 levels of nesting"
	for name, c := range map[string]struct {
		files
		want string
	}{
		"members":       {files{"scene.yaml": members(scene.MaxMembers+1, "o.csv")}, "scene.yaml:2: more than the limit of 10000 members"},
		"objects":       {files{"scene.yaml": members(1000, "o.csv"), "o.csv": "x,y,z\n" + strings.Repeat("1,2,3\n", 70_000)}, "scene.yaml: more than the limit of 67108864 objects"},
		"rows":          {long, "k.arrows: more than the limit of 67108864 rows"},
		"aliases":       {files{"scene.yaml": laughs}, "scene.yaml:9: more than the limit of 16777216 keys and values"},
		"merges":        {files{"scene.yaml": merges}, "scene.yaml:63: " + deep},
		"own anchor":    {files{"scene.yaml": "members: &a [*a]"}, "scene.yaml:1: " + deep},
		"nesting":       {files{"scene.yaml": nested(100)}, "scene.yaml:1: " + deep},
		"parser's own":  {files{"scene.json": nested(20_000)}, "scene.json: " + deep},
		"sparse inputs": {withInputs(sparse.String()), "in.csv: more than the limit of 536870912 cells"},
	} {
		t.Run(name, func(t *testing.T) {
			wantLimit(t, c.want, func() (*scene.Project, error) { return c.try(".") })
		})
	}
}

func TestTheMostMembersBuild(t *testing.T) {
	p := files{"scene.yaml": members(scene.MaxMembers, "[{oid: a}]")}.build(t, ".")
	same(t, scene.Row(scene.MaxMembers-1), must(p.Bundle.Find("m9999/a")))
}

func TestOidsAreFoundAmongLargeAndSmallMembers(t *testing.T) {
	manifest := members(20, "[{oid: a}]") + "- {id: large, objects: o.csv}\n- {id: last, objects: [{oid: object_7}, {oid: z}]}"
	b := files{"scene.yaml": manifest, "o.csv": "scale\n" + strings.Repeat("1\n", 2000)}.build(t, ".").Bundle
	same(t, []scene.Row{25, 2020}, []scene.Row{must(b.Find("object_5")), must(b.Find("z"))})
	_, err := b.Find("a")
	wantFaults(t, err, `20 members have an object "a" | "m0/a"`)
	_, err = b.Find("object_7")
	wantFaults(t, err, `2 members have an object "object_7" | "large/object_7"`)
}

func TestLargeFilesAreNotRead(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files{"big.yaml": "", "big.stl": "", "big.json": "", "o.csv": "mesh\nbig.stl\n"}.fs()); err != nil {
		t.Fatal(err)
	}
	for _, name := range must(filepath.Glob("big.*")) {
		if err := os.Truncate(name, 1<<31); err != nil { // a hole, which takes no disk
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"big.yaml": "big.yaml: more than the limit of 33554432 bytes in a manifest",
		"big.json": "big.json: more than the limit of 2147483647 bytes",
		"o.csv":    "o.csv:2: mesh: big.stl: more than the limit of 1073741824 bytes",
	} {
		wantLimit(t, want, func() (*scene.Project, error) { return scene.Build(path, scene.Options{}) })
	}
}

func TestMembersShareTheReadingOfAMesh(t *testing.T) {
	const blank = `{"asset":{"version":"2.0"},"accessors":[{"componentType":5126,"type":"VEC3","count":30000}],` +
		`"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0}]}`
	many := files{"scene.yaml": members(100, "[{mesh: m.gltf}]"), "m.gltf": blank}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	many.build(t, ".")
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 50e6 { // one reading takes 5 MB
		t.Errorf("the build took %d bytes", taken)
	}
}
