package runtime_test

import (
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func worldOfMembers(t *testing.T, members string) *runtime.World {
	t.Helper()
	registry := runtime.Registry{}.With(lift())
	files := fstest.MapFS{"scene.yaml": {Data: []byte("members: [" + members + "]")}}
	project, err := scene.Build("scene.yaml", scene.Options{Roles: registry.Roles(), FS: files})
	ok(t, err)
	w, err := runtime.Load(t.Context(), project.Bundle, registry, runtime.Options{})
	ok(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestACaptureFitsOnlyASceneWithTheSameObjectInEveryRow(t *testing.T) {
	const (
		pair  = "{id: s, objects: [{oid: b}, {oid: d}]}"
		teams = "{id: red, objects: [{oid: ball}]}, {id: blue, objects: [{oid: ball}]}"
		apart = "{id: s, objects: [{oid: b, position: [1, 0, 0]}, {oid: d, position: [2, 0, 0]}]}"
	)
	for name, c := range map[string]struct{ from, to, refusal string }{
		"built again":               {pair, pair, ""},
		"rows in another order":     {pair, "{id: s, objects: [{oid: d}, {oid: b}]}", ""},
		"an oid renamed in place":   {apart, "{id: s, objects: [{oid: c, position: [1, 0, 0]}, {oid: d}]}", ""},
		"a member renamed":          {apart, "{id: t, objects: [{oid: b}, {oid: d}]}", ""},
		"an object moved":           {pair, apart, ""},
		"a shared oid renamed once": {teams, "{id: red, objects: [{oid: puck}]}, {id: blue, objects: [{oid: ball}]}", ""},

		"an oid that sorts elsewhere": {pair, "{id: s, objects: [{oid: e}, {oid: d}]}", `"s/d" is row 1 in the capture, and row 0 in this`},
		"the member renamed as well":  {pair, "{id: t, objects: [{oid: e}, {oid: d}]}", `"t/d" is row 1`},
		"members in another order":    {teams, "{id: blue, objects: [{oid: ball}]}, {id: red, objects: [{oid: ball}]}", `"blue/ball" is row 1`},
		"both renamed, and swapped": {
			apart, "{id: s, objects: [{oid: z, position: [1, 0, 0]}, {oid: y, position: [2, 0, 0]}]}", `row 0 is "s/y" in this scene`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := worldOfMembers(t, c.from)
			ok(t, source.Wake(3, nil))
			command := runtime.RestoreCommand(source.Frame())
			direct, commanded := worldOfMembers(t, c.to), worldOfMembers(t, c.to)
			before := direct.Hashes()
			errs := []error{direct.Restore(source.Capture()), commanded.CheckCommand(command), commanded.TryCommand(command)}
			ok(t, commanded.Step(state.Input{Commands: []state.Command{command}}))
			if c.refusal == "" {
				equal(t, "errors", errs, make([]error, 3))
				equal(t, "hashes", []state.Hashes{direct.Hashes(), commanded.Hashes()}, []state.Hashes{source.Hashes(), source.Hashes()})
				return
			}
			equal(t, "refusals", len(commanded.Refusals()), 1)
			for _, err := range append(errs, commanded.Refusals()[0].Err) {
				wantFault(t, err, fault.Trace, c.refusal)
			}
			equal(t, "hashes", direct.Frame().Rehash(), before)
		})
	}
}

func TestARestoreCommandWithoutAFingerprintStillHasItsObjectsCounted(t *testing.T) {
	capture := testScene{}.load(t).Capture()
	capture.Bundle = nil
	command := runtime.RestoreCommand(capture)
	ok(t, testScene{}.load(t).TryCommand(command))
	wantFault(t, testScene{objects: 5}.load(t).CheckCommand(command), fault.Trace, "the capture has 4, and this scene has 5")
}
