package bench

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// Each of these manifests takes the number of copies. Nothing in them sleeps, so every tick has the same work.
const (
	bulletsManifest = `
edition: 2
members:
  - {id: floor, objects: &floor [{oid: floor, mesh: plane, body: static}]}
  - id: prefab
    params: {copies: %d}
    objects: &prefab
      - {oid: root, mesh: sphere, scale: 0.2, body: dynamic}
      - {oid: trail, parent: root, position: [-0.2, 0, 0]}
  - {id: ground, bodies: *floor}
  - {id: physics, bodies: *prefab, params: {sleep: false}}
  - {id: graph, parents: *prefab}
  - {id: rules, variables: [{name: age, objects: root}], kernels: [{objects: root, set: age, to: age + dt}]}
  - {id: checks, checks: [{objects: root, require: position.z > -1}]}`

	ragdollsManifest = `
edition: 2
members:
  - {id: floor, objects: &floor [{oid: floor, mesh: plane, body: static}]}
  - id: prefab
    params: {copies: %d}
    objects: &prefab
      - {oid: root, body: dynamic, scale: [0.4, 0.2, 0.5], position: [0, 0, 0.9]}
      - {oid: head, body: dynamic, scale: 0.3, position: [0, 0, 1.35]}
      - {oid: arm_l, body: dynamic, scale: [0.4, 0.2, 0.2], position: [-0.45, 0, 1]}
      - {oid: arm_r, body: dynamic, scale: [0.4, 0.2, 0.2], position: [0.45, 0, 1]}
      - {oid: thigh_l, body: dynamic, scale: [0.18, 0.2, 0.3], position: [-0.1, 0, 0.48]}
      - {oid: thigh_r, body: dynamic, scale: [0.18, 0.2, 0.3], position: [0.1, 0, 0.48]}
      - {oid: shin_l, body: dynamic, scale: [0.18, 0.2, 0.3], position: [-0.1, 0, 0.16]}
      - {oid: shin_r, body: dynamic, scale: [0.18, 0.2, 0.3], position: [0.1, 0, 0.16]}
      - {oid: hat, parent: head, scale: 0.1, position: [0, 0, 0.2]}
  - {id: ground, bodies: *floor}
  - {id: graph, parents: *prefab}
  - id: physics
    params: {sleep: false}
    bodies: *prefab
    joints:
      - {joint: ball, a: head, b: root, anchor: [0, 0, 1.2], max: 0.6}
      - {joint: ball, a: arm_l, b: root, anchor: [-0.22, 0, 1], max: 1.2}
      - {joint: ball, a: arm_r, b: root, anchor: [0.22, 0, 1], max: 1.2}
      - {joint: ball, a: thigh_l, b: root, anchor: [-0.1, 0, 0.64], max: 1}
      - {joint: ball, a: thigh_r, b: root, anchor: [0.1, 0, 0.64], max: 1}
      - {joint: hinge, a: shin_l, b: thigh_l, anchor: [-0.1, 0, 0.32], axis: [1, 0, 0], min: 0, max: 2}
      - {joint: hinge, a: shin_r, b: thigh_r, anchor: [0.1, 0, 0.32], axis: [1, 0, 0], min: 0, max: 2}`
)

// BenchmarkFreeCopies plays the same copies in two worlds, of which one has 10,000 more that stay free.
// They take turns of two ticks, of which the first warms the caches, so that a change in the machine's
// speed affects both alike.
func BenchmarkFreeCopies(b *testing.B) {
	const free, turns = 10_000, 301
	spawn := func(k int) state.Command {
		return state.Command{Name: "spawn", Payload: fmt.Appendf(nil, `{"prefab": "prefab", "position": [%d, %d, 1], "velocity": [0.5, 0.2, 0]}`, k%16*3, k/16*3)}
	}
	for _, c := range []struct {
		name, manifest string
		inPlay         int
	}{{"bullets", bulletsManifest, 256}, {"ragdolls", ragdollsManifest, 32}} {
		b.Run(c.name, func(b *testing.B) {
			var all state.Input
			for k := range c.inPlay {
				all.Commands = append(all.Commands, spawn(k))
			}
			var worlds [2]*runtime.World
			for i, copies := range [...]int{c.inPlay, c.inPlay + free} {
				worlds[i] = physicsWorld(b, testscene.Build(b, systems.Builtin(), fmt.Sprintf(c.manifest, copies)), runtime.Options{Workers: 1})
				defer worlds[i].Close()
				must(b, worlds[i].Step(all))
				hashedTicks(b, worlds[i], 120)
			}
			recycle := state.Input{Commands: []state.Command{{Name: "despawn", Payload: []byte(`{"object": "root@0"}`)}, spawn(0)}}
			micros := func(w *runtime.World) float64 {
				hashedTicks(b, w, 1)
				return 1000 * hashedTicks(b, w, 1)
			}
			var few, many, respawning []float64
			for b.Loop() {
				for range turns {
					few, many = append(few, micros(worlds[0])), append(many, micros(worlds[1]))
				}
			}
			for range turns {
				respawning = append(respawning, 1000*millisEach(1, func() {
					must(b, worlds[1].Step(recycle))
					worlds[1].Hashes()
				}))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(few), "µs/few")
			b.ReportMetric(median(many), "µs/many")
			b.ReportMetric(median(many)/median(few), "ratio")
			b.ReportMetric(median(respawning), "µs/respawn")
		})
	}
}
