package systems_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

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
