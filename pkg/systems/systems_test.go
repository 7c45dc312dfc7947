package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func TestRunOrder(t *testing.T) {
	if err := systems.Builtin().Err(); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, s := range systems.Builtin().Systems() {
		names = append(names, s.Name)
	}
	if diff := cmp.Diff([]string{"timeline", "program", "physics", "physics", "scenegraph", "actors", "actors", "cameras", "animation", "motion", "kernels", "lighting", "checks", "ui", "audio", "calibration"}, names); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyReservedNamesCannotBeReplaced(t *testing.T) {
	for name, reserved := range map[string]bool{"scene": true, "timeline": true, "lighting": true, "ui": true, "motion": false} {
		if err := systems.Builtin().With(runtime.System{Name: name, Version: 1}).Err(); (err != nil) != reserved {
			t.Errorf("registering %s gave %v", name, err)
		}
	}
}

func TestASecondClaimNamesBothSystems(t *testing.T) {
	const (
		placed = "timeline: [{oid: a, time: 0, position: [1, 0, 0]}]"
		turned = "timeline: [{oid: a, time: 0, rotation: [0, 0, 1, 0]}]"
		slides = "motion: [{oid: a, velocity: [1, 0, 0]}]"
		spins  = "motion: [{oid: a, angular_velocity: [1, 0, 0]}]"
		walks  = "actors: [{oid: a}]"
	)
	for _, c := range []struct{ first, second, conflict string }{
		{placed, slides, `position of "a" is claimed by both timeline and motion`},
		{turned, spins, `rotation of "a" is claimed by both timeline and motion`},
		{placed, walks, `position of "a" is claimed by both timeline and actors`},
		{walks, slides, `position of "a" is claimed by both actors and motion`},
		{slides, spins, `"a" is given to motion twice`},
		{placed, spins, ""},
		{turned, slides, ""},
		{spins, walks, ""},
	} {
		for _, parent := range []string{"", "b"} {
			manifest := fmt.Sprintf(`
members:
  - {id: scene, objects: [{oid: a}, {oid: b}]}
  - {id: first, %s}
  - {id: second, %s}
  - {id: graph, parents: [{oid: a, parent: %q}]}
`, c.first, c.second, parent)
			if c.conflict == "" {
				testscene.Build(t, systems.Builtin(), manifest).Load(t, 1).To(1)
			} else {
				testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), manifest), "scene.yaml:5", c.conflict)
			}
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	var objects, keys strings.Builder
	objects.WriteString("oid,parent,velocity,acceleration,angular_velocity\nplayer,,,,\n")
	keys.WriteString("oid,time,position,rotation,scale,color,enabled,interpolation\n")
	for i := range 3000 {
		fmt.Fprintf(&objects, "m%d,,\"[1,0,0]\",\"[0,1,0]\",\"[0,0,1]\"\nk%[1]d,m%[1]d,,,\n", i)
		fmt.Fprintf(&keys, "k%d,0,\"[0,0,0]\",\"[0,0,0,1]\",1,#000000,true,cubic\n", i)
		fmt.Fprintf(&keys, "k%d,0.2,\"[1,0,0]\",\"[0,1,0,0]\",2,#ffffff,true,linear\n", i)
		fmt.Fprintf(&keys, "k%d,0.3,,,,,false,\nk%[1]d,0.41,\"[0,1,0]\",\"[0,0,1,0]\",1,#ff0000,,\n", i)
	}
	built := testscene.Build(t, systems.Builtin(), `
members:
  - {id: scene, objects: objects.csv}
  - {id: graph, parents: objects.csv, window: {end: 1h}}
  - {id: movers, motion: objects.csv}
  - {id: reel, timeline: keys.csv, params: {loop: true}}
  - {id: players, actors: [{oid: player}]}
`, "objects.csv", objects.String(), "keys.csv", keys.String())
	for _, workers := range []int{1, 2} {
		w := built.Load(t, workers)
		w.Set(0, 0, "move_x", 1)
		w.To(3).ExpectNoAllocations()
	}
}
