package systems_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

type amplifier1 struct {
	Object scene.Row `lsd:"oid,key"`
	Gain   float64   `lsd:"gain,lone" default:"1"`
}

type amplifier2 struct {
	Object scene.Row `lsd:"oid,key"`
	Gain   float64   `lsd:"gain,lone" default:"2"`
	Bias   float64   `lsd:"bias"`
}

func amplifier[T any](version int, portName string, gain func(T) float64) runtime.System {
	port := scene.Table[T](portName)
	return runtime.System{Name: "amp", Version: version, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		runtime.PerObject(runtime.Objects(l, port), "gain", gain)
		return nil
	}}
}

// amplifiers returns two versions of a system. The second has another default, a
// new column and a parameter, and calls its port as given.
func amplifiers(secondPort string) (first, second runtime.System) {
	second = amplifier(2, secondPort, func(r amplifier2) float64 { return r.Gain + r.Bias })
	second.Params = scene.Params[struct {
		Hum float64 `lsd:"hum"`
	}]()
	return amplifier(1, "amps", func(r amplifier1) float64 { return r.Gain }), second
}

func builtinAmplifiers(secondPort string) runtime.Registry {
	first, second := amplifiers(secondPort)
	return runtime.Registry{}.WithBuiltin(1, first).WithBuiltin(2, second)
}

func withObjects(top, members string) string {
	return top + "\nmembers:\n- {id: scene, objects: [{oid: a}, {oid: b}]}\n" + members
}

func TestAMemberIsReadByTheVersionThatItPlays(t *testing.T) {
	first, second := amplifiers("amps")
	own, builtin := systems.Builtin().With(second, first), builtinAmplifiers("amps")
	for _, c := range []struct {
		name         string
		registry     runtime.Registry
		top, members string
		gain         float64
	}{
		{"the oldest by default", own, "", "- {amps: [{oid: a}]}", 1},
		{"pinned to the first", own, "", "- {version: 1, amps: [{oid: a}]}", 1},
		{"pinned to the second", own, "", "- {version: 2, amps: [{oid: a}]}", 2},
		{"pinned by another member", own, "", "- {amps: [{oid: a}]}\n- {id: other, version: 2, amps: [{oid: b}]}", 2},
		{"an edition leaves a user's system alone", own, "edition: 2", "- {amps: [{oid: a}]}", 1},
		{"no edition", builtin, "", "- {amps: [{oid: a}]}", 1},
		{"edition 1", builtin, "edition: 1", "- {amps: [{oid: a}]}", 1},
		{"edition 2", builtin, "edition: 2", "- {amps: [{oid: a}]}", 2},
		{"a version overrules the edition", builtin, "edition: 2", "- {amps: [{oid: a}]}\n- {id: other, version: 1, amps: [{oid: b}]}", 1},
		{"a renamed port, as it was", builtinAmplifiers("boosters"), "", "- {amps: [{oid: a}]}", 1},
		{"a renamed port, as it is", builtinAmplifiers("boosters"), "edition: 2", "- {boosters: [{oid: a}]}", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := testscene.Build(t, c.registry, withObjects(c.top, c.members))
			files, err := s.Files()
			if err != nil {
				t.Fatal(err)
			}
			folder := fstest.MapFS{}
			for _, f := range files {
				folder[f.Name] = &fstest.MapFile{Data: f.Data}
			}
			built, err := scene.Build(".", scene.Options{Roles: c.registry.Roles(), FS: folder})
			if err != nil || built.Warnings != nil || built.Bundle.Edition != s.Bundle.Edition {
				t.Fatalf("the built scene gives %+v, %v", built, err)
			}
			for _, s := range []testscene.Scene{s, {Project: built, Registry: c.registry}} {
				w := s.Load(t, 1)
				if gain, version := testscene.Field[float64](w, "amp", "gain")[0], w.Schema().Systems[0].Version; gain != c.gain || version != int(c.gain) {
					t.Errorf("version %d plays with the gain %v, want %v for both", version, gain, c.gain)
				}
			}
		})
	}
}

func TestWhatOnlyAnotherVersionReadsNamesIt(t *testing.T) {
	const column, lone = "- {amps: [{oid: a, bias: 1}]}", "oid,gain,bias\na,1,1\n"
	first, second := amplifiers("amps")
	for _, c := range []struct {
		registry   runtime.Registry
		file, text string
		set        string
		isError    bool
		says, hint string
	}{
		{builtinAmplifiers("amps"), "s.yaml", withObjects("", column), "", false, `nothing reads the column "bias"`, "write edition: 2"},
		{builtinAmplifiers("amps"), "s.csv", lone, "", false, `nothing reads the column "bias"`, "--set edition=2"},
		{runtime.Registry{}.With(first, second), "s.yaml", withObjects("", column), "", false, `"bias"`, "give the member version: 2"},
		{builtinAmplifiers("boosters"), "s.yaml", withObjects("", "- {boosters: []}"), "", true, "version 1 of amp has no port boosters", "edition: 2"},
		{builtinAmplifiers("boosters"), "s.yaml", withObjects("edition: 2", "- {amps: []}"), "", true, "version 2 of amp has no port amps", "version: 1"},
		{builtinAmplifiers("amps"), "s.yaml", withObjects("", "- {amps: [], params: {hum: 1}}"), "", true, `"hum"`, "edition: 2"},
		{builtinAmplifiers("amps"), "s.yaml", withObjects("", "- {amps: []}"), "amp.hum=1", true, `"hum"`, "edition: 2"},
		{builtinAmplifiers("amps"), "s.yaml", withObjects("", "- {amps: [{oid: a}]}"), "amp/a.bias=1", true, `"bias"`, "edition: 2"},
		{builtinAmplifiers("amps"), "s.yaml", withObjects("edition: 3", ""), "", true, "from 1 to 2", "a later lsd"},
		{builtinAmplifiers("amps"), "s.csv", lone, "edition=two", true, "from 1 to 2", "a later lsd"},
	} {
		opts := scene.Options{Roles: c.registry.Roles(), FS: fstest.MapFS{c.file: {Data: []byte(c.text)}}, Sets: strings.Fields(c.set)}
		project, err := scene.Build(c.file, opts)
		if (err != nil) != c.isError || err == nil && len(project.Warnings) != 1 {
			t.Fatalf("%s\ngives %+v, %v", c.text, project, err)
		}
		if err == nil {
			err = project.Warnings[0]
		}
		if e := fault.From(err, fault.Scene); !strings.Contains(e.Message, c.says) || !strings.Contains(e.Hint, c.hint) {
			t.Errorf("%s\ngives %q with the hint %q, want %q and %q", c.text, e.Message, e.Hint, c.says, c.hint)
		}
	}
}

func TestAnOverrideGivesALoneTableItsEdition(t *testing.T) {
	registry := builtinAmplifiers("boosters")
	files := fstest.MapFS{"s.csv": {Data: []byte("oid,gain,bias\na,,5\n")}}
	project, err := scene.Build("s.csv", scene.Options{Roles: registry.Roles(), FS: files, Sets: []string{"edition=2"}})
	if err != nil || project.Warnings != nil {
		t.Fatal(project, err)
	}
	if got := testscene.Field[float64](testscene.Scene{Project: project, Registry: registry}.Load(t, 1), "amp", "gain")[0]; got != 7 {
		t.Errorf("the gain is %v, want the default 2 and the bias 5", got)
	}
}

func TestAUsersNamesWinOverNewBuiltinOnes(t *testing.T) {
	first, second := amplifiers("boosters")
	newRole := runtime.Registry{}.WithBuiltin(2, second)
	other := amplifier(1, "boosters", func(r amplifier1) float64 { return r.Gain })
	other.Name = "mine"
	for name, c := range map[string]struct {
		registry runtime.Registry
		member   string
		want     state.System
	}{
		"a new role plays in any edition":  {newRole, "- {boosters: []}", state.System{Name: "amp", Version: 2}},
		"over a new role":                  {newRole.With(first), "- {amps: []}", state.System{Name: "amp", Version: 1}},
		"over a new port":                  {builtinAmplifiers("boosters").With(other), "- {boosters: []}", state.System{Name: "mine", Version: 1}},
		"over a replaced system's version": {builtinAmplifiers("amps").With(first), "- {amps: []}", state.System{Name: "amp", Version: 1}},
		"in the place of a new version":    {builtinAmplifiers("amps").With(second), "- {boosters: []}", state.System{Name: "amp", Version: 2}},
	} {
		top := "edition: 2"
		if strings.HasSuffix(name, "any edition") {
			top = ""
		}
		if got := testscene.Build(t, c.registry, withObjects(top, c.member)).Load(t, 1).Schema().Systems; !slices.Equal(got, []state.System{c.want}) {
			t.Errorf("%s: %v plays, want %v", name, got, c.want)
		}
	}
}

// A new version must keep its system's place among those of equal rank, or a
// user's system would run before it in one edition and after it in the other.
func TestEveryEditionRunsTheBuiltinSystemsInOneOrder(t *testing.T) {
	var names []string
	for _, s := range systems.Builtin().Systems() {
		names = append(names, s.Name)
	}
	runs := slices.Compact(names)
	if distinct := slices.Compact(slices.Sorted(slices.Values(runs))); len(distinct) != len(runs) {
		t.Errorf("the versions of a system are apart: %v", runs)
	}
}
