// Package testscene builds and plays scenes from manifests written inline in a test, and reads their
// state by oid. Its functions fail the test on an error, so callers need no error handling. Only tests
// import it.
package testscene

import (
	"context"
	"encoding/json"
	"testing/fstest"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// T is what *testing.T and *rapid.T have in common.
type T interface {
	Helper()
	Name() string
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Scene is a built scene with the systems that play it.
type Scene struct {
	*scene.Project
	Registry runtime.Registry
}

// Build builds a manifest. files alternates the names and the contents of the files beside it.
func Build(t T, registry runtime.Registry, manifest string, files ...string) Scene {
	t.Helper()
	project, err := build(t, registry, manifest, files)
	must(t, err)
	return Scene{project, registry}
}

// Open builds the scene at a path, with overrides as --set takes them.
func Open(t T, registry runtime.Registry, path string, sets ...string) Scene {
	t.Helper()
	project, err := scene.Build(path, scene.Options{Roles: registry.Roles(), Sets: append(editionOverride(t), sets...)})
	must(t, err)
	return Scene{project, registry}
}

// Refusal returns the error from building or loading a manifest, and fails the test if there is none.
func Refusal(t T, registry runtime.Registry, manifest string, files ...string) error {
	t.Helper()
	project, err := build(t, registry, manifest, files)
	if err != nil {
		return err
	}
	w, err := runtime.Load(context.Background(), project.Bundle, registry, runtime.Options{Workers: 1})
	if err == nil {
		must(t, w.Close())
		t.Fatalf("the scene loaded:\n%s", manifest)
	}
	return err
}

func build(t T, registry runtime.Registry, manifest string, files []string) (*scene.Project, error) {
	folder := fstest.MapFS{scene.ManifestName: {Data: []byte(manifest)}}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return scene.Build(scene.ManifestName, scene.Options{Roles: registry.Roles(), FS: folder, Sets: editionOverride(t)})
}

// World is a world whose methods fail the test on an error.
type World struct {
	*runtime.World
	// Inputs are what [World.To] steps with, keyed by the tick that the step starts from. They are
	// initialised from the manifest's inputs.
	Inputs map[int64]state.Input

	t T
}

// Load returns a world of the scene at tick 0. It is closed when the test ends.
func (s Scene) Load(t T, workers int) *World {
	t.Helper()
	loaded, err := runtime.Load(context.Background(), s.Bundle, s.Registry, runtime.Options{Workers: workers})
	must(t, err)
	t.Cleanup(func() { must(t, loaded.Close()) })
	w := &World{World: loaded, Inputs: map[int64]state.Input{}, t: t}
	if s.Inputs == nil {
		return w
	}
	cues, _, err := s.Inputs.Cues(s.Bundle.Rate, w.Schema().Seats())
	must(t, err)
	for _, cue := range cues {
		if cue.Command != "" {
			w.Send(cue.Tick, cue.Command, cue.Payload)
		} else {
			w.Set(cue.Tick, cue.Seat, cue.Action, cue.Value)
		}
	}
	return w
}

// Set sets an action's value in the step that starts from tick.
func (w *World) Set(tick int64, seat int, action string, value float64) {
	in := w.Inputs[tick]
	in.Samples = append(in.Samples, state.Sample{Seat: seat, Action: action, Value: value})
	w.Inputs[tick] = in
}

// Send adds a command to the step that starts from tick.
func (w *World) Send(tick int64, command, payload string) {
	in := w.Inputs[tick]
	in.Commands = append(in.Commands, state.Command{Name: command, Payload: json.RawMessage(payload)})
	w.Inputs[tick] = in
}

// To steps the world up to a tick, and returns it.
func (w *World) To(tick int64) *World {
	w.t.Helper()
	if tick < w.Tick() {
		w.t.Fatalf("the world is at tick %d, past %d", w.Tick(), tick)
	}
	for w.Tick() < tick {
		must(w.t, w.Step(w.Inputs[w.Tick()]))
	}
	return w
}

// Row returns the object with an oid.
func (w *World) Row(oid string) scene.Row {
	w.t.Helper()
	row, err := w.Bundle().Find(oid)
	must(w.t, err)
	return row
}

// Position returns an object's world position.
func (w *World) Position(oid string) geom.Vec3 { return w.Frame().Positions()[w.Row(oid)] }

// Rotation returns an object's world rotation.
func (w *World) Rotation(oid string) geom.Quat { return w.Frame().Rotations()[w.Row(oid)] }

// Alive reports whether an object is enabled and inside its window.
func (w *World) Alive(oid string) bool { return w.Frame().Alive()[w.Row(oid)] }

// Field returns the rows of a field. They are read-only, and valid until the world next changes.
func Field[V any](w *World, owner, name string) []V {
	w.t.Helper()
	rows, err := state.Read[V](w.Frame(), owner, name)
	must(w.t, err)
	return rows
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
