package ecs_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/pkg/ecs"
)

type (
	vec    struct{ X, Y float64 }
	frozen struct{}
	lamp   struct {
		Level uint8
		On    bool
	}
)

// testingT is what *testing.T, *testing.B and *rapid.T have in common.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t testingT, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t testingT, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func wantIs(t testingT, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got error %v, want %v", err, target)
	}
}

func errOf[T any](_ T, err error) error { return err }

func wantPanic(t *testing.T, f func()) (value any) {
	t.Helper()
	defer func() {
		value = recover()
		if value == nil {
			t.Fatal("no panic")
		}
	}()
	f()
	return nil
}

// fixture is a world with a component of each sort, and a resource.
type fixture struct {
	*ecs.World
	position ecs.Component[vec]
	lamp     ecs.Component[lamp]
	frozen   ecs.Component[frozen]
	sun      ecs.Resource[lamp]
}

func newFixture() fixture {
	w := ecs.NewWorld()
	return fixture{
		World:    w,
		position: must(ecs.Register[vec](w, "position")),
		lamp:     must(ecs.Register[lamp](w, "lamp")),
		frozen:   must(ecs.Register[frozen](w, "frozen")),
		sun:      must(ecs.RegisterResource(w, "sun", lamp{Level: 9})),
	}
}

// inSystem calls body as the update of a system.
func inSystem(w *ecs.World, body func()) {
	s := ecs.NewScheduler(w)
	must(s.Register(ecs.System{Name: "body", Update: func(*ecs.Context) error {
		body()
		return nil
	}}))
	check(s.Run(1, 0))
}

func capture(w *ecs.World) map[string][]byte {
	state := map[string][]byte{}
	for _, c := range w.Columns() {
		state[c.Name] = append([]byte{}, c.Column.Bytes()...)
	}
	return state
}

func sameState(t testingT, got, want map[string][]byte) {
	t.Helper()
	for name := range want {
		if !bytes.Equal(got[name], want[name]) {
			t.Fatalf("column %s is\n%v, want\n%v", name, got[name], want[name])
		}
	}
}

func restore(w *ecs.World, state map[string][]byte) error {
	var errs []error
	for _, c := range w.Columns() {
		errs = append(errs, c.Column.Load(state[c.Name]))
	}
	return errors.Join(append(errs, w.Reindex())...)
}
