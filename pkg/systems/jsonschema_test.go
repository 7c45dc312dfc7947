package systems_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/examples"
	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// manifestValidator returns a check of a manifest's text by an independent validator, which also checks the schema against its draft.
func manifestValidator(t *testing.T, registry runtime.Registry) func(manifest []byte) error {
	t.Helper()
	text, err := scene.ManifestSchema(registry.Roles())
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("scene.schema.json", document); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("scene.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(manifest []byte) error {
		var value any
		if err := yaml.Unmarshal(manifest, &value); err != nil {
			t.Fatal(err)
		}
		asJSON, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		value, err = jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	validate := manifestValidator(t, systems.Builtin().With(game.Systems()...))
	manifests := map[string][]byte{}
	inDocs := regexp.MustCompile("(?s)```yaml\n(# [\\w./-]+\\.yaml\n.*?)```")
	for _, folder := range []string{"examples", "docs", "testdata/release", "bench/testdata"} {
		err := filepath.WalkDir(filepath.Join("../..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" && filepath.Ext(path) != ".md" {
				return err
			}
			text, err := os.ReadFile(path)
			for _, block := range inDocs.FindAllSubmatch(text, -1) {
				name, _, _ := bytes.Cut(block[1], []byte("\n"))
				manifests[path+string(name)] = block[1]
			}
			if filepath.Ext(path) == ".yaml" {
				manifests[path] = text
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, example := range examples.List() {
		project, err := scene.Build(example.Name, scene.Options{Roles: systems.Builtin().Roles(), FS: examples.FS()})
		if err != nil {
			t.Fatal(err)
		}
		files, err := project.Files()
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			if f.Name == scene.ManifestName {
				manifests["built "+example.Name] = f.Data
			}
		}
	}
	if len(manifests) < 60 {
		t.Fatalf("found only %d manifests", len(manifests))
	}
	ownSystems := regexp.MustCompile(`thrust|server|duel|fuse|systems\.md`) // of main packages, which a test cannot import
	for name, text := range manifests {
		if err := validate(text); err != nil && !ownSystems.MatchString(name) && bytes.Contains(text, []byte("members:")) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// Loading is the reference: the schema accepts a manifest just where it builds with no warning.
func TestSchemaAgreesWithLoading(t *testing.T) {
	validate := manifestValidator(t, systems.Builtin())
	const (
		objects = "{objects: [{oid: a}, {oid: b}]}"
		urdf    = `<robot name="r"><link name="base"/></robot>`
	)
	with := func(top string, members ...string) string {
		return "{" + top + "members: [" + strings.Join(append([]string{objects}, members...), ", ") + "]}"
	}
	physics := func(top, keys string) string { return with(top, "{bodies: [{oid: a, body: dynamic}], "+keys+"}") }
	for want, manifests := range map[bool][]string{
		true: {
			with(""), with("rate: , step: 15ms, duration: 0, compare: {tolerance: {'*': 1e-6}, resync: 3}, "),
			with("duration: 1m 30.5s, ", "{checks: [{require: 'true'}]}"),
			with("inputs: {time: 1.5s, command: reset}, "),
			"members: [{objects: {oid: 7, x: 1, y: '2e-1', z: 3, scale: 2, colour: [1, 0, 0], rotation_deg: {x: 0, y: 0, z: 90}, enabled: no}}]",
			"members: [{objects: [{position_x: 1, position_y: 1, position_z: 1, qx: 0, qy: 0, qz: 0, qw: 1}], window: {start: 1, end: 2s}}]",
			"members: [{objects: &t [{oid: a, body: dynamic, mass: 2}]}, {bodies: *t}]",
			physics("edition: 2, ", "params: {gravity: [0, 0, -1], contact_hertz: 20}"),
			physics("", "version: 2, params: {contact_hertz: 20}"),
			with("", "{id: p, version: 2, bodies: [{oid: a, body: static}]}", "{id: q, params: {contact_hertz: 20}, bodies: [{oid: b, body: static}]}"),
			with("edition: 2, ", "{robot: r.urdf, params: {base: fixed, gravity: 3, packages: {a: b}}}"),
			"{edition: 2, members: [{objects: [{oid: a}], params: {copies: 3}}]}",
		},
		false: {
			"{}", "members: []", with("duraton: 1s, "), with("rate: 0, "), with("rate: 50, step: 20ms, "), with("ticks: 1, duration: 1s, "),
			with("duration: 10, "), with("edition: 9, "), with("up_axis: x, "), with("compare: {tolerances: 1}, "), with("compare: {tolerance: {a: -1}}, "),
			with("", "{id: lone}"), with("", "{bodys: []}"), with("", "{bodies: [], actors: []}"),
			"members: [{objects: [{oid: a, positions: [0, 0, 0]}]}]", "members: [{objects: {oid: a, positions: [0, 0, 0]}}]",
			"members: [{objects: [{position: [0, 0]}]}]", "members: [{objects: [{position: {x: 0, y: 0, u: 0}}]}]",
			"members: [{objects: [{enabled: maybe}]}]", "members: [{objects: [{oid: a}], window: {begin: 1}}]",
			with("", "{bodies: [{oid: a, body: dinamic}]}"), with("", "{bodies: [{oid: a, body: dynamic, friction: -1}]}"),
			with("", "{bodies: [{oid: a, body: dynamic, mass: heavy}]}"),
			physics("", "params: {gravty: 1}"), physics("", "gravity: 1"), physics("", "params: {contact_hertz: 20}"),
			physics("edition: 2, ", "version: 1, params: {contact_hertz: 20}"), physics("edition: 2, ", "params: {base: free}"),
			with("", "{robot: r.urdf}"), with("edition: 2, ", "{robot: r.urdf, params: {bse: free}}"), with("edition: 2, ", "{robot: r.urdf, params: {base: loose}}"),
			with("duration: 10sec, "), with("step: fast, "), with("inputs: [{tme: 1}], "), with("", "{checks: [{name: c}]}"),
			"members: [{objects: [{position: {x: a, y: 0, z: 0}}]}]",
			with("", "{program: {comand: [x]}}"),
		},
	} {
		for _, manifest := range manifests {
			files := fstest.MapFS{"scene.yaml": {Data: []byte(manifest)}, "r.urdf": {Data: []byte(urdf)}}
			project, err := scene.Build("scene.yaml", scene.Options{Roles: systems.Builtin().Roles(), FS: files})
			if builds := err == nil && len(project.Warnings) == 0; builds != want {
				t.Errorf("%s: builds cleanly: %v (%v)", manifest, builds, err)
			}
			if err := validate([]byte(manifest)); (err == nil) != want {
				t.Errorf("%s: the validator says %v", manifest, err)
			}
		}
	}
}

func TestSchemaHasAProgramsOwnSystems(t *testing.T) {
	manifest, err := os.ReadFile("../../examples/flock/scene.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if manifestValidator(t, systems.Builtin())(manifest) == nil {
		t.Error("the built-in schema accepts the ports of the flock's systems")
	}
	if err := manifestValidator(t, systems.Builtin().With(game.Systems()...))(manifest); err != nil {
		t.Error(err)
	}
}
