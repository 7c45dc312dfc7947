package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/systems"
)

func TestRecycledCopyPlaysAsAFreshOne(t *testing.T) {
	s := buildYard(t, "copies: 2", "")
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 18))
		used, fresh := s.Load(t, 1), s.Load(t, 1)
		died := []int64{1, 3, 12, 100}[seed%4] // the last is asleep by then
		reborn := died + []int64{0, 0, 1, 4}[r.IntN(4)]
		for _, p := range prefabRoots {
			used.Send(0, "spawn", spawnOf(p[0], randomPlacement(r)...))
		}
		meddle(used, r, []int64{0, died - 1, died}[r.IntN(3)])
		for _, p := range prefabRoots {
			used.Send(died, "despawn", objectNamed(p[1]+"@0"))
		}
		meddle(used, r, reborn)
		for _, p := range prefabRoots {
			again := spawnOf(p[0], randomPlacement(r)...)
			used.Send(reborn, "spawn", again)
			fresh.Send(reborn, "spawn", again)
		}
		if refused := fresh.To(reborn + 1).Refusals(); len(refused) > 0 {
			t.Fatal(refused)
		}
		for tick := reborn + 1; tick < reborn+40; tick++ {
			got, want := used.To(tick).Frame(), fresh.To(tick).Frame()
			for i, f := range want.Schema.Fields {
				endsLastLife := tick == reborn+1 && (f.Name == "contact_end" || f.Name == "sensor_end")
				if !endsLastLife && !bytes.Equal(got.Columns[i].Bytes(), want.Columns[i].Bytes()) {
					t.Fatalf("seed %d: %d ticks into its second life, %s differs from a fresh copy's", seed, tick-reborn, f.FullName())
				}
			}
		}
	}
}

func TestSpawnsSurviveARestoreAtAnyTick(t *testing.T) {
	s := buildYard(t, "copies: 2", "- {oid: rider, body: dynamic, scale: 0.3, position: [0, 0, 0.65]}")
	const ticks = 70
	for seed := range uint64(3) {
		r := rand.New(rand.NewPCG(seed, 19))
		w := s.Load(t, 2)
		for _, p := range prefabRoots {
			w.Send(0, "spawn", spawnOf(p[0]))
		}
		for tick := int64(45 * (seed % 2)); tick < ticks; tick++ { // a late start lets bodies fall asleep
			p := prefabRoots[r.IntN(len(prefabRoots))]
			oid := fmt.Sprint(p[1], "@", r.IntN(2))
			switch r.IntN(6) {
			case 0:
				w.Send(tick, "despawn", objectNamed(oid))
			case 1:
				w.Send(tick, "spawn", spawnOf(p[0], randomPlacement(r)...))
			case 2:
				meddle(w, r, tick)
			default:
				w.Send(tick, "tanks.spawn", fmt.Sprintf(`{"object": %q, "position": [%v, 0, 1.5], "blink": %v}`, oid, 8*r.Float64()-4, r.IntN(3) == 0))
			}
		}
		w.Send(ticks-4, "reset", "")
		w.Send(ticks-2, "spawn", spawnOf("gate"))
		captures := w.Captures(ticks)
		for _, tick := range r.Perm(ticks - 3) {
			if err := w.Restore(captures[tick]); err != nil {
				t.Fatal(err)
			}
			for _, want := range captures[tick : tick+4] {
				w.To(want.Tick).ExpectState(want)
			}
		}
	}
}

func TestRecycledBulletHitsAgain(t *testing.T) {
	s := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: scene, objects: [{oid: target}]}
  - {id: bullets, params: {copies: 1}, objects: [{oid: bullet, mesh: sphere, scale: 0.1}]}
  - {id: physics, bodies: [{oid: target, body: static}, {oid: bullet, body: dynamic, gravity_scale: 0}]}`)
	for name, want := range map[string][]string{"contact_begin": {"1 bullet@0", "6 bullet@0"}, "contact_end": {"6 bullet@0"}, "spawned": {"1 bullet@0", "6 bullet@0"}} {
		w := s.Load(t, 1)
		w.Send(0, "spawn", spawnOf("bullets", `"position": [-0.6, 0, 0], "velocity": [25, 0, 0]`))
		w.Send(5, "despawn", objectNamed("bullet@0"))
		w.Send(5, "spawn", spawnOf("bullets", `"position": [-0.6, 0.3, 0], "velocity": [25, 0, 0]`))
		if got := eventsUpTo(w, 10, name); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestBulletFromAPoolHitsAgain(t *testing.T) {
	for version, want := range map[int][]string{1: {"1 bullet"}, 2: {"1 bullet", "2 bullet"}} {
		s := testscene.Build(t, systems.Builtin(), fmt.Sprintf(`
members:
  - {objects: &o [{oid: wall, body: static}, {oid: bullet, mesh: sphere, scale: 0.1, position: [-0.6, 0, 0], velocity: [25, 0, 0], body: dynamic, gravity_scale: 0}]}
  - {version: %d, bodies: *o}`, version))
		w := s.Load(t, 1)
		w.Send(1, "disable", objectNamed("bullet"))
		w.Send(1, "teleport", `{"object": "bullet", "position": [-0.6, 0.3, 0]}`)
		w.Send(1, "enable", objectNamed("bullet"))
		w.Send(1, "physics.velocity", `{"object": "bullet", "velocity": [25, 0, 0]}`)
		if got := eventsUpTo(w, 10, "contact_begin"); !slices.Equal(got, want) {
			t.Errorf("version %d: got %q, want %q", version, got, want)
		}
	}
}

func TestWhatSleepsOnARecycledCopyFalls(t *testing.T) {
	for _, body := range []string{"static", "dynamic", "kinematic"} {
		w := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: scene, objects: &o [{oid: floor, body: static, scale: [20, 20, 1], position: [0, 0, -0.5]}, {oid: cup, body: dynamic, position: [0, 0, 1.5]}]}
  - {id: tables, params: {copies: 1}, objects: &t [{oid: table, body: `+body+`, position: [0, 0, 0.5]}]}
  - {id: physics, bodies: *o}
  - {id: more, bodies: *t}`).Load(t, 1)
		w.Send(0, "spawn", spawnOf("tables"))
		w.Send(90, "despawn", objectNamed("table@0"))
		w.Send(90, "spawn", spawnOf("tables", `"position": [5, 0, 0.5]`))
		if before, after := w.To(90).Position("cup").Z, w.To(180).Position("cup").Z; math.Abs(before-1.5) > 0.02 || math.Abs(after-0.5) > 0.02 {
			t.Errorf("on a %s table the cup is at %v, and then at %v", body, before, after)
		}
	}
}

// While physics is paused no step can tidy up, so what is gone was cleared by the spawn.
func TestSpawnLeavesNothingOfALastLifeInPhysicsTables(t *testing.T) {
	w := buildYard(t, "copies: 1", "").Load(t, 1)
	w.Send(10, "pause", `{"system": "physics"}`)
	w.Send(10, "teleport", `{"object": "deck@0", "position": [-4, 1, 0.1]}`)
	w.Send(10, "teleport", `{"object": "post@0", "position": [0, -5, 0.5]}`)
	w.Send(10, "physics.set", `{"joint": "knee@0", "damping": 1}`)
	w.Send(10, "physics.set", `{"object": "hat@0", "friction": 1}`)
	for _, p := range prefabRoots {
		w.Send(0, "spawn", spawnOf(p[0]))
		w.Send(11, "despawn", objectNamed(p[1]+"@0"))
		w.Send(11, "spawn", spawnOf(p[0]))
	}
	before, after := w.To(11).Capture(), w.To(12).Capture()
	for _, table := range []string{"contacts", "rolling", "overlaps", "manifolds", "teleported", "placed", "set_bodies", "set_joints"} {
		if had, has := before.Column("physics", table).Len(), after.Column("physics", table).Len(); had == 0 || has > 0 {
			t.Errorf("%s had %d rows, and has %d", table, had, has)
		}
	}
}

func TestRaysHitOnlySpawnedCopies(t *testing.T) {
	w := buildYard(t, "copies: 3", "").Load(t, 1)
	for tick := range int64(3) {
		w.Send(tick, "physics.ray", `{"origin": [0, 0, 5], "direction": [0, 0, -1]}`)
	}
	w.Send(0, "spawn", spawnOf("crate"))
	w.Send(1, "despawn", objectNamed("crate@0"))
	if got, want := eventsUpTo(w, 3, physics.RayEvent), []string{"1 floor", "2 crate@0", "3 floor"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
