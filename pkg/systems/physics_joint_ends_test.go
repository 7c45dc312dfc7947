package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

func TestPhysicsAPlayerCarriesACrateUpAStepAndDropsIt(t *testing.T) {
	s := withFloor("").v2().add("oid: step, body: static, scale: [20, 20, 0.2], position: [12, 0, 0.1]").
		add("oid: table, body: static, scale: [0.5, 0.5, 0.8], position: [0, 1, 0.4]").
		dynamic("hero", "mesh: capsule, mass: 80, scale: [0.6, 0.6, 1.8], position: [0, 0, 0.9], lock_rotation: true").
		dynamic("crate", "mass: 10, scale: 0.4, position: [0, 1, 1], friction: 0.05").dynamic("other", "scale: 0.4, position: [-3, 0, 0.2]").
		joint("name: grip, joint: fixed, a: other, b: hero, enabled: false").member("id: player, actors: [{oid: hero, speed: 2}]").build(t)
	play := func() *testscene.World {
		w := s.Load(t, 1)
		w.Send(50, "physics.joint", `{"name": "grip", "a": "crate", "enabled": true}`)
		w.Set(55, 0, "move_x", 1)
		w.Set(160, 0, "move_x", 0)
		w.Send(180, "physics.joint", `{"name": "grip", "enabled": false}`)
		return w
	}
	w := play().To(180)
	nearPoint(t, "the hero", w.Position("hero"), xyz(3.5, 0, 1.1), 0.1)
	nearPoint(t, "the crate, from the hero", w.Position("crate").Sub(w.Position("hero")), xyz(0, 1, 0.1), 0.002)
	near(t, "the force of the grip", readingOf(t, w, "grip").Force, 10*gravity, 0.1)
	near(t, "the height of the dropped crate", w.To(240).Position("crate").Z, 0.4, 0.002)
	nearPoint(t, "the joint's old end", w.Position("other"), xyz(-3, 0, 0.2), 0.002)
	s.ExpectRestorable(t, play(), 70, 3)
}

func TestPhysicsAnAuthoredAnchorStaysOnTheEndThatStays(t *testing.T) {
	// In a second the post moves by (1, 0, 0) and turns by a quarter. Its anchor is then at (1, 1, 0), and its axis along −x.
	l := edition2().add("oid: post, body: kinematic, collider: none, velocity: [1, 0, 0], angular_velocity: [0, 0, %v]", math.Pi/2).
		dynamic("old", "position: [1, 0, -1], scale: 0.2").dynamic("bob", "position: [1, 3, 0], scale: 0.2, gravity_scale: 0").
		joint("name: j, joint: hinge, a: old, b: post, anchor: [1, 0, 0], axis: [0, 1, 0], motor: position, target: 1")
	for anchor, want := range map[string]geom.Vec3{"": xyz(1+2*math.Cos(1), 0, -2*math.Sin(1)), `, "anchor": [1, 2, 0]`: xyz(2+math.Cos(1), 0, -math.Sin(1))} {
		w := l.load(t)
		w.Send(60, "physics.joint", `{"name": "j", "a": "bob"`+anchor+"}")
		nearPoint(t, "the bob, from the post", w.To(120).Rotation("post").Conj().Rotate(w.Position("bob").Sub(w.Position("post"))), want, 0.01)
		near(t, "the fall of the old end", velocityOf(w, "old").Z, -gravity, 0.1)
	}
}

func TestPhysicsNewEndsRestoreInAnyOrder(t *testing.T) {
	l := withFloor("").v2().hangingNet(8, 8, 1, 0.8, "ball")
	bodies := []string{"n3_7", "n0_7"}
	for i := range 12 {
		bodies = append(bodies, fmt.Sprint("b", i))
		l.dynamic(fmt.Sprint("b", i), "mass: 2, scale: 0.4, position: [%v, 0, 0.2]", i)
		if i > 0 { // b0 is a hub
			l.joint("name: j%d, a: b%[1]d, b: b0, joint: %s", i, []string{"ball", "fixed", "hinge", "distance", "slider"}[i%5])
		}
	}
	s := l.build(t)
	w := s.Load(t, 1)
	for i := range 20 {
		w.Send(int64(3*i+2), "physics.joint", fmt.Sprintf(`{"name": "j%d", "a": %q, "b": %q, "enabled": %v}`, 1+i%4, bodies[i*5%14], bodies[(i*5+3)%14], i%3 > 0))
	}
	w.Send(64, "reset", "{}")
	captures := w.Captures(70)
	for i := range 67 {
		tick := int64(i * 29 % 67)
		if err := w.Restore(captures[tick]); err != nil {
			t.Fatal(err)
		}
		w.To(tick + 3).ExpectState(captures[tick+3])
	}
	nearPoint(t, "a body after the reset", w.To(80).Position("b3"), xyz(3, 0, 0.2), 0.002)
}

func TestPhysicsAJointLetsGoOfACopyThatIsSpawnedAgain(t *testing.T) {
	w := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: scene, objects: [{oid: spare}]}
  - {id: crates, objects: [{oid: crate}], params: {copies: 1}}
  - id: physics
    bodies: [{oid: spare, body: dynamic}, {oid: crate, body: dynamic}]
    joints: [{name: hook, joint: fixed, a: spare, enabled: false}]
`).Load(t, 1)
	w.Send(0, "spawn", `{"prefab": "crates", "position": [5, 0, 0]}`)
	w.Send(0, "physics.joint", `{"name": "hook", "a": "crate@0", "enabled": true}`)
	w.Send(30, "despawn", `{"object": "crate@0"}`)
	w.Send(30, "spawn", `{"prefab": "crates", "position": [9, 0, 0]}`)
	w.Send(40, "physics.joint", `{"name": "hook", "enabled": true}`) // it has its authored ends again
	nearPoint(t, "the copy on the hook", w.To(30).Position("crate@0"), xyz(5, 0, 0), 1e-4)
	nearPoint(t, "the new copy", w.To(90).Position("crate@0"), xyz(9, 0, -gravity/2), 1e-4)
}

func TestPhysicsADespawnReleasesOnlyTheJointsOfItsCopy(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: scene, objects: [{oid: post}, {oid: ball, position: [0, 5, 0]}]}
  - {id: crates, objects: [{oid: crate}], params: {copies: 2}}
  - id: physics
    bodies: [{oid: post, body: static}, {oid: ball, body: dynamic}, {oid: crate, body: dynamic}]
    joints:
      - {name: hook, joint: fixed, a: crate@0, b: post, enabled: false}
      - {name: own, joint: fixed, a: crate, b: post, enabled: false}
`)
	const despawn, spawn = `{"object": "crate@0"}`, `{"prefab": "crates", "position": [9, 0, 0]}`
	for _, c := range []struct {
		joint, holds string
		respawn      bool
		fall         float64 // of what it holds in the end, in a second
	}{
		{"hook", "crate@1", true, 0}, // crate@0 is only its placeholder
		{"own@0", "crate@1", true, gravity / 2},
		{"hook", "crate@0", true, gravity / 2},
		{"hook", "crate@0", false, gravity / 2},
	} {
		play := func() *testscene.World {
			w := s.Load(t, 1)
			w.Send(0, "spawn", spawn)
			w.Send(0, "spawn", `{"prefab": "crates", "position": [5, 0, 0]}`)
			w.Send(0, "physics.joint", fmt.Sprintf(`{"name": %q, "a": %q, "enabled": true}`, c.joint, c.holds))
			w.Send(60, "despawn", despawn)
			if c.respawn {
				w.Send(60, "spawn", spawn)
			}
			w.Send(60, "physics.joint", fmt.Sprintf(`{"name": %q, "a": "crate@1"}`, c.joint))
			return w
		}
		w := play()
		height, speed := w.To(60).Position("crate@1").Z, testscene.Field[geom.Vec3](w, "physics", "velocity")[w.Row("crate@1")].Z
		near(t, fmt.Sprintf("the fall with %+v", c), w.To(120).Position("crate@1").Z-height, speed-c.fall, 1e-3)
		s.ExpectRestorable(t, play(), 70, 1)
	}
}

func TestPhysicsRefusesBadEnds(t *testing.T) {
	w := withFloor("").v2().dynamic("box", "").dynamic("off", "enabled: false").dynamic("twin", "").add("oid: ghost").
		joint("name: j, a: box, b: floor, joint: distance").joint("name: h, a: box, joint: hinge").joint("name: m, a: twin, joint: hinge, mimic: h").load(t)
	for payload, want := range map[string]string{
		`"name": "j", "a": "ghost"`:            "not a body",
		`"name": "j", "b": "box"`:              "both ends",
		`"name": "j", "b": "twin"`:             "at one point",
		`"name": "j", "a": "off"`:              "switched off",
		`"name": "j", "a": "twin", "speed": 1`: "second command",
		`"name": "j", "anchor": [1e10, 0, 0]`:  "within",
		`"name": "h", "b": "floor"`:            "mimic",
	} {
		testscene.ExpectAdvice(t, w.TryCommand(state.Command{Name: "physics.joint", Payload: []byte("{" + payload + "}")}), want)
	}
}
