package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

// energyOf returns a body's energy per kilogram, given its principal moments of inertia per
// kilogram.
func energyOf(w *testscene.World, oid string, moments geom.Vec3) float64 {
	spin := w.Rotation(oid).Conj().Rotate(spinOf(w, oid))
	return gravity*w.Position(oid).Z + velocityOf(w, oid).LenSq()/2 + spin.Dot(spin.Mul(moments))/2
}

func boxMoments(x, y, z float64) geom.Vec3 { return xyz(y*y+z*z, x*x+z*z, x*x+y*y).Scale(1.0 / 12) }

func capsuleMoments(r, length float64) geom.Vec3 {
	tube := length / (length + 4*r/3)
	across := tube*(r*r/4+length*length/12) + (1-tube)*(0.4*r*r+length*length/4+3*length*r/8)
	return xyz(across, across, tube*r*r/2+(1-tube)*0.4*r*r)
}

func TestPhysicsNoBounceAddsEnergy(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		const brick = "v -.5 -.5 -.5\nv .5 -.5 -.5\nv -.5 .5 -.5\nv .5 .5 -.5\nv -.5 -.5 .5\nv .5 -.5 .5\nv -.5 .5 .5\nv .5 .5 .5\n" +
			"f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
		for shape, moments := range map[string]geom.Vec3{
			"scale: [1, 0.5, 0.2]":                    boxMoments(1, 0.5, 0.2),
			"scale: [1, 1, 1]":                        boxMoments(1, 1, 1),
			"mesh: capsule, scale: [0.3, 0.3, 1.2]":   capsuleMoments(0.15, 0.9),
			"mesh: brick.obj, scale: [0.3, 1.5, 0.1]": boxMoments(0.3, 1.5, 0.1),
		} {
			for _, e := range []float64{1, 0.95} {
				for _, friction := range []float64{0, 0.6} {
					w := withFloor("").file("brick.obj", brick).
						dynamic("it", "%s, position: [0, 0, 2.5], rotation_deg: [20, 30, 10], restitution: %v, friction: %v", shape, e, friction).load(t)
					start := energyOf(w, "it", moments)
					least, gain, early := start, 0.0, 0.0
					for tick := int64(1); tick <= 3600; tick++ {
						energy := energyOf(w.To(tick), "it", moments)
						least, gain = min(least, energy), max(gain, energy-least)
						if tick == 300 {
							early = energy
						}
					}
					what := fmt.Sprint(shape, ", e ", e, ", friction ", friction)
					t.Logf("%s keeps %.2f after 5 s and %.2f after 60 s", what, early/start, least/start)
					near(t, what+": the greatest gain", gain/start, 0, 1e-3)
					if e == 1 && friction == 0 && early < 0.7*start {
						t.Errorf("%s keeps only %v of %v J/kg after 5 s", what, early, start)
					}
				}
			}
		}
	})
}

func TestPhysicsTumblingBodiesConserveMomentum(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		s := withoutGravity().
			dynamic("a", "scale: [1, 0.5, 0.2], mass: 1, position: [-1, 0.1, 0], velocity: [5, 0, 0], angular_velocity: [9, 14, 5], restitution: 1").
			dynamic("b", "scale: [1, 0.5, 0.2], mass: 1, position: [1, 0, 0], rotation_deg: [20, 30, 10], restitution: 1").build(t)
		w := s.Load(t, 1)
		energy := func() float64 {
			moments := boxMoments(1, 0.5, 0.2)
			return energyOf(w, "a", moments) + energyOf(w, "b", moments) - gravity*(w.Position("a").Z+w.Position("b").Z)
		}
		start := energy()
		nearPoint(t, "momentum", velocityOf(w.To(60), "a").Add(velocityOf(w, "b")), xyz(5, 0, 0), 1e-4)
		if end := energy(); end > start*1.00001 || math.Abs(velocityOf(w, "b").X) < 1 {
			t.Errorf("the energy went from %v to %v, and b moves at %v", start, end, velocityOf(w, "b"))
		}
		s.ExpectRestorable(t, s.Load(t, 1), 40, 5)
	})
}

func TestPhysicsABatAndAHeavyBodySendABallOff(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, bat := range []string{"body: kinematic", "body: dynamic, mass: 1e8"} {
			w := withoutGravity().add("oid: bat, velocity: [10, 0, 0], %s", bat).
				dynamic("ball", "mesh: sphere, mass: 0.1, position: [2.05, 0, 0], restitution: 1").load(t)
			near(t, "speed off "+bat, velocityOf(w.To(30), "ball").X, 20, 0.01)
		}
	})
}

func withPlayer(l *physicsScene, format string) *physicsScene {
	return l.dynamic("p", "mesh: capsule, scale: [1, 1, 2], lock_rotation: true, mass: 80, "+format).member("id: a, actors: [{oid: p}]")
}

func TestPhysicsAPlayerDoesNotStickToAWall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, wall := range []string{"body: static", "body: dynamic, mass: 1e5"} {
			walled := func() *physicsScene {
				return withFloor("").add("oid: w, position: [5.5, 0, 5], scale: [10, 40, 10], %s", wall)
			}
			w := withPlayer(walled(), "position: [0, 0, 8]").load(t)
			w.Set(0, 0, "move_x", 1)
			near(t, "height after 1 s", w.To(60).Position("p").Z, 8-gravity/2, 0.05)

			s := withPlayer(walled(), "position: [0, 0, 1]").build(t)
			play := func() *testscene.World {
				w := s.Load(t, 1)
				w.Set(0, 0, "move_x", 0.6)
				w.Set(0, 0, "move_y", 0.8)
				w.Set(60, 0, "jump", 1)
				return w
			}
			w = play()
			near(t, "top of a jump", w.To(90).Position("p").Z, 1+25/(2*gravity), 0.03)
			near(t, "speed along the wall", velocityOf(w, "p").Y, 3.2, 0.01)
			s.ExpectRestorable(t, play(), 70, 3)
		}
	})
}

func TestPhysicsAPlayerDoesNotStickInACorner(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := withFloor("").add("oid: w, body: static, position: [1, 0, 5], scale: [1, 10, 10]").
			add("oid: v, body: static, position: [0, 1, 5], scale: [10, 1, 10]")
		w := withPlayer(l, "position: [0, 0, 8]").load(t)
		w.Set(0, 0, "move_x", 1)
		w.Set(0, 0, "move_y", 1)
		near(t, "height after 1 s", w.To(60).Position("p").Z, 8-gravity/2, 0.05)
	})
}

func TestPhysicsAPlayerPushesACrateAndClimbsAKerb(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, obstacle := range []string{
			"body: dynamic, mass: 10, position: [2, 0, 0.75], scale: [1.5, 1.5, 1.5]",
			"body: static, position: [12, 0, 0], scale: [20, 5, 0.3]",
		} {
			w := withPlayer(withFloor("").add("oid: it, %s", obstacle), "position: [0, 0, 1]").load(t)
			w.Set(0, 0, "move_x", 1)
			near(t, "way past "+obstacle, w.To(120).Position("p").X, 7, 1.5)
		}
	})
}

func TestPhysicsAJumpPushesItsFloorBack(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withPlayer(withoutGravity().dynamic("raft", "scale: [3, 3, 0.2], mass: 240"), "position: [0, 0, 1.1]").load(t)
		w.Set(5, 0, "jump", 1)
		near(t, "the player's speed", velocityOf(w.To(10), "p").Z, 3.75, 1e-3)
		near(t, "the raft's", velocityOf(w, "raft").Z, -1.25, 1e-3)

		w = withPlayer(withFloor("").dynamic("crate", "position: [0, 0, 0.5], mass: 5"), "position: [0, 0, 2]").load(t)
		w.Set(30, 0, "jump", 1)
		near(t, "top of a jump off a crate", w.To(60).Position("p").Z, 2+25/(2*gravity), 0.05)
		near(t, "the crate's height", w.Position("crate").Z, 0.5, 0.01)
	})
}

func TestPhysicsARespawnedBodyStartsAsAuthored(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		s := new(physicsScene).dynamic("plain", "").dynamic("thrown", "position: [5, 0, 0], velocity: [1, 0, 2], angular_velocity: [0, 0, 3]").
			dynamic("aimed", "position: [-5, 0, 0]").build(t)
		play := func() *testscene.World {
			w := s.Load(t, 1)
			w.Send(5, "physics.impulse", `{"object": "thrown", "angular_impulse": [100, 0, 0]}`)
			for _, oid := range []string{"plain", "thrown", "aimed"} {
				w.Send(20, "disable", `{"object": "`+oid+`"}`)
				w.Send(25, "enable", `{"object": "`+oid+`"}`)
			}
			w.Send(25, "physics.velocity", `{"object": "aimed", "velocity": [0, 7, 0]}`)
			return w
		}
		w, fall := play().To(26), xyz(0, 0, -gravity/60)
		nearPoint(t, "a plain body's velocity", velocityOf(w, "plain"), fall, 1e-9)
		nearPoint(t, "a thrown one's", velocityOf(w, "thrown"), xyz(1, 0, 2).Add(fall), 1e-9)
		nearPoint(t, "its spin", spinOf(w, "thrown"), xyz(0, 0, 3), 1e-9)
		nearPoint(t, "an aimed one's", velocityOf(w, "aimed"), xyz(0, 7, 0).Add(fall), 1e-9)
		s.ExpectRestorable(t, play(), 30, 3)
	})
}

func TestPhysicsSettingAVelocityWakesABody(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := withoutGravity().dynamic("it", "").load(t)
		w.Send(60, "physics.velocity", `{"object": "it", "velocity": [2, 0, 0]}`)
		w.Send(90, "physics.velocity", `{"object": "it", "angular_velocity": [0, 0, 1]}`)
		nearPoint(t, "position", w.To(120).Position("it"), xyz(2, 0, 0), 1e-9)
		nearPoint(t, "spin", spinOf(w, "it"), xyz(0, 0, 1), 1e-9)
	})
}

func TestPhysicsRefusesWhatItWouldIgnore(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, c := range []struct {
			l           *physicsScene
			place, want string
		}{
			{withFloor("velocity: [1, 0, 0]"), "scene.yaml:9", "static"},
			{withFloor("angular_velocity: [1, 0, 0]"), "scene.yaml:9", "static"},
			{new(physicsScene).dynamic("it", "lock_rotation: true, angular_velocity: [0, 0, 1]"), "scene.yaml:9", "lock_rotation"},
			{new(physicsScene).dynamic("it", "").joint("a: it, joint: hinge, max_force: 5"), "scene.yaml:11", "no motor"},
			{new(physicsScene).dynamic("it", "").joint("a: it, joint: hinge, motor: speed, target: -800"), "scene.yaml:11", "753 rad/s"},
		} {
			testscene.ExpectMention(t, testscene.Refusal(t, systems.Builtin(), c.l.manifest()), c.place, c.want)
		}
	})
}

func TestPhysicsAMotorLowersAHeavyLoadWithoutOvershoot(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, force := range []float64{20.5, 22, 30, 60} {
			w := new(physicsScene).dynamic("it", "mass: 2").joint("a: it, joint: slider, motor: position, target: -2, max_force: %v", force).load(t)
			var lowest float64
			for tick := range int64(360) {
				lowest = min(lowest, w.To(tick).Position("it").Z)
			}
			near(t, fmt.Sprint("the lowest point with ", force, " N"), lowest, -2, 0.005)
			near(t, "the last", w.Position("it").Z, -2, 1e-3)
		}
		s := new(physicsScene).dynamic("it", "mass: 2, position: [1, 0, 0], scale: [0.1, 0.1, 0.1]").
			joint("a: it, joint: hinge, anchor: [0, 0, 0], axis: [0, 1, 0], motor: position, target: 0.5, max_force: 21").build(t)
		w := s.Load(t, 1)
		var lowest float64
		for tick := range int64(240) {
			lowest = min(lowest, w.To(tick).Position("it").Z)
		}
		near(t, "the lowest point of an arm", lowest, -math.Sin(0.5), 0.005)
		s.ExpectRestorable(t, s.Load(t, 1), 30, 3)
	})
}

func TestPhysicsBouncesAndWallsAllocateNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		l := withFloor("").add("oid: w, body: static, position: [1, 0, 5], scale: [1, 10, 10]").
			dynamic("ball", "mesh: sphere, position: [-5, 0, 0.6], restitution: 1")
		w := withPlayer(l, "position: [0, 0, 1]").load(t)
		w.Set(0, 0, "move_x", 1)
		w.To(120).ExpectNoAllocations()
	})
}

func TestPhysicsABodyBouncesAmongManyAsItDoesAlone(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		drop := func(n int) geom.Vec3 {
			l := withFloor("")
			for i := range n {
				l.dynamic(fmt.Sprint("b", i), "scale: [1, 0.5, 0.2], position: [%d, %d, 2.5], rotation_deg: [20, 30, 10], restitution: 1, friction: 0", i%25*3, i/25*3)
			}
			return l.build(t).Load(t, 2).To(120).Position("b0")
		}
		nearPoint(t, "position among 600", drop(600), drop(1), 0)
	})
}
