package systems_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// prefabYard has a prefab of each kind, and nothing else that moves. COPIES and BYSTANDERS are to be replaced.
const prefabYard = `
edition: 2
members:
  - id: yard
    objects: &yard
      - {oid: floor, body: static, scale: [40, 40, 1], position: [0, 0, -0.5]}
      - {oid: zone, body: static, sensor: true, scale: [6, 6, 1]}
      BYSTANDERS
  - id: crate
    params: {COPIES}
    objects: &crate
      - {oid: crate, body: dynamic, scale: 0.5, position: [0, 0, 0.25], fuel: 3}
  - id: ball
    params: {COPIES}
    objects: &ball
      - {oid: ball, body: dynamic, mesh: sphere, scale: 0.4, position: [2, 0, 0.2], velocity: [1, 0, 0], rolling_resistance: 0.2}
  - id: doll
    params: {COPIES}
    objects: &doll
      - {oid: hat, parent: head, collider: box, scale: 0.1, position: [0, 0, 0.2]}
      - {oid: torso, body: dynamic, scale: [0.4, 0.2, 0.5], position: [0, 3, 0.9]}
      - {oid: head, body: dynamic, scale: 0.3, position: [0, 3, 1.35]}
      - {oid: arm_l, body: dynamic, scale: [0.4, 0.2, 0.2], position: [-0.45, 3, 1]}
      - {oid: arm_r, body: dynamic, scale: [0.4, 0.2, 0.2], position: [0.45, 3, 1]}
      - {oid: thigh_l, body: dynamic, scale: [0.18, 0.2, 0.3], position: [-0.1, 3, 0.48]}
      - {oid: thigh_r, body: dynamic, scale: [0.18, 0.2, 0.3], position: [0.1, 3, 0.48]}
      - {oid: shin_l, body: dynamic, scale: [0.18, 0.2, 0.3], position: [-0.1, 3, 0.16]}
      - {oid: shin_r, body: dynamic, scale: [0.18, 0.2, 0.3], position: [0.1, 3, 0.16]}
      - {oid: plume, parent: hat, position: [0, 0.1, 0.1], scale: 0.05}
  - id: gate
    params: {COPIES}
    objects: &gate
      - {oid: flap, body: dynamic, scale: [1, 0.2, 0.1], position: [0.5, -3, 1.5]}
      - {oid: twin, body: dynamic, scale: [1, 0.2, 0.1], position: [0.5, -3.5, 1.5]}
      - {oid: post, body: static, scale: [0.2, 0.2, 1], position: [0, -4, 0.5]}
  - id: lift
    params: {COPIES}
    objects: &lift
      - {oid: deck, body: kinematic, scale: [2, 2, 0.2], position: [-4, 0, 0.1], velocity: [0.2, 0, 0], angular_velocity: [0, 0, 0.3]}
      - {oid: load, body: dynamic, scale: 0.4, position: [-4, 0, 0.4]}
  - {id: p_yard, bodies: *yard}
  - {id: p_crate, bodies: *crate}
  - {id: p_ball, bodies: *ball}
  - {id: p_lift, bodies: *lift}
  - id: p_doll
    bodies: *doll
    joints:
      - {name: neck, joint: ball, a: head, b: torso, anchor: [0, 3, 1.2], max: 0.6}
      - {joint: ball, a: arm_l, b: torso, anchor: [-0.22, 3, 1], max: 1.2}
      - {joint: ball, a: arm_r, b: torso, anchor: [0.22, 3, 1], max: 1.2}
      - {joint: ball, a: thigh_l, b: torso, anchor: [-0.1, 3, 0.64], max: 1}
      - {joint: ball, a: thigh_r, b: torso, anchor: [0.1, 3, 0.64], max: 1}
      - {name: knee, joint: hinge, a: shin_l, b: thigh_l, anchor: [-0.1, 3, 0.32], axis: [1, 0, 0], min: 0, max: 2}
      - {joint: hinge, a: shin_r, b: thigh_r, anchor: [0.1, 3, 0.32], axis: [1, 0, 0], min: 0, max: 2}
  - id: p_gate
    bodies: *gate
    joints:
      - {name: pivot, joint: hinge, a: flap, anchor: [0, -3, 1.5], axis: [0, 1, 0], armature: 0.1, damping: 0.5}
      - {name: echo, joint: hinge, a: twin, b: post, anchor: [0, -3.5, 1.5], axis: [0, 1, 0], mimic: pivot}
  - {id: graph, parents: *doll}
  - {id: tanks, tanks: *crate}
  - id: rules
    variables: [{name: age, objects: ball, value: position.x}]
    kernels: [{objects: ball, set: age, to: age + dt}]
`

// prefabRoots are the yard's prefabs, and the first object of each that has no parent.
var prefabRoots = [][2]string{{"crate", "crate"}, {"ball", "ball"}, {"doll", "torso"}, {"gate", "flap"}, {"lift", "deck"}}

// tankSystem is a user's system with a table, a field and a command named spawn of its own. That
// command asks for a recycling in the phase After, where a capture falls between it and physics.
func tankSystem() runtime.System {
	type tank struct {
		Object scene.Row `lsd:"oid,key"`
		Fuel   float64   `lsd:"fuel"`
	}
	type order struct {
		Object   scene.Row `lsd:"object"`
		Position geom.Vec3 `lsd:"position"`
		Blink    bool      `lsd:"blink"` // only switch it off and on
	}
	port := scene.Table[tank]("tanks")
	return runtime.System{Name: "tanks", Version: 1, Ports: []scene.Port{port}, Load: func(l *runtime.Loader) error {
		tanks := runtime.Objects(l, port)
		fuel := runtime.PerObject(tanks, "fuel", func(r tank) float64 { return r.Fuel })
		tanks.Each(runtime.Step, func(s *runtime.Span[tank]) {
			for i := range s.Rows {
				fuel.Write(s)[i]--
			}
		})
		var orders []order // of this step alone
		runtime.Command(l, "spawn", func(_ *runtime.View, o order) (runtime.Commit, error) {
			return func(*runtime.Tick) error {
				orders = append(orders, o)
				return nil
			}, nil
		})
		l.On(runtime.After, func(t *runtime.Tick) error {
			for _, o := range orders {
				if o.Blink {
					t.Disable(o.Object)
					t.Enable(o.Object)
					continue
				}
				t.Despawn(o.Object)
				t.Spawn(t.Bundle().MemberOf(o.Object).ID, runtime.Placement{Position: &o.Position})
			}
			orders = nil
			return nil
		})
		return nil
	}}
}

func buildYard(t *testing.T, params, bystanders string) testscene.Scene {
	t.Helper()
	return testscene.Build(t, systems.Builtin().With(tankSystem()), strings.NewReplacer("COPIES", params, "BYSTANDERS", bystanders).Replace(prefabYard))
}

func spawnOf(prefab string, more ...string) string {
	return "{" + strings.Join(append([]string{fmt.Sprintf(`"prefab": %q`, prefab)}, more...), ",") + "}"
}

func objectNamed(oid string) string { return fmt.Sprintf(`{"object": %q}`, oid) }

// randomPlacement often leaves a copy where it was authored, so that it meets its last life's contacts again.
func randomPlacement(r *rand.Rand) (parts []string) {
	q := geom.Quat{X: r.Float64(), Z: r.Float64(), W: 1}.Unit()
	for _, part := range []string{
		fmt.Sprintf(`"position": [%v, %v, %v]`, r.Float64(), r.Float64(), 1+r.Float64()),
		fmt.Sprintf(`"rotation": [%v, 0, %v, %v]`, q.X, q.Z, q.W),
		fmt.Sprintf(`"velocity": [%v, 0, %v]`, r.Float64(), -5*r.Float64()),
	} {
		if r.IntN(3) == 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// meddle sends some of the commands that leave a mark on copy 0 of the yard's prefabs.
func meddle(w *testscene.World, r *rand.Rand, tick int64) {
	for _, c := range [][2]string{
		{"physics.set", `{"object": "crate@0", "mass": 7, "friction": 0.1}`},
		{"physics.set", `{"object": "torso@0", "mass": 900}`},
		{"physics.set", `{"joint": "pivot@0", "damping": 9}`},
		{"physics.joint", `{"name": "neck@0", "enabled": false}`},
		{"physics.joint", `{"name": "echo@0", "enabled": false}`},
		{"teleport", `{"object": "hat@0", "position": [0.2, 0, 0.2]}`},
		{"teleport", `{"object": "post@0", "position": [0, -4.2, 0.5]}`},
		{"teleport", `{"object": "deck@0", "position": [-4, 0.1, 0.1]}`},
		{"teleport", `{"object": "torso@0", "position": [0, 2, 1]}`},
		{"disable", `{"object": "shin_l@0"}`},
		{"disable", `{"object": "head@0"}`}, {"disable", `{"object": "hat@0"}`}, {"disable", `{"object": "deck@0"}`}, {"disable", `{"object": "post@0"}`},
		{"enable", `{"object": "head@0"}`}, {"enable", `{"object": "hat@0"}`}, {"enable", `{"object": "deck@0"}`}, {"enable", `{"object": "post@0"}`},
	} {
		if r.IntN(3) == 0 {
			w.Send(tick, c[0], c[1])
		}
	}
}

func eventsUpTo(w *testscene.World, ticks int64, name string) (found []string) {
	for w.Tick() < ticks {
		for e := range w.To(w.Tick() + 1).Frame().Events() {
			if e.Name == name {
				found = append(found, fmt.Sprint(w.Tick(), " ", w.Bundle().OID(max(e.A, e.B))))
			}
		}
	}
	return found
}
