package systems_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
)

// mixedScene uses every feature of physics, and drops a pile of that many bodies on it.
func mixedScene(pile int) *physicsScene {
	l := withFloor("").file("cube.obj", cubeOBJ).file("grid.obj", gridOBJ(6, 1)).
		add("oid: roof, body: static, mesh: grid.obj, collider: mesh, position: [0, 0, 1], rotation_deg: [10, 0, 0]").
		add("oid: gate, body: static, sensor: true, position: [0, 0, 2], scale: 2").
		add("oid: broom, body: kinematic, position: [17, 0, 0.5]").dynamic("dust", "position: [20, 0, 0.5]").dynamic("mote", "position: [20, 0, 1.5]").
		dynamic("prop", "position: [20, 9, 0.5]").dynamic("vase", "position: [20, 9, 1.5], mesh: cylinder").
		dynamic("hammer", "position: [20, -9, 2]").add("oid: head, collider: sphere, position: [1, 0, 0]").
		dynamic("door", "position: [30, 0, 1]").joint("a: door, joint: hinge, motor: position, max_force: 9000, action: open").
		dynamic("tail", "position: [31.5, 0, 0.5]").joint("a: tail, b: door, joint: distance, max: 1.6").
		dynamic("player", "mesh: capsule, position: [40, 0, 1], scale: [1, 1, 2], lock_rotation: true").
		dynamic("bullet", "mesh: sphere, scale: 0.1, position: [50, 0, 60], velocity: [0, 0, -200], restitution: 0.1").
		member("id: graph, parents: [{oid: head, parent: hammer}]").member("id: seat, actors: [{oid: player}]").
		member("id: motion, motion: [{oid: broom, velocity: [2, 0, 0]}]").member("id: eyes, cameras: [{name: main, rig: orbit, target: player}]")
	random := runtime.NewRandom(1)
	for i := range pile {
		l.dynamic(fmt.Sprint("h", i), "mesh: %s, scale: 0.6, restitution: 0.3, position: %v, rotation_deg: %v",
			[]string{"box", "sphere", "capsule", "cylinder", "cube.obj", "box"}[random.IntN(6)],
			xyz(float64(i/4%12)-2, float64(i/48)-2, 2.5+float64(i%4)), xyz(random.Between(0, 90), random.Between(0, 90), 0))
	}
	return l
}

func withInputs(w *testscene.World) *testscene.World {
	w.Set(50, 0, "open", 1)
	w.Set(55, 0, "move_x", 1)
	w.Set(56, 0, "look_x", 1)
	w.Set(60, 0, "jump", 1)
	w.Send(45, "physics.ray", `{"origin": [0, 0, 9], "direction": [0, 0, -1]}`)
	w.Send(70, "disable", `{"object": "prop"}`)
	w.Send(80, "teleport", `{"object": "prop", "position": [20, 9, 3]}`)
	w.Send(80, "enable", `{"object": "prop"}`)
	w.Send(100, "physics.impulse", `{"object": "hammer", "impulse": [0, 900, 4000]}`)
	w.Set(130, 0, "reset", 1)
	return w
}

func TestPhysicsEveryTickRestores(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		s := mixedScene(16).build(t)
		s.ExpectRestorable(t, withInputs(s.Load(t, 1)), 140, 12)

		// Restoring into a world that has played other ticks must leave no trace of them.
		captures, used := withInputs(s.Load(t, 1)).Captures(140), withInputs(s.Load(t, 2))
		for i := range 135 {
			tick := int64(i * 58 % 135)
			if err := used.Restore(captures[tick]); err != nil {
				t.Fatal(err)
			}
			used.To(tick + 5).ExpectState(captures[tick+5])
		}
	})
}

func TestPhysicsAResetPlaysTheSameAgain(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := mixedScene(16).load(t)
		first := w.To(60).Hashes().Pose
		w.Set(99, 0, "reset", 1)
		if w.To(160).Hashes().Pose != first {
			t.Error("the second play differs")
		}
	})
}

func TestPhysicsWorkersAndSIMDChangeNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		s := mixedScene(600).build(t)
		straight := withInputs(s.Load(t, 1))
		captures := straight.Captures(110)
		for _, options := range []runtime.Options{{Workers: 2}, {Workers: 7}, {Workers: 1, Plain: true}, {Backwards: true}} {
			w, err := runtime.Load(t.Context(), s.Bundle, s.Registry, options)
			for tick := int64(0); tick < 110 && err == nil; tick++ {
				err = w.Step(straight.Inputs[tick])
				if err == nil && w.Hashes() != captures[tick+1].Hashes {
					err = fmt.Errorf("tick %d differs", tick+1)
				}
			}
			if err != nil {
				t.Fatalf("%+v: %v", options, err)
			}
			if err := w.Close(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestPhysicsASteadyTickAllocatesNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, workers := range []int{1, 2} {
			mixedScene(16).withoutSleep().build(t).Load(t, workers).To(400).ExpectNoAllocations()
		}
	})
}
