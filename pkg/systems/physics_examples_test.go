package systems_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/systems"
)

func example(t *testing.T, name string) *testscene.World {
	t.Helper()
	return testscene.Open(t, systems.Builtin(), "../../examples/"+name).Load(t, 1)
}

func TestPhysicsTheDominoesFallInTurn(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := example(t, "dominoes")
		standing := func(i int) bool { return w.Rotation(fmt.Sprint("domino_", i)).Rotate(xyz(0, 0, 1)).Z > 0.9 }
		for i := 1; i <= 60; i++ {
			for standing(i) && w.Tick() < 720 {
				w.To(w.Tick() + 1)
			}
			if standing(i) || i < 58 && !standing(i+3) {
				t.Fatalf("tick %d: domino %d is out of turn", w.Tick(), i)
			}
		}
	})
}

func TestPhysicsTheStackStandsUntilItIsHit(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := example(t, "stack")
		nearPoint(t, "the top before", w.To(50).Position("crate_36"), xyz(0, 0, 3.75), 0.02)
		if top, ball := w.To(360).Position("crate_36"), w.Position("ball"); top.Z > 2 || ball.Y < 1 {
			t.Errorf("the top is at %v and the ball at %v", top, ball)
		}
	})
}

func TestPhysicsThePlayerReachesTheGoal(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := example(t, "platforms")
		events, _ := eventsUntil(w, 780)
		for _, want := range []string{"contact_begin ferry player", "contact_begin lift player", "sensor_begin goal player"} {
			if !slices.Contains(events, want) {
				t.Errorf("there was no %s", want)
			}
		}
		// The walk is timed for version 1 of actors. Version 2 loses no speed to friction, and so ends a little further on.
		nearPoint(t, "the player", w.Position("player"), w.Position("goal"), 0.75)
	})
}

// Each scene's first line gives the right value, and its checks require that. Version 1 fails them all.
func TestPhysicsPassesTheScenesThatVersion1GetsWrong(t *testing.T) {
	paths, err := filepath.Glob("testdata/physics/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no scenes (%v)", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := testscene.Open(t, systems.Builtin(), path)
			run, err := replay.Plan{Project: s.Project}.Load(t.Context(), replay.Options{Registry: s.Registry})
			if err != nil {
				t.Fatal(err)
			}
			defer run.World.Close()
			if err := run.Play(); err != nil {
				t.Error(err)
			}
		})
	}
}
