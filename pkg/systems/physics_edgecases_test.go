package systems_test

import (
	"math"
	goruntime "runtime"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/internal/systems/cameras"
	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/systems"
)

func platform() *physicsScene {
	return new(physicsScene).add("oid: k, body: kinematic, scale: [4, 4, 0.2]").dynamic("a", "position: [0, 0, 0.6]")
}

func TestPhysicsJumpsImpartNoSpeed(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const lift, turn = `"position": [0, 0, 0.5]}`, "rotation\": [0, 0, 0.70710678, 0.70710678]"
		bar := func() *physicsScene {
			return withFloor("").add("oid: k, body: kinematic, position: [0, 0, 0.5], scale: [10, 0.2, 1]").dynamic("a", "position: [4, 0.6, 0.5]")
		}
		type command struct {
			tick          int64
			name, payload string
		}
		for name, c := range map[string]struct {
			scene    *physicsScene
			commands []command
		}{
			"lifted": {platform(), []command{{10, "teleport", `{"object": "k", ` + lift}}},
			"turned": {bar(), []command{{10, "teleport", `{"object": "k", "` + turn + `}`}}},
			"by its parent": {
				platform().add("oid: p, body: static, collider: none").member("id: g, parents: [{oid: k, parent: p}]"),
				[]command{{10, "teleport", `{"object": "p", ` + lift}},
			},
			"in a pause": {platform(), []command{{8, "pause", `{}`}, {10, "teleport", `{"object": "k", ` + lift}, {14, "resume", `{}`}}},
			"moved while physics is paused": {
				platform().member("id: motion, motion: [{oid: k, velocity: [0, 0, 1]}]"),
				[]command{{5, "pause", `{"system": "physics"}`}, {25, "resume", `{"system": "physics"}`}},
			},
			"turned by a track": {bar().member("id: t, timeline: [{oid: k, time: 0.2, rotation: [0, 0, 0, 1], interpolation: step}, {oid: k, time: 0.21, \"%s}]", turn), nil},
		} {
			t.Run(name, func(t *testing.T) {
				s := c.scene.build(t)
				load := func() *testscene.World {
					w := s.Load(t, 1)
					for _, c := range c.commands {
						w.Send(c.tick, c.name, c.payload)
					}
					return w
				}
				for w := load(); w.Tick() < 30; {
					if speed := velocityOf(w.To(w.Tick()+1), "a").Len(); speed > 3 {
						t.Fatalf("the box goes at %v m/s at tick %d", speed, w.Tick())
					}
				}
				s.ExpectRestorable(t, load(), 30, 8)
			})
		}
	})
}

func TestPhysicsAFastKinematicBodyPushes(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().add("oid: k, body: kinematic, position: [-3, 0, 0], scale: 0.2").dynamic("a", "scale: 0.2").
			member("id: motion, motion: [{oid: k, velocity: [55, 0, 0]}]").load(t).To(20)
		near(t, "the speed of what it hit", velocityOf(w, "a").X, 55, 1)
	})
}

func TestPhysicsASlowBodyInFlightDoesNotSleep(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := new(physicsScene).dynamic("a", "gravity_scale: 0.01").load(t).To(600)
		near(t, "a slow fall", w.Position("a").Z, -0.01*gravity*50, 1e-6)
		w = (&physicsScene{params: "gravity: 0.16"}).dynamic("a", "velocity: [0, 0, 1]").load(t).To(1200)
		near(t, "a slow throw", w.Position("a").Z, 20-0.16*200, 1e-6)
		w = new(physicsScene).dynamic("a", "mesh: sphere, scale: 0.1, position: [0.15, 0, 0]").joint("a: a, joint: distance, anchor: [0, 0, 10]").load(t).To(600)
		near(t, "a slow swing", w.Position("a").X, 0.15*math.Cos(10*math.Sqrt(gravity/10)), 0.003)
	})
}

func TestPhysicsJointedBodiesCollideOnceTheJointIsOff(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").dynamic("a", "position: [0, 0, 0.5]").dynamic("b", "position: [0, 0, 1.6]").
			member("id: j, joints: [{a: b, b: a, joint: fixed}], window: {start: 0, end: 90}").load(t)
		near(t, "the height while held", w.To(80).Position("b").Z, 1.6, 0.01)
		near(t, "the height once let go", w.To(200).Position("b").Z, 1.5, 0.01)
	})
}

func TestPhysicsARopeMayCollide(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").dynamic("a", "position: [0, 0, 2]").joint("a: a, b: floor, joint: distance, max: 10, collide: true").load(t)
		near(t, "the height", w.To(200).Position("a").Z, 0.5, 0.01)
	})
}

func TestPhysicsAJointToAnAbsentBodyIsReleased(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withFloor("").dynamic("b", "position: [0, 0, 3]").member("id: o, objects: [{oid: a, position: [0, 0, 5]}]").
			member("id: p, bodies: [{oid: a, body: dynamic}], window: {start: 0, end: 2}").joint("a: b, b: a, joint: ball").joint("a: a, joint: hinge").load(t)
		near(t, "the height after its window", w.To(200).Position("b").Z, 0.5, 0.01)

		w = compound("").dynamic("b", "position: [0, 0, 3]").joint("a: b, b: h, joint: ball").joint("a: h, joint: hinge").load(t)
		w.Send(5, "disable", `{"object": "a"}`)
		near(t, "the height after it is disabled", w.To(200).Position("b").Z, 0.5, 0.01)
	})
}

// compound has the dynamic body a, 5 m up, with the ball h 1 m above it as a part.
func compound(root string) *physicsScene {
	return withFloor("").dynamic("a", "position: [0, 0, 5], %s", root).add("oid: h, collider: sphere, position: [0, 0, 1]").member("id: g, parents: [{oid: h, parent: a}]")
}

func TestPhysicsATeleportedPartCollidesWhereItIs(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		s := withFloor("").add("oid: s, body: static, position: [9, 0, 0.5]").add("oid: h, collider: box, position: [-9, 0, 2]").
			member("id: g, parents: [{oid: h, parent: s}]").dynamic("a", "position: [0, 0, 3.5]").dynamic("b", "position: [5, 0, 14]").build(t)
		load := func() *testscene.World {
			w := s.Load(t, 1)
			w.Send(60, "teleport", `{"object": "h", "position": [-4, 0, 2]}`)
			for _, tick := range []int64{59, 60, 61} {
				w.Send(tick, physics.RayName, `{"origin": [5, -9, 2.5], "direction": [0, 1, 0]}`)
			}
			return w
		}
		w := load()
		if events, _ := eventsUntil(w, 200); !slices.Contains(events, "ray h -") {
			t.Errorf("no ray hit the part: %v", events)
		}
		near(t, "what stood on it", w.Position("a").Z, 0.5, 0.01)
		near(t, "what fell on it", w.Position("b").Z, 3.5, 0.01)
		s.ExpectRestorable(t, load(), 100, 4)
	})
}

func TestPhysicsACompoundNeedsNoShapeOfItsOwn(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const bare = "mesh: none, collider: none"
		near(t, "the height of its part", compound(bare).load(t).To(200).Position("h").Z, 0.5, 0.01)
		testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), new(physicsScene).dynamic("a", bare).manifest()), "no parts")
	})
}

func TestPhysicsAStruckBallDoesNotTunnelThroughAKinematicWall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().add("oid: k, body: kinematic, position: [0.7, 0, 0], scale: [0.02, 9, 9]").dynamic("a", "scale: 0.1, mesh: sphere").
			dynamic("b", "scale: 0.1, mass: 0.5, mesh: sphere, position: [-0.2, 0, 0], velocity: [200, 0, 0]").load(t).To(30)
		if x := w.Position("a").X; x > 0.7 {
			t.Errorf("the ball is at x = %v, beyond the wall", x)
		}
	})
}

func TestPhysicsAThinSensorSeesAFastBody(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		shot := func() *physicsScene {
			return withoutGravity().add("oid: s, body: static, sensor: true, scale: [0.05, 4, 4]").dynamic("a", "mesh: sphere, scale: 0.22, position: [-1.25, 0, 0], velocity: [30, 0, 0]")
		}
		if events, _ := eventsUntil(shot().load(t), 10); !slices.Equal(events, []string{"sensor_begin s a", "sensor_end s a"}) {
			t.Errorf("the events are %v", events)
		}
		walled := shot().add("oid: wall, body: static, position: [-0.08, 0, 0], scale: [0.02, 4, 4]")
		if events, _ := eventsUntil(walled.load(t), 10); slices.Contains(events, "sensor_begin s a") {
			t.Errorf("behind a wall, the events are %v", events)
		}
	})
}

func TestPhysicsACameraStartsOnItsParentedTarget(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := compound("gravity_scale: 0").member("id: c, cameras: [{name: main, rig: first_person, target: h}]").load(t)
		eye := func() cameras.View { return testscene.Field[cameras.View](w, "cameras", "view_main")[0] }
		first := eye()
		w.To(1)
		nearPoint(t, "the eye at tick 0", first.Position, eye().Position, 1e-9)
	})
}

func TestPhysicsASleepingJointHasNoSpeed(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().dynamic("a", "angular_velocity: [0, 0, 0.00004]").joint("a: a, joint: hinge").load(t).To(200)
		near(t, "the speed", testscene.Field[joint.Reading](w, physics.System, joint.Field)[0].Speed, 0, 0)
	})
}

func TestPhysicsMemoryGrowsWithTheBodies(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		heap := func() float64 {
			var m goruntime.MemStats
			goruntime.GC()
			goruntime.GC()
			goruntime.ReadMemStats(&m)
			return float64(m.HeapAlloc)
		}
		held := func(layers int) float64 {
			before := heap()
			w := testscene.Build(t, systems.Builtin(), benchscenes.Manifest(false), benchscenes.Table, benchscenes.Pile(16, layers)).Load(t, 1).To(60)
			defer goruntime.KeepAlive(w)
			return heap() - before
		}
		small, large := held(2), held(20)
		t.Logf("%.0f and %.0f bytes", small, large)
		if large > 12*small {
			t.Errorf("ten times the bodies take %.1f times the memory", large/small)
		}
	})
}
