package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func TestPhysicsAKinematicBodyCarriesAndPushes(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		// The kinematic bodies start to move once their loads are asleep.
		w := withFloor("").
			add("oid: ferry, body: kinematic, position: [0, 0, 2], scale: [4, 4, 1]").dynamic("cargo", "position: [0, 0, 3]").
			add("oid: plough, body: kinematic, position: [0, 9, 0.5]").dynamic("snow", "position: [2, 9, 0.5]").
			add("oid: table, body: kinematic, position: [0, -9, 2], scale: [6, 6, 1]").dynamic("dish", "position: [2, -9, 3]").
			member("id: reel, window: {start: 2s}, timeline: [%s, %s]",
				"{oid: ferry, time: 0, position: [0, 0, 2]}, {oid: ferry, time: 5, position: [5, 0, 4]}",
				"{oid: plough, time: 0, position: [0, 9, 0.5]}, {oid: plough, time: 5, position: [5, 9, 0.5]}").
			member("id: motion, window: {start: 2s}, motion: [{oid: table, angular_velocity: [0, 0, 0.5]}]").load(t).To(360)
		nearPoint(t, "the cargo's velocity", velocityOf(w, "cargo"), xyz(1, 0, 0.4), 0.01)
		nearPoint(t, "the cargo", w.Position("cargo"), xyz(4, 0, 4.6), 0.1)
		nearPoint(t, "the snow", w.Position("snow"), xyz(5, 9, 0.5), 0.03)
		nearPoint(t, "the dish", w.Position("dish"), xyz(2*math.Cos(2), 2*math.Sin(2)-9, 3), 0.15)
		w.ExpectAt("ferry", 4, 0, 3.6)
	})
}

func TestPhysicsContactAndSensorEvents(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").add("oid: gate, body: static, sensor: true, position: [0, 0, 4]").dynamic("ball", "mesh: sphere, position: [0, 0, 7]").load(t)
		w.Send(200, "physics.impulse", `{"object": "ball", "impulse": [0, 0, 2000]}`)
		events, ticks := eventsUntil(w, 220)
		want := []string{"sensor_begin gate ball", "sensor_end gate ball", "contact_begin ball floor", "contact_end ball floor"}
		if diff := cmp.Diff(want, events); diff != "" {
			t.Fatal(diff)
		}
		for i, fall := range []float64{2, 4, 6.5} {
			near(t, "tick of "+want[i], float64(ticks[i]), 60*math.Sqrt(2*fall/gravity)+0.5, 2)
		}
		near(t, "tick of "+want[3], float64(ticks[3]), 202, 1)
	})
}

func TestPhysicsWhatIsDisabledLeavesItsContactsAndSensors(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").add("oid: gate, body: static, sensor: true, position: [0, 0, 1]").dynamic("box", "position: [0, 0, 0.5]").load(t)
		w.Send(120, "disable", `{"object": "box"}`)
		events, _ := eventsUntil(w, 125)
		slices.Sort(events)
		if diff := cmp.Diff([]string{"contact_begin box floor", "contact_end box floor", "sensor_begin gate box", "sensor_end gate box"}, events); diff != "" {
			t.Error(diff)
		}
	})
}

func TestPhysicsLayers(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("layer: 1").
			dynamic("solid", "position: [0, 0, 1], layer: 2").
			dynamic("ghost", "position: [3, 0, 1], layer: 2, mask: 4").load(t).To(60)
		near(t, "height of what meets the floor", w.Position("solid").Z, 0.5, 0.01)
		near(t, "height of what does not", w.Position("ghost").Z, 1-gravity/2, 0.03)
	})
}

func TestPhysicsWhatRestedOnABodyWakesWhenItGoes(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, body := range []string{"static", "kinematic", "dynamic"} {
			for command, payload := range map[string]string{"disable": `{"object": "prop"}`, "teleport": `{"object": "prop", "position": [9, 0, 0.5]}`} {
				w := withFloor("").add("oid: prop, body: %s, position: [0, 0, 0.5]", body).dynamic("low", "position: [0, 0, 1.5]").dynamic("high", "position: [0, 0, 2.5]").load(t)
				if asleep := w.To(100).Hashes(); w.To(120).Hashes().Pose != asleep.Pose {
					t.Fatal("the stack is not asleep")
				}
				w.Send(120, command, payload)
				nearPoint(t, "the top after "+command+" of a "+body+" prop", w.To(240).Position("high"), xyz(0, 0, 1.5), 0.02)
			}
		}
		w := withFloor("").dynamic("box", "position: [0, 0, 3.5]").
			member("id: props, objects: [{oid: shelf, position: [0, 0, 2.5]}], window: {end: 2s}").member("id: shelves, bodies: [{oid: shelf, body: static}]").load(t)
		near(t, "height inside the window", w.To(119).Position("box").Z, 3.5, 0.01)
		near(t, "height after it", w.To(240).Position("box").Z, 0.5, 0.01)
	})
}

func TestPhysicsASleepingBodyWakesWhenHit(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("friction: 0").dynamic("target", "mesh: sphere, position: [0, 0, 0.5]").
			dynamic("cue", "mesh: sphere, position: [-9, 0, 0.5], velocity: [4, 0, 0], restitution: 1").load(t).To(180)
		near(t, "speed", velocityOf(w, "target").X, 4, 0.05)
	})
}

// probe loads a scene with an extra system, which calls fn with the named capability in every tick.
func probe[T any](t *testing.T, l *physicsScene, name string, fn func(*runtime.Tick, T)) *testscene.World {
	t.Helper()
	load := func(loader *runtime.Loader) error {
		loader.Prepare(func() error {
			capability, _ := runtime.Capability[T](loader, name)
			loader.On(runtime.Before, func(tick *runtime.Tick) error {
				fn(tick, capability)
				return nil
			})
			return nil
		})
		return nil
	}
	return testscene.Build(t, systems.Builtin().With(runtime.System{Name: "probe", Version: 1, Load: load}), l.manifest(), l.files...).Load(t, 1)
}

func TestPhysicsRays(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := withoutGravity().file("grid.obj", gridOBJ(4, 1)).
			add("oid: a, body: static, sensor: true, position: [0, 0, 8]").dynamic("b", "mesh: sphere, position: [0, 0, 6]").
			add("oid: c, body: static, position: [0, 0, 4], enabled: false").add("oid: d, body: kinematic, mesh: cylinder, position: [0, 0, 2]").
			add("oid: e, body: static, mesh: grid.obj, collider: mesh")
		down := physics.RayQuery{Origin: xyz(0.3, 0, 10), Direction: xyz(0, 0, -7), MaxDistance: math.Inf(1), Mask: physics.AllLayers, Ignore: -1}
		past, beside, short, blind := down, down, down, down
		past.Ignore, beside.Origin.X, short.MaxDistance, blind.Mask = 1, 1.5, 3.5, 0
		probe(t, l, physics.RayName, func(tick *runtime.Tick, rays physics.Ray) {
			for _, c := range []struct {
				query         physics.RayQuery
				oid           string
				point, normal geom.Vec3
			}{{down, "b", xyz(0.3, 0, 6.4), xyz(0.6, 0, 0.8)}, {past, "d", xyz(0.3, 0, 2.5), xyz(0, 0, 1)}, {beside, "e", xyz(1.5, 0, 0), xyz(0, 0, 1)}, {query: short}, {query: blind}} {
				hit, ok := rays.Cast(tick, c.query)
				if ok != (c.oid != "") || ok && tick.Bundle().OID(hit.Object) != c.oid {
					t.Errorf("tick %d: %+v gave %+v, %v; want %q", tick.Tick, c.query, hit, ok, c.oid)
				} else if ok {
					nearPoint(t, "point", hit.Point, c.point, 1e-5)
					nearPoint(t, "normal", hit.Normal, c.normal, 1e-5)
					near(t, "distance", hit.Distance, 10-c.point.Z, 1e-5)
				}
			}
		}).To(2)

		w := l.load(t)
		w.Send(0, physics.RayName, `{"origin": [0, 0, 10], "direction": [0, 0, -1]}`)
		w.Send(0, physics.RayName, `{"origin": [0, 0, 10], "direction": [0, 0, 1]}`)
		if events, _ := eventsUntil(w, 1); !slices.Equal(events, []string{"ray b -", "ray - -"}) {
			t.Errorf("the events are %v", events)
		}
	})
}

func TestPhysicsImpulses(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := withoutGravity().dynamic("a", "mass: 6").dynamic("b", "mass: 6, position: [5, 0, 0]").dynamic("c", "mass: 6, position: [10, 0, 0]").
			dynamic("d", "mass: 6, position: [15, 0, 0], lock_rotation: true").add("oid: e, body: static, position: [20, 0, 0]")
		w := probe(t, l, physics.ImpulseName, func(tick *runtime.Tick, push physics.Impulse) {
			if tick.Play == 100 {
				push.Apply(tick, 0, xyz(0, 12, 0))
				push.ApplyAt(tick, 1, xyz(0, 6, 0), xyz(5.5, 0, 0))
				push.ApplyAngular(tick, 2, xyz(2, 0, 0))
				push.ApplyAt(tick, 3, xyz(0, 6, 0), xyz(15.5, 0, 0))
				push.Apply(tick, 4, xyz(0, 6, 0))
			}
		}).To(110)
		for oid, want := range map[string][2]geom.Vec3{"a": {{Y: 2}}, "b": {{Y: 1}, {Z: 3}}, "c": {{}, {X: 2}}, "d": {{Y: 1}}} {
			nearPoint(t, "velocity of "+oid, velocityOf(w, oid), want[0], 1e-5)
			nearPoint(t, "spin of "+oid, spinOf(w, oid), want[1], 1e-4)
		}
		w.ExpectAt("e", 20, 0, 0)
	})
}

func TestPhysicsAnActorWalksAndJumpsFromTheGroundOnly(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for axis, up := range map[string]geom.Vec3{"z": {Z: 1}, "y": {Y: 1}} {
			w := (&physicsScene{head: "up_axis: " + axis}).add("oid: floor, body: static, position: %v, scale: 100", up.Scale(-50)).
				dynamic("player", "mesh: capsule, mass: 70, lock_rotation: true, position: %v, scale: %v", up, xyz(1, 1, 1).Add(up)).
				member("id: seat, actors: [{oid: player, speed: 3, jump_impulse: 6}]").load(t)
			w.Set(90, 0, "move_y", 1)
			w.Set(150, 0, "move_y", 0)
			for _, tick := range []int64{240, 260, 275} {
				w.Set(tick, 0, "jump", 1)
				w.Set(tick+1, 0, "jump", 0)
			}
			forward := up.Cross(xyz(1, 0, 0))
			near(t, "speed after a tick", velocityOf(w.To(91), "player").Len(), 0.25, 0.26)
			near(t, "pace", w.To(120).Position("player").Neg().Add(w.To(150).Position("player")).Dot(forward)*2, 3, 0.1)
			near(t, "speed at rest", velocityOf(w.To(180), "player").Len(), 0, 0.01)
			peak := 0.0
			for tick := int64(240); tick < 360; tick++ {
				peak = max(peak, w.To(tick).Position("player").Dot(up)-1)
			}
			near(t, fmt.Sprint("height of a jump with ", axis, " up"), peak, 36/(2*gravity), 0.05)
		}
	})
}

func TestPhysicsAnActorRidesAPlatformAndCannotClimbAWall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const player = "mesh: capsule, mass: 70, lock_rotation: true, scale: [1, 1, 2]"
		w := new(physicsScene).add("oid: ferry, body: kinematic, position: [0, 0, -0.5], scale: [4, 4, 1]").dynamic("rider", "position: [0, 0, 1], %s", player).
			add("oid: wall, body: static, position: [1, 20, 0], scale: [1, 9, 400], friction: 0").dynamic("climber", "position: [0, 20, 0], %s", player).
			member("id: motion, motion: [{oid: ferry, velocity: [2, 0, 0]}]").member("id: seats, actors: [{oid: rider}, {oid: climber, seat: 1}]").load(t)
		w.Set(0, 1, "move_x", 1)
		w.Set(20, 1, "jump", 1)
		nearPoint(t, "the rider", w.To(180).Position("rider"), xyz(6, 0, 1), 0.15)
		near(t, "the climber's fall", velocityOf(w, "climber").Z, -3*gravity, 0.05)
	})
}
