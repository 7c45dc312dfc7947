package runtime_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

func TestUntypedActionsTakeTheirKindFromOtherDeclarations(t *testing.T) {
	var kinds []state.ActionKind
	var fire, heard, unheard *runtime.Action
	note := func(kind state.ActionKind) error { //nolint:unparam // the type that Overhear takes
		kinds = append(kinds, kind)
		return nil
	}
	w := testScene{}.load(t, runtime.System{Name: "pilot", Version: 1, Load: func(l *runtime.Loader) error {
		heard, unheard = l.Overhear(0, "steer", note), l.Overhear(0, "horn", note)
		fire = l.Action(0, "fire")
		l.Action(0, "steer")
		l.Button(0, "fire")
		return nil
	}})
	ok(t, w.Step(state.Input{Samples: []state.Sample{{Action: "fire", Value: 3}, {Action: "steer", Value: 3}}}))
	got := fmt.Sprint(w.Schema().Actions, kinds, fire.State(nil).Pressed, heard.State(nil).Value, unheard.State(nil).Value)
	if want := "[{0 fire button 0 0 0} {0 steer axis 0 0 0}] [axis ] true 3 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARawFieldIsReadWithoutACopy(t *testing.T) {
	var floats []float64
	w := testScene{objects: 2}.load(t, runtime.System{Name: "reader", Version: 1, Load: func(l *runtime.Loader) error {
		position, _ := l.Field(state.OwnerScene, "position")
		alive, _ := l.Field(state.OwnerScene, "alive")
		floats = position.Floats()
		if alive.Floats() != nil || string(alive.Bytes()) != "\x01\x01" {
			t.Errorf("alive has the floats %v and the bytes %v", alive.Floats(), alive.Bytes())
		}
		return nil
	}})
	ok(t, w.Restore(w.Capture()))
	ok(t, w.Step(state.Input{Commands: []state.Command{{Name: "teleport", Payload: []byte(`{"object": "o0", "position": [7, 8, 9]}`)}}}))
	if got := fmt.Sprint(floats); got != "[7 8 9 1 0 0]" {
		t.Errorf("the positions are %s", got)
	}
}
