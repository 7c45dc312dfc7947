package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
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

// The same tables without copies are the reference, and a turn about the vertical changes no law of motion.
func TestSpawnPlacesTheWholeCopy(t *testing.T) {
	const ticks = 10
	plain := buildYard(t, "", "").Load(t, 1).To(ticks)
	s := buildYard(t, "copies: 12", "")
	move := geom.Pose{Position: geom.Vec3{X: 5, Y: -7}, Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)}
	for _, move := range []geom.Pose{{Rotation: geom.Identity()}, move} {
		w := s.Load(t, 1)
		for _, p := range prefabRoots {
			at, q := move.Apply(w.Position(p[1]+"@0")), move.Rotation
			w.Send(0, "spawn", spawnOf(p[0], fmt.Sprintf(`"position": [%v, %v, %v], "rotation": [0, 0, %v, %v]`, at.X, at.Y, at.Z, q.Z, q.W)))
		}
		w.To(ticks)
		for row := scene.Row(2); int(row) < plain.Bundle().Len(); row++ {
			oid := plain.Bundle().OID(row)
			tolerance := 1e-4
			if oid == "load" { // a kinematic body appears at rest, so the deck drags it from a tick later
				tolerance = 0.2 / 60
			}
			if got, want := w.Position(oid+"@0"), move.Apply(plain.Position(oid)); got.Sub(want).Len() > tolerance || !w.Alive(oid+"@0") || w.Alive(oid+"@1") {
				t.Errorf("moved by %v, %s@0 is at %v, want it alone alive at %v", move, oid, got, want)
			}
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

func TestSpawnVelocityMovesEveryKindOfMover(t *testing.T) {
	for _, member := range []string{
		"motion: [{oid: dart, velocity: [0, 0, 0]}]", "motion: [{oid: dart, velocity: [9, 9, 9]}]", "motion: [{oid: dart, angular_velocity: [0, 0, 1]}]",
		"bodies: [{oid: dart, body: kinematic}]", "bodies: [{oid: dart, body: dynamic, gravity_scale: 0}]", "version: 1, bodies: [{oid: dart, body: dynamic, gravity_scale: 0}]",
	} {
		w := testscene.Build(t, systems.Builtin(), `
edition: 2
rate: 4
members:
  - {id: darts, params: {copies: 2}, objects: [{oid: dart, position: [7, 7, 7]}]}
  - {id: mover, `+member+`}`).Load(t, 1)
		w.Send(0, "spawn", spawnOf("darts", `"position": [1, 0, 0], "velocity": [0, 2, 0]`))
		w.To(4).ExpectAt("dart@0", 1, 2, 0)
		w.ExpectAt("dart@1", 7, 7, 7)
	}
}

func TestSpawnCommandsAndTheirRefusals(t *testing.T) {
	w := buildYard(t, "copies: 11", "").Load(t, 1)
	for k := range 11 {
		w.Send(0, "spawn", spawnOf("crate", fmt.Sprintf(`"position": [%d, 9, 0.25]`, k)))
	}
	w.Send(1, "disable", objectNamed("crate@1"))
	w.Send(1, "despawn", objectNamed("crate@10"))
	w.Send(1, "despawn", objectNamed("crate@2"))
	w.Send(2, "spawn", spawnOf("crate"))
	w.Send(3, "spawn", spawnOf("crate"))
	if got, want := eventsUpTo(w.To(1), 4, "spawned"), []string{"3 crate@2", "4 crate@10"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if fuel := testscene.Field[float64](w, "tanks", "fuel"); fuel[w.Row("crate@0")] != 3-4 || fuel[w.Row("crate@10")] != 3-1 {
		t.Errorf("the fuel is %v", fuel)
	}
	for _, c := range [][3]string{
		{"spawn", spawnOf("crate"), "all 11 copies of crate"},
		{"spawn", spawnOf("crates"), `did you mean "crate"`},
		{"spawn", spawnOf("yard"), "there is no prefab"},
		{"despawn", objectNamed("floor"), "no copy of a prefab"},
		{"despawn", objectNamed("head@3"), "free already"},
		{"despawn", objectNamed("crate"), `"crate@0"`},
		{"enable", objectNamed("head@3"), "spawn starts a copy"},
	} {
		testscene.ExpectAdvice(t, w.TryCommand(state.Command{Name: c[0], Payload: []byte(c[1])}), c[2])
	}
	testscene.ExpectAdvice(t, buildYard(t, "", "").Load(t, 1).TryCommand(state.Command{Name: "spawn"}), "copies: N", "choose from")
}

func TestSystemSpawnsAtStartAndInEveryTick(t *testing.T) {
	var rows []scene.Row
	gun := runtime.System{Name: "gun", Version: 1, Load: func(l *runtime.Loader) error {
		shots := runtime.Select(l, l.Bundle().Match("shot"), func(row scene.Row) scene.Row { return row })
		charge := runtime.PerObject(shots, "charge", func(scene.Row) int64 { return 5 })
		fire := func(t *runtime.Tick) error {
			if t.Tick >= 2 {
				t.Despawn(l.Bundle().Match("flash@0")[0])
			}
			row, ok := t.Spawn("shots", runtime.Placement{Position: &geom.Vec3{X: float64(t.Tick)}})
			if ok {
				*charge.At(t, row) += 1 + t.Tick
			}
			rows = append(rows, row)
			return nil
		}
		l.On(runtime.Start, fire)
		l.On(runtime.After, fire)
		return nil
	}}
	w := testscene.Build(t, systems.Builtin().With(gun), `
edition: 2
members:
  - {id: shots, params: {copies: 1}, objects: &o [{oid: shot, position: [0, 5, 0]}, {oid: flash, enabled: false, position: [0, 6, 0]}, {oid: tip, parent: shot, position: [0, 0, 1]}]}
  - {id: graph, parents: *o}`).Load(t, 1).To(2)
	shot := w.Row("shot@0")
	if charge := testscene.Field[int64](w, "gun", "charge")[shot]; charge != 5+3 || !slices.Equal(rows, []scene.Row{shot, scene.NoRow, shot}) || w.Alive("flash@0") {
		t.Errorf("the charge is %d, and Spawn returned %v", charge, rows)
	}
	w.ExpectAt("flash@0", 2, 1, 0)
	w.ExpectAt("tip@0", 2, 0, 1)
}

func TestSystemCannotEnableAFreeCopy(t *testing.T) {
	switcher := runtime.System{Name: "switcher", Version: 1, Load: func(l *runtime.Loader) error {
		l.On(runtime.After, func(t *runtime.Tick) error {
			t.Enable(0)
			return nil
		})
		return nil
	}}
	w := testscene.Build(t, systems.Builtin().With(switcher), `{edition: 2, members: [{id: shots, params: {copies: 1}, objects: [{oid: shot}]}]}`).Load(t, 1).To(1)
	if testscene.Field[bool](w, "scene", "enabled")[0] {
		t.Error("the free copy is enabled")
	}
}

func TestFreeCopiesAreLeftAlone(t *testing.T) {
	w := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: sparks, params: {copies: 600}, objects: [{oid: spark}]}
  - {id: blink, timeline: [{oid: spark, time: 0, enabled: true, scale: 1}, {oid: spark, time: 1, scale: 2}]}
  - id: rules
    variables: [{name: age, objects: spark, value: 0}, {name: live}, {name: spare}]
    kernels:
      - {objects: spark, set: age, to: age + 1, when: alive or not alive}
      - {set: live, to: 'count("spark@*")'}
      - {set: spare, to: 'count("spark", free_copy)'}
  - {id: checks, checks: [{objects: spark, require: age < 0, for: 0.1}]}`).Load(t, 1)
	w.Send(0, "spawn", spawnOf("sparks"))
	w.Send(5, "despawn", objectNamed("spark@0")) // six ticks of grace would be over at tick 7
	w.Send(5, "spawn", spawnOf("sparks"))
	w.To(10)
	age, scale := testscene.Field[float64](w, "kernels", "age"), testscene.Field[geom.Vec3](w, "scene", "scale")
	live, spare := testscene.Field[float64](w, "kernels", "live")[0], testscene.Field[float64](w, "kernels", "spare")[0]
	if age[0] != 5 || slices.Max(age[1:]) != 0 || scale[0].X == 1 || scale[599].X != 1 || live != 1 || spare != 599 {
		t.Errorf("ages %v, scales %v and %v, %v live and %v spare", age[:3], scale[0], scale[599], live, spare)
	}
	testscene.ExpectMention(t, w.Wake(5, nil), "spark@0")
}

func TestSteadyTickWithCopiesAllocatesNothing(t *testing.T) {
	w := buildYard(t, "copies: 200", "").Load(t, 1)
	for _, p := range prefabRoots {
		w.Send(0, "spawn", spawnOf(p[0]))
	}
	w.To(300).ExpectNoAllocations()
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

func TestNamesOfCopiedRowsTakeTheCopysNumber(t *testing.T) {
	b := testscene.Build(t, systems.Builtin(), `
edition: 2
members:
  - {id: carts, params: {copies: 2}, objects: &o [{oid: left, body: dynamic}, {oid: right, body: dynamic, position: [2, 0, 0]}]}
  - {id: physics, bodies: *o, joints: [{name: lead, joint: hinge, a: left}, {name: echo, joint: hinge, a: right, mimic: lead}]}
  - {id: cameras, cameras: [{name: chase, rig: follow, target: left}, {name: main, rig: follow, target: left@1}]}
  - {id: ui, readouts: [{name: height, object: left, value: position.z}]}`).Load(t, 1).Bundle()
	for _, c := range [][4]string{
		{"physics", "joints", "name", "lead@0,lead@1,echo@0,echo@1"}, {"physics", "joints", "mimic", ",,lead@0,lead@1"},
		{"cameras", "cameras", "name", "main,chase@0,chase@1"}, {"ui", "readouts", "name", "height@0,height@1"},
	} {
		if got := strings.Join(b.Member(c[0]).Table(c[1]).Column(c[2]).Texts, ","); got != c[3] {
			t.Errorf("%s.%s is %s, want %s", c[1], c[2], got, c[3])
		}
	}
}
