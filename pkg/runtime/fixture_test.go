package runtime_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// testScene is a scene at 4 ticks a second whose member "scene" has the objects o0, o1 and so on,
// each with its row as its x.
type testScene struct {
	objects int      // 4 by default
	members []string // further ones, in YAML
	files   map[string]string
	options runtime.Options
}

func (s testScene) build(t tester, registry runtime.Registry) *scene.Bundle {
	t.Helper()
	if s.objects == 0 {
		s.objects = 4
	}
	objects := []byte("oid,x,y,z\n")
	for row := range s.objects {
		objects = fmt.Appendf(objects, "o%d,%d,0,0\n", row, row)
	}
	members := append([]string{"{id: scene, objects: objects.csv}"}, s.members...)
	files := fstest.MapFS{
		"objects.csv": {Data: objects},
		"scene.yaml":  {Data: []byte("name: yard\nrate: 4\nsubsteps: 3\nmembers:\n  - " + strings.Join(members, "\n  - ") + "\n")},
	}
	for name, text := range s.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := scene.Build("scene.yaml", scene.Options{Roles: registry.Roles(), FS: files})
	ok(t, err)
	return project.Bundle
}

func (s testScene) try(t *testing.T, systems ...runtime.System) (*runtime.World, error) {
	t.Helper()
	registry := runtime.Registry{}.With(systems...)
	w, err := runtime.Load(t.Context(), s.build(t, registry), registry, s.options)
	if err == nil {
		t.Cleanup(func() { _ = w.Close() })
	}
	return w, err
}

func (s testScene) load(t *testing.T, systems ...runtime.System) *runtime.World {
	t.Helper()
	w, err := s.try(t, systems...)
	ok(t, err)
	return w
}

// system returns a system with no ports.
func system(name string, load func(*runtime.Loader)) runtime.System {
	return runtime.System{Name: name, Version: 1, Load: func(l *runtime.Loader) error {
		load(l)
		return nil
	}}
}

type item struct {
	Object scene.Row `lsd:"oid,key"`
}

// systemWithPort returns a system with one port, which has the system's name and lists objects.
func systemWithPort(name string, load func(*runtime.Loader, *runtime.Set[item])) runtime.System {
	port := scene.Table[item](name)
	s := system(name, func(l *runtime.Loader) { load(l, runtime.Objects(l, port)) })
	s.Ports = []scene.Port{port}
	return s
}

func ranked(rank int, s runtime.System) runtime.System {
	s.Rank = rank
	return s
}

// setWhere returns the set of the rows that satisfy keep.
func setWhere(l *runtime.Loader, keep func(scene.Row) bool) *runtime.Set[scene.Row] {
	var rows []scene.Row
	for row := range scene.Row(l.Bundle().Len()) {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return setOf(l, rows...)
}

func allObjects(l *runtime.Loader) *runtime.Set[scene.Row] {
	return setWhere(l, func(scene.Row) bool { return true })
}

func setOf(l *runtime.Loader, rows ...scene.Row) *runtime.Set[scene.Row] {
	return runtime.Select(l, rows, func(row scene.Row) scene.Row { return row })
}

// rise moves a set up by one metre a tick.
func rise[T any](set *runtime.Set[T]) *runtime.Column[geom.Vec3] {
	position := runtime.Claims(set, runtime.Position())
	set.Each(runtime.Step, func(s *runtime.Span[T]) {
		p := position.Write(s)
		for i := range p {
			p[i].Z++
		}
	})
	return position
}

func lift() runtime.System { return system("lift", func(l *runtime.Loader) { rise(allObjects(l)) }) }

// counting returns a system whose field "count" rises in each step.
func counting(name string) runtime.System {
	return system(name, func(l *runtime.Loader) {
		count := runtime.PerWorld(l, "count", int64(0))
		on(l, runtime.Step, func(t *runtime.Tick) { *count.Write(t)++ })
	})
}

func on(l *runtime.Loader, phase runtime.Phase, fn func(*runtime.Tick)) {
	l.On(phase, func(t *runtime.Tick) error {
		fn(t)
		return nil
	})
}

func command(name, payload string) state.Command {
	return state.Command{Name: name, Payload: []byte(payload)}
}

// send takes one step with a command that must be accepted.
func send(t *testing.T, w *runtime.World, name, payload string) {
	t.Helper()
	ok(t, w.Step(state.Input{Commands: []state.Command{command(name, payload)}}))
	for _, refusal := range w.Refusals() {
		t.Fatalf("%s %s was refused: %v", name, payload, refusal.Err)
	}
}

func read[T any](t tester, w *runtime.World, owner, name string) []T {
	t.Helper()
	values, err := state.Read[T](w.Frame(), owner, name)
	ok(t, err)
	return values
}

func fieldOf(t *testing.T, w *runtime.World, owner, name string) state.Field {
	t.Helper()
	i, found := w.Schema().Index(owner, name)
	if !found {
		t.Fatalf("there is no field %s.%s", owner, name)
	}
	return w.Schema().Fields[i]
}

func heights(w *runtime.World) []float64 {
	var z []float64
	for _, p := range w.Frame().Positions() {
		z = append(z, p.Z)
	}
	return z
}

func ok(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func equal[T any](t tester, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one that says %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error %q does not say %q", err, word)
		}
	}
}

func wantFault(t *testing.T, err error, code fault.Code, words ...string) {
	t.Helper()
	wantError(t, err, words...)
	equal(t, "the code of "+err.Error(), fault.From(err, "").Code, code)
}

// wantFailure checks that err is the given failure, ignoring its message and stack.
func wantFailure(t *testing.T, err error, want state.Failure) state.Failure {
	t.Helper()
	var got *state.Failure
	if !errors.As(err, &got) {
		t.Fatalf("got %v, want the failure %+v", err, want)
	}
	want.Message, want.Stack = got.Message, got.Stack
	equal(t, "the failure", *got, want)
	return *got
}

func noFailure(t *testing.T, w *runtime.World, err error) {
	t.Helper()
	var failure *state.Failure
	if errors.As(err, &failure) || w.Failure() != nil {
		t.Fatalf("%v counts as a failure of the run", err)
	}
}

func wantPanic(t *testing.T, words string, fn func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, words) {
			t.Fatalf("the panic is %q, want one that says %q", got, words)
		}
	}()
	fn()
}

// checkRestorable plays a run, and checks that restoring each tick's capture, in a fresh world and
// in a used one, leads to the same next tick.
func checkRestorable(t *testing.T, load func() *runtime.World, ticks int64, input func(int64) state.Input) {
	t.Helper()
	straight, used := load(), load()
	captures := []*state.Frame{straight.Capture()}
	for range ticks {
		ok(t, straight.Wake(1, input))
		captures = append(captures, straight.Capture())
	}
	for tick := ticks - 1; tick >= 0; tick-- {
		for _, w := range []*runtime.World{load(), used} {
			ok(t, w.Restore(captures[tick]))
			equal(t, fmt.Sprintf("the hashes restored at tick %d", tick), w.Hashes(), captures[tick].Rehash())
			ok(t, w.Wake(1, input))
			equal(t, fmt.Sprintf("the hashes one step after tick %d", tick), w.Hashes(), captures[tick+1].Rehash())
		}
	}
}
